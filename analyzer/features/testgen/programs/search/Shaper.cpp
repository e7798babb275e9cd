// Makes and changes the tokens of an input, within the limits of its form.

#include "testgen/programs/search/Shaper.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// Lists and texts are seldom made longer, whatever their limits allow.
constexpr int64_t readableSize = 12;

} // namespace

int64_t Shaper::within(Range range) {
  uint64_t span = static_cast<uint64_t>(range.high) - range.low;
  return range.low + (span == UINT64_MAX ? 0 : random.below(span + 1));
}

/// A value, or a text's length.
int64_t Shaper::freshSize(const Field &field) {
  Range range = field.range;
  if (field.isCount || !field.isNumber)
    range.high = std::min<int64_t>(
        range.high,
        std::max<int64_t>(range.low, random.chance(60) ? maxTokens - 10
                                                       : 3 * readableSize));
  if (random.chance(8))
    return random.chance(2) ? range.low : range.high;
  int64_t size = field.isCount || !field.isNumber ? readableSize
                 : random.chance(2)
                     ? INT64_MAX
                     : int64_t{1} << random.below(
                           1 + std::bit_width<uint64_t>(
                                   std::max<int64_t>(range.high, 1) / 2));
  Range near{std::max(range.low, -size), std::min(range.high, size)};
  return within(near.empty() ? range : near);
}

char Shaper::freshLetter(const Field &field) {
  const std::vector<int64_t> &known = builds.dictionary.integers;
  if (int64_t letter =
          !palette.empty() ? static_cast<uint8_t>(random.oneOf(palette))
          : !known.empty() && random.chance(2) ? random.oneOf(known)
                                               : 0;
      letter > 0 && letter < 256 && field.alphabet[letter])
    return static_cast<char>(letter);
  if (field.alphabet[' '] && random.chance(5))
    return ' ';
  size_t skipped = random.below(field.alphabet.count());
  if (random.chance(6))
    for (char edge : {random.oneOf(StringRef("azAZ09")), 'a', 'z'})
      if (field.alphabet[edge])
        return edge;
  size_t letter = 0;
  while (!field.alphabet[letter] || skipped-- > 0)
    ++letter;
  return static_cast<char>(letter);
}

void Shaper::setValue(Token &token, int64_t value) const {
  const Field &field = form.fields[token.field];
  if (field.range.holds(value) && value != field.terminator &&
      !isTerminator(token))
    token.text = field.textOf(value);
}

bool Shaper::isTerminator(const Token &token) const {
  const Field &field = form.fields[token.field];
  return field.terminator && field.valueOf(token.text) == field.terminator;
}

Token Shaper::fresh(uint32_t id) {
  const Field &field = form.fields[id];
  Token token{id};
  if (field.isNumber)
    token.text = field.textOf(freshSize(field));
  else if (!field.keywords.empty())
    token.text = random.oneOf(field.keywords);
  else
    std::generate_n(std::back_inserter(token.text), freshSize(field),
                    [&] { return freshLetter(field); });
  return token;
}

std::vector<Token *> Shaper::listOf(Tokens &tokens, uint32_t field) const {
  std::vector<Token *> list;
  for (Token &token : tokens)
    if (token.field == field && !isTerminator(token))
      list.push_back(&token);
  return list;
}

void Shaper::changeNumber(Token &token, const Tokens &all) {
  const Field &field = form.fields[token.field];
  // Unsigned, since the sums may wrap round.
  uint64_t old = form.valueOf(token), step = random.below(3) - 1;
  const Dictionary &known = builds.dictionary;
  switch (random.below(10)) {
  case 0:
    return setValue(token, old + (random.chance(2) ? 1 : -1));
  case 1:
    return setValue(token, form.valueOf(random.oneOf(all)) +
                               (random.chance(2) ? 0 : step));
  case 2:
    if (!known.floats.empty() && random.chance(2))
      return setValue(token,
                      std::llround(random.oneOf(known.floats) * field.unit()) +
                          step);
    if (!known.integers.empty())
      return setValue(token, random.oneOf(known.integers) *
                                     (random.chance(2) ? 1 : random.below(20)) *
                                     field.unit() +
                                 step);
    [[fallthrough]];
  case 3:
    return setValue(token, random.chance(3)   ? -old
                           : random.chance(2) ? old * (2 + random.below(9))
                                              : old * old);
  case 4:
    return setValue(token, (random.below(4) - 1) * field.unit());
  case 5:
    return setValue(token, freshSize(field) / 10 * 10 - random.below(4) / 3);
  default:
    setValue(token, freshSize(field));
  }
}

