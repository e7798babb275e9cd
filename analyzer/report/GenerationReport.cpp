// Says what `covpath generate` has done, and what each test is for.

#include "report/GenerationReport.h"

#include "generate/Libraries.h"
#include "report/Summary.h"
#include "report/Table.h"
#include "signature/Shapes.h"
#include "support/Text.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using covpath::criteria::Status;
using covpath::generate::Subject;
using covpath::generate::Yield;
using covpath::harness::Outcome;

namespace covpath::report {
namespace {

constexpr size_t maxCommentedRequirements = 2, maxCommentLines = 3,
                 maxCallSize = 400;

using Section = std::vector<std::string>;

void writeSection(raw_ostream &out, const std::string &heading,
                  const Section &lines) {
  if (lines.empty())
    return;
  out << "\n";
  writeStyled(out, printable(heading), Color::SAVEDCOLOR, /*bold=*/true);
  out << "\n";
  for (const std::string &line : lines)
    out << printable(line) << "\n";
}

/// With its parameters only if another subject has the same name.
std::string nameOf(const Generation &generation, const Subject &subject) {
  bool isShared =
      count_if(generation.selection.subjects, [&](const Subject &other) {
        return other.signature().name == subject.signature().name;
      }) > 1;
  return isShared ? generation.project.functions[subject.function].name
                  : subject.signature().name;
}

/// With the short name, for a narrator.
graph::Function functionOf(const Generation &generation,
                           const Subject &subject) {
  graph::Function function = generation.project.functions[subject.function];
  function.name = subject.signature().name;
  return function;
}

/// A requirement that is no longer covered is open again.
Status statusGiven(const criteria::Requirement &requirement, bool isCovered) {
  if (isCovered)
    return Status::Covered;
  return requirement.status == Status::Covered ? Status::Open
                                               : requirement.status;
}

criteria::Totals totalsOf(ArrayRef<criteria::Requirement> requirements,
                          const BitVector &covered) {
  criteria::Totals totals;
  for (auto [index, requirement] : enumerate(requirements))
    totals.count(statusGiven(requirement, covered[index]));
  return totals;
}

void addFailure(Section &lines, const graph::Project &project,
                const generate::Failure &failure) {
  std::string file = failure.file;
  for (graph::FileId id : project.files.ids())
    if (StringRef path = project.files[id].path;
        path == failure.file || path.ends_with("/" + failure.file))
      file = project.files[id].shown;
  lines.push_back(failure.line == 0 ? failure.what
                                    : fmt::format("{}:{}: {}", file,
                                                  failure.line, failure.what));
  lines.push_back("    " +
                  (failure.call.size() <= maxCallSize
                       ? failure.call
                       : failure.call.substr(0, maxCallSize) + " ..."));
}

void addGuesses(Section &lines, const Subject &subject) {
  const signature::Signature &signature = subject.signature();
  for (auto [type, basis] : zip(signature.parameters(), subject.bases)) {
    if (type.isEnd || basis == signature::Basis::None ||
        basis == signature::Basis::Given)
      continue;
    StringRef source =
        basis == signature::Basis::Use ? "its use" : "what the tests reach";
    lines.push_back(fmt::format(
        "{}:{}={}  (from {})", signature.name, type.member,
        shapeText(signature, type),
        basis == signature::Basis::Declaration ? "its declaration" : source));
  }
}

Section openIn(const Generation &generation, const Subject &subject,
               const Yield &yield) {
  graph::Function function = functionOf(generation, subject);
  Narrator narrator(function);
  std::vector<Sentence> sentences;
  for (auto [index, requirement] :
       enumerate(generation.coverage.requirementsOf(subject.function)))
    if (statusGiven(requirement, yield.after[index]) == Status::Open)
      sentences.push_back(narrator.describe(requirement));
  std::ranges::stable_sort(sentences, {}, &Sentence::location);
  Section lines;
  for (const Sentence &sentence : sentences)
    lines.push_back(placeText(generation.project.files, sentence.location) +
                    ": " + sentence.text);
  return lines;
}

void addCaveats(Section &lines, const std::string &name, const Subject &subject,
                const Yield &yield) {
  const generate::Discovery &discovery = yield.discovery;
  if (discovery.ending == generate::Ending::BudgetSpent)
    lines.push_back(name +
                    ": the budget was spent. A larger --budget may find more");
  if (discovery.ending == generate::Ending::Late)
    lines.push_back(
        name +
        ": the clock ended the work, so another run may give other tests");
  if (discovery.ending == generate::Ending::Crashed)
    lines.push_back(name + ": the search crashed, so it has no tests");
  for (const generate::Failure &failure : discovery.failures)
    if (failure.kind == Outcome::Illegal && failure.line == 0 &&
        discovery.tests.empty())
      lines.push_back(fmt::format("{}: no legal input was found. For {}, {}",
                                  name, failure.call, failure.what));
  const signature::Signature &signature = subject.signature();
  if (!discovery.tests.empty() &&
      signature.result.kind == signature::DataType::Void &&
      none_of(signature.parameters(),
              [](const auto &type) { return type.isWritable(); }))
    lines.push_back(
        name + ": it has no result and no output, so its tests only run it");
  if (!discovery.tests.empty() &&
      signature.result.isPointer(signature::DataType::One) &&
      signature.result.reference.empty())
    lines.push_back(
        name +
        ": its tests check only the first element that the result points to");
  if (!discovery.tests.empty() && generate::readsInput(subject.externals))
    lines.push_back(name + ": it can read standard input, which its tests "
                           "leave empty");
  std::vector<std::string> unsteady =
      generate::unsteadyAmong(subject.externals);
  for (std::string &callee : unsteady)
    callee = demangle(callee);
  if (!unsteady.empty() && !discovery.tests.empty())
    lines.push_back(fmt::format("{}: it can call {}, so its answers may change",
                                name, shortList(unsteady)));
}

} // namespace

testfile::Table tableOf(const Generation &generation, size_t index) {
  const Subject &subject = generation.selection.subjects[index];
  const Yield &yield = generation.yields[index];
  testfile::Table table{subject.entry.function.name, subject.signature(), {}};
  table.readsInput = generate::readsInput(subject.externals);
  graph::Function function = functionOf(generation, subject);
  Narrator narrator(function);
  ArrayRef<criteria::Requirement> requirements =
      generation.coverage.requirementsOf(subject.function);
  BitVector told = yield.before;
  std::set<std::string> said;
  for (const generate::Test &test : yield.discovery.tests) {
    // What only this test covers comes first.
    std::vector<size_t> news;
    copy_if(test.covered.set_bits(), std::back_inserter(news),
            [&](size_t one) { return !told[one]; });
    std::ranges::stable_sort(news, {}, [&](size_t one) {
      return count_if(yield.discovery.tests,
                      [&](const auto &other) { return other.covered[one]; });
    });
    told |= test.covered;
    testfile::Row row{test.input, test.answer};
    for (size_t one : ArrayRef(news).take_front(maxCommentedRequirements)) {
      Sentence sentence = narrator.describe(requirements[one]);
      row.comment.push_back(
          fmt::format("line {}: {}", sentence.location.line, sentence.text));
    }
    if (news.size() > row.comment.size())
      row.comment.back() +=
          fmt::format("; and {} more", news.size() - row.comment.size());
    for (const std::string &line : test.aims)
      if (row.comment.size() < maxCommentLines &&
          (said.insert(line).second || row.comment.empty()))
        row.comment.push_back(line);
    if (row.comment.empty())
      row.comment.emplace_back("what the rows above cover, with other values");
    table.rows.push_back(std::move(row));
  }
  return table;
}

void writeGeneration(raw_ostream &out, const Generation &generation) {
  std::vector<Row> rows{
      {"Function", {"Tests", "Before", "After"}, Color::SAVEDCOLOR, true}};
  Section guesses, refusals, findings, unusable, caveats;
  criteria::Totals allBefore, allAfter;
  auto subjects = zip(generation.selection.subjects, generation.yields);
  for (auto [subject, yield] : subjects) {
    std::string name = nameOf(generation, subject);
    ArrayRef<criteria::Requirement> requirements =
        generation.coverage.requirementsOf(subject.function);
    criteria::Totals before = totalsOf(requirements, yield.before),
                     after = totalsOf(requirements, yield.after);
    rows.push_back({printable(name),
                    {std::to_string(yield.discovery.tests.size()),
                     percentText(before), percentText(after)}});
    allBefore += before;
    allAfter += after;
    if (before.open != 0)
      addGuesses(guesses, subject);
    addCaveats(caveats, name, subject, yield);
    for (const generate::Failure &failure : yield.discovery.failures)
      // An assertion may be what keeps a requirement open.
      if (failure.kind != Outcome::Illegal ||
          (failure.line != 0 && after.open != 0))
        addFailure(
            is_contained({Outcome::Fault, Outcome::TooLong}, failure.kind)
                ? findings
                : unusable,
            generation.project, failure);
  }
  for (const generate::Refusal &refusal : generation.selection.refusals)
    refusals.push_back(refusal.function + ": " + refusal.reason);
  writeTable(out, rows);
  writeSection(out, "Guessed shapes, which --param overrules", guesses);
  writeSection(out, "Refused", refusals);
  writeSection(out, "Findings", findings);
  writeSection(out, "Inputs that make no test", unusable);
  for (auto [subject, yield] : subjects)
    writeSection(out, "Open in " + nameOf(generation, subject),
                 openIn(generation, subject, yield));
  writeSection(out, "Limits", caveats);
  out << fmt::format("\n{} coverage of {}: {} before, {} after ({} covered, {} "
                     "open, {} infeasible)\n",
                     generation.coverage.criterion.name,
                     counted(generation.yields.size(), "function"),
                     percentText(allBefore), percentText(allAfter),
                     allAfter.covered, allAfter.open, allAfter.infeasible);
}

void writeRenewal(raw_ostream &out, const graph::Project &project,
                  const generate::Renewal &renewal) {
  Section findings;
  for (const generate::Failure &failure : renewal.setAside)
    addFailure(findings, project, failure);
  writeSection(out, "Findings, whose rows now stand within #if 0", findings);
  out << fmt::format("{}{}: {} changed, {} set aside\n",
                     findings.empty() ? "" : "\n", counted(renewal.rows, "row"),
                     renewal.changed, renewal.setAside.size());
}

} // namespace covpath::report
