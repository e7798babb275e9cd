// Reads the limits that the user gives, in options or in the statement.

#include "testgen/programs/data/GivenLimits.h"

#include "support/Text.h"
#include "testgen/programs/data/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// Takes "100", "10^9" and "2*10^5" too.
std::optional<int64_t> boundOf(const Field &field, StringRef text) {
  if (!text.contains("10^"))
    return field.valueOf(text);
  auto [factor, power] = text.split("10^");
  std::optional<int64_t> value = field.valueOf(
      factor.ends_with("*") ? factor.drop_back().str() : factor.str() + "1");
  unsigned times = 0;
  if (!value || !to_integer(power, times, 10))
    return std::nullopt;
  for (; times > 0 && *value != 0; --times)
    if (MulOverflow<int64_t>(*value, 10, *value))
      return std::nullopt;
  return value;
}

/// Sets it, if the field is a number and the examples keep it.
void applyRange(Form &form, uint32_t id, StringRef lowText, StringRef highText,
                ArrayRef<Tokens> examples) {
  Field &field = form.fields[id];
  auto low = boundOf(field, lowText), high = boundOf(field, highText);
  auto isKept = [&](const Token &token) {
    return token.field != id || form.valueOf(token) == field.terminator ||
           Range{*low, *high}.holds(form.valueOf(token));
  };
  if (field.isNumber && low && high && *low <= *high &&
      all_of(examples,
             [&](const Tokens &one) { return all_of(one, isKept); })) {
    field.range = {*low, *high};
    field.rangeGiver = "statement";
  }
}

void readNamelessRange(Form &form, StringRef text, ArrayRef<Tokens> examples) {
  static const Regex pattern("(from|between)[ \n](-?[0-9]+)[ \n](to|and)[ "
                             "\n](-?[0-9]+)[,.;)]?([ \n]+[[:alpha:]]|\n|$)");
  auto isLeft = [](const Field &field) {
    return field.isNumber && field.rangeGiver.empty();
  };
  SmallVector<StringRef> groups;
  if (count_if(form.fields, isLeft) != 1 || !pattern.match(text, &groups) ||
      pattern.match(text.drop_front(groups[4].end() - text.begin())))
    return;
  if (auto left = find_if(form.fields, isLeft); !left->isCount)
    applyRange(form, left - form.fields.begin(), groups[2], groups[4],
               examples);
}

} // namespace

Error overrule(Form &form, StringRef setting, bool isAlphabet) {
  auto fault = [&](const std::string &what) {
    return failure("--{} {}: {}", isAlphabet ? "alphabet" : "limit",
                   shellWord(setting), what);
  };
  auto [name, value] = setting.split('=');
  Texts known;
  bool isUsed = false;
  for (uint32_t id = 0; id < form.fields.size(); ++id) {
    Field &field = form.fields[id];
    if (isAlphabet && field.isNumber)
      continue;
    if (!is_contained(known, field.name))
      known.push_back(field.name);
    if (field.name != name.trim())
      continue;
    isUsed = true;
    field.keywords.clear();
    if (isAlphabet) {
      field.alphabet = alphabetOf(value);
      field.alphabetGiver = "option";
      if (field.alphabet.none())
        return fault("give the characters, as in word=a-z0-9");
      continue;
    }
    auto low = boundOf(field, value.split("..").first.trim()),
         high = boundOf(field, value.split("..").second.trim());
    if (!low || !high || *low > *high || (!field.isNumber && *low < 1))
      return fault(fmt::format("give a range, as in {}={}", field.name,
                               rangeText(field)));
    field.range = {*low, *high};
    field.rangeGiver = "option";
    std::erase_if(form.relations, [&](const Relation &relation) {
      return relation.kind >= Relation::Index && relation.second == id;
    });
  }
  if (isUsed)
    return Error::success();
  return fault(known.empty()
                   ? "the input has no such field"
                   : "the input has no such field. It has " + listText(known));
}

void readStatement(Form &form, StringRef statement, ArrayRef<Tokens> examples) {
  std::string text = statement.str();
  for (auto [from, to] : {std::pair{"\\leq", "<="},
                          {"\\le", "<="},
                          {"≤", "<="},
                          {"−", "-"},
                          {"\\cdot", "*"},
                          {"·", "*"},
                          {"×", "*"},
                          {"\\,", ""}})
    text = join(split(text, from), to);
  std::erase_if(text,
                [](char letter) { return StringRef("${}`").contains(letter); });
  // A bound that goes on, as in "1,000" or "10 ** 9", is not understood.
  static const Regex pattern(
      "(^|[ (\n])(-?[0-9.^*]+) *<= *([[:alpha:]][][[:alnum:]_, <=]*) *<= *"
      "(-?[0-9]+(\\.[0-9]+)?(\\*10)?(\\^[0-9]+)?)([,.;]?([)\n]| "
      "+[[:alpha:]]|$))");
  SmallVector<StringRef> groups;
  for (StringRef rest = text; pattern.match(rest, &groups);
       rest = rest.drop_front(groups[4].end() - rest.begin())) {
    SmallVector<StringRef> names;
    SplitString(groups[3], names, ", <=");
    for (uint32_t id = 0; id < form.fields.size(); ++id) {
      const Field &field = form.fields[id];
      auto isNamed = [&](StringRef name) {
        return name.equals_insensitive(field.name) ||
               name.substr(0, name.find_first_of("_["))
                   .equals_insensitive(field.name);
      };
      if (any_of(names, isNamed))
        applyRange(form, id, groups[2], groups[4], examples);
    }
  }
  readNamelessRange(form, text, examples);
}

} // namespace covpath::testgen::programs
