// Finds the tests of each function, in child processes.

#include "generate/Explorer.h"

#include "format/Fields.h"
#include "generate/Choice.h"
#include "generate/Fitting.h"
#include "generate/Libraries.h"
#include "run/Processes.h"
#include "signature/Shapes.h"
#include "support/Isolate.h"
#include "testfile/Literals.h"

#include "llvm/Support/thread.h"

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace covpath::generate {
namespace {

/// Of the budget. The rest is for choosing the tests, and for a slower machine.
constexpr double searchShare = 0.45, choiceShare = 0.1, clockShare = 0.9;
/// Choosing may always take this long, since it makes the tests readable.
constexpr double leastChoiceSeconds = 1;
constexpr unsigned stackBytes = 1U << 28;

Allowance allowanceOf(double workSeconds, double clockSeconds) {
  return {static_cast<uint64_t>(workSeconds * 1e6),
          Clock::now() + std::chrono::duration_cast<Clock::duration>(
                             std::chrono::duration<double>(clockSeconds))};
}

std::string outputText(const signature::Signature &signature,
                       size_t parameter) {
  if (parameter == signature.parameters().size())
    return "a result that is not zero or empty";
  return fmt::format("a change to `{}`",
                     signature.parameters()[parameter].member);
}

std::vector<std::string> aimsOf(const Goals &goals,
                                const signature::Signature &signature,
                                const Probe &test, BitVector &told) {
  std::vector<std::string> lines, outputs;
  for (size_t goal : test.met.set_bits()) {
    if (goal < goals.requirementCount() || told[goal])
      continue;
    told.set(goal);
    if (!goals.isOfBoundary(goal)) {
      outputs.push_back(outputText(signature, goal - goals.outputGoal(0)));
      continue;
    }
    const Boundary &boundary = goals.boundaryOf(goal);
    std::string start =
        fmt::format("line {}: {} with ", boundary.line, boundary.text);
    StringRef how = std::array{
        "a smaller left side", "equal sides",
        "a larger left side"}[static_cast<size_t>(goals.relationOf(goal))];
    if (none_of(lines, [&](StringRef line) { return line.starts_with(start); }))
      lines.push_back(start + (goals.aimOf(goal) == Goals::Aim::Beside
                                   ? "sides that differ by 1"
                                   : how.str()));
  }
  return lines.empty() ? outputs : lines;
}

std::string doubtAbout(const harness::Outcome &outcome,
                       const Subject &subject) {
  if (!outcome.overrun ||
      !is_contained({signature::Basis::Use, signature::Basis::Trial},
                    subject.bases[*outcome.overrun]))
    return "";
  return fmt::format(
      ", if the guess {} at its shape is right",
      shapeText(subject.signature(),
                subject.signature().parameters()[*outcome.overrun]));
}

Discovery discover(Bench &bench, const Goals &goals, const Subject &subject,
                   const Effort &effort) {
  Prober prober(bench, goals, subject.signature());
  Harvest harvest = search(
      prober, format::mix(effort.seed, 1),
      allowanceOf(effort.seconds * searchShare, effort.seconds * clockShare));
  Discovery discovery{.ending = harvest.ending};
  for (const Probe &probe : confirmFailures(prober, harvest.failures))
    discovery.failures.push_back(
        {probe.outcome.kind, testfile::callText(prober.signature, probe.input),
         probe.outcome.what + doubtAbout(probe.outcome, subject),
         probe.outcome.file, probe.outcome.line});
  trimArrays(prober, subject.bases, harvest.inputs);
  double choiceSeconds =
      std::max(effort.seconds * choiceShare, leastChoiceSeconds);
  Allowance forChoice = allowanceOf(choiceSeconds, 3 * choiceSeconds);
  std::vector<Probe> tests = chooseTests(prober, harvest.inputs, forChoice);
  if (forChoice.isLate())
    discovery.ending = Ending::Late;
  fitShapes(prober, subject.bases, tests);
  for (const signature::DataType &type : prober.signature.parameters())
    discovery.shapes.push_back({type.extent, type.count, type.isOutput});
  BitVector told(goals.size());
  for (const Probe &test : tests)
    discovery.tests.push_back(
        {test.input, aimsOf(goals, prober.signature, test, told)});
  return discovery;
}

} // namespace

Expected<std::vector<Discovery>>
explore(const graph::Project &project, const Programs &programs,
        MutableArrayRef<Subject> subjects, ArrayRef<Tracker> trackers,
        ArrayRef<BitVector> open, const Effort &effort) {
  std::vector<Discovery> discoveries(subjects.size());
  // So that Ctrl-C lets this process remove its files.
  std::optional<run::Processes> signals(std::in_place);
  auto work = [&](size_t index, SendBytes send) {
    signals.reset();
    Discovery discovery;
    if (open[index].any())
      llvm::thread(std::optional(stackBytes), [&] {
        Goals goals(trackers[index], project, programs.main.code,
                    subjects[index].signature(), open[index],
                    hasNoEffects(subjects[index].externals));
        std::optional<Bench> bench = expectedToOptional(Bench::start(programs));
        discovery = bench ? discover(*bench, goals, subjects[index], effort)
                          : Discovery{.ending = Ending::Crashed};
      }).join();
    std::string bytes;
    format::FieldWriter{bytes}(discovery);
    send(bytes);
  };
  size_t done = 0;
  auto isStopped = [&] { return errorToBool(signals->interruption()); };
  runIsolated(
      subjects.size(), effort.parallel,
      120 + 4 * effort.seconds + 60 * programs.settings.seconds, work,
      [&](size_t index, const TaskOutput &output) {
        format::FieldReader reader(output.bytes);
        reader(discoveries[index]);
        if (!reader.readAll())
          discoveries[index] = {.ending = Ending::Crashed};
        effort.onProgress(++done);
        return true;
      },
      isStopped);
  if (Error error = signals->interruption())
    return error;
  for (auto [subject, discovery] : zip(subjects, discoveries))
    for (auto [shape, type] :
         zip(discovery.shapes, subject.signature().arguments.parts)) {
      type.extent = shape.extent;
      type.count = shape.count;
      type.isOutput = shape.isOutput;
    }
  return discoveries;
}

} // namespace covpath::generate
