// Branches that clang adds to C++ are not decisions, and what it generates is
// no function.
// RUN: measure %s 'graphs open' | %exactly
// RUN: cp O0/views plain
// RUN: [[ -v EMULATED ]] || measure %s 'graphs open' -fsanitize=address,undefined | diff plain -
#include <new>
#include <string>
#include <typeinfo>
#include <vector>
int sink;
int opaque() { return ++sink; }
struct Guard {
  Guard() { sink++; }
  ~Guard() { sink--; }
  bool ok(int a) const { return a; }
};
struct Left {
  virtual ~Left() = default;
  virtual int get() { return 1; }
};
struct Right {
  virtual ~Right() = default;
  int value = sink ? 1 : 2;
};
struct Both final : Left, Right {};
std::string global = sink ? "a" : "b";

void may_throw() {
  std::string text = std::to_string(opaque());
  Guard guard;
  text += std::to_string(opaque());
}
int jumps(int a) {
  Guard outer;
  for (int i = 0; i < 2; i++) {
    Guard middle;
    {
      Guard inner;
      if (a == 1) {
        break;
      }
      if (a == 2)
        continue;
      if (a == 3)
        goto done;
      if (a == 4)
        return 4;
    }
    sink++;
  }
  sink++;
done:
  return 0;
}
int temporaries(int a, int b) {
  if (a && Guard().ok(b))
    sink++;
  while (a-- && Guard().ok(b))
    sink++;
  return b ? Guard().ok(a) : 0;
}
std::string named(int a) {
  std::string result = "text";
  if (a)
    return result;
  result += "more";
  return result;
}
int statics() {
  static Guard once;
  static int number = opaque();
  thread_local std::string own = "text";
  return number + own.size();
}
int static_choice(int a) {
  static int number = a ? opaque() : 0;
  return number;
}
void allocation(int count) {
  Guard *one = new Guard, *many = new Guard[count];
  Guard *maybe = new (std::nothrow) Guard;
  Left *poly = new Both;
  int *numbers = new int[count]();
  delete one;
  delete[] many;
  delete maybe;
  delete poly;
  delete[] numbers;
}
int arrays() {
  Guard guards[3];
  std::string texts[4] = {"a"};
  int numbers[2] = {1, 2};
  auto [first, second] = numbers;
  return [texts] { return texts[0].size(); }() + first;
}
int casts(Left *left, Both *both) {
  Right *right = both;
  sink += dynamic_cast<Right *>(left) == right;
  sink += dynamic_cast<Both *>(left) == static_cast<Both *>(right);
  sink += typeid(*left) == typeid(Both);
  return dynamic_cast<Both &>(*left).value + dynamic_cast<Right &>(*left).value;
}
int member_pointer(Left &left, int (Left::*call)()) { return (left.*call)(); }
int range_for(const std::vector<int> &numbers) {
  int sum = 0;
  for (int number : numbers)
    sum += number;
  return sum;
}
int lambda(int a) {
  int (*pointer)(int) = [](int b) { return b ? opaque() : 0; };
  return pointer(a);
}
void explicit_destructor(Guard *guard, int a) {
  if (a)
    guard->~Guard();
  sink++;
}
int condition_variable(int a) {
  while (std::string *text = a-- ? &global : nullptr)
    sink += text->size();
  if (Guard guard; guard.ok(sink % 2))
    return 1;
  return 0;
}

int main() {
  Both both;
  Guard guard;
  may_throw(), statics(), allocation(2), arrays(), casts(&both, &both);
  member_pointer(both, &Left::get), range_for({1});
  for (int i = 0; i < 5; i++) {
    jumps(i), temporaries(i & 1, i & 2), named(i), static_choice(1), lambda(i);
    explicit_destructor(&guard, i);
    sink = 0;
    condition_variable(i);
  }
  return 0;
}

// CHECK: opaque(): 0. | complete
// CHECK-NEXT: Guard::Guard(): 0. | complete
// CHECK-NEXT: Guard::~Guard(): 0. | complete
// CHECK-NEXT: Guard::ok(int) const: 0. | complete
// CHECK-NEXT: Left::get(): 0. | complete
// CHECK-NEXT: Right::Right(): 0(sink)>1,2 1>2 2. | complete
// CHECK-NEXT: may_throw(): 0. | complete
// CHECK-NEXT: jumps(int): 0>1 1(i < 2)>2,3 2(a == 1)>3,4 3>5 4(a == 2)>6,7 5. 6>1 7(a == 3)>5,8 8(a == 4)>9,10 9. 10>6 | complete
// CHECK-NEXT: temporaries(int, int): 0(a)>1,2 1(Guard().ok(b))>3,2 2(a--)>4,5 3>2 4(Guard().ok(b))>6,5 5(b)>7,8 6>2 7>8 8. | complete
// CHECK-NEXT: named[abi:cxx11](int): 0(a)>1,2 1. 2. | complete
// CHECK-NEXT: statics(): 0. | complete
// CHECK-NEXT: static_choice(int): 0()>1,2 1(a)>3,4 2. 3>4 4>2 | 1-4
// CHECK-NEXT: allocation(int): 0. | complete
// CHECK-NEXT: arrays(): 0. | complete
// CHECK-NEXT: arrays()::$_0::operator()() const: 0. | complete
// CHECK-NEXT: casts(Left*, Both*): 0. | complete
// CHECK-NEXT: member_pointer(Left&, int (Left::*)()): 0. | complete
// CHECK-NEXT: range_for(std::vector<int, std::allocator<int>> const&): 0>1 1(int number : numbers)>2,3 2>1 3. | complete
// CHECK-NEXT: lambda(int): 0. | complete
// CHECK-NEXT: lambda(int)::$_{{[01]}}::operator()(int) const: 0(b)>1,2 1>2 2. | complete
// CHECK-NEXT: explicit_destructor(Guard*, int): 0(a)>1,2 1>2 2. | complete
// CHECK-NEXT: condition_variable(int): 0(a--)>1,2 1>2 2(std::string *text = a-- ? &global : nullptr)>3,4 3>0 4(guard.ok(sink % 2))>5,6 5. 6. | complete
// CHECK-NEXT: main: 0>1 1(i < 5)>2,3 2>1 3. | complete
