// Infers the spelling and the range of each field from a program's examples.

#include "testgen/programs/data/Limits.h"
#include "testgen/programs/search/Relations.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// However small the examples are, numbers and lengths may grow to the first,
/// counts to the second, and lists without a count to the third.
constexpr int64_t usualSize = 9, usualCount = 10, usualRepeats = 12,
                  sizeWithoutExamples = 100;
/// Fewer letters are taken for a code, such as ACGT.
constexpr size_t leastLowerCase = 6, leastUpperCase = 8;
constexpr unsigned maxDecimals = 6;

class Inference : Evidence {
public:
  Inference(Form &form, const Builds &builds, ArrayRef<Lesson> lessons)
      : Evidence(form, builds, lessons), isChoice(form.fields.size()) {}

  void run() {
    for (uint32_t id : ids())
      readSpelling(id);
    findCounts(*this);
    for (uint32_t id : ids())
      readValues(id);
    joinCompared();
    findOrders(*this);
    for (uint32_t id : ids())
      if (!samples[id].empty())
        form.fields[id].isNumber ? leaveRoomInNumber(id) : leaveRoomInText(id);
    for (uint32_t id : ids()) {
      if (samples[id].empty())
        guess(form.fields[id]);
      limitOccurrences(id);
    }
  }

private:
  void readSpelling(uint32_t id) {
    Field &field = form.fields[id];
    for (StringRef text :
         field.isNumber ? samples[id] : std::vector<StringRef>()) {
      field.decimals = std::clamp<unsigned>(text.split('.').second.size(),
                                            field.decimals, maxDecimals);
      if (text.size() > 1 && text[0] == '0' && isDigit(text[1]))
        field.width = text.size() - text.count('.');
    }
    // As in a date or a time.
    bool isJoined = any_of(form.gaps, [&](const auto &gap) {
      return (gap.first.first == id || gap.first.second == id) &&
             is_contained({":", "/", "-"}, gap.second.front());
    });
    if (field.isNumber && isJoined && field.decimals == 0 &&
        !samples[id].empty() && all_of(samples[id], [&](StringRef text) {
          return text.size() == samples[id][0].size();
        }))
      field.width = samples[id][0].size();
  }

  /// The one value, no greater than 0 or known to the code, that ends each
  /// list.
  std::optional<int64_t> terminatorOf(uint32_t id) const {
    const Field &field = form.fields[id];
    if (!field.isNumber || field.isCounted ||
        samples[id].size() <= lessons.size())
      return std::nullopt;
    int64_t last = field.valueOf(samples[id].back()).value_or(0);
    bool ends = allExamples([&](const Tokens &tokens) {
      Tokens own;
      copy_if(tokens, std::back_inserter(own),
              [&](const Token &one) { return one.field == id; });
      return !own.empty() && all_of(enumerate(own), [&](auto one) {
        return (form.valueOf(one.value()) == last) ==
               (one.index() + 1 == own.size());
      });
    });
    bool readsToEnd = !form.mayFail.empty() || form.readsRest;
    return ends &&
                   (is_contained(builds.dictionary.integers,
                                 last / field.unit()) ||
                    is_contained(builds.dictionary.floats,
                                 static_cast<double>(last) / field.unit()) ||
                    last <= 0) &&
                   (!readsToEnd || lessons.size() > 1)
               ? std::optional(last)
               : std::nullopt;
  }

  void readValues(uint32_t id) {
    Field &field = form.fields[id];
    field.terminator = terminatorOf(id);
    for (StringRef text : samples[id]) {
      int64_t size = form.sizeOf({id, text.str()});
      if (size != field.terminator)
        field.range.add(size);
      for (uint8_t letter : text)
        field.alphabet.set(letter);
      field.allowsOddBlanks |= hasOddBlanks(text);
    }
  }

  /// The fields that have this value in the example, unless they are counts.
  std::set<uint32_t> fieldsWith(const Lesson &lesson, double value) const {
    std::set<uint32_t> found;
    for (const Token &token : lesson.tokens)
      if (const Field &field = form.fields[token.field];
          field.isNumber && !field.isCount &&
          std::abs(static_cast<double>(form.valueOf(token)) / field.unit() -
                   value) < 1e-4)
        found.insert(token.field);
    return found;
  }

  /// Numbers that the program compares with each other share their range.
  void joinCompared() {
    // By a comparison and the field that it tests.
    std::map<std::pair<uint32_t, uint32_t>,
             std::map<const Lesson *, std::set<uint32_t>>>
        seen;
    for (const Lesson &lesson : lessons) {
      for (const wire::OperandPair &pair : lesson.operands) {
        const Compare &compare = builds.compares[pair.compare];
        auto [left, right] = compare.valuesOf(pair);
        for (uint32_t one : fieldsWith(lesson, left)) {
          isChoice[one] = isChoice[one] || (compare.isChoice && right > 0);
          for (uint32_t other : fieldsWith(lesson, right))
            if (!compare.hasConstant && one != other &&
                form.fields[one].decimals == form.fields[other].decimals)
              seen[{pair.compare, one}][&lesson].insert(other);
        }
      }
    }
    IntEqClasses alike(form.fields.size());
    // In one example alone, a loop's counter may equal a field by chance.
    for (const auto &[key, examples] : seen)
      if (examples.size() == lessons.size())
        for (const auto &others : make_second_range(examples))
          for (uint32_t other : others)
            alike.join(key.second, other);
    for (uint32_t one : ids())
      for (uint32_t other : ids())
        if (Range range = form.fields[other].range;
            alike.findLeader(one) == alike.findLeader(other) && !range.empty())
          for (int64_t end : {range.low, range.high})
            form.fields[one].range.add(end);
  }

