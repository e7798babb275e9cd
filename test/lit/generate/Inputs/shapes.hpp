#pragma once

#include <functional>
#include <istream>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace geo {

enum class Fill { None, Solid, Dotted };

struct BadShape : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Named {
public:
  const std::string &name() const { return label; }
  void rename(std::string_view to);

private:
  std::string label = "shape";
};

class Shape {
public:
  virtual ~Shape() = default;
  virtual int area() const = 0;
  bool isLarge() const;
};

class Square : public Shape, public Named {
public:
  explicit Square(int side, Fill fill = Fill::None);
  int area() const override;
  bool operator==(const Square &other) const;
  Square &operator+=(int growth);

private:
  int clamped(int wanted) const;
  int side;
};

struct Visitor {
  virtual ~Visitor() = default;
  virtual void visit(const Shape &shape) = 0;
};

class Canvas {
public:
  void add(std::unique_ptr<Square> square);
  void accept(Visitor &visitor) const;
  int count(const std::function<bool(int)> &fits) const;
  std::optional<int> largest() const;
  std::pair<int, bool> first() const;
  void read(std::istream &in);
  void write(std::ostream &out) const;

private:
  std::vector<std::unique_ptr<Square>> squares;
};

std::shared_ptr<Square> makeSquare(std::optional<int> side);
int perimeter(std::span<const int> sides);
int lookUp(const std::map<std::string, int> &sizes, const std::vector<std::string> &names);
int nextSide(std::stringstream &words);

template <typename T> bool isTriangle(const std::vector<T> &items) { return items.size() == 3; }

template <typename T> class Range {
public:
  Range(T low, T high) : low(low), high(high) {}
  bool holds(const T &value) const {
    if (value < low)
      return false;
    return value <= high;
  }

private:
  T low, high;
};
extern template class Range<int>;

} // namespace geo
