// The shape of a pointer parameter: how many elements it leads to, and whether
// they are an input. A type does not say, so covpath guesses it or is told.

#pragma once

#include "support/Support.h"

#include <optional>

namespace covpath::testgen {

struct DataType;
struct Parameter;
struct Signature;

struct Shape {
  enum Extent : uint8_t {
    One,
    Fixed,
    Counted,    ///< By another parameter.
    Terminated, ///< A C string.
    Last = Terminated
  };

  Extent extent = One;
  /// The elements if it is `Fixed`, and the room of a string that may be
  /// written.
  uint64_t count = 0;
  unsigned counter = 0;           ///< The parameter that counts the elements.
  std::optional<unsigned> factor; ///< A second one, which multiplies it.
  bool isOutput = false;          ///< What it leads to starts as zeros.
  /// It points to the end of that parameter's elements. A test holds their
  /// number in its place.
  std::optional<unsigned> endOf;
};

/// Where a parameter's shape comes from.
enum class Basis : uint8_t {
  None, ///< It has no shape.
  Given,
  Declaration,
  Use,
  Trial ///< It has ample room, which can be cut to what the tests need.
};

/// The most elements that a pointer can be given.
inline constexpr uint64_t maxElements = 1 << 14;

/// A `char *` is a string, and any other pointer leads to one element.
const Shape &defaultShape(const DataType &type);

/// `text` is `one`, `string`, `string[N]`, `[N]` or `[PARAMETER]`, perhaps with
/// `out` in front, which alone means `out one`. The parameter may be a pointer
/// to the end, or the product of two.
Error applyShape(Signature &signature, StringRef parameter, StringRef text);

/// In the form that `applyShape` reads.
std::string shapeText(const Signature &signature, const Shape &shape);
/// "count", or "rows*columns".
std::string counterText(const Signature &signature, const Shape &shape);

/// Whether the parameter can be written, and can start as bytes of zero.
bool canBeOutput(const Parameter &parameter);

/// How many elements to give an array of unknown size, until tests show how
/// many it needs.
uint64_t ampleCount(const DataType &pointer);

} // namespace covpath::testgen
