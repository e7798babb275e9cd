// Decides whether an input of a whole program can be a test.

#include "testgen/programs/execute/Harness.h"

#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <unistd.h>

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

Finding illegal(std::string why) {
  return {{Observation::Illegal, std::move(why)}};
}

} // namespace

StringRef oddityIn(StringRef answer, ArrayRef<std::string> usual) {
  for (StringRef oddity :
       {"nan", "inf", "-0.0", "214748364", "922337203685477580"}) {
    size_t at = answer.find(oddity);
    StringRef rest = answer.substr(at).substr(oddity.size());
    bool standsAlone =
        isAlpha(oddity.front())
            ? (at == 0 ||
               !isAlpha(answer.substr(at - 1).take_front().str()[0])) &&
                  (rest.empty() || !isAlpha(rest.front()))
            : oddity.front() != '-' ||
                  rest.ltrim('0').take_while(isDigit).empty();
    if (at != StringRef::npos && standsAlone && !is_contained(usual, oddity))
      return oddity;
  }
  return "";
}

Expected<Harness> Harness::start(const Builds &builds, const Rules &rules) {
  Harness harness{
      builds,
      rules,
      COVPATH_TRY(Runner::start(builds, builds.main)),
      COVPATH_TRY(Runner::start(builds, builds.checked, /*isSecond=*/true)),
      std::nullopt,
      Outside(builds, fmt::format("outside-{}", getpid()))};
  if (!builds.mutated.path.empty())
    harness.mutated = COVPATH_TRY(Runner::start(builds, builds.mutated));
  return harness;
}

bool Harness::isSteady(const Input &input, const Output &output, double error) {
  return !builds.hasFloats || error == 0 ||
         all_of(std::array{1 + error, 1 - error}, [&](double nudge) {
           return mutated
               ->run(input, {.maxSteps = 2 * rules.maxSteps, .nudge = nudge})
               .gives(output);
         });
}

Expected<std::string> Harness::validate(const Input &input) {
  if (rules.validator.empty())
    return "";
  Outcome verdict = COVPATH_TRY(outside.run(rules.validator, input));
  if (!verdict.hasFinished())
    return "the validator ends with " + verdict.fault.what;
  return verdict.output.status == 0 ? "" : "the validator rejects it";
}

Expected<std::optional<Finding>> Harness::objectionTo(const Input &input,
                                                      const Output &output) {
  if (!rules.allowsBlankAnswers && StringRef(output.text).trim().empty())
    return illegal("its answer is blank");
  if (StringRef oddity = oddityIn(output.text, rules.usualOddities);
      !oddity.empty() && !builds.takesAnyInput)
    return illegal(fmt::format("its answer has {}", oddity));
  if (shellWords(join(map_range(input.arguments, shellWord), " ")) !=
      input.arguments)
    return illegal("no file could hold its arguments");
  if (!isSteady(input, output, rules.roundingError))
    return illegal("its answer hangs on rounding");
  if (std::string refusal = COVPATH_TRY(validate(input)); !refusal.empty())
    return illegal(refusal);
  // UBSan's own branches count as steps.
  Outcome second = checked.run(input, {.maxSteps = 20 * rules.maxSteps});
  if (!second.hasFinished())
    return second.fault;
  if (second.output != output)
    return Finding{{Observation::Fault,
                    "its answer changes from run to run, as it does "
                    "if memory is read before it is set"}};
  return std::nullopt;
}

bool Harness::kills(const Specimen &specimen, uint32_t mutant, uint64_t steps) {
  return !mutated
              ->run(specimen.input,
                    {.maxSteps = 4 * steps + 500, .mutant = mutant})
              .gives(specimen.output);
}

uint64_t Harness::work() const {
  return main.work + checked.work + (mutated ? mutated->work : 0) +
         outside.work;
}

} // namespace covpath::testgen::programs
