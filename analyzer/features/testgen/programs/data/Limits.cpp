// Checks, widens and words the limits within which a program's inputs stay.

#include "testgen/programs/data/Limits.h"

#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

std::string relationText(const Form &form, const Relation &relation) {
  const std::string &first = form.fields[relation.first].name;
  switch (relation.kind) {
  case Relation::Counts:
    return fmt::format(
        "{} {}{} says",
        relation.shortfall == 0 ? "as many as" : "one fewer than", first,
        relation.factor == noField
            ? ""
            : " times " + form.fields[relation.factor].name);
  case Relation::Length:
    return fmt::format("as long as {} says", first);
  case Relation::Columns:
    return fmt::format("as many on a line as {} says", first);
  case Relation::Index:
    return "at most " + first;
  case Relation::Less:
    return (relation.allowsTies ? "at least " : "more than ") + first;
  default:
    return relation.allowsTies ? "ascending" : "ascending and distinct";
  }
}

std::string alphabetText(const Alphabet &alphabet) {
  std::string text;
  for (size_t first = 0; first < alphabet.size(); ++first) {
    if (!alphabet[first] || first == '-')
      continue;
    size_t last = first;
    while (isAlnum(last) && isAlnum(last + 1) && alphabet[last + 1])
      ++last;
    text += static_cast<char>(first);
    if (last > first + 2)
      text += {'-', static_cast<char>(first = last)};
  }
  return alphabet['-'] ? text + '-' : text;
}

std::string rangeText(const Field &field) {
  return field.isNumber
             ? fmt::format("{}..{}", field.textOf(field.range.low),
                           field.textOf(field.range.high))
             : fmt::format("{}..{}", field.range.low, field.range.high);
}

bool keepsLimits(const Field &field, StringRef text) {
  if (field.isNumber) {
    std::optional<int64_t> value = field.valueOf(text);
    return value && (field.range.holds(*value) || value == field.terminator);
  }
  if (!field.keywords.empty())
    return is_contained(field.keywords, text);
  return field.range.holds(text.size()) &&
         (field.allowsOddBlanks || !hasOddBlanks(text)) &&
         all_of(text, [&](uint8_t letter) { return field.alphabet[letter]; });
}

std::vector<int64_t> countsOf(const Form &form, const Tokens &tokens) {
  std::vector<int64_t> counts(form.fields.size());
  for (const Token &token : tokens)
    ++counts[token.field];
  return counts;
}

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

} // namespace

bool holds(const Form &form, const Relation &relation, const Tokens &tokens) {
  auto isInOrder = [&](const Token &low, const Token &high) {
    // The two may have different decimals.
    auto scaled = [&](const Token &one, const Token &other) {
      return static_cast<long double>(form.valueOf(one)) *
             form.fields[other.field].unit();
    };
    return relation.allowsTies ? scaled(low, high) <= scaled(high, low)
                               : scaled(low, high) < scaled(high, low);
  };
  if (relation.kind >= Relation::Less) {
    for (auto [one, next] :
         zip(tokens, drop_begin(tokens, tokens.empty() ? 0 : 1))) {
      if (one.field == relation.first && next.field == relation.second) {
        if (!isInOrder(one, next) &&
            form.valueOf(next) != form.fields[next.field].terminator)
          return false;
      } else if (relation.kind == Relation::Less &&
                 one.field == relation.second && next.field == relation.first &&
                 relation.second < relation.first && !isInOrder(next, one)) {
        return false;
      }
    }
    return true;
  }
  return all_of(form.groupsOf(relation, tokens), [&](const Group &group) {
    if (relation.kind == Relation::Counts)
      return group.wanted == std::ssize(group.members);
    return relation.kind == Relation::Columns ||
           all_of(group.members, [&](size_t index) {
             int64_t size = form.sizeOf(tokens[index]);
             return relation.kind == Relation::Length
                        ? size == group.wanted
                        : size < group.wanted + (relation.allowsTies ? 1 : 0);
           });
  });
}

