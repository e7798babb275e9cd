// The summary of `covpath generate`, as JSON or SARIF.

#include "report/Json.h"
#include "testgen/Summary.h"
#include "testgen/SummaryParts.h"
#include "testgen/sequences/emit/Section.h"

using namespace llvm;
using namespace covpath::report;

namespace covpath::testgen {
namespace {

void writeTests(json::OStream &json, const Generation &generation) {
  auto write = [&](const std::string &name, StringRef form, StringRef origin,
                   size_t calls) {
    json.object([&] {
      json.attribute("name", validUtf8(name));
      json.attribute("form", form);
      // The seeds are the fuzzer's first inputs.
      json.attribute("origin", origin == "solver" || origin == "model"
                                   ? origin
                                   : "fuzzer");
      json.attribute("calls", calls);
    });
  };
  for (auto [subject, result] :
       zip(generation.subjects.chosen, generation.results))
    for (auto [row, test] : enumerate(result.tests))
      write(fmt::format("{}, row {}", subject.signature.name, row + 1), "row",
            test.origin, 1);
  if (!generation.sequences)
    return;
  const sequences::Interface &interface = generation.sequences->interface;
  for (const sequences::NamedTest &test : generation.sequences->tests)
    write(test.name, "sequence",
          any_of(test.scenarios,
                 [&](const sequences::Test &one) {
                   return usesAny(one.calls, generation.sequences->modelCalls);
                 })
              ? "model"
              : "fuzzer",
          test.callCount(interface));
}

std::vector<ShownFinding> findingsOf(const Generation &generation) {
  std::vector<ShownFinding> findings;
  auto write = [&](const auto &finding, const char *kind,
                   const std::string &program) {
    findings.push_back(
        {kind, finding.what, finding.file, finding.line, program});
  };
  for (const SubjectResult &result : generation.results)
    for (const Finding &finding : result.findings)
      if (finding.kind == Observation::Fault ||
          finding.kind == Observation::TooLong)
        write(finding, "input", finding.call);
  if (generation.sequences)
    for (const sequences::Fault &fault : generation.sequences->faults)
      write(fault,
            fault.isBlocked        ? "blocked"
            : fault.misuse.empty() ? "bug"
                                   : "misuse",
            programFor(generation.sequences->interface, fault));
  return findings;
}

} // namespace

void writeGenerationSarif(raw_ostream &out, const Generation &generation) {
  writeFindingsSarif(out, generation.project, findingsOf(generation));
}

void writeGenerationJson(raw_ostream &out, const Generation &generation) {
  writeDocument(out, [&](json::OStream &json) {
    json.attribute("criterion", generation.coverage.criterion.name);
    json.attributeArray("tests", [&] { writeTests(json, generation); });
    writeFindings(json, generation.project, findingsOf(generation));
    writeObjects(json, "refused", refusalsOf(generation),
                 [&](const Refusal &refusal) {
                   json.attribute("function", validUtf8(refusal.function));
                   json.attribute("reason", validUtf8(refusal.reason));
                 });
    if (const auto &result = generation.sequences) {
      json.attribute("public_functions", result->named.count());
      json.attribute("called_functions",
                     (BitVector(result->called) &= result->named).count());
      writeTexts(json, "uncalled", uncalledIn(*result));
    }
    writeTallyJson(json, generation.tally);
    writeTotals(json, totalsOf(generation, generation.before), "before");
    writeTotals(json, totalsOf(generation, generation.after), "after");
  });
}

} // namespace covpath::testgen
