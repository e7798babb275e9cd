// Widens the limits of a program's inputs where the program itself tests for
// more.

#include "testgen/programs/search/Widening.h"

#include "testgen/programs/data/Limits.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

constexpr int triesPerDare = 10, triesPerOrder = 60, triesForSigns = 300;
constexpr size_t maxConstants = 40;
/// Larger constants stand for infinity, or are moduli.
constexpr int64_t maxConstant = 999'999'999;

} // namespace

Widener::Widener(Explorer &explorer)
    : explorer(explorer), form(explorer.state.form),
      builds(explorer.harness.builds) {
  for (const Specimen *specimen :
       explorer.state.corpus.specimens(Feature::Path)) {
    explorer.harness.main.run(specimen->input,
                              {explorer.harness.rules.maxSteps, true});
    newsOfRun(/*remembers=*/true);
  }
}

Widener::News Widener::newsOfRun(bool remembers) {
  News news = News::None;
  DenseMap<uint32_t, std::pair<uint64_t, uint64_t>> latest;
  for (const wire::Visit &visit : explorer.harness.main.visits()) {
    auto &[node, edge] = latest[visit.call];
    uint64_t next = format::mix(visit.function, visit.node) >> 1,
             pair = format::mix(edge, next) >> 1;
    edge = format::mix(std::exchange(node, next), next) >> 1;
    for (auto [hash, kind] :
         {std::pair{node, News::Node}, {edge, News::Edge}, {pair, News::Pair}})
      if (remembers ? reached.insert(hash).second : !reached.contains(hash))
        news = std::max(news, kind);
  }
  return news;
}

Expected<Widener::News> Widener::dare(Tokens tokens, News needed) {
  Form narrow = form;
  for (const Token &token : tokens)
    form.fields[token.field].allowsOddBlanks |=
        StringRef(token.text).trim().contains("  ");
  explorer.shaper.conform(tokens);
  admit(form, tokens);
  // Beyond the limits, a fault is no finding.
  auto faults = explorer.state.corpus.faults;
  std::optional<Specimen> specimen =
      explorer.runWhole(tokens, /*isTracing=*/true);
  explorer.state.corpus.faults = std::move(faults);
  News news = specimen ? newsOfRun(false) : News::None;
  if (news < needed || COVPATH_TRY(explorer.harness.objectionTo(
                           specimen->input, specimen->output))) {
    form = std::move(narrow);
    return news < needed ? news : News::None;
  }
  hasWidened |= !breachOf(narrow, specimen->tokens).empty();
  newsOfRun(/*remembers=*/true);
  COVPATH_TRY(explorer.consider(std::move(*specimen)));
  return news;
}

Expected<bool> Widener::dareField(uint32_t field, News needed,
                                  function_ref<void(std::string &)> change) {
  Random &random = explorer.random;
  for (int tries = 0; tries < triesPerDare && Clock::now() < deadline;
       ++tries) {
    const Specimen *parent = explorer.state.corpus.any(random);
    Tokens tokens = parent ? parent->tokens : Tokens();
    // What lies beyond one limit may need another value to be at its own.
    for (Token &token : tokens)
      if (const Field &other = form.fields[token.field];
          tries % 3 == 1 && other.isNumber && !other.isCount &&
          !other.terminator)
        token.text = other.textOf(other.range.high);
    std::vector<Token *> own;
    for (Token &token : tokens)
      if (token.field == field)
        own.push_back(&token);
    if (own.empty())
      continue;
    change(random.oneOf(own)->text);
    // The orders have a trial of their own.
    if (all_of(form.relations,
               [&](const Relation &relation) {
                 return relation.kind != Relation::Less ||
                        holds(form, relation, tokens);
               }) &&
        COVPATH_TRY(dare(tokens, needed)) >= needed)
      return true;
  }
  return false;
}

