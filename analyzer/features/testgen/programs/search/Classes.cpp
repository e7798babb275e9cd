// The classes of inputs that a teacher would try.

#include "testgen/programs/search/Classes.h"

#include "testgen/search/FeatureCorpus.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <numeric>

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// So many values have a class for each of their orders, ties included.
constexpr size_t maxOrdered = 3;
constexpr size_t maxClassified = 200; ///< Of an answer's bytes.

uint32_t featureOf(uint64_t hash, bool isCombined) {
  return Feature::of(Feature::Class, (hash >> 37) << 1 | (isCombined ? 1 : 0));
}

/// 0, 1, negative, and else by the number of digits.
int64_t magnitudeOf(int64_t value) {
  return value < 0   ? -1
         : value < 2 ? value
                     : 1 + std::ssize(std::to_string(value));
}

int64_t kindOf(char letter) {
  return isLower(letter)   ? 'a'
         : isUpper(letter) ? 'A'
         : isDigit(letter) ? '0'
                           : letter;
}

bool isOwnWord(const Dictionary &dictionary, StringRef part) {
  return isAlpha(part.front()) && any_of(dictionary.words, [&](StringRef word) {
           return part.size() > 1 ? word.contains(part) : word.trim() == part;
         });
}

class Classifier {
public:
  std::vector<uint64_t> hashes;
  uint64_t subject = 0; ///< What the next classes are about.

  void add(StringRef name, int64_t which = 0) {
    hashes.push_back(format::mix(xxHash64(name) + subject, which));
  }
  void addIf(bool holds, StringRef name) {
    if (holds)
      add(name);
  }

  void addOrder(ArrayRef<int64_t> values) {
    int64_t order = 1;
    for (int64_t value : values)
      order = order * maxOrdered +
              count_if(values, [&](int64_t other) { return other < value; });
    add("order", order);
  }

  /// Of a list of numbers, or of the characters of a text.
  void addList(ArrayRef<int64_t> values) {
    size_t size = values.size();
    add("size", std::min<size_t>(size, 4));
    if (size <= maxOrdered)
      return addOrder(values);
    add("parity", size % 2);
    auto [low, high] = std::ranges::minmax(values);
    if (low == high)
      return add("all equal");
    addIf(std::set(values.begin(), values.end()).size() == size, "distinct");
    addIf(is_sorted(values), "ascending");
    addIf(is_sorted(reverse(values)), "descending");
    addIf(equal(values, reverse(values)), "mirrored");
    addIf(values[0] == values[1], "starts with a pair");
    addIf(values[size - 1] == values[size - 2], "ends with a pair");
    addIf(values.front() == values.back(), "equal ends");
    size_t longest = 1;
    for (size_t index = 1, run = 1; index < size; ++index)
      longest = std::max(
          longest, run = values[index] == values[index - 1] ? run + 1 : 1);
    add("longest run", longest < 10 ? std::min<size_t>(longest, 3) : 10);
    for (auto [name, extreme] : {std::pair{"least", low}, {"greatest", high}})
      add(name, count(values, extreme) > 1  ? 0
                : values.front() == extreme ? 1
                : values.back() == extreme  ? 2
                                            : 3);
  }

  void addNumbers(const Field &field, ArrayRef<int64_t> values) {
    for (int64_t value :
         {field.range.low, field.range.high, int64_t{0}, field.unit()})
      if (is_contained(values, value))
        add("has", value);
    // As the bounds of grades are.
    for (int64_t value : values)
      if (value % (10 * field.unit()) == 0 &&
          std::abs(value / field.unit()) <= 100)
        add("has", value);
    auto [low, high] = std::ranges::minmax(values);
    add("signs", (low < 0 ? 1 : 0) + (high > 0 ? 2 : 0));
    if (values.size() > 1 || field.isCounted)
      return addList(values);
    add("magnitude", low > 1 && low < 4 ? -low : magnitudeOf(low));
    add("parity", low % 2);
    std::string digits = std::to_string(low);
    if (digits.size() < 2 || field.isCount)
      return;
    for (char digit : {'0', '9'})
      add("digit", digit * 4 + (digits.back() == digit ? 1 : 0) +
                       (StringRef(digits).drop_back().contains(digit) ? 2 : 0));
  }

  void addText(const Field &field, StringRef text, bool isOnly) {
    if (!field.keywords.empty() || field.range.high == 1)
      return add(field.alphabet.count() < 10 || !field.keywords.empty() ? text
                                                                        : "",
                 kindOf(text.front()));
    addIf(std::ssize(text) == field.range.high, "longest");
    add("starts with", kindOf(text.front()));
    add("ends with", kindOf(text.back()));
    for (auto [one, next] : zip(text, text.drop_front())) {
      add("neighbours", kindOf(one) * 256 + kindOf(next));
      if (!isAlnum(next))
        add("times", std::min<int64_t>(text.count(next), 4) * 256 + next);
    }
    if (!isOnly)
      return;
    addList(std::vector<int64_t>(text.begin(), text.end()));
    for (char edge : StringRef("azAZ09"))
      if (text.contains(edge))
        add("has", edge);
    SmallVector<StringRef> words;
    SplitString(text, words);
    if (words.size() < 2)
      return;
    ++subject;
    addList(to_vector(map_range(
        words, [](StringRef word) -> int64_t { return word.size(); })));
  }

