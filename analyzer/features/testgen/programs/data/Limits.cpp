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
  case Relation::Distinct:
    return "distinct";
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

bool keepsLimits(const Field &field, StringRef text) {
  if (field.isNumber) {
    std::optional<int64_t> value = field.valueOf(text);
    return value && (field.range.holds(*value) || value == field.terminator);
  }
  if (!field.keywords.empty())
    return is_contained(field.keywords, text);
  return field.range.holds(text.size()) &&
         (field.allowsOddBlanks || !hasOddBlanks(text)) &&
         (field.allowsLeadingZeros || !hasLeadingZero(text)) &&
         all_of(text, [&](uint8_t letter) { return field.alphabet[letter]; });
}

std::vector<int64_t> countsOf(const Form &form, const Tokens &tokens) {
  std::vector<int64_t> counts(form.fields.size());
  for (const Token &token : tokens)
    ++counts[token.field];
  return counts;
}

} // namespace

std::string rangeText(const Field &field) {
  return field.isNumber
             ? fmt::format("{}..{}", field.textOf(field.range.low),
                           field.textOf(field.range.high))
             : fmt::format("{}..{}", field.range.low, field.range.high);
}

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
  if (std::set<StringRef> seen; relation.kind == Relation::Distinct)
    return all_of(tokens, [&](const Token &token) {
      return token.field != relation.first || seen.insert(token.text).second;
    });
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

bool hasStrayNegative(const Tokens &tokens, StringRef answer) {
  // Many programs say "none" by -1.
  static const Regex negative(
      "(^|[^[:alnum:]-])-([02-9]|1[0-9.:])|[0-9][:.]-1");
  return answer.contains('-') && negative.match(answer) &&
         none_of(tokens, [](const Token &token) {
           return is_contained(token.text, '-');
         });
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
    field.allowsLeadingZeros |= hasLeadingZero(token.text);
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
    if (!field.allowsLeadingZeros)
      parts.emplace_back("with no 0 in front");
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
