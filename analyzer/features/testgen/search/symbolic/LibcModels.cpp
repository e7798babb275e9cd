// The operations of libc, as terms. A wrong term costs only time, since a
// real run checks each input.

#include "testgen/search/symbolic/LibcModels.h"

using namespace llvm;
using covpath::ir::LibcFunction;
using covpath::logic::Op;

namespace covpath::testgen {
namespace {

/// How far a string may grow in one step.
constexpr uint64_t lookahead = 40;
constexpr uint64_t maxScan = 512;

class Library {
public:
  Library(ArrayRef<Known> arguments, ShadowMemory &memory, PathCondition &path)
      : arguments(arguments), memory(memory), path(path), terms(path.terms) {}

  std::optional<Term> result(StringRef name, LibcFunction callee) {
    bool isText = callee.is(LibcFunction::StopsAtZero),
         isBounded = callee.is(LibcFunction::Bounded);
    if (arguments.size() == 1)
      return ofOne(name, callee);
    if (arguments.size() != (isBounded ? 3 : 2))
      return std::nullopt;
    if (callee.operation == LibcFunction::Compare)
      return order(isBounded ? pinned(2) : maxScan, isText,
                   callee.is(LibcFunction::IgnoresCase));
    if (callee.operation == LibcFunction::Find)
      return position(isBounded ? pinned(2) : maxScan, isText);
    return std::nullopt;
  }

  void write(LibcFunction callee) {
    if (arguments.size() < (callee.is(LibcFunction::Bounded) ? 3 : 2))
      return;
    if (callee.operation == LibcFunction::Fill) {
      for (uint64_t at = 0; at < std::min(arguments[2].value, maxScan); ++at)
        memory.store(arguments[0].value + at, 1, arguments[1].term);
      return;
    }
    uint64_t to = pinned(0), from = pinned(1);
    auto isLetter = [&](Term byte) { return path.valueOf(byte) != 0; };
    memory.copy(to, from,
                callee.is(LibcFunction::Bounded)
                    ? pinned(2)
                    : count_if(scan(1, maxScan, true), isLetter) + 1);
  }

private:
  uint64_t pinned(size_t index) {
    path.pin(arguments[index].term);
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
      if (isText && path.valueOf(*byte) == 0)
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

  std::optional<Term> ofOne(StringRef name, LibcFunction callee) {
    Term a = arguments[0].term;
    if (callee.operation == LibcFunction::Length)
      return length();
    if (callee.operation == LibcFunction::ToLower)
      return shifted(a, 'A', 'a');
    if (callee.operation == LibcFunction::ToUpper)
      return shifted(a, 'a', 'A');
    if (callee.operation == LibcFunction::Abs)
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
  ShadowMemory &memory;
  PathCondition &path;
  logic::Terms &terms;
};

} // namespace

std::optional<Term> libraryResult(StringRef name, ArrayRef<Known> arguments,
                                  uint64_t real, ShadowMemory &memory,
                                  PathCondition &path) {
  LibcFunction callee = ir::libcFunction(name);
  std::optional<Term> result =
      Library(arguments, memory, path).result(name, callee);
  // Of an order, the term has only the sign.
  if (result && callee.operation == LibcFunction::Compare && real != 0)
    return path.terms.ite(
        path.terms.apply(Op::Equal, *result, path.valueOf(*result)),
        path.terms.constant(32, path.valueOf(*result) == 0 ? 0 : real),
        *result);
  return result;
}

void libraryWrite(LibcFunction callee, ArrayRef<Known> arguments,
                  ShadowMemory &memory, PathCondition &path) {
  Library(arguments, memory, path).write(callee);
}

} // namespace covpath::testgen
