// Turns an input into tokens, and back.

#include "testgen/programs/data/Form.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// A source that no example has reached by this caller has a reader without
/// one.
const Form::Reader &readerOf(const Form &form, Source source) {
  auto found = form.readers.find(source);
  return found != form.readers.end()
             ? found->second
             : form.readers.at({source.site, source.conversion});
}

/// Nothing if the text lacks the split's shape.
std::vector<StringRef> partsOf(const Form::Split &split, StringRef text) {
  if (split.kind == Form::Split::Whole)
    return {text};
  Columns columns = columnsOf(text);
  bool fits = split.kind == Form::Split::List
                  ? columns.head() == split.signature
                  : columns.signature == split.signature;
  return fits ? columns.parts : std::vector<StringRef>();
}

std::string gapBefore(const Form &form, uint32_t previous, const Token &token) {
  auto known = form.gaps.find({previous, token.field});
  if (known == form.gaps.end())
    return previous == noField
               ? StringRef(form.fields[token.field].gap).trim().str()
               : form.fields[token.field].gap;
  return is_contained(known->second, token.gap) ? token.gap
                                                : known->second.front();
}

} // namespace

int64_t Field::unit() const {
  int64_t unit = 1;
  for (unsigned place = 0; place < decimals; ++place)
    unit *= 10;
  return unit;
}

std::optional<int64_t> Field::valueOf(StringRef text) const {
  text.consume_front("+");
  auto [whole, fraction] = text.split('.');
  fraction = fraction.rtrim('0');
  int64_t value = 0;
  if (fraction.size() > decimals ||
      (decimals == 0
           ? whole.getAsInteger(10, value)
           : !to_integer(fmt::format("{}{:0<{}}", whole, fraction, decimals),
                         value, 10)))
    return std::nullopt;
  return value;
}

std::string Field::textOf(int64_t value) const {
  std::string digits =
      fmt::format("{:0{}}", value < 0 ? -static_cast<uint64_t>(value) : value,
                  std::max(width, decimals + 1));
  if (decimals != 0)
    digits.insert(digits.size() - decimals, ".");
  return value < 0 ? "-" + digits : digits;
}

bool hasOddBlanks(StringRef text) {
  return text != text.trim() || text.contains("  ");
}

Scan Form::scanOf(const Input &input,
                  ArrayRef<format::harness::Read> reads) const {
  auto own = static_cast<uint32_t>(sites.size() - 2);
  Scan result = scan(input.text, reads, ArrayRef(sites).take_front(own));
  for (StringRef line : split(readsRest ? result.rest : "", '\n'))
    if (!line.trim().empty())
      result.pieces.push_back({{own + 1}, Conversion::Line, line});
  if (readsRest)
    result.rest = "";
  for (const std::string &argument : reverse(input.arguments))
    result.pieces.insert(result.pieces.begin(),
                         {{own}, Conversion::Line, argument});
  if (result.failure)
    result.failure->second += input.arguments.size();
  return result;
}

std::string Form::sortOf(Sorting sorting, const Piece &piece, size_t earlier) {
  switch (sorting) {
  case Sorting::Position:
    return std::to_string(earlier + 1);
  case Sorting::FirstLine:
    return earlier == 0 ? "1" : "2";
  case Sorting::Keyword:
    return piece.text.ltrim().take_while(isAlpha).str();
  case Sorting::Signature:
    return columnsOf(piece.text).signature == "N" ? "number"
           : piece.text.starts_with("-")          ? "option"
                                                  : "word";
  default:
    return "";
  }
}

Form::Parse Form::parse(const Input &input,
                        ArrayRef<format::harness::Read> reads) const {
  Scan read = scanOf(input, reads);
  Parse result;
  if (auto failure = read.failure;
      failure &&
      !mayFail.contains({failure->first.site, failure->first.conversion})) {
    read.pieces.resize(failure->second);
    result.lacking =
        readerOf(*this, failure->first).splits.begin()->second.fields.front();
    result.flaw = fmt::format("the program cannot read `{}` from it",
                              fields[result.lacking].name);
  } else if (!read.rest.trim().empty()) {
    result.flaw = "the program leaves a part of it unread";
  }
  std::map<const Reader *, size_t> counts;
  const char *done = input.text.data();
  for (const Piece &piece : read.pieces) {
    const Reader &reader = readerOf(*this, piece.source);
    auto split =
        reader.splits.find(sortOf(reader.sorting, piece, counts[&reader]++));
    std::vector<StringRef> parts = split == reader.splits.end()
                                       ? std::vector<StringRef>()
                                       : partsOf(split->second, piece.text);
    if (parts.empty())
      return {.tokens = result.tokens,
              .flaw = "it is not laid out like the examples",
              .isMisshapen = true};
    for (auto [index, part] : enumerate(parts)) {
      ArrayRef own = split->second.fields;
      Token &token = result.tokens.emplace_back(
          Token{own[std::min(index, own.size() - 1)], part.str()});
      if (!fields[token.field].isArgument) {
        token.gap.assign(std::min(done, part.begin()), part.begin());
        done = part.end();
      }
    }
  }
  result.ending.assign(done, input.text.data() + input.text.size());
  return result;
}

Input Form::render(const Tokens &tokens) const {
  std::map<size_t, bool> startsLine;
  for (const Relation &relation : relations)
    if (relation.kind == Relation::Columns)
      for (const Group &group : groupsOf(relation, tokens))
        for (size_t index = 1; index < group.members.size(); ++index)
          startsLine[group.members[index]] =
              group.wanted > 0 && index % group.wanted == 0;
  Input input;
  uint32_t previous = noField;
  for (auto [index, token] : enumerate(tokens)) {
    if (fields[token.field].isArgument) {
      input.arguments.push_back(token.text);
      continue;
    }
    std::string gap = gapBefore(*this, previous, token);
    if (auto rule = startsLine.find(index); rule != startsLine.end())
      for (const std::string &other : gaps.at({token.field, token.field}))
        gap = StringRef(other).contains('\n') == rule->second ? other : gap;
    input.text += gap + token.text;
    previous = token.field;
  }
  if (auto ending = gaps.find({previous, noField}); ending != gaps.end())
    input.text += StringRef(ending->second.front()).rtrim();
  if (previous != noField)
    input.text += '\n';
  return input;
}

std::vector<Group> Form::groupsOf(const Relation &relation,
                                  const Tokens &tokens) const {
  std::vector<Group> groups;
  for (auto [index, token] : enumerate(tokens)) {
    if (token.field == relation.first) {
      int64_t wanted = valueOf(token), factor = 1;
      if (relation.factor == relation.first)
        factor = wanted;
      else if (index + 1 < tokens.size() &&
               tokens[index + 1].field == relation.factor)
        factor = valueOf(tokens[index + 1]);
      if (MulOverflow(wanted, factor, wanted))
        wanted = INT64_MAX;
      groups.push_back(
          {index, index, std::max(wanted, -INT64_MAX) - relation.shortfall});
    } else if (token.field == relation.second && !groups.empty()) {
      groups.back().members.push_back(index);
    }
    if (!groups.empty())
      groups.back().end = index + 1;
  }
  return groups;
}

} // namespace covpath::testgen::programs
