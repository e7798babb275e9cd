// Reads a program's examples, and starts the search from them.

#include "testgen/programs/Examples.h"

#include "suite/InputFolder.h"
#include "support/Lines.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "testgen/programs/data/GivenLimits.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

constexpr size_t maxExampleBytes = 1 << 20;
/// A run may take so many times the steps of the longest example.
constexpr uint64_t stepFactor = 20, leastParserSteps = 200'000;
/// Those of `float` and of `double`, after a few operations.
constexpr double roundingErrors[] = {4e-7, 1e-13};
constexpr int firstInputTries = 40;

Error checkAnswer(const Example &example, const Output &output) {
  if (example.answer &&
      singleSpaced(*example.answer) != singleSpaced(output.text))
    return failure(
        "for {}, the program prints '{}', but the example's answer is '{}'",
        example.path, printable(StringRef(output.text).trim().take_front(100)),
        printable(StringRef(*example.answer).trim().take_front(100)));
  if (example.status.value_or(output.status) != output.status)
    return failure("for {}, the program exits with {}, but the example says {}",
                   example.path, output.status, *example.status);
  return Error::success();
}

/// If a program reads to the end, it does so in each example. A line may lack
/// its line feed, though.
Error checkWhole(ArrayRef<Example> examples, ArrayRef<Lesson> lessons,
                 const Form &form) {
  bool hasWhole = false;
  std::string complaint;
  for (auto [example, lesson] : zip(examples, lessons)) {
    auto failed = form.scanOf(lesson.input, lesson.reads).failure;
    hasWhole |= !failed;
    if (!failed)
      continue;
    const Conversion &conversion =
        form.sites[failed->first.site][failed->first.conversion];
    if (conversion.kind != Conversion::Line)
      complaint = fmt::format(
          "the program cannot read {} from {}. An example must be a whole "
          "input",
          conversion.name.empty() ? "a value" : "`" + conversion.name + "`",
          example.path);
  }
  return hasWhole && !complaint.empty() ? failure("{}", complaint)
                                        : Error::success();
}

Error applyLimits(const Request &request, StringRef statement,
                  ArrayRef<Lesson> lessons, Form &form) {
  std::vector<Tokens> tokens;
  for (const Lesson &lesson : lessons)
    tokens.push_back(lesson.tokens);
  readStatement(form, statement, tokens);
  for (const std::string &limit : request.limits)
    COVPATH_TRY(overrule(form, limit, /*isAlphabet=*/false));
  for (const std::string &alphabet : request.alphabets)
    COVPATH_TRY(overrule(form, alphabet, /*isAlphabet=*/true));
  return Error::success();
}

/// A program that never has enough reads to the end.
std::optional<Specimen> makeFirstInput(Explorer &explorer) {
  Form &form = explorer.state.form;
  for (int tries = 0; tries < firstInputTries; ++tries) {
    Tokens start;
    if (tries >= firstInputTries / 2 || form.readsRest)
      start.push_back(explorer.shaper.fresh(0));
    if (tries == firstInputTries / 2)
      for (uint32_t site = 0; site < form.sites.size(); ++site)
        form.mayFail.insert({site});
    if (std::optional<Specimen> first =
            explorer.runWhole(start, /*isTracing=*/true))
      return first;
  }
  return std::nullopt;
}

} // namespace

Expected<std::vector<Example>> readExamples(const std::string &folder) {
  std::vector<Example> examples;
  if (folder.empty())
    return examples;
  for (const suite::InputFile &file :
       COVPATH_TRY(suite::readInputFolder(folder))) {
    std::string root = StringRef(folder).rtrim('/').str() + "/";
    Example example{root + file.name, {file.arguments}, {}, file.status};
    example.input.text = COVPATH_TRY(readText(example.path));
    // Only text has line ends.
    if (validUtf8(example.input.text) != example.input.text)
      example.input.text = contentsOf(example.path);
    if (example.input.text.size() > maxExampleBytes)
      return failure("{} has more than 1 MB, which is the most for an example",
                     example.path);
    if (!file.answer.empty())
      example.answer = COVPATH_TRY(readText(root + file.answer));
    if (!is_contained(map_range(examples, std::mem_fn(&Example::input)),
                      example.input))
      examples.push_back(std::move(example));
  }
  return examples;
}

