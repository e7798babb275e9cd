#include "shapes.hpp"

namespace geo {

void Named::rename(std::string_view to) {
  if (!to.empty())
    label = to;
}

bool Shape::isLarge() const { return area() > 50 ? true : false; }

Square::Square(int side, Fill fill) : side(clamped(side)) {
  if (fill == Fill::Dotted && side < 2)
    throw BadShape("too small for dots");
}

int Square::clamped(int wanted) const {
  if (wanted < 0)
    return 0;
  return wanted > 1000 ? 1000 : wanted;
}

int Square::area() const { return side * side; }
bool Square::operator==(const Square &other) const { return side == other.side && name() == other.name(); }

Square &Square::operator+=(int growth) {
  side = clamped(side + clamped(growth));
  return *this;
}

void Canvas::add(std::unique_ptr<Square> square) {
  if (!square)
    return;
  try {
    squares.push_back(std::move(square));
  } catch (const std::bad_alloc &) {
    if (squares.empty())
      throw BadShape("full");
  }
}

void Canvas::accept(Visitor &visitor) const {
  for (const auto &square : squares)
    visitor.visit(*square);
}

int Canvas::count(const std::function<bool(int)> &fits) const {
  if (!squares.empty() && fits && fits(squares[0]->area()))
    return 1;
  return 0;
}

std::optional<int> Canvas::largest() const {
  if (squares.empty())
    return std::nullopt;
  return squares.back()->area();
}

std::pair<int, bool> Canvas::first() const {
  if (squares.empty())
    return {0, false};
  return {squares[0]->area(), true};
}

void Canvas::read(std::istream &in) {
  int side = 0;
  if (in >> side)
    add(std::make_unique<Square>(side));
  else if (in.bad())
    throw std::runtime_error("cannot read");
}

void Canvas::write(std::ostream &out) const { out << squares.size() << " squares"; }

std::shared_ptr<Square> makeSquare(std::optional<int> side) {
  if (!side)
    return nullptr;
  return std::make_shared<Square>(*side);
}

int perimeter(std::span<const int> sides) {
  if (sides.size() < 3)
    return -1;
  return sides[0] % 100;
}

int lookUp(const std::map<std::string, int> &sizes, const std::vector<std::string> &names) {
  if (!names.empty() && sizes.contains(names[0]))
    return sizes.at(names[0]);
  return -1;
}

int nextSide(std::stringstream &words) {
  int side = 0;
  return words >> side ? side : -1;
}

template class Range<int>;

} // namespace geo
