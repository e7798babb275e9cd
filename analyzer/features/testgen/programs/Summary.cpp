// Says what `covpath generate --program` has done, in text and in JSON.

#include "report/Summary.h"
#include "report/Json.h"
#include "report/Sentences.h"
#include "testgen/SummaryParts.h"
#include "testgen/data/Literals.h"
#include "testgen/programs/Generator.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace covpath::report;

namespace covpath::testgen::programs {
namespace {

constexpr size_t maxShownOpen = 20, maxShownBytes = 200;

/// As a shell would run it, with the input as a literal of C.
std::string inputText(const Input &input, size_t most) {
  std::string text = quoted(StringRef(input.text).take_front(most)) +
                     (input.text.size() > most ? " ..." : "");
  return input.arguments.empty()
             ? text
             : join(map_range(input.arguments, shellWord), " ") + " < " + text;
}

Totals totalsOf(const Result &result, const BitVector &covered) {
  Totals totals;
  for (FunctionId id : result.coverage.functions.ids())
    totals += totalsGiven(result.coverage, id, covered);
  return totals;
}

std::vector<ShownFinding> findingsOf(const Result &result) {
  std::vector<ShownFinding> findings;
  findings.reserve(result.faults.size());
  for (const Fault &fault : result.faults)
    findings.push_back({"input", fault.what, fault.file, fault.line,
                        inputText(fault.input, SIZE_MAX)});
  return findings;
}

} // namespace

void writeSummarySarif(raw_ostream &out, const Result &result) {
  writeFindingsSarif(out, result.project, findingsOf(result));
}

void writeSummary(raw_ostream &out, const Result &result) {
  std::map<Origin, size_t> origins;
  for (const Specimen &test : result.tests)
    ++origins[test.origin];
  Texts parts;
  for (auto [origin, count] : origins)
    parts.push_back(fmt::format("{} from the {}{}", count, nameOf(origin),
                                origin == Origin::Example ? "s" : ""));
  out << counted(result.tests.size(), "test") << (parts.empty() ? "" : ": ")
      << listText(parts) << "\n";
  if (result.mutants != 0)
    out << fmt::format(
        "They kill {} of {}, not all of which change what the program does\n",
        result.killed, counted(result.mutants, "mutant"));
  if (result.takesAnyInput)
    out << "The program is taken to check its input itself, so any bytes are "
           "legal\n";
  Section limits, rivals, findings;
  for (const Limit &limit : result.limits)
    limits.push_back(
        fmt::format("{}: {}  ({})", limit.name, limit.text,
                    limit.source == "program"
                        ? "the program tests for more than the examples show"
                    : limit.source == "option" ? "as given"
                    : limit.source == "guess"  ? "a guess"
                                               : "from the " + limit.source));
  if (!limits.empty())
    limits.emplace_back(
        "Any other rule, such as that all values differ, needs a --validator.");
  for (const auto &[program, differs] : result.rivals)
    rivals.push_back(program +
                     (differs ? ": differs" : ": no difference was found"));
  for (const Fault &fault : result.faults)
    append_range(
        findings,
        Section{placed(result.project, fault.file, fault.line, fault.what),
                "    " + inputText(fault.input, maxShownBytes)});
  std::vector<RequirementId> open =
      openIn(result.coverage, result.project.functions.ids(), result.after);
  Section described = describeAll(result.project, result.coverage,
                                  ArrayRef(open).take_front(maxShownOpen));
  if (open.size() > maxShownOpen)
    described.push_back(fmt::format("and {} more", open.size() - maxShownOpen));
  writeSection(out, "Legal inputs, which --limit and --alphabet overrule",
               limits);
  writeSection(out, "Other solutions", rivals);
  writeSection(out, "Findings", findings);
  writeSection(
      out, limits.empty() ? "Open" : "Open, perhaps because of those limits",
      described);
  writeSection(out, "Limits", result.caveats);
  writeTally(out, result.tally);
  Totals after = totalsOf(result, result.after);
  out << fmt::format("\n{} coverage: {} by the examples, {} by all tests ({} "
                     "covered, {} open, {} infeasible)\n",
                     result.coverage.criterion.name,
                     percentText(totalsOf(result, result.before)),
                     percentText(after), after.covered, after.open,
                     after.infeasible);
}

void writeSummaryJson(raw_ostream &out, const Result &result) {
  writeDocument(out, [&](json::OStream &json) {
    json.attribute("criterion", result.coverage.criterion.name);
    writeObjects(json, "tests", zip(result.names, result.tests),
                 [&](const auto &test) {
                   json.attribute("name", std::get<0>(test));
                   json.attribute("form", "input");
                   json.attribute("origin", nameOf(std::get<1>(test).origin));
                 });
    writeFindings(json, result.project, findingsOf(result));
    json.attributeArray("refused", [] {});
    writeObjects(json, "limits", result.limits, [&](const Limit &limit) {
      json.attribute("field", validUtf8(limit.name));
      json.attribute("limit", validUtf8(limit.text));
      json.attribute("source", limit.source);
    });
    writeObjects(json, "against", result.rivals, [&](const auto &rival) {
      json.attribute("program", validUtf8(rival.first));
      json.attribute("differs", rival.second);
    });
    json.attribute("mutants", result.mutants);
    json.attribute("killed", result.killed);
    writeTexts(json, "caveats", result.caveats);
    writeTallyJson(json, result.tally);
    writeTotals(json, totalsOf(result, result.before), "before");
    writeTotals(json, totalsOf(result, result.after), "after");
  });
}

} // namespace covpath::testgen::programs
