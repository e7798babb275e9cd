// The data of the page on mutants.

#include "html/MutantData.h"

#include "html/TestSets.h"
#include "report/Json.h"
#include "report/MutantText.h"

using namespace llvm;
using namespace covpath::report;
using covpath::mutants::MutantStatus;

namespace covpath::html {
namespace {

void writeMutant(json::OStream &json, const graph::Project &project,
                 const mutants::Mutant &mutant) {
  json.value(statusName(mutant.status));
  json.value(static_cast<uint32_t>(mutant.function));
  json.value(printable(project.files[mutant.location.file].shown));
  json.value(mutant.location.line);
  json.value(printable(sourceLineOf(project, mutant)));
  json.value(printable(mutant.description));
  json.value(mutant.reason);
  IdList<TestId> tests;
  for (mutants::TargetId id : mutant.status == MutantStatus::Killed
                                  ? mutant.killedBy
                                  : mutant.reachedBy)
    tests.add(static_cast<TestId>(id));
  writeTestRuns(json, tests);
}

} // namespace

void writeMutants(json::OStream &json, const Contents &contents) {
  const mutants::Analysis &analysis = *contents.mutation;
  auto writeText = [&](StringRef text) { json.value(printable(text)); };
  json.object([&] {
    json.attribute("score", scoreText(analysis.totals()));
    writeList(json, "caveats", caveatsOf(analysis), writeText);
    writeList(json, "tests", analysis.targets, writeText);
    if (analysis.idleTests)
      writeList(json, "idle", *analysis.idleTests, writeText);
    writeList(
        json, "list", analysis.mutants, [&](const mutants::Mutant &mutant) {
          json.array([&] { writeMutant(json, contents.project, mutant); });
        });
  });
}

} // namespace covpath::html
