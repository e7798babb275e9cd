// The common library functions, as terms. A wrong term costs only time, since a
// real run checks each input.

#include "symbolic/Library.h"

using namespace llvm;
using covpath::logic::Op;

namespace covpath::symbolic {
namespace {

/// How far a string may grow in one step.
constexpr uint64_t lookahead = 40;
constexpr uint64_t maxScan = 512;

class Library {
public:
  Library(ArrayRef<Known> arguments, Shadow &memory, Trail &trail)
      : arguments(arguments), memory(memory), trail(trail), terms(trail.terms) {
  }

  std::optional<Term> result(StringRef name) {
    if (arguments.size() == 1)
      return ofOne(name);
    if (arguments.size() == 2 && (name == "strcmp" || name == "strcasecmp"))
      return order(maxScan, true, name.contains("case"));
    if (arguments.size() == 2 && name == "strchr")
      return position(maxScan, true);
    if (arguments.size() != 3)
      return std::nullopt;
    if (name == "memchr")
      return position(pinned(2), false);
    if (is_contained({"bcmp", "memcmp", "strncasecmp", "strncmp"}, name))
      return order(pinned(2), name.starts_with("str"), name.contains("case"));
    return std::nullopt;
  }

  void write(StringRef name) {
    if (name == "strcpy" && arguments.size() == 2)
      memory.copy(pinned(0), pinned(1),
                  count_if(scan(1, maxScan, true), [&](Term letter) {
                    return trail.valueOf(letter) != 0;
                  }) + 1);
    if (arguments.size() < 3)
      return;
    if (name.consume_front("llvm."))
      name = name.split('.').first;
    if (name == "memcpy" || name == "memmove")
      memory.copy(pinned(0), pinned(1), pinned(2));
    for (uint64_t at = 0;
         name == "memset" && at < std::min(arguments[2].value, maxScan); ++at)
      memory.store(arguments[0].value + at, 1, arguments[1].term);
  }

private:
  uint64_t pinned(size_t index) {
    trail.pin(arguments[index].term);
    return arguments[index].value;
  }
  Term isZero(Term term) { return terms.apply(Op::Equal, term, 0); }
  Term isBetween(Term letter, char first, char last) {
    return terms.apply(Op::ULess, terms.apply(Op::Sub, letter, first),
                       last - first + 1);
  }
  Term shifted(Term letter, char from, char to) {
    return terms.ite(isBetween(letter, from, static_cast<char>(from + 25)),
                     terms.apply(Op::Add, letter, to - from), letter);
  }

  /// The bytes that an argument points to, as far as they are known.
  std::vector<Term> scan(size_t index, uint64_t most, bool isText) {
    std::vector<Term> bytes;
    most = std::min(most, maxScan);
    for (uint64_t start = pinned(index); bytes.size() < most;) {
      std::optional<Term> byte = memory.load(start + bytes.size(), 1);
      if (!byte)
        break;
      if (!isText)
        memory.requireWithin(start + bytes.size());
      bytes.push_back(*byte);
      if (isText && trail.valueOf(*byte) == 0)
        most = std::min(most, bytes.size() +
                                  (terms[*byte].isConstant() ? 0 : lookahead));
    }
    return bytes;
  }

  Term length() {
    std::vector<Term> bytes = scan(0, maxScan, true);
    Term result = terms.constant(16, bytes.size());
    for (size_t at = bytes.size(); at-- > 0;)
      result = terms.ite(isZero(bytes[at]), terms.constant(16, at), result);
    return terms.resize(result, 64);
  }

  Term order(uint64_t most, bool isText, bool ignoresCase) {
    std::vector<Term> left = scan(0, most, isText),
                      right = scan(1, most, isText);
    Term zero = terms.constant(32, 0), result = zero;
    for (size_t at = std::min(left.size(), right.size()); at-- > 0;) {
      Term a = ignoresCase ? shifted(left[at], 'A', 'a') : left[at],
           b = ignoresCase ? shifted(right[at], 'A', 'a') : right[at];
      if (isText)
        result = terms.ite(isZero(terms[a].isConstant() ? a : b), zero, result);
      Term sign = terms.ite(terms.apply(Op::ULess, a, b),
                            terms.constant(32, -1), terms.constant(32, 1));
      result = terms.ite(terms.apply(Op::Equal, a, b), result, sign);
    }
    return result;
  }

  Term position(uint64_t most, bool isText) {
    std::vector<Term> bytes = scan(0, most, isText);
    Term null = terms.constant(64, 0), result = null;
    for (size_t at = bytes.size(); at-- > 0;)
      result = terms.ite(
          terms.apply(Op::Equal, bytes[at], terms.resize(arguments[1].term, 8)),
          terms.constant(64, arguments[0].value + at),
          isText ? terms.ite(isZero(bytes[at]), null, result) : result);
    return result;
  }

  /// Before C++20, these are in the shared library.
  std::optional<Term> stringMember(StringRef member) {
    std::optional<Term> size = memory.load(arguments[0].value + 8, 8),
                        data = memory.load(arguments[0].value, 8);
    if (!size || !data)
      return std::nullopt;
    if (member == "4sizeEv" || member == "6lengthEv")
      return size;
    if (member == "5emptyEv")
      return isZero(*size);
    if (member == "3endEv")
      return terms.apply(Op::Add, *data, *size);
    return std::nullopt;
  }

  std::optional<Term> ofOne(StringRef name) {
    Term a = arguments[0].term;
    if (name == "strlen")
      return length();
    if (name == "tolower" || name == "toupper")
      return name == "tolower" ? shifted(a, 'A', 'a') : shifted(a, 'a', 'A');
    if (name == "abs" || name == "labs" || name == "llabs")
      return terms.ite(terms.apply(Op::SLess, a, 0),
                       terms.apply(Op::Add, terms.negate(a), 1), a);
    if (!name.consume_front("_ZNK") && !name.consume_front("_ZN"))
      return std::nullopt;
    if (name.consume_front(
            "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"))
      return stringMember(name);
    return std::nullopt;
  }

  ArrayRef<Known> arguments;
  Shadow &memory;
  Trail &trail;
  logic::Terms &terms;
};

} // namespace

std::optional<Term> libraryResult(StringRef name, ArrayRef<Known> arguments,
                                  uint64_t real, Shadow &memory, Trail &trail) {
  std::optional<Term> result = Library(arguments, memory, trail).result(name);
  // Of an order, the term has only the sign.
  if (result && name.ends_with("cmp") && real != 0)
    return trail.terms.ite(
        trail.terms.apply(Op::Equal, *result, trail.valueOf(*result)),
        trail.terms.constant(32, trail.valueOf(*result) == 0 ? 0 : real),
        *result);
  return result;
}

void libraryWrite(StringRef name, ArrayRef<Known> arguments, Shadow &memory,
                  Trail &trail) {
  Library(arguments, memory, trail).write(name);
}

} // namespace covpath::symbolic
