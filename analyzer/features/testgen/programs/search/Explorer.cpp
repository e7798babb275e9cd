// Looks for legal inputs of a whole program that do something new.

#include "testgen/programs/search/Explorer.h"

#include "testgen/programs/data/Limits.h"
#include "testgen/programs/search/Bytes.h"
#include "testgen/programs/search/Classes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

constexpr size_t changesPerParent = 8, bytesChangesPerParent = 48,
                 maxRepairs = 16, maxTrialsPerRun = 6, leastMaxSize = 1 << 15;
/// Each mutant gets up to so many inputs that kill it, since a wrong solution
/// that is only like it may pass one of them.
constexpr uint32_t killsPerMutant = 3;
/// In about microseconds.
constexpr uint64_t changingWork = 15;
/// The cost of any other input is greater.
constexpr uint32_t exampleCost = 0, modelCost = 1;

uint64_t hashOf(const Input &input) {
  return format::mix(xxHash64(input.text),
                     xxHash64(join(input.arguments, "\n"))) >>
         1;
}

} // namespace

void Corpus::addFault(const Fault &fault) {
  // A loop can be stopped at any of its lines.
  auto [known, isNew] = faults.try_emplace(
      {fault.file, fault.kind == Observation::TooLong ? 0 : fault.line}, fault);
  if (!isNew && fault.input.text.size() < known->second.input.text.size())
    known->second = fault;
}

Explorer::Explorer(Harness &harness, Exploration &state, uint64_t seed)
    : harness(harness), state(state), random(seed),
      shaper(state.form, harness.builds, random), builds(harness.builds),
      form(state.form), corpus(state.corpus), survivals(builds.mutantCount),
      maxSize(leastMaxSize) {
  for (const Specimen &example : state.seeds)
    maxSize = std::max(maxSize, 2 * example.input.text.size());
}

void Explorer::noteFault(const Finding &fault, const Input &input) {
  if (fault.kind != Observation::Fault && fault.kind != Observation::TooLong)
    return;
  corpus.addFault({fault, input});
}

std::optional<Specimen> Explorer::runAsItIs(const Input &input,
                                            bool isTracing) {
  Outcome outcome =
      harness.main.run(input, {harness.rules.maxSteps, isTracing});
  if (outcome.hasFinished())
    return Specimen{input, {}, std::move(outcome.output)};
  noteFault(outcome.fault, input);
  return std::nullopt;
}

std::optional<Specimen> Explorer::runWhole(Tokens tokens, bool isTracing) {
  for (size_t repairs = 0; repairs < maxRepairs; ++repairs) {
    Input input = form.render(tokens);
    if (!isTracing && !tried.insert(hashOf(input)).second)
      return std::nullopt;
    Outcome outcome =
        harness.main.run(input, {harness.rules.maxSteps, isTracing});
    Form::Parse parse = form.parse(input, harness.main.reads());
    if (parse.isMisshapen)
      return std::nullopt;
    auto isSame = [](const Token &a, const Token &b) {
      return a.field == b.field && a.text == b.text;
    };
    auto [given, read] = std::ranges::mismatch(tokens, parse.tokens, isSame);
    uint32_t wanted = read != parse.tokens.end() ? read->field : parse.lacking;
    if (given == tokens.end() && wanted == noField) {
      if (!parse.flaw.empty() || !breachOf(form, parse.tokens).empty())
        return std::nullopt;
      if (!form.allowsNegativeAnswers &&
          hasStrayNegative(tokens, outcome.output.text))
        return std::nullopt;
      if (outcome.hasFinished())
        return Specimen{input, parse.tokens, std::move(outcome.output)};
      noteFault(outcome.fault, input);
      return std::nullopt;
    }
    if (wanted == noField && !outcome.hasFinished()) {
      if (breachOf(form, tokens).empty() && repairs == 0)
        noteFault(outcome.fault, input);
      return std::nullopt;
    }
    // The program wants something else here, or nothing more.
    if (wanted == noField)
      tokens.erase(given, tokens.end());
    else if (given != tokens.end() && given->field == wanted)
      return std::nullopt;
    else if (given != tokens.end() && given->field > wanted && random.chance(2))
      tokens.erase(given);
    else
      tokens.insert(given, shaper.fresh(wanted));
  }
  return std::nullopt;
}

