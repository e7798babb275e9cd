#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace shop {
enum class Size : char { Small = 's', Large = 'l' };
struct Item {
  std::string name;
  Size size;
  double price;
};

double total(const std::vector<Item> &items) {
  double sum = 0;
  for (const Item &item : items)
    if (item.size == Size::Large && item.name == "tea")
      sum += item.price;
  return sum;
}
} // namespace shop

void order(int &a, int &b) {
  if (a > b)
    std::swap(a, b);
}
int order(char c) { return c == '\\' ? 1 : 0; }

std::string greet(std::string name) {
  if (name.empty())
    return "nobody";
  if (name.size() > 20 && name[19] == '-')
    name += "!";
  return "Hello, " + name;
}

std::string_view extension(std::string_view path) {
  if (path.size() > 4 && path.substr(path.size() - 4) == ".cpp")
    return path.substr(path.size() - 3);
  return {};
}

std::vector<int> evens(std::vector<int> numbers, std::vector<std::string> &log) {
  std::vector<int> kept;
  for (int number : numbers) {
    if (number % 2 == 0)
      kept.push_back(number);
    else if (number == 1001)
      log.push_back("nights");
  }
  return kept;
}

bool is_square(const std::vector<std::vector<double>> &rows) {
  for (const auto &row : rows)
    if (row.size() != rows.size())
      return false;
  return true;
}

std::vector<bool> toggled(std::vector<bool> &&bits) {
  if (bits.size() > 2 && bits[2])
    bits.flip();
  return bits;
}

int percent(int part, const int (&range)[2]) {
  if (part < range[0] || part > range[1])
    throw std::out_of_range("part");
  return part;
}

extern "C" int from_c(int n) { return n == 77 ? 1 : 0; }
