// Writes the report as a site. assets/types.d.ts describes its data.

#include "html/Site.h"

#include "draw/Dot.h"
#include "html/FunctionData.h"
#include "html/MutantData.h"
#include "html/SuiteData.h"
#include "report/Json.h"
#include "report/Summary.h"

#include "llvm/Support/Path.h"

using namespace llvm;
using namespace covpath::report;

namespace covpath::html {
namespace {

/// A larger graph takes Graphviz minutes, and nobody could read it.
constexpr size_t maxDrawnEdges = 1200;

using Addresses = IdVector<FunctionId, Chunks::Address>;

json::Value countsOf(const Totals &totals) {
  return {totals.covered, totals.infeasible, totals.excluded, totals.open};
}

Addresses writeFunctionPages(SiteFolder &folder, const Contents &contents,
                             size_t parallel) {
  const graph::Project &project = contents.project;
  const Coverage &edges = contents.edges();
  std::vector<Addresses> lists;
  for (const Coverage &coverage : contents.coverages) {
    Chunks chunks(folder, fmt::format("requirements-{}", lists.size()));
    Addresses &addresses = lists.emplace_back();
    for (FunctionId id : project.functions.ids())
      addresses.add(chunks.add([&](json::OStream &json) {
        writeRequirementList(json, contents.under(coverage), id);
      }));
    chunks.flush();
  }
  std::vector<std::string> dots;
  for (FunctionId id : project.functions.ids())
    dots.push_back(project.functions[id].edgeCount() > maxDrawnEdges
                       ? ""
                       : draw::bareDot(project, id));
  std::vector<std::optional<draw::Layout>> layouts =
      draw::layOut(dots, parallel);
  Chunks chunks(folder, "functions");
  Addresses addresses;
  for (FunctionId id : project.functions.ids())
    addresses.add(chunks.add([&](json::OStream &json) {
      json.object([&] {
        writeFunctionFields(json, contents.under(edges), id,
                            layouts[static_cast<size_t>(id)]);
        writeList(json, "requirements", lists, [&](const Addresses &list) {
          json.value({list[id].chunk, list[id].index});
        });
      });
    }));
  chunks.flush();
  return addresses;
}

void writeCriterion(json::OStream &json, const Results &results) {
  const Coverage &coverage = results.coverage;
  json.attribute("name", coverage.criterion.name);
  json.attribute("counts", countsOf(coverage.totals));
  json.attribute("exact", coverage.isExact());
  json.attribute("lostOrder",
                 any_of(coverage.tests, std::mem_fn(&TestCoverage::lostOrder)));
  Notes caveats = caveatsOf(coverage, results.tests);
  append_range(caveats, flawsOf(coverage));
  writeList(json, "caveats", caveats,
            [&](StringRef text) { json.value(printable(text)); });
  writeList(json, "skipped", coverage.skipped,
            [&](const graph::SkippedFunction &skipped) {
              json.value({printable(skipped.name),
                          printable(placeText(results.project.files,
                                              skipped.location)),
                          printable(skipped.reason)});
            });
}

void writeIndex(json::OStream &json, const Contents &contents,
                const Addresses &addresses) {
  const graph::Project &project = contents.project;
  json.attribute("title", printable(sys::path::filename(project.files.root())));
  json.attribute("revision",
                 project.changes ? printable(project.changes->revision()) : "");
  json.attribute("isNarrowed", contents.isNarrowed);
  json.attribute("hasMutants", contents.mutation != nullptr);
  json.attribute("isLive", contents.isLive);
  json.attribute("testCount", contents.tests.size());
  json.attribute("failedCount", failedCount(contents.tests));
  json.attribute("shownFirst", contents.shownFirst);
  writeObjects(json, "criteria", contents.coverages,
               [&](const Coverage &coverage) {
                 writeCriterion(json, contents.under(coverage));
               });
  writeObjects(json, "functions", project.functions.ids(), [&](FunctionId id) {
    const graph::Function &function = project.functions[id];
    json.attribute("id", function.id);
    json.attribute("name", printable(function.name));
    json.attribute("file",
                   printable(project.files[function.location.file].shown));
    json.attribute("line", function.location.line);
    json.attribute("page", {addresses[id].chunk, addresses[id].index});
    writeList(json, "counts", contents.coverages,
              [&](const Coverage &coverage) {
                const FunctionCoverage &entry = coverage.functions[id];
                json.value(entry.isSkipped ? nullptr : countsOf(entry.totals));
              });
  });
}

} // namespace

Error writeSite(SiteFolder &folder, const Contents &contents, size_t parallel) {
  folder.begin();
  Addresses addresses = writeFunctionPages(folder, contents, parallel);
  folder.addData("index", [&](json::OStream &json) {
    json.object([&] { writeIndex(json, contents, addresses); });
  });
  folder.addData("tests",
                 [&](json::OStream &json) { writeTestList(json, contents); });
  folder.addData("callers",
                 [&](json::OStream &json) { writeCallers(json, contents); });
  for (auto [index, coverage] : enumerate(contents.coverages))
    folder.addData(fmt::format("pruning-{}", index), [&](json::OStream &json) {
      contents.writePruning(json, coverage);
    });
  if (contents.mutation)
    folder.addData("mutants",
                   [&](json::OStream &json) { writeMutants(json, contents); });
  return folder.finish();
}

} // namespace covpath::html