Error Widener::tryNumbers(uint32_t id) {
  const Field field = form.fields[id];
  int64_t unit = field.unit(), high = std::min(field.range.high, maxConstant);
  std::vector<double> constants = builds.dictionary.floats;
  append_range(constants, builds.dictionary.integers);
  std::erase_if(constants,
                [](double one) { return !(std::abs(one) <= maxConstant); });
  std::set<int64_t> above{high + 1, 2 * high, 10 * high};
  // Round numbers are the likely bounds of what the program computes from it.
  for (int64_t
           step = std::llround(std::pow(10, std::to_string(high).size() - 1)),
           value = high / step * step + step;
       value < 2 * high; value += step)
    above.insert(value);
  for (double constant : constants)
    for (int64_t step : {0, 1})
      if (int64_t value = std::llround(constant * unit) + step; value > high)
        above.insert(value);
  // If any negative number will do, all are taken for legal.
  std::vector<int64_t> values{0, -high, -unit};
  for (double constant : constants)
    if (constant < -1)
      values.push_back(std::llround(constant * unit) - 1);
  append_range(values, above);
  for (int64_t value : ArrayRef(values).take_front(maxConstants))
    if (!form.fields[id].range.holds(value) && value != field.terminator)
      COVPATH_TRY(dareField(id, News::Edge, [&](std::string &text) {
        text = field.textOf(value);
      }));
  return Error::success();
}

Error Widener::tryTexts(uint32_t id) {
  const Dictionary &known = builds.dictionary;
  if (!form.fields[id].keywords.empty()) {
    for (const std::string &word : known.words)
      if (all_of(word,
                 [](char one) {
                   return isAlnum(one) || one == '-' || one == '_';
                 }) &&
          !is_contained(form.fields[id].keywords, word))
        COVPATH_TRY(
            dareField(id, News::Edge, [&](std::string &text) { text = word; }));
    return Error::success();
  }
  auto tryLetter = [&](char letter, News needed) -> Expected<bool> {
    if (form.fields[id].alphabet[letter] ||
        !form.fields[id].alphabetGiver.empty())
      return false;
    return dareField(id, needed, [&](std::string &text) {
      text[explorer.random.below(text.size())] = letter;
    });
  };
  // A whole class is taken if some code is there just for it.
  for (StringRef range : {"a-z", "A-Z", "0-9"}) {
    Alphabet all = alphabetOf(range);
    bool hasEnds = is_contained(known.integers, range.front()) &&
                   is_contained(known.integers, range.back());
    bool foldsCase =
        range != "0-9" &&
        (form.fields[id].alphabet & alphabetOf("a-zA-Z")).count() > 25 &&
        (builds.externals.contains("tolower") ||
         builds.externals.contains("toupper"));
    if (form.fields[id].alphabetGiver.empty() &&
        (form.fields[id].alphabet & all) != all &&
        (foldsCase || (hasEnds && (form.fields[id].alphabet & all).any()) ||
         (!is_contained(known.integers, range.front() + 6) &&
          form.fields[id].range.high > 1 &&
          COVPATH_TRY(tryLetter(range.front() + 6, News::Node))))) {
      form.fields[id].alphabet |= all;
      hasWidened = form.fields[id].wasWidened = true;
    }
  }
  std::set<int64_t> letters(known.integers.begin(), known.integers.end());
  for (StringRef word : known.words)
    if (!word.contains('%') && !word.contains(' ') &&
        builds.externals.contains("strchr"))
      letters.insert(word.begin(), word.end());
  for (int64_t letter : letters)
    if ((letter >= ' ' && letter <= '~') ||
        (letter == '\t' && form.fields[id].alphabet[' ']))
      COVPATH_TRY(tryLetter(static_cast<char>(letter), News::Edge));
  if (form.fields[id].alphabet[' '] && !form.fields[id].allowsOddBlanks)
    COVPATH_TRY(dareField(id, News::Edge, [](std::string &text) {
      if (size_t blank = text.find(' '); blank != std::string::npos)
        text.insert(blank, " ");
    }));
  for (int64_t size : known.integers)
    for (int64_t longer : {size, size + 1})
      if (const Range &range = form.fields[id].range;
          range.high > 1 && longer > range.high && longer < 32)
        COVPATH_TRY(dareField(id, News::Node, [&](std::string &text) {
          text.resize(longer, text.back());
        }));
  return Error::success();
}

