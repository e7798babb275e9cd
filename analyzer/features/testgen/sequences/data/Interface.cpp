// What a test can do with a library.

#include "testgen/sequences/data/Interface.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::sequences {

bool Operation::isObserver() const {
  bool showsValue =
      is_contained({Type::Number, Type::Text, Type::String}, result.form);
  return isAvailable && showsValue && !parameters.empty() &&
         parameters[0].type.form == Type::Object &&
         (parameters[0].type.isConst || result.form != Type::Number) &&
         all_of(drop_begin(parameters), [](const Parameter &parameter) {
           return parameter.type.form == Type::Number;
         });
}

bool Interface::isA(ClassId derived, ClassId base) const {
  return derived == base ||
         any_of(classes[derived].bases, [&](const Class::Base &one) {
           return one.id == base && operations[one.upcast].isAvailable;
         });
}

std::optional<OperationId>
Interface::destructorFor(const Type &type, const Operation &maker) const {
  bool isOwnable = type.form == Type::Object || type.form == Type::Text;
  if (!isOwnable || type.isConst || type.passing > Type::ByPointer ||
      (type.passing == Type::ByValue && !classes[type.of].isPlain))
    return std::nullopt;
  // As `inflateEnd` goes with `inflateInit`, and not with `deflateInit`.
  auto sharedWords = [&](OperationId id) {
    std::vector<std::string> own = wordsOf(operations[id].name),
                             other = wordsOf(maker.name);
    return std::ranges::mismatch(own, other).in1 - own.begin();
  };
  std::optional<OperationId> best;
  for (OperationId id : classes[type.of].destructors)
    if (operations[id].isAvailable &&
        (type.isPointer() || operations[id].role == Operation::Public) &&
        (!best || sharedWords(id) > sharedWords(*best)))
      best = id;
  return best;
}

void Interface::refuse(OperationId id, const std::string &reason) {
  Operation &refused = operations[id];
  refused.isAvailable = false;
  if (refused.role == Operation::Public &&
      none_of(operations, [&](const Operation &other) {
        return other.isAvailable && other.role == Operation::Public &&
               other.function == refused.function;
      }))
    functions[refused.function].refusal = reason;
}

std::string expand(StringRef pattern,
                   function_ref<std::string(unsigned)> argument) {
  std::string text;
  while (!pattern.empty()) {
    unsigned index = 0;
    if (pattern.size() < 2 || pattern[0] != '$' || !isDigit(pattern[1])) {
      text += pattern.front();
      pattern = pattern.drop_front();
      continue;
    }
    pattern = pattern.drop_front();
    pattern.consumeInteger(10, index);
    std::string value = argument(index);
    if (value.starts_with('*') && pattern.consume_front("."))
      text += value.substr(1) + "->";
    else if (value.starts_with('&') && pattern.consume_front("->"))
      text += value.substr(1) + ".";
    else if (value.starts_with('*') && !pattern.empty() &&
             StringRef("[(+").contains(pattern.front()))
      text += "(" + value + ")";
    else
      text += value;
  }
  return text;
}

std::string declared(StringRef type, StringRef name) {
  return fmt::format("{}{}{}", type,
                     type.ends_with("*") || type.ends_with("&") ? "" : " ",
                     name);
}

std::vector<std::string> wordsOf(StringRef name) {
  std::vector<std::string> words;
  char last = '_';
  for (auto [index, letter] : enumerate(name)) {
    bool startsCapitalised =
        isUpper(letter) && index + 1 < name.size() && isLower(name[index + 1]);
    if (isAlnum(letter) && (!isAlnum(last) || startsCapitalised ||
                            (isUpper(letter) && isLower(last) && index > 1)))
      words.emplace_back();
    if (isAlnum(letter))
      words.back() += toLower(letter);
    last = letter;
  }
  return words;
}

} // namespace covpath::testgen::sequences
