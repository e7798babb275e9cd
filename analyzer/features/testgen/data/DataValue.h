// The values of a function's inputs and answers.

#pragma once

#include "testgen/data/Slot.h"

namespace covpath::testgen {

/// The longest string, vector or counted array that the search makes, and the
/// longest side of a matrix.
inline constexpr size_t maxLength = 255, maxSide = 15;

/// The index of a part at each level.
using ValuePath = SmallVector<uint32_t, 4>;

/// A tree of numbers, which means something only with its `Slot`. The parts
/// that it does not list are zero.
struct DataValue {
  /// Of a scalar. A `long double` is held as a `double`.
  uint64_t bits = 0;
  std::vector<DataValue> parts;
  bool isNull = false;

  bool operator==(const DataValue &other) const {
    return bits == other.bits && isNull == other.isNull && parts == other.parts;
  }
  bool isZero() const { return *this == DataValue(); }
  const DataValue &operator[](size_t index) const;
  /// Lists the part, if it was not listed.
  DataValue &edit(size_t index);
  const DataValue &at(ArrayRef<uint32_t> path) const;
  DataValue &editAt(ArrayRef<uint32_t> path);

  static void fields(auto &self, auto &io) {
    io(self.bits, self.parts, self.isNull);
  }
};

DataValue textValue(StringRef text);
std::string textOf(const DataValue &value);
/// Sign-extended, if the type has a sign.
int64_t integerOf(const Slot &type, uint64_t bits);
uint64_t hashOf(const DataValue &value);

/// Gives equal values one form. It cuts a C string at its first zero.
void tidy(const Slot &type, DataValue &value);

/// What the counters say, or 0 if one is negative.
uint64_t countedLength(const Slot &arguments, const DataValue &input,
                       const Slot &array);

/// Also lists each argument, clears the outputs, and gives each counted array
/// its length.
void tidyArguments(const Slot &arguments, DataValue &input);

struct Part {
  Slot type;
  ValuePath path;
};

/// What an input lists, at any depth, without the outputs.
std::vector<Part> partsOf(const Slot &arguments, const DataValue &input);

/// The most that the search gives a parameter that says how many elements
/// another has. 0 for any other.
uint64_t mostCounted(const Slot &arguments, size_t index);
inline bool isCounter(const Slot &arguments, size_t index) {
  return mostCounted(arguments, index) != 0;
}

} // namespace covpath::testgen