std::string breachOf(const Form &form, const Tokens &tokens) {
  if (tokens.size() > maxTokens)
    return "it is too long";
  for (const Token &token : tokens)
    if (const Field &field = form.fields[token.field];
        token.text.size() > maxTokens || !keepsLimits(field, token.text))
      return fmt::format("`{}` is outside its limits", field.name);
  for (auto [field, count] : zip(form.fields, countsOf(form, tokens)))
    if (!field.occurrences.holds(count))
      return fmt::format("it has too few or too many `{}`", field.name);
  for (const Relation &relation : form.relations)
    if (!holds(form, relation, tokens))
      return fmt::format("`{}` is not {}", form.fields[relation.second].name,
                         relationText(form, relation));
  return "";
}

void admit(Form &form, const Tokens &tokens) {
  for (const Token &token : tokens) {
    Field &field = form.fields[token.field];
    if (keepsLimits(field, token.text))
      continue;
    field.wasWidened = true;
    if (field.rangeGiver.empty())
      field.range.add(form.sizeOf(token));
    if (field.isNumber || !field.alphabetGiver.empty())
      continue;
    if (!field.keywords.empty())
      field.keywords.push_back(token.text);
    for (uint8_t letter : token.text)
      field.alphabet.set(letter);
    field.allowsOddBlanks |= hasOddBlanks(token.text);
  }
  for (auto [field, count] : zip(form.fields, countsOf(form, tokens)))
    field.occurrences.add(count);
  std::erase_if(form.relations, [&](const Relation &relation) {
    return relation.kind >= Relation::Index && !holds(form, relation, tokens);
  });
}

Alphabet alphabetOf(StringRef text) {
  Alphabet alphabet;
  for (ArrayRef rest = arrayRefFromStringRef(text); !rest.empty();) {
    size_t last = rest.size() > 2 && rest[1] == '-' ? 2 : 0;
    for (unsigned letter = rest[0]; letter <= rest[last]; ++letter)
      alphabet.set(letter);
    rest = rest.drop_front(last + 1);
  }
  return alphabet;
}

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
      Field &field = form.fields[id];
      auto low = boundOf(field, groups[2]), high = boundOf(field, groups[4]);
      auto isNamed = [&](StringRef name) {
        return name.equals_insensitive(field.name) ||
               name.substr(0, name.find_first_of("_["))
                   .equals_insensitive(field.name);
      };
      auto isKept = [&](const Token &token) {
        return token.field != id ||
               Range{*low, *high}.holds(form.valueOf(token));
      };
      if (field.isNumber && low && high && *low <= *high &&
          any_of(names, isNamed) && all_of(examples, [&](const Tokens &one) {
            return all_of(one, isKept);
          })) {
        field.range = {*low, *high};
        field.rangeGiver = "statement";
      }
    }
  }
}

std::vector<Limit> limitsOf(const Form &form, ArrayRef<Specimen> tests) {
  std::set<size_t> used;
  for (const Specimen &test : tests)
    for (const Token &token : test.tokens)
      used.insert(token.field);
  std::vector<Limit> limits;
  for (auto [id, field] : enumerate(form.fields)) {
    if (field.isGuess && !used.contains(id))
      continue;
    Texts parts{rangeText(field)};
    if (!field.keywords.empty())
      parts = {"one of " + join(map_range(field.keywords, shellWord), " ")};
    else if (!field.isNumber && field.range.high == 1)
      parts = {"one character of " + shellWord(alphabetText(field.alphabet))};
    else if (!field.isNumber)
      parts.front() +=
          " characters of " + shellWord(alphabetText(field.alphabet));
    if (field.terminator)
      parts.push_back("ended by " + field.textOf(*field.terminator));
    if (field.occurrences.high > 1 &&
        field.occurrences.high < int64_t{maxTokens})
      parts.push_back(fmt::format("at most {} times", field.occurrences.high));
    for (const Relation &relation : form.relations)
      if (relation.second == id)
        parts.push_back(relationText(form, relation));
    const std::string &giver =
        field.alphabetGiver.empty() ? field.rangeGiver : field.alphabetGiver;
    limits.push_back({field.name, join(parts, ", "),
                      !giver.empty()     ? giver
                      : field.wasWidened ? "program"
                      : field.isGuess    ? "guess"
                                         : "examples"});
  }
  return limits;
}

} // namespace covpath::testgen::programs