std::optional<Specimen> Explorer::runChanged(const Specimen &from,
                                             bool isTracing) {
  ownWork += changingWork;
  const Specimen *other = corpus.any(random);
  other = other ? other : &from;
  bool solves =
      !operands.empty() && random.chance(builds.takesAnyInput ? 8 : 4);
  std::optional<Specimen> result;
  if (builds.takesAnyInput) {
    Input input = from.input;
    if (solves)
      replaceOperand(input.text, random.oneOf(operands), random);
    else
      changeBytes(input, other->input, maxSize, builds.dictionary, random);
    if (input != from.input)
      result = runAsItIs(input, isTracing);
  } else {
    Tokens tokens = from.tokens;
    if (solves)
      shaper.solve(tokens, random.oneOf(operands));
    for (size_t times = solves ? 0 : 1 + random.below(1 + random.below(4));
         times-- > 0;)
      shaper.change(tokens, other->tokens);
    shaper.conform(tokens);
    if (tokens.empty() || breachOf(form, tokens).empty())
      result = runWhole(std::move(tokens), isTracing);
  }
  if (result && solves)
    result->origin = Origin::Solver;
  return result;
}

const Specimen &Explorer::pickParent() {
  if (parent && !random.chance(builds.takesAnyInput ? bytesChangesPerParent
                                                    : changesPerParent))
    return *parent;
  parent = corpus.pick(random);
  if (!parent || random.chance(30))
    parent = std::make_shared<Specimen>(random.oneOf(state.seeds));
  harness.main.run(parent->input, {harness.rules.maxSteps, /*isTracing=*/true});
  operands = harness.main.operands();
  std::erase_if(operands, [](const wire::OperandPair &pair) {
    return pair.left == pair.right;
  });
  return *parent;
}

std::optional<Specimen> Explorer::runNext(bool isTracing) {
  return runChanged(pickParent(), isTracing);
}

std::optional<Specimen> Explorer::runVariant(const Specimen &from) {
  std::optional<Specimen> variant = runChanged(from, /*isTracing=*/true);
  if (variant)
    findFeatures(*variant);
  return variant;
}

Expected<std::optional<Specimen>> Explorer::drawSample() {
  Tokens tokens = pickParent().tokens;
  shaper.refill(tokens, /*isPlain=*/true);
  shaper.conform(tokens);
  std::optional<Specimen> sample = runWhole(std::move(tokens));
  if (!sample)
    return sample;
  findFeatures(*sample);
  sample->traits.push_back(classOfItsOwn(hashOf(sample->input)));
  return COVPATH_TRY(harness.objectionTo(sample->input, sample->output))
             ? std::nullopt
             : sample;
}

void Explorer::findFeatures(Specimen &specimen) {
  const Runner &runner = harness.main;
  bool isGiven = specimen.origin <= Origin::Model;
  // A slow one would slow down all that is made from it.
  specimen.cost =
      isGiven ? (specimen.origin == Origin::Example ? exampleCost : modelCost)
              : 8 + specimen.input.text.size() +
                    4 * specimen.input.arguments.size() + runner.steps() / 200;
  auto note = [&](uint32_t feature) {
    if (corpus.wants(feature, specimen.cost + specimen.cost / 3))
      specimen.features.push_back(feature);
    corpus.hit(feature);
  };
  for (uint32_t path : runner.touched()) {
    note(Feature::of(Feature::Path, path));
    if (uint32_t bucket = Feature::bucketOf(runner.countOf(path)))
      note(Feature::of(Feature::Repeated, path * 4 + bucket));
  }
  if (builds.takesAnyInput)
    return;
  specimen.traits =
      classesOf(form, builds.dictionary, specimen.tokens, specimen.output);
  for (auto [compare, relations] : enumerate(runner.relations()))
    for (unsigned relation = 0; relation < 8; ++relation)
      if ((relations >> relation & 1) != 0)
        specimen.traits.push_back(classOfRelation(compare, relation));
  for_each(specimen.traits, note);
}

