// Says what `covpath generate` has done, and what each test is for.

#include "testgen/Summary.h"

#include "report/Summary.h"
#include "report/Table.h"
#include "support/Text.h"
#include "testgen/SummaryParts.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace covpath::report;

namespace covpath::testgen {
namespace {

constexpr size_t maxCommentedRequirements = 2, maxCommentLines = 3,
                 maxCallSize = 400;

/// With its parameters only if another subject has the same name.
std::string nameOf(const Generation &generation, const Subject &subject) {
  bool isShared =
      count_if(generation.subjects.chosen, [&](const Subject &other) {
        return other.signature.name == subject.signature.name;
      }) > 1;
  return isShared ? generation.project.functions[subject.function].name
                  : subject.signature.name;
}

/// With the short name, for a narrator.
graph::Function functionOf(const Generation &generation,
                           const Subject &subject) {
  graph::Function function = generation.project.functions[subject.function];
  function.name = subject.signature.name;
  return function;
}

void addFailure(Section &lines, const graph::Project &project,
                const Finding &failure) {
  lines.push_back(placed(project, failure.file, failure.line, failure.what));
  lines.push_back("    " +
                  (failure.call.size() <= maxCallSize
                       ? failure.call
                       : failure.call.substr(0, maxCallSize) + " ..."));
}

void addGuesses(Section &lines, const Subject &subject) {
  const Signature &signature = subject.signature;
  for (const Parameter &parameter : signature.parameters) {
    Basis basis = parameter.basis;
    if (parameter.shape.endOf || basis == Basis::None || basis == Basis::Given)
      continue;
    StringRef source = basis == Basis::Use ? "its use" : "what the tests reach";
    lines.push_back(
        fmt::format("{}:{}={}  (from {})", signature.name, parameter.name,
                    shapeText(signature, parameter.shape),
                    basis == Basis::Declaration ? "its declaration" : source));
  }
}

Section openLinesOf(const Generation &generation, const Subject &subject) {
  graph::Function function = functionOf(generation, subject);
  Narrator narrator(function);
  std::vector<Sentence> sentences;
  size_t first =
      generation.coverage.functions[subject.function].firstRequirement;
  for (auto [index, requirement] :
       enumerate(generation.coverage.requirementsOf(subject.function)))
    if (statusGiven(requirement, generation.after[first + index]) ==
        Status::Open)
      sentences.push_back(narrator.describe(requirement));
  std::ranges::stable_sort(sentences, {}, &Sentence::location);
  Section lines;
  for (const Sentence &sentence : sentences)
    lines.push_back(placeText(generation.project.files, sentence.location) +
                    ": " + sentence.text);
  return lines;
}

bool readsInput(const Subject &subject) {
  return !subject.externalsThatAre(ir::LibcFunction::ReadsInput).empty();
}

void addCaveats(Section &lines, const std::string &name, const Subject &subject,
                const SubjectResult &result) {
  if (result.stop == StopReason::BudgetSpent)
    lines.push_back(name +
                    ": the budget was spent. A larger --budget may find more");
  if (result.stop == StopReason::Late)
    lines.push_back(
        name +
        ": the clock ended the work, so another run may give other tests");
  if (result.stop == StopReason::Crashed)
    lines.push_back(
        name + ": the search crashed, so it has no tests: " + result.crash);
  for (const Finding &failure : result.findings)
    if (failure.kind == Observation::Illegal && failure.line == 0 &&
        result.tests.empty())
      lines.push_back(fmt::format("{}: no legal input was found. For {}, {}",
                                  name, failure.call, failure.what));
  const Signature &signature = subject.signature;
  if (!result.tests.empty() && signature.result.kind == DataType::Void &&
      none_of(signature.parameters,
              [](const Slot &type) { return type.isWritable(); }))
    lines.push_back(
        name + ": it has no result and no output, so its tests only run it");
  if (!result.tests.empty() && Slot(signature.result).isPointer(Shape::One) &&
      signature.result.reference().empty())
    lines.push_back(
        name +
        ": its tests check only the first element that the result points to");
  if (!result.tests.empty() && readsInput(subject))
    lines.push_back(name + ": it can read standard input, which its tests "
                           "leave empty");
  std::vector<std::string> unsteady =
      subject.externalsThatAre(ir::LibcFunction::Unsteady);
  for (std::string &callee : unsteady)
    callee = demangle(callee);
  if (!unsteady.empty() && !result.tests.empty())
    lines.push_back(fmt::format("{}: it can call {}, so its answers may change",
                                name, shortList(unsteady)));
}

} // namespace

Table tableOf(const Generation &generation, size_t index) {
  const Subject &subject = generation.subjects.chosen[index];
  const SubjectResult &result = generation.results[index];
  Table table{subject.symbol.name, subject.signature, {}};
  table.readsInput = readsInput(subject);
  graph::Function function = functionOf(generation, subject);
  Narrator narrator(function);
  ArrayRef<Requirement> requirements =
      generation.coverage.requirementsOf(subject.function);
  BitVector told = result.before;
  std::set<std::string> said;
  for (const TestCase &test : result.tests) {
    // What only this test covers comes first.
    std::vector<size_t> news;
    copy_if(test.covered.set_bits(), std::back_inserter(news),
            [&](size_t one) { return !told[one]; });
    std::ranges::stable_sort(news, {}, [&](size_t one) {
      return count_if(result.tests,
                      [&](const auto &other) { return other.covered[one]; });
    });
    told |= test.covered;
    TestCase row = test;
    row.comment.clear();
    for (size_t one : ArrayRef(news).take_front(maxCommentedRequirements)) {
      Sentence sentence = narrator.describe(requirements[one]);
      row.comment.push_back(
          fmt::format("line {}: {}", sentence.location.line, sentence.text));
    }
    if (news.size() > row.comment.size())
      row.comment.back() +=
          fmt::format("; and {} more", news.size() - row.comment.size());
    for (const std::string &line : test.comment)
      if (row.comment.size() < maxCommentLines &&
          (said.insert(line).second || row.comment.empty()))
        row.comment.push_back(line);
    if (row.comment.empty())
      row.comment.emplace_back("what the rows above cover, with other values");
    append_range(row.comment, test.causes);
    table.rows.push_back(std::move(row));
  }
  return table;
}

void writeGeneration(raw_ostream &out, const Generation &generation) {
  std::vector<Row> rows{
      {"Function", {"Tests", "Before", "After"}, Color::SAVEDCOLOR, true}};
  Section guesses, refusals, findings, unusable, caveats;
  auto subjects = zip(generation.subjects.chosen, generation.results);
  for (auto [subject, result] : subjects) {
    std::string name = nameOf(generation, subject);
    Totals before = totalsOf(generation, subject.function, generation.before),
           after = totalsOf(generation, subject.function, generation.after);
    rows.push_back({printable(name),
                    {std::to_string(result.tests.size()), percentText(before),
                     percentText(after)}});
    if (before.open != 0)
      addGuesses(guesses, subject);
    addCaveats(caveats, name, subject, result);
    for (const Finding &failure : result.findings)
      // An assertion may be what keeps a requirement open.
      if (failure.kind != Observation::Illegal ||
          (failure.line != 0 && after.open != 0))
        addFailure(is_contained({Observation::Fault, Observation::TooLong},
                                failure.kind)
                       ? findings
                       : unusable,
                   generation.project, failure);
  }
  for (const Refusal &refusal : refusalsOf(generation))
    refusals.push_back(refusal.function + ": " + refusal.reason);
  if (!generation.results.empty())
    writeTable(out, rows);
  if (generation.sequences) {
    out << (generation.results.empty() ? "" : "\n");
    writeSequences(out, generation);
    addSequenceCaveats(caveats, generation);
  }
  writeSection(out, "Guessed shapes, which --param overrules", guesses);
  writeSection(out, "Refused", refusals);
  writeSection(out, "Findings", findings);
  writeSection(out, "Inputs that make no test", unusable);
  for (auto [subject, result] : subjects)
    writeSection(out, "Open in " + nameOf(generation, subject),
                 openLinesOf(generation, subject));
  if (generation.wasInterrupted)
    caveats.emplace_back("you ended the search, so these are the tests that it "
                         "had found by then");
  writeSection(out, "Limits", caveats);
  writeTally(out, generation.tally);
  Totals allBefore = totalsOf(generation, generation.before),
         allAfter = totalsOf(generation, generation.after);
  out << fmt::format("\n{} coverage of {}: {} before, {} after ({} covered, {} "
                     "open, {} infeasible)\n",
                     generation.coverage.criterion.name,
                     counted(functionsOf(generation).size(), "function"),
                     percentText(allBefore), percentText(allAfter),
                     allAfter.covered, allAfter.open, allAfter.infeasible);
}

void writeUpdate(raw_ostream &out, const graph::Project &project,
                 const Update &update) {
  Section findings;
  for (const Finding &failure : update.setAside)
    addFailure(findings, project, failure);
  writeSection(out, "Findings, whose rows now stand within #if 0", findings);
  if (update.rows != 0 || !update.changedChecks)
    out << fmt::format(
        "{}{}: {} changed, {} set aside\n", findings.empty() ? "" : "\n",
        counted(update.rows, "row"), update.changed, update.setAside.size());
  if (update.changedChecks)
    out << fmt::format("sequences: {} changed\n",
                       counted(*update.changedChecks, "check"));
}

} // namespace covpath::testgen
