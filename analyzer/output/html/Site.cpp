// Writes the report as a site. assets/types.d.ts describes its data.

#include "html/Site.h"

#include "draw/Dot.h"
#include "html/FileData.h"
#include "html/FunctionData.h"
#include "html/MutantData.h"
#include "html/SuiteData.h"
#include "report/Json.h"
#include "report/Summary.h"
#include "source/Definitions.h"

#include "llvm/Support/Path.h"

using namespace llvm;
using namespace covpath::report;

namespace covpath::html {
namespace {

/// A larger graph takes Graphviz minutes, and nobody could read it.
constexpr size_t maxDrawnEdges = 1200;

using Addresses = IdVector<FunctionId, Chunks::Address>;

json::Value addressOf(Chunks::Address address) {
  return {address.chunk, address.index};
}

json::Value countsOf(const Totals &totals) {
  return {totals.covered, totals.infeasible, totals.excluded, totals.open};
}

/// Where the pieces of the site lie.
struct Directory {
  Addresses functions;
  std::vector<Addresses> requirements; ///< By criterion.
  std::vector<std::pair<const FileView *, Chunks::Address>> files;
};

Addresses writeRequirementLists(SiteFolder &folder, const Contents &contents,
                                size_t criterion) {
  Chunks chunks(folder, fmt::format("requirements-{}", criterion));
  Addresses addresses;
  for (FunctionId id : contents.project.functions.ids())
    addresses.add(chunks.add([&](json::OStream &json) {
      writeRequirementList(json, contents.under(contents.coverages[criterion]),
                           id);
    }));
  chunks.flush();
  return addresses;
}

Addresses writeFunctionPages(SiteFolder &folder, const Contents &contents,
                             size_t parallel) {
  const graph::Project &project = contents.project;
  const Coverage &edges = contents.edges();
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
                const Directory &directory) {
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
  writeObjects(json, "files", directory.files, [&](const auto &file) {
    Tally tally;
    tally.add(file.first->lines);
    json.attribute("path", printable(file.first->file->shown));
    json.attribute("lines", countsOf(tally.lines));
    json.attribute("branches", countsOf(tally.branches));
    json.attribute("page", addressOf(file.second));
  });
  writeObjects(json, "functions", project.functions.ids(), [&](FunctionId id) {
    const graph::Function &function = project.functions[id];
    json.attribute("id", function.id);
    json.attribute("name", printable(function.name));
    json.attribute("file",
                   printable(project.files[function.location.file].shown));
    json.attribute("line", function.location.line);
    json.attribute("declaration",
                   printable(source::declarationAt(
                       *project.files[function.location.file].text,
                       function.location.line)));
    json.attribute("page", addressOf(directory.functions[id]));
    writeList(json, "requirements", directory.requirements,
              [&](const Addresses &list) { json.value(addressOf(list[id])); });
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
  Directory directory{writeFunctionPages(folder, contents, parallel)};
  for (size_t criterion = 0; criterion < contents.coverages.size(); ++criterion)
    directory.requirements.push_back(
        writeRequirementLists(folder, contents, criterion));
  std::vector<FileView> files = viewByLine(contents.under(contents.edges()));
  Chunks chunks(folder, "files");
  for (const FileView &file : files)
    directory.files.emplace_back(&file, chunks.add([&](json::OStream &json) {
      writeFilePage(json, contents, file);
    }));
  chunks.flush();
  folder.addData("index", [&](json::OStream &json) {
    json.object([&] { writeIndex(json, contents, directory); });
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
