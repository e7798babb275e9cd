-- A mix of what scripts do: calls, tables, strings, closures and arithmetic.

local function fibonacci(n)
  return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end

local function tree(depth)
  return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)}
end

local function size(node)
  return node[1] and 1 + size(node[1]) + size(node[2]) or 1
end

local function primes(limit)
  local struck, count = {}, 0
  for n = 2, limit do
    if not struck[n] then
      count = count + 1
      for multiple = 2 * n, limit, n do struck[multiple] = true end
    end
  end
  return count
end

local function words(count)
  local list, seed, tally, distinct = {}, 1, {}, 0
  for i = 1, count do
    seed = (seed * 1103515245 + 12345) % 2147483648
    list[i] = string.format("w%x", seed % 50021)
  end
  table.sort(list)
  for word in table.concat(list, " "):gsub("a", "A"):gmatch("%w+") do
    distinct = distinct + (tally[word] and 0 or 1)
    tally[word] = true
  end
  return distinct
end

local function escapes(side)
  local total = 0
  for row = 1, side do
    for column = 1, side do
      local a, b, x, y, turns = 2 * column / side - 1.5, 2 * row / side - 1, 0, 0, 0
      while turns < 50 and x * x + y * y < 4 do
        x, y, turns = x * x - y * y + a, 2 * x * y + b, turns + 1
      end
      total = total + turns
    end
  end
  return total
end

local function yields(count)
  local total = 0
  for n in coroutine.wrap(function() for i = 1, count do coroutine.yield(i) end end) do
    total = total + (pcall(function() assert(n % 16 > 0) end) and 1 or 0)
  end
  return total
end

local nodes = 0
for _ = 1, 12 do nodes = nodes + size(tree(15)) end
print(fibonacci(32), nodes, primes(1500000), words(150000), escapes(450), yields(500000))