Expected<bool> Widener::tryLimits(Clock::time_point end) {
  deadline = end;
  hasWidened = false;
  for (uint32_t id = 0; id < form.fields.size(); ++id)
    if (!form.fields[id].isNumber)
      COVPATH_TRY(tryTexts(id));
    else if (form.fields[id].rangeGiver.empty())
      COVPATH_TRY(tryNumbers(id));
  return hasWidened;
}

/// A loop from a to b is skipped if b < a: a new pair of edges, but no new
/// edge.
Error Widener::settleOrders(Clock::time_point end) {
  for (const Relation &order : std::vector(form.relations)) {
    if (order.kind < Relation::Index)
      continue;
    Form narrow = form;
    std::erase(form.relations, order);
    News most = News::None;

    auto knownFaults = explorer.state.corpus.faults;
    for (int runs = 0, tries = 0;
         runs < triesPerOrder && tries < 8 * triesPerOrder &&
         Clock::now() < end;
         ++tries) {
      std::optional<Specimen> specimen = explorer.runNext(/*isTracing=*/true);
      Relation loose = order;
      loose.allowsTies |= order.kind == Relation::Less;
      if (!specimen || holds(form, loose, specimen->tokens))
        continue;
      ++runs;
      News news = newsOfRun(false);
      if (news >= News::Edge && COVPATH_TRY(explorer.harness.objectionTo(
                                    specimen->input, specimen->output)))
        news = News::Pair;
      most = std::max(most, news);
    }
    bool hasFailed = explorer.state.corpus.faults.size() != knownFaults.size();
    explorer.state.corpus.faults = std::move(knownFaults);
    if (most >= News::Edge ||
        (order.kind == Relation::Less && most == News::None && !hasFailed))
      continue;
    form = std::move(narrow);
    find(form.relations, order)->allowsTies |= order.kind == Relation::Less;
  }
  return Error::success();
}

void Widener::settleSigns(Clock::time_point end) {
  if (std::exchange(form.allowsNegativeAnswers, true))
    return;
  for (int tries = 0; tries < triesForSigns && Clock::now() < end; ++tries)
    if (std::optional<Specimen> specimen = explorer.runNext(/*isTracing=*/true))
      if (bool isStray =
              hasStrayNegative(specimen->tokens, specimen->output.text);
          newsOfRun(/*remembers=*/!isStray) >= News::Edge && isStray)
        return;
  form.allowsNegativeAnswers = false;
}

Expected<Explorer::Verdict> Widener::offer(const Input &input, Origin origin) {
  if (builds.takesAnyInput)
    return explorer.offer(input, origin);
  Runner &runner = explorer.harness.main;
  runner.run(input, {explorer.harness.rules.maxSteps, /*isTracing=*/true});
  Form::Parse parse = form.parse(input, runner.reads());
  if (!parse.flaw.empty())
    return Finding{{Observation::Illegal, parse.flaw}};
  Form narrow = form;
  auto faults = explorer.state.corpus.faults;
  if (newsOfRun(false) >= News::Edge)
    admit(form, parse.tokens);
  Explorer::Verdict verdict =
      COVPATH_TRY(explorer.offer(form.render(parse.tokens), origin));
  if (std::holds_alternative<Specimen>(verdict)) {
    newsOfRun(/*remembers=*/true);
    return verdict;
  }
  form = std::move(narrow);
  if (!breachOf(form, parse.tokens).empty())
    explorer.state.corpus.faults = std::move(faults);
  return verdict;
}

} // namespace covpath::testgen::programs