Error study(ArrayRef<Example> examples, const Request &request,
            StringRef statement, Harness &harness, Rules &rules,
            Exploration &state) {
  const Builds &builds = harness.builds;
  Runner &runner = harness.main;
  if (builds.takesAnyInput)
    rules.maxSteps = leastParserSteps;
  rules.allowsBlankAnswers = builds.takesAnyInput;
  std::vector<Lesson> lessons;
  ArrayRef errors = roundingErrors;
  for (const Example &example : examples) {
    Outcome outcome =
        runner.run(example.input, {UINT64_MAX / 64, /*isTracing=*/true});
    if (!outcome.hasFinished())
      return failure("the program fails on {}: {}{}", example.path,
                     outcome.fault.what,
                     outcome.fault.line == 0
                         ? ""
                         : fmt::format(", at {}:{}", outcome.fault.file,
                                       outcome.fault.line));
    const Output &output = outcome.output;
    COVPATH_TRY(checkAnswer(example, output));
    lessons.push_back({example.input, runner.reads(), runner.operands()});
    state.seeds.push_back({example.input, {}, output, Origin::Example});
    rules.maxSteps = std::max(rules.maxSteps, stepFactor * runner.steps());
    // A tool may say what is wrong on standard error alone.
    rules.allowsBlankAnswers |= StringRef(output.text).trim().empty() ||
                                output.status != 0 ||
                                !example.input.arguments.empty();
    for (StringRef oddity;
         !(oddity = oddityIn(output.text, rules.usualOddities)).empty();)
      rules.usualOddities.push_back(oddity.str());
    while (!errors.empty() &&
           !harness.isSteady(example.input, output, errors.front()))
      errors = errors.drop_front();
  }
  rules.roundingError = errors.empty() ? 0 : errors.front();
  if (builds.takesAnyInput)
    return request.limits.empty() && request.alphabets.empty()
               ? Error::success()
               : failure("--limit and --alphabet do not apply, since the "
                         "program takes any input");
  state.form = learnForm(builds, lessons);
  COVPATH_TRY(checkWhole(examples, lessons, state.form));
  for (auto [seed, lesson] : zip(state.seeds, lessons))
    seed.tokens = lesson.tokens;
  state.form.allowsNegativeAnswers =
      examples.empty() || !request.limits.empty() ||
      any_of(state.seeds, [](const Specimen &seed) {
        return hasStrayNegative({}, seed.output.text);
      });
  return applyLimits(request, statement, lessons, state.form);
}

Error seed(ArrayRef<Example> examples, Explorer &explorer, Notes &notes) {
  for (const Example &example : examples) {
    if (std::string refusal =
            COVPATH_TRY(explorer.harness.validate(example.input));
        !refusal.empty())
      return failure("{} is an example, but {}", example.path, refusal);
    Explorer::Verdict verdict =
        COVPATH_TRY(explorer.offer(example.input, Origin::Example));
    const auto *objection = std::get_if<Finding>(&verdict);

    if (objection)
      notes.push_back(fmt::format("warning: {} is no test: {}", example.path,
                                  objection->what));
    else
      explorer.state.examples.push_back(std::get<Specimen>(verdict));
  }
  if (!examples.empty())
    return Error::success();
  std::optional<Specimen> first = explorer.harness.builds.takesAnyInput ||
                                          explorer.state.form.fields.empty()
                                      ? Specimen()
                                      : makeFirstInput(explorer);
  if (!first)
    return failure("no input was found that the program reads whole. Give one "
                   "or two with --examples");
  explorer.state.seeds.push_back(*first);
  return explorer.offer(first->input, Origin::Fuzzer).takeError();
}

} // namespace covpath::testgen::programs