void Shaper::changeText(Token &token, const Tokens &all) {
  const Field &field = form.fields[token.field];
  std::string &text = token.text;
  if (!field.keywords.empty() || text.empty() || random.chance(10)) {
    text = fresh(token.field).text;
    return;
  }
  size_t at = random.chance(3) ? (random.chance(2) ? 0 : text.size() - 1)
                               : random.below(text.size());
  const Token &other = random.oneOf(all);
  size_t from = random.below(other.text.size() + 1);
  switch (random.below(14)) {
  case 0:
    text.insert(at + random.below(2), 1, freshLetter(field));
    break;
  case 1:
    text.erase(at, random.chance(2) ? 1 : 1 + random.below(text.size()));
    break;
  case 2:
    text.insert(at, random.chance(3) ? random.below(readableSize) : 1,
                text[at]);
    break;
  case 3:
    std::reverse_copy(text.begin(), text.begin() + text.size() / 2,
                      text.end() - text.size() / 2);
    break;
  case 4:
    text[at] ^= isAlpha(text[at]) && field.alphabet[text[at] ^ 0x20] ? 0x20 : 0;
    break;
  case 5:
    std::swap(text[at], text[random.below(text.size())]);
    break;
  case 6:
    text = form.fields[other.field].isNumber ? text : other.text;
    break;
  case 7:
    text.insert(random.below(text.size() + 1),
                text.substr(at, 1 + random.below(4)));
    break;
  case 9:
    text.insert(random.chance(3) ? text.size() : at, other.text);
    text.erase(0, std::max<int64_t>(std::ssize(text) - field.range.high, 0));
    break;
  case 10:
    text = other.text.substr(random.chance(3) ? 0 : from, 1 + random.below(4));
    break;
  case 11:
    text.replace(0, 1, other.text.substr(0, 1));
    break;
  case 8:
    text[at] = text[random.below(text.size())];
    break;
  default:
    text[at] = freshLetter(field);
  }
}

void Shaper::changeList(Tokens &tokens, uint32_t field) {
  std::vector<Token *> list = listOf(tokens, field);
  if (list.empty())
    return;
  Texts texts;
  for (const Token *token : list)
    texts.push_back(token->text);
  auto sizeOf = [&](const std::string &text) {
    return form.sizeOf({field, text});
  };
  switch (random.below(6)) {
  case 0:
    std::ranges::stable_sort(texts, {}, sizeOf);
    break;
  case 1:
    std::ranges::reverse(texts);
    break;
  case 2:
    std::ranges::fill(texts, std::string(random.oneOf(texts)));
    break;
  case 3:
    texts[random.below(texts.size())] =
        std::string(random.chance(2) ? std::ranges::max(texts, {}, sizeOf)
                                     : std::ranges::min(texts, {}, sizeOf));
    break;
  case 4:
    texts[random.below(texts.size())] = std::string(random.oneOf(texts));
    break;
  default:
    std::swap(texts[random.below(texts.size())],
              texts[random.below(texts.size())]);
  }
  for (auto [token, text] : zip(list, texts))
    token->text = text;
}

/// Drops or repeats the tokens from one of a field's up to its next.
void Shaper::changeRecords(Tokens &tokens, size_t at) {
  auto first = tokens.begin() + at;
  auto last = std::find_if(first + 1, tokens.end(), [&](const Token &token) {
    return token.field <= first->field;
  });
  if (form.fields[first->field].isArgument || random.chance(4))
    last = first + 1;
  if (random.chance(2))
    return void(tokens.erase(first, last));
  Tokens record(first, last);
  for (Token &token : record)
    if (random.chance(2) || isTerminator(token))
      token.text = fresh(token.field).text;
  tokens.insert(first, record.begin(), record.end());
}

void Shaper::refill(Tokens &tokens, bool isPlain) {
  size_t manner = isPlain ? 2 : random.below(4);
  // Few letters give repeats, and texts that occur in each other.
  std::string letters;
  for (size_t count = random.chance(2) || tokens.empty() ? 0
                                                         : 2 + random.below(4);
       count-- > 0;)
    if (const Field &field = form.fields[random.oneOf(tokens).field];
        !field.isNumber)
      letters += freshLetter(field);
  palette = letters;
  std::map<uint32_t, Texts> drawn;
  for (Token &token : tokens) {
    const Field &field = form.fields[token.field];
    if (isTerminator(token) || (field.isCount && random.chance(2)))
      continue;
    Texts &texts = drawn[token.field];
    if (manner != 0 || texts.size() < 3)
      texts.push_back(fresh(token.field).text);
    token.text = manner == 0 ? random.oneOf(texts) : texts.back();
    if (manner == 1 && field.isNumber)
      setValue(token, -std::abs(form.valueOf(token)));
  }
  palette.clear();
}

