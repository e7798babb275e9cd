// What the summaries of tables and of sequences share.

#include "testgen/SummaryParts.h"

#include "coverage/Conditions.h"
#include "report/Json.h"
#include "report/Sarif.h"
#include "report/Table.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::testgen {

void writeSection(raw_ostream &out, const std::string &heading,
                  const Section &lines) {
  if (lines.empty())
    return;
  out << "\n";
  report::writeStyled(out, printable(heading), report::Color::SAVEDCOLOR,
                      /*bold=*/true);
  out << "\n";
  for (const std::string &line : lines)
    out << printable(line) << "\n";
}

std::string shownPath(const graph::Project &project, const std::string &file) {
  for (FileId id : project.files.ids())
    if (StringRef path = project.files[id].path;
        path == file || path.ends_with("/" + file))
      return project.files[id].shown;
  return file;
}

std::string placed(const graph::Project &project, const std::string &file,
                   uint32_t line, const std::string &what) {
  return line == 0
             ? what
             : fmt::format("{}:{}: {}", shownPath(project, file), line, what);
}

void writeTally(raw_ostream &out, const std::optional<ModelTally> &tally) {
  if (!tally)
    return;
  out << "\n";
  report::writeTable(
      out, {{"Inputs from",
             {"Requirements covered"},
             report::Color::SAVEDCOLOR,
             true},
            {"the search alone", {std::to_string(tally->searchAlone)}},
            {"the model alone", {std::to_string(tally->modelAlone)}},
            {"both", {std::to_string(tally->both)}}});
  out << fmt::format("The model gave {}, {} of them illegal\n",
                     counted(tally->inputs, "input"), tally->illegal);
}

void writeTallyJson(json::OStream &json,
                    const std::optional<ModelTally> &tally) {
  if (!tally)
    return;
  json.attributeObject("model", [&] {
    json.attribute("search_alone", tally->searchAlone);
    json.attribute("model_alone", tally->modelAlone);
    json.attribute("both", tally->both);
    json.attribute("inputs", tally->inputs);
    json.attribute("illegal", tally->illegal);
  });
}

void writeFindings(json::OStream &json, const graph::Project &project,
                   ArrayRef<ShownFinding> findings) {
  report::writeObjects(
      json, "findings", findings, [&](const ShownFinding &finding) {
        json.attribute("kind", finding.kind);
        json.attribute("what", validUtf8(finding.what));
        json.attribute("file",
                       report::textOrNull(shownPath(project, finding.file)));
        json.attribute("line", report::numberOrNull(finding.line));
        json.attribute("code", validUtf8(finding.code));
      });
}

void writeFindingsSarif(raw_ostream &out, const graph::Project &project,
                        ArrayRef<ShownFinding> findings) {
  std::vector<report::Alert> alerts;
  for (const ShownFinding &finding : findings)
    // The others are the test's own fault.
    if (finding.kind == "input" || finding.kind == "bug")
      alerts.push_back({report::Alert::Finding,
                        shownPath(project, finding.file), finding.line,
                        fmt::format("{}, with: {}", finding.what,
                                    singleSpaced(finding.code))});
  report::writeSarif(out, project, alerts, {});
}

Status statusGiven(const Requirement &requirement, bool isCovered) {
  if (isCovered)
    return Status::Covered;
  return requirement.status == Status::Covered ? Status::Open
                                               : requirement.status;
}

std::vector<FunctionId> functionsOf(const Generation &generation) {
  if (generation.sequences)
    return generation.project.functions.ids();
  std::vector<FunctionId> functions;
  functions.reserve(generation.subjects.chosen.size());
  for (const Subject &subject : generation.subjects.chosen)
    functions.push_back(subject.function);
  return functions;
}

Totals totalsGiven(const Coverage &coverage, FunctionId function,
                   const BitVector &covered) {
  auto statusOf = [&](const Requirement &requirement) {
    return statusGiven(
        requirement, covered[static_cast<size_t>(coverage.idOf(requirement))]);
  };
  if (coverage.criterion.countsPairs)
    return uniqueCauseTotals(coverage.requirementsOf(function), statusOf);
  Totals totals;
  for (const Requirement &requirement : coverage.requirementsOf(function))
    totals.count(statusOf(requirement));
  return totals;
}

Totals totalsOf(const Generation &generation, FunctionId function,
                const BitVector &covered) {
  return totalsGiven(generation.coverage, function, covered);
}

Totals totalsOf(const Generation &generation, const BitVector &covered) {
  Totals totals;
  for (FunctionId function : functionsOf(generation))
    totals += totalsOf(generation, function, covered);
  return totals;
}

std::vector<Refusal> refusalsOf(const Generation &generation) {
  std::vector<Refusal> refusals = generation.subjects.refusals;
  if (!generation.sequences)
    return refusals;
  // A function without a table is no loss, if the sequences reach it.
  std::set<std::string> reached;
  for (FunctionId id : generation.project.functions.ids())
    if (totalsOf(generation, id, generation.after).covered != 0)
      reached.insert(generation.project.functions[id].name);
  const sequences::Result &result = *generation.sequences;
  for (auto [index, function] : enumerate(result.interface.functions))
    if (result.named[index] && !function.refusal.empty())
      reached.insert(function.name);
  std::erase_if(refusals, [&](const Refusal &one) {
    return reached.contains(one.function);
  });
  for (auto [index, function] : enumerate(result.interface.functions))
    if (result.named[index] && !result.called[index] &&
        !function.refusal.empty())
      refusals.push_back({function.name, function.refusal});
  return refusals;
}

} // namespace covpath::testgen
