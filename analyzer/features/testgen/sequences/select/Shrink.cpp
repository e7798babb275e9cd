// Makes a sequence simpler.

#include "testgen/sequences/select/Shrink.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

class Shrinker {
public:
  Shrinker(const Interface &interface, Sequence sequence, size_t tries,
           function_ref<bool(const Sequence &)> holds)
      : interface(interface), best(std::move(sequence)), triesLeft(tries),
        holds(holds) {}

  Sequence run() {
    for (Sequence before; before != best && triesLeft != 0;) {
      before = best;
      removeCalls();
      for (size_t at = 0; at < best.size(); ++at) {
        tryChange([&](Sequence &all) { all[at].failingAllocation = 0; });
        for (size_t index = 0; index < best[at].arguments.size(); ++index)
          simplify(at, index);
      }
    }
    return std::move(best);
  }

private:
  bool tryChange(function_ref<void(Sequence &)> change) {
    Sequence changed = best;
    change(changed);
    if (triesLeft == 0 || changed.empty() || changed == best)
      return false;
    --triesLeft;
    if (!holds(changed))
      return false;
    best = std::move(changed);
    return true;
  }

  void removeCalls() {
    for (size_t at = best.size(); at-- > 0;)
      if (at < best.size() && !tryChange([&](Sequence &all) {
            all = without(all, BitVector(all.size()).set(at));
          }))
        bypass(at);
  }

  /// Lets the calls that use a call's result use its first argument.
  void bypass(size_t at) {
    const Call &call = best[at];
    const Operation &operation = interface.operations[call.id()];
    if (operation.result.form != Type::Object || call.arguments.empty() ||
        call.arguments[0].kind != Argument::Existing)
      return;
    Variable source = call.arguments[0].variable;
    Type type = typeOf(interface, best, source);
    tryChange([&](Sequence &all) {
      for (Call &user : all)
        for (auto [parameter, argument] :
             zip(interface.operations[user.id()].parameters, user.arguments))
          if (argument.kind == Argument::Existing &&
              argument.variable == Variable{static_cast<uint32_t>(at), 0} &&
              fits(interface, type, parameter))
            argument.variable = source;
      all = without(all, BitVector(all.size()).set(at));
    });
  }

  void simplify(size_t at, size_t index) {
    const Parameter &parameter =
        interface.operations[best[at].id()].parameters[index];
    const Type &type = parameter.type;
    auto now = [&]() -> const Argument & { return best[at].arguments[index]; };
    auto tryEdit = [&](auto edit) {
      return tryChange([&](Sequence &all) { edit(all[at].arguments[index]); });
    };
    if (now().kind != Argument::Value)
      return;
    if (parameter.lengthOf &&
        tryEdit([](Argument &one) { one = {Argument::Whole}; }))
      return;
    if (type.form == Type::Number) {
      for (uint64_t bits : plainerNumbers(type.scalar, now().bits))
        if (tryEdit([&](Argument &one) { one.bits = bits; }))
          break;
      return;
    }
    if (type.form == Type::Buffer)
      tryEdit(
          [&](Argument &one) { one = {.bits = elementCount(parameter, one)}; });
    // An array keeps an element, and a list of texts its last zero.
    size_t unit = type.elementSize();
    size_t kept =
        type.form == Type::Array || type.form == Type::Texts ? unit : 0;
    for (size_t size = std::bit_floor(now().bytes.size()); size >= unit;
         size /= 2)
      for (size_t from = 0; from + size + kept <= now().bytes.size();)
        if ((size == now().bytes.size() && type.form != Type::Buffer) ||
            !tryEdit([&](Argument &one) { one.bytes.erase(from, size); }))
          from += size;
    // An empty text would look as if that were the point.
    if (type.form == Type::Text || type.form == Type::String)
      tryEdit([](Argument &one) { one.bytes = "a"; });
    for (size_t from = 0; from < now().bytes.size(); from += unit) {
      char letter = now().bytes[from];
      if (type.form == Type::Array)
        tryEdit([&](Argument &one) { one.bytes.replace(from, unit, unit, 0); });
      else if (!isAlnum(letter) && (letter != 0 || type.form != Type::Texts))
        tryEdit([&](Argument &one) { one.bytes[from] = 'a'; });
    }
  }

  static std::vector<uint64_t> plainerNumbers(const Scalar &scalar,
                                              uint64_t bits) {
    std::vector<uint64_t> numbers;
    if (scalar.isFlagSet) {
      for (const NamedValue &flag : scalar.names)
        if ((bits & ~flag.bits) != 0 || scalar.kind != Scalar::Enum)
          numbers.push_back(bits & ~flag.bits);
      return numbers;
    }
    if (scalar.kind == Scalar::Enum)
      return {scalar.names.front().bits};
    if (scalar.kind == Scalar::Character)
      return {'a'};
    for (int64_t number : {0, 1, 2, -1, 100}) {
      uint64_t plain = normalised(
          scalar, scalar.kind == Scalar::Float
                      ? std::bit_cast<uint64_t>(static_cast<double>(number))
                      : number);
      if (plain == bits)
        break;
      if (number >= 0 || scalar.isSigned)
        numbers.push_back(plain);
    }
    return numbers;
  }

  const Interface &interface;
  Sequence best;
  size_t triesLeft;
  function_ref<bool(const Sequence &)> holds;
};

} // namespace

Sequence shrink(const Interface &interface, Sequence sequence, size_t tries,
                function_ref<bool(const Sequence &)> holds) {
  return Shrinker(interface, std::move(sequence), tries, holds).run();
}

} // namespace covpath::testgen::sequences