void Shaper::change(Tokens &tokens, const Tokens &other) {
  if (tokens.empty())
    return;
  // Each field gets its turn, however many tokens the others have.
  std::map<uint32_t, std::vector<size_t>> places;
  for (auto [index, token] : enumerate(tokens))
    places[token.field].push_back(index);
  size_t at =
      random.chance(2)
          ? random.below(tokens.size())
          : random.oneOf(
                std::next(places.begin(), random.below(places.size()))->second);
  const Field &field = form.fields[tokens[at].field];
  size_t choice = random.below(12);
  if (choice == 0)
    refill(tokens);
  else if (choice < 3 && places[tokens[at].field].size() > 1)
    changeList(tokens, tokens[at].field);
  else if (choice < 6 && field.occurrences.high > 1 &&
           field.occurrences.high < int64_t{maxTokens})
    changeRecords(tokens, at);
  else if (const Tokens &all =
               other.empty() || !random.chance(4) ? tokens : other;
           field.isNumber)
    changeNumber(tokens[at], all);
  else
    changeText(tokens[at], all);
}

void Shaper::solve(Tokens &tokens, const wire::OperandPair &pair) {
  if (tokens.empty())
    return;
  auto [from, to] = builds.compares[pair.compare].valuesOf(pair);
  if (random.chance(2))
    std::swap(from, to);
  // Most likely the operand is a token's own value.
  Token *token = nullptr;
  for (int tries = 0; tries < 6; ++tries) {
    token = &tokens[random.below(tokens.size())];
    const Field &field = form.fields[token->field];
    if (field.isNumber
            ? static_cast<double>(form.valueOf(*token)) == from * field.unit()
            : from > 0 && from < 256 &&
                  StringRef(token->text).contains(static_cast<char>(from)))
      break;
  }
  const Field &field = form.fields[token->field];
  if (double gap = (to - from) * field.unit();
      field.isNumber && std::abs(gap) < 1e18)
    setValue(*token, static_cast<uint64_t>(form.valueOf(*token)) +
                         std::llround(gap) +
                         (random.chance(2) ? 0 : random.below(3) - 1));
  else if (!field.isNumber && from > 0 && from < 256 && to > 0 && to < 256)
    if (size_t at = token->text.find(static_cast<char>(from),
                                     random.below(token->text.size() + 1) / 2);
        at != std::string::npos)
      token->text[at] = static_cast<char>(to);
}

void Shaper::resize(Tokens &tokens, const Relation &relation,
                    const Group &group) {
  ArrayRef members = group.members;
  if (members.empty() || group.wanted == std::ssize(members) ||
      group.wanted < 0 || group.wanted > int64_t{maxTokens})
    return;
  size_t end = relation.recordSize == 0
                   ? group.end
                   : std::min(group.end, members.back() + relation.recordSize);
  std::vector<Tokens> records;
  for (auto [index, first] : enumerate(members))
    records.emplace_back(tokens.begin() + first,
                         tokens.begin() + (index + 1 < members.size()
                                               ? members[index + 1]
                                               : end));
  while (std::ssize(records) > group.wanted)
    records.erase(records.begin() + random.below(records.size()));
  for (bool copies = random.chance(4); std::ssize(records) < group.wanted;) {
    Tokens record = random.oneOf(records);
    for (Token &token : record)
      if (!copies && !form.fields[token.field].isCount && !isTerminator(token))
        token.text = fresh(token.field).text;
    records.insert(records.begin() + random.below(records.size() + 1),
                   std::move(record));
  }
  auto place =
      tokens.erase(tokens.begin() + members.front(), tokens.begin() + end);
  for (const Tokens &record : records)
    place = tokens.insert(place, record.begin(), record.end()) + record.size();
}

void Shaper::conform(Tokens &tokens) {
  for (const Relation &relation : form.relations) {
    // From the end, so that the earlier groups stay where they are.
    std::vector<Group> groups = form.groupsOf(relation, tokens);
    for (const Group &group : reverse(groups))
      if (relation.kind == Relation::Counts && relation.leadsRecord &&
          tokens.size() <= maxTokens)
        resize(tokens, relation, group);
  }
  for (const Relation &relation : form.relations) {
    if (relation.kind == Relation::Ascending)
      for (auto run = tokens.begin(), end = run; run != tokens.end();
           run = std::max(end, run + 1)) {
        end = std::find_if(run, tokens.end(), [&](const Token &token) {
          return token.field != relation.first || isTerminator(token);
        });
        std::ranges::stable_sort(run, end, {}, [&](const Token &token) {
          return form.valueOf(token);
        });
      }
    if (relation.kind == Relation::Length)
      for (const Group &group : form.groupsOf(relation, tokens))
        for (size_t index : group.members) {
          std::string &text = tokens[index].text;
          size_t size = std::clamp<int64_t>(group.wanted, 0, maxTokens);
          while (text.size() < size)
            text += freshLetter(form.fields[relation.second]);
          text.resize(size);
        }
  }
  for (Token &token : tokens)
    if (const Field &field = form.fields[token.field];
        !field.allowsOddBlanks && hasOddBlanks(token.text)) {
      SmallVector<StringRef> words;
      SplitString(token.text, words, " ");
      token.text = join(words, " ");
    }
}

} // namespace covpath::testgen::programs
