// The form of a program's inputs: their fields, their layout and their limits.

#pragma once

#include "testgen/programs/data/Scan.h"

#include <bitset>
#include <map>
#include <set>

namespace covpath::testgen::programs {

/// No input has more tokens, and no token more characters.
inline constexpr size_t maxTokens = 1200;
/// Stands for the start and the end of the text, and for no field.
inline constexpr uint32_t noField = UINT32_MAX;

using Alphabet = std::bitset<256>;

struct Range {
  int64_t low = INT64_MAX, high = INT64_MIN;

  bool empty() const { return low > high; }
  bool holds(int64_t value) const { return low <= value && value <= high; }
  void add(int64_t value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  bool operator==(const Range &) const = default;
};

/// All the tokens that the program reads into one variable.
struct Field {
  std::string name;
  bool isNumber = false, isArgument = false;
  /// Of a number, in units of its last decimal; or of a text's length.
  Range range;
  Range occurrences{0, maxTokens}; ///< In one input.
  std::string gap = "\n";          ///< Before it, where no example shows one.
  bool isCount = false, isCounted = false;
  /// Where the range or the alphabet comes from, if the search may not widen
  /// it.
  std::string rangeGiver, alphabetGiver;
  bool wasWidened = false;
  bool isGuess = false; ///< No example has it.

  unsigned decimals = 0, width = 0;  ///< Zeros fill the width.
  std::optional<int64_t> terminator; ///< It ends a list, and is not in `range`.

  Alphabet alphabet;
  Texts keywords; ///< If there are any, a text is one of them.
  bool allowsLeadingZeros = true;
  bool allowsOddBlanks = false; ///< Two in a row, or one at an end.

  std::optional<int64_t> valueOf(StringRef text) const;
  std::string textOf(int64_t value) const;
  int64_t unit() const; ///< What 1 amounts to.
};

/// What all examples have in common, between the tokens of two fields.
struct Relation {
  enum Kind : uint8_t {
    Counts,  ///< The first, times any `factor`, says how many of the second
             ///< follow.
    Length,  ///< The first is the length of each of the second.
    Columns, ///< The first says how many of the second stand on a line.
    // The search drops these if the program has code for other inputs.
    Index,    ///< The second is at most the first, which is a count.
    Distinct, ///< No two texts of one field are equal.
    Less,     ///< The first is less than the second, which stands beside it.
    Ascending ///< Of one field's list.
  };

  Kind kind;
  uint32_t first, second, factor = noField;
  /// The tokens in each record that is counted; 0 if that varies.
  uint32_t recordSize = 1;
  bool allowsTies = false;
  bool leadsRecord = true; ///< The second is the first field of each record.

  uint8_t shortfall = 0; ///< So many fewer follow, as a tree has n - 1 edges.

  bool operator==(const Relation &) const = default;
};

/// The tokens of `second` that follow one token of `first`.
struct Group {
  size_t head, end; ///< The index of that token, and where the group ends.
  int64_t wanted;   ///< Its value, times that of any factor.
  std::vector<size_t> members;
};

struct Form {
  /// How the pieces of one source become tokens.
  struct Split {
    enum Kind : uint8_t { Whole, List, Pattern };
    Kind kind = Whole;
    std::string signature; ///< Of a pattern, or else a list's head.
    std::vector<uint32_t> fields;
  };
  /// What tells apart the kinds of line that one source reads.
  enum class Sorting : uint8_t {
    None,
    Position,
    FirstLine,
    Keyword,
    Signature
  };
  struct Reader {
    Sorting sorting = Sorting::None;
    std::map<std::string, Split> splits;
  };

  /// The program's own, and then one for arguments and one for `readsRest`.
  std::vector<ReadSite> sites;
  std::map<Source, Reader> readers;
  std::set<Source> mayFail; ///< Without callers. They read to the end.
  /// It takes the text in a way that no hook sees, such as by `fread`.
  bool readsRest = false;
  std::vector<Field> fields;
  std::map<std::pair<uint32_t, uint32_t>, Texts> gaps;
  std::vector<Relation> relations;
  /// If not, an answer has a negative number only if its input does.
  bool allowsNegativeAnswers = true;

  /// The arguments, and then what the reads have taken.
  Scan scanOf(const Input &input, ArrayRef<format::harness::Read> reads) const;
  /// Takes how many pieces the source has had before.
  static std::string sortOf(Sorting sorting, const Piece &piece,
                            size_t earlier);

  struct Parse {
    Tokens tokens; ///< As far as the program has read them well.
    /// Why the input is not whole, as a clause; or empty.
    std::string flaw;
    uint32_t lacking = noField; ///< What the program wants after `tokens`.
    bool isMisshapen = false; ///< A line lacks the pattern that it should have.
    std::string ending;       ///< What follows them.
  };
  Parse parse(const Input &input, ArrayRef<format::harness::Read> reads) const;
  Input render(const Tokens &tokens) const;

  std::vector<Group> groupsOf(const Relation &relation,
                              const Tokens &tokens) const;
  int64_t valueOf(const Token &token) const {
    return fields[token.field].valueOf(token.text).value_or(0);
  }
  /// A number's value, or a text's length.
  int64_t sizeOf(const Token &token) const {
    return fields[token.field].isNumber ? valueOf(token)
                                        : std::ssize(token.text);
  }
};

bool hasOddBlanks(StringRef text);
inline bool hasLeadingZero(StringRef text) {
  return text.size() > 1 && text.front() == '0';
}

} // namespace covpath::testgen::programs
