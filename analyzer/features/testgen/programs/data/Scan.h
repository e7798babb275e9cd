// Works out which part of an input each of a program's reads has taken.

#pragma once

#include "format/Program.h"
#include "testgen/programs/data/Input.h"

namespace covpath::testgen::programs {

/// One thing that a read asks for.
struct Conversion {
  enum Kind : uint8_t { Integer, Decimal, Letter, Word, Line };

  Kind kind = Word;
  std::string before; ///< What must come first, as in a format of `scanf`.
  std::string name;   ///< Of the variable that gets it.
};

/// A call that reads a stream. `getchar` counts as reading a part of a line.
using ReadSite = std::vector<Conversion>;

/// The conversions of a format of `scanf`. `names` has one for each argument.
ReadSite parseFormat(StringRef format, ArrayRef<std::string> names = {});

/// A conversion, as one caller of its function reaches it.
struct Source {
  uint32_t site = 0, conversion = 0, caller = 0;

  auto operator<=>(const Source &) const = default;
};

struct Piece {
  Source source;
  Conversion::Kind kind;
  StringRef text; ///< Within the input.
};

struct Scan {
  std::vector<Piece> pieces;
  /// The first conversion that has failed, and how many pieces came before it.
  std::optional<std::pair<Source, size_t>> failure;
  StringRef rest; ///< What no read has taken.
};

Scan scan(StringRef text, ArrayRef<format::harness::Read> reads,
          ArrayRef<ReadSite> sites);

/// A text's numbers and words, such as "12", "30" and "am" in "12:30 am".
struct Columns {
  /// With `N` for each number, one space for blanks, and `W` for each word or
  /// sign that stands alone.
  std::string signature;
  std::vector<StringRef> parts;

  /// The signature, if a list of numbers at its end had only one.
  StringRef head() const;
};
Columns columnsOf(StringRef text);

} // namespace covpath::testgen::programs