  /// Of two texts in a row.
  void addTexts(StringRef first, StringRef second) {
    add("lengths",
        std::clamp<int64_t>(std::ssize(first) - std::ssize(second), -2, 2));
    addIf(first.front() == second.front() && first != second, "same start");
    if (first.size() == second.size() && first != second)
      add("letters",
          (std::ranges::is_permutation(first, second) ? 4 : 0) +
              (first.find_first_not_of(second) == StringRef::npos ? 2 : 0) +
              (second.find_first_not_of(first) == StringRef::npos ? 1 : 0));
    if (first.size() < second.size())
      std::swap(first, second);
    size_t at = first.find(second), next = first.find(second, at + 1);
    if (at == StringRef::npos)
      return;
    int64_t isLong = second.size() > 1 ? 4 : 0;
    add("inside",
        isLong + (at == 0 ? 1 : 0) + (first.ends_with(second) ? 2 : 0));
    if (next != StringRef::npos)
      add("inside again",
          isLong + std::clamp<int64_t>(next - at - second.size(), -1, 1));
  }

  /// Which kinds of line follow each other. A kind is the program's own words
  /// in the line.
  void addLines(const Dictionary &dictionary, StringRef answer) {
    uint64_t previous = 0;
    for (StringRef line :
         split(answer.take_front(maxClassified).rtrim(), '\n')) {
      subject = 1;
      for (StringRef part : columnsOf(line).parts)
        if (isOwnWord(dictionary, part))
          subject = format::mix(subject, xxHash64(part));
      add("follows", std::exchange(previous, subject));
    }
    add("last line");
  }

  /// Returns a hash of its kind: the program's own words in it, and whether it
  /// starts with 0. `singles` are the input's values that stand in no list.
  uint64_t addAnswer(const Dictionary &dictionary, const Output &output,
                     ArrayRef<int64_t> singles) {
    Columns columns =
        columnsOf(StringRef(output.text).take_front(maxClassified));
    std::set<uint64_t> words{output.status};
    for (auto [index, part] : enumerate(columns.parts)) {
      int64_t value = 0;
      subject = format::mix(noField, std::min<size_t>(index, 3));
      if (to_integer(part, value, 10)) {
        add("answer", magnitudeOf(value));
        if (is_contained({2, 3, 9, 10}, value))
          add("small answer", value);
        if (const auto *same = find(singles, value); same != singles.end())
          add("answer is an input", same - singles.begin());
        if (index == 0 && value == 0)
          words.insert(xxHash64(part));
      } else if (!isAlpha(part.front())) {
        add("fraction", part.ends_with("0") ? 0 : 1);
      } else if (isOwnWord(dictionary, part)) {
        words.insert(xxHash64(part));
      }
    }
    subject =
        std::accumulate(words.begin(), words.end(), uint64_t{0}, format::mix);
    add("verdict");
    return subject;
  }
};

} // namespace

std::vector<uint32_t> classesOf(const Form &form, const Dictionary &dictionary,
                                const Tokens &tokens, const Output &output) {
  std::map<uint32_t, std::vector<const Token *>> byField;
  for (const Token &token : tokens)
    if (const Field &field = form.fields[token.field];
        !field.isNumber || form.valueOf(token) != field.terminator)
      byField[token.field].push_back(&token);
  Classifier classes;
  std::vector<int64_t> singles, counts;
  for (const auto &[id, own] : byField) {
    const Field &field = form.fields[id];
    auto sizes = to_vector(map_range(
        own, [&](const Token *token) { return form.sizeOf(*token); }));
    if (own.size() == 1 && !field.isCounted)
      (field.isCount ? counts : singles).push_back(sizes.front());
    for (const Token *token :
         field.isNumber ? std::vector<const Token *>() : own) {
      classes.subject = format::mix(id, 1);
      classes.addText(field, token->text, own.size() == 1);
    }
    classes.subject = format::mix(id, 0);
    if (field.isNumber)
      classes.addNumbers(field, sizes);
    else if (own.size() > 1)
      classes.addList(sizes);
  }
  const Token *previous = nullptr;
  for (const Token &token : tokens)
    if (const Field &field = form.fields[token.field];
        !field.isNumber && field.keywords.empty() && field.range.high > 1) {
      classes.subject = format::mix(token.field, 2);
      if (previous)
        classes.addTexts(previous->text, token.text);
      previous = &token;
    }
  for (ArrayRef values : {singles, counts}) {
    for (size_t first = 0; first + 1 < values.size(); first += maxOrdered - 1) {
      classes.subject = format::mix(values.size(), first);
      classes.addOrder(values.slice(first).take_front(maxOrdered));
    }
  }
  size_t ofInput = classes.hashes.size();
  classes.addLines(dictionary, output.text);
  uint64_t verdict = classes.addAnswer(dictionary, output, singles);
  std::set<uint32_t> features;
  for (auto [index, hash] : enumerate(classes.hashes)) {
    features.insert(featureOf(hash, false));
    if (index < ofInput)
      features.insert(featureOf(format::mix(hash, verdict), true));
  }
  return {features.begin(), features.end()};
}

uint32_t classOfRelation(size_t compare, unsigned relation) {
  return featureOf(format::mix(compare, relation + 100), false);
}

uint32_t classOfItsOwn(uint64_t hash) { return featureOf(hash, true); }

bool isCombination(uint32_t feature) {
  return Feature::which(feature) % 2 != 0;
}

} // namespace covpath::testgen::programs