  void leaveRoomInNumber(uint32_t id) {
    Field &field = form.fields[id];
    Range &range = field.range;
    if (range.empty())
      range = {field.unit(), field.unit()};
    // Otherwise 0 would have been chosen to end the list.
    if (field.terminator.value_or(0) < 0)
      range.add(0);
    bool isSigned = range.low < 0, isPositive = range.high > 0;
    int64_t size = std::max(range.high, -std::max(range.low, -INT64_MAX));
    if (size > 1 && field.decimals == 0 && !isChoice[id])
      size = std::max(size, field.isCount ? usualCount : usualSize);
    range = {isSigned ? -size : std::min(range.low, field.unit()),
             isPositive ? size : range.high};
    // A year, say, keeps its digits without any zero in front.
    if (field.width > 2 && field.width < maxDecimals &&
        none_of(
            samples[id], [](StringRef text) { return text.starts_with("0"); }))
      range.low = std::llround(std::pow(10, field.width - 1));
  }

  void leaveRoomInText(uint32_t id) {
    Field &field = form.fields[id];
    if (field.range.high > 1 && isFromFixedSet(id)) {
      std::set<StringRef> distinct(samples[id].begin(), samples[id].end());
      field.keywords = Texts(distinct.begin(), distinct.end());
      return;
    }
    const Alphabet lower = alphabetOf("a-z"), upper = alphabetOf("A-Z"),
                   digits = alphabetOf("0-9");
    Alphabet &alphabet = field.alphabet;
    bool hasLower = (alphabet & lower).any(),
         hasUpper = (alphabet & upper).any();
    if (((alphabet & lower) | (alphabet & upper) << ('a' - 'A')).count() >=
        (hasLower ? leastLowerCase : leastUpperCase))
      alphabet |=
          (hasLower ? lower : Alphabet()) | (hasUpper ? upper : Alphabet());
    if ((alphabet & alphabetOf("2-9")).any() ||
        ((alphabet & digits).any() && alphabet.count() > leastUpperCase))
      alphabet |= digits;
    field.allowsLeadingZeros =
        !alphabet['0'] || !alphabet['2'] || alphabet[' '] ||
        any_of(samples[id], [](StringRef text) {
          return hasLeadingZero(text) || !all_of(text, isHexDigit);
        });
    bool hasLength = any_of(form.relations, [&](const Relation &relation) {
      return relation.kind == Relation::Length && relation.second == id;
    });
    bool isFixed = field.range.low == field.range.high &&
                   (field.range.high == 1 || samples[id].size() > 2 ||
                    (alphabet & digits).any());
    if (hasLength)
      field.range = {1, maxTokens};
    else if (!isFixed)
      field.range = {1, std::max(field.range.high, usualSize)};
  }

  /// For a read that no example reaches.
  void guess(Field &field) const {
    field.isGuess = true;
    for (uint32_t other : ids()) {
      const Field &seen = form.fields[other];
      if (samples[other].empty() || seen.isNumber != field.isNumber ||
          seen.isCount || !seen.keywords.empty() || !field.range.empty())
        continue;
      std::tie(field.range, field.decimals, field.alphabet) =
          std::tie(seen.range, seen.decimals, seen.alphabet);
    }
    if (field.range.empty())
      field.range = {1, field.isNumber && lessons.empty() ? sizeWithoutExamples
                                                          : usualSize};
    if (field.alphabet.none())
      field.alphabet = alphabetOf("a-z");
  }

  /// The program itself says how many tokens it wants, except in a list that
  /// the input ends.
  void limitOccurrences(uint32_t id) {
    Field &field = form.fields[id];
    Range seen;
    bool hasRepeats = false;
    for (const Lesson &lesson : lessons) {
      std::map<uint32_t, int64_t> counts;
      for (const Token &token : lesson.tokens)
        hasRepeats |= ++counts[token.field] > 1;
      seen.add(counts[id]);
    }
    bool isOpenEnded = field.terminator || field.isArgument || form.readsRest ||
                       !form.mayFail.empty() ||
                       field.name.find('.') != std::string::npos ||
                       neighbours(id, id) != 0;
    if (field.isCounted || seen.empty() || !isOpenEnded)
      return;
    field.occurrences = {std::min<int64_t>(seen.low, field.terminator ? 2 : 1),
                         hasRepeats ? std::max(seen.high, usualRepeats) : 1};
    if (seen.low == seen.high && lessons.size() > 1 && !field.terminator &&
        form.mayFail.empty())
      field.occurrences = {seen.low, std::max<int64_t>(seen.high, 1)};
  }

  std::vector<bool> isChoice; ///< The program tests it for single values.
};

} // namespace

void inferLimits(Form &form, const Builds &builds, ArrayRef<Lesson> lessons) {
  Inference(form, builds, lessons).run();
}

} // namespace covpath::testgen::programs