/// The more often a mutant has survived, the more seldom it is tried.
void Explorer::hunt(Specimen &specimen) {
  if (!harness.mutated ||
      !harness.mutated->run(specimen.input, {2 * harness.rules.maxSteps})
           .gives(specimen.output))
    return;
  uint64_t steps = harness.mutated->steps();
  bool isGiven = specimen.origin <= Origin::Model;
  std::vector<uint32_t> infected = harness.mutated->infected();
  uint32_t slot = isGiven ? 0 : hashOf(specimen.input) % killsPerMutant;
  for (size_t trials = 0;
       !infected.empty() && (isGiven || trials < maxTrialsPerRun);) {
    std::swap(infected[random.below(infected.size())], infected.back());
    uint32_t mutant = infected.back();
    infected.pop_back();
    if (mutant >= survivals.size())
      continue;
    uint32_t kill = Feature::of(Feature::Kill, mutant * killsPerMutant + slot);
    uint32_t first = Feature::of(Feature::Kill, mutant * killsPerMutant);
    // What an example kills, nearly any input does.
    if (!corpus.wants(kill, isGiven ? specimen.cost : UINT32_MAX) ||
        !corpus.wants(first, modelCost) ||
        !(isGiven || random.chance(1 + survivals[mutant] / 3)))
      continue;
    ++trials;
    if (!harness.kills(specimen, mutant, steps)) {
      ++survivals[mutant];
      continue;
    }
    specimen.features.push_back(kill);
    specimen.traits.push_back(Feature::of(Feature::Kill, mutant));
  }
}

Error Explorer::consider(Specimen specimen) {
  findFeatures(specimen);
  if (!specimen.features.empty() || random.chance(2))
    hunt(specimen);
  if (none_of(specimen.features, [&](uint32_t feature) {
        uint32_t times = rejections.lookup(feature);
        return random.chance(1 + times * times / 4);
      }))
    return Error::success();
  if (std::optional<Finding> objection =
          COVPATH_TRY(harness.objectionTo(specimen.input, specimen.output))) {
    noteFault(*objection, specimen.input);
    for (uint32_t feature : specimen.features)
      ++rejections[feature];
  } else {
    corpus.add(std::move(specimen));
  }
  return Error::success();
}

Expected<Explorer::Verdict> Explorer::offer(const Input &input, Origin origin) {
  Outcome outcome =
      harness.main.run(input, {harness.rules.maxSteps, /*isTracing=*/true});
  Specimen specimen{input, {}, outcome.output, origin};
  if (!builds.takesAnyInput) {
    Form::Parse parse = form.parse(input, harness.main.reads());
    specimen.tokens = std::move(parse.tokens);
    std::string flaw =
        parse.flaw.empty() ? breachOf(form, specimen.tokens) : parse.flaw;
    if (!flaw.empty() && origin != Origin::Example)
      return Finding{{Observation::Illegal, flaw}};
  }
  std::optional<Finding> objection =
      outcome.hasFinished()
          ? COVPATH_TRY(harness.objectionTo(input, outcome.output))
          : outcome.fault;
  if (objection) {
    noteFault(*objection, input);
    return *objection;
  }
  findFeatures(specimen);
  hunt(specimen);
  corpus.add(specimen);
  return specimen;
}

Expected<bool> Explorer::explore(Budget budget) {
  for (uint64_t end = work() + budget.work; work() < end;) {
    if (budget.isLate())
      return false;
    if (std::optional<Specimen> specimen = runNext())
      COVPATH_TRY(consider(std::move(*specimen)));
  }
  return true;
}

} // namespace covpath::testgen::programs
