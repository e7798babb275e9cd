// Writes the statements that compare an answer with the expected one.

#pragma once

#include "testgen/emit/Table.h"

#include <set>

namespace covpath::testgen {

struct Style {
  bool usesGoogleTest; ///< Otherwise the file has a `main` of its own.
  bool isCxx;
};

using Lines = std::vector<std::string>;

/// `head`, and then the body indented in braces.
Lines block(const std::string &head, const Lines &body);
/// The number of elements of an array.
std::string lengthOf(const std::string &array);

class Expectations {
public:
  explicit Expectations(Style style) : style(style) {}

  /// Both are expressions of the type.
  Lines compare(const Slot &type, const std::string &actual,
                const std::string &expected, unsigned depth = 0);
  /// The second is a C string, and the first may be one.
  std::string compareText(const std::string &actual,
                          const std::string &expected);
  /// An expression for the type of the exception that is being handled.
  std::string thrownType();

  /// The definitions of the functions that the statements so far call.
  std::string helpers() const;
  bool needsDemangler() const { return used.contains(Thrown); }

private:
  enum Helper : uint8_t { Signed, Unsigned, Near, Text, String, Thrown };

  std::string compareScalar(const Slot &type, const std::string &actual,
                            const std::string &expected);
  std::string call(Helper helper, StringRef name, const std::string &what,
                   const std::string &arguments);

  Style style;
  std::set<Helper> used;
};

} // namespace covpath::testgen
