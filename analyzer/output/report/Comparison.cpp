// Shows the coverage of two data folders side by side.

#include "report/Comparison.h"

#include "report/Json.h"
#include "report/Summary.h"
#include "report/Table.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace covpath::report {
namespace {

using Sides = std::array<Comparison::Side, 2>;

constexpr size_t maxListed = 10;

std::optional<RequirementId> counterpartOf(const Comparison::Side &side,
                                           RequirementId id) {
  return side.counterparts.empty() ? id : side.counterparts[id];
}

/// Of the requirements that both sides have.
std::vector<RequirementId> coveredOnlyBy(const Sides &sides, size_t side) {
  std::vector<RequirementId> ids = sides[side].coverage.requirements.ids();
  std::erase_if(ids, [&](RequirementId id) {
    std::optional<RequirementId> other = counterpartOf(sides[side], id);
    return sides[side].coverage.requirements[id].tests.empty() || !other ||
           !sides[1 - side].coverage.requirements[*other].tests.empty();
  });
  return ids;
}

/// Those that the other version does not have.
std::vector<RequirementId> unmatched(const Comparison::Side &side,
                                     Status status) {
  std::vector<RequirementId> ids = side.coverage.requirements.ids();
  std::erase_if(ids, [&](RequirementId id) {
    return counterpartOf(side, id) ||
           side.coverage.requirements[id].status != status;
  });
  return ids;
}

void writeTotalsTable(raw_ostream &out, const Comparison &comparison) {
  std::vector<Row> rows{{"Criterion",
                         {"A", "B", "Both", "Only A", "Only B"},
                         Color::SAVEDCOLOR,
                         true}};
  for (const Sides &sides : comparison.criteria) {
    const Coverage &first = sides[0].coverage;
    size_t onlyFirst = coveredOnlyBy(sides, 0).size();
    Row &row = rows.emplace_back(first.criterion.name);
    for (const Measured &side : sides)
      row.figures.push_back(
          fmt::format("{} ({}{})", side.coverage.totals.covered,
                      side.coverage.isExact() ? "" : "at least ",
                      percentText(side.coverage.totals)));
    for (size_t count : {first.totals.covered - onlyFirst -
                             unmatched(sides[0], Status::Covered).size(),
                         onlyFirst, coveredOnlyBy(sides, 1).size()})
      row.figures.push_back(std::to_string(count));
  }
  writeTable(out, rows);
}

void writeRequirements(json::OStream &json, StringRef key,
                       const graph::Project &project, const Coverage &coverage,
                       ArrayRef<RequirementId> ids) {
  std::vector<std::string> texts = describeAll(project, coverage, ids);
  writeObjects(json, key, seq(ids.size()), [&](size_t index) {
    const graph::Function &function =
        project.functions[functionOf(coverage, ids[index])];
    json.attribute("function", validUtf8(function.name));
    json.attribute("id", function.id);
    writePath(json, coverage.requirements[ids[index]]);
    json.attribute("text", validUtf8(texts[index]));
  });
}

} // namespace

void writeComparisonText(raw_ostream &out, const Comparison &comparison,
                         bool showsAll) {
  bool wasCut = false;
  for (const Sides &sides : comparison.criteria) {
    auto writeList = [&](const std::string &title, size_t side,
                         ArrayRef<RequirementId> ids) {
      if (ids.empty())
        return;
      const Coverage &coverage = sides[side].coverage;
      writeStyled(
          out,
          title + counted(ids.size(), coverage.criterion.name + " requirement"),
          Color::SAVEDCOLOR, /*bold=*/true);
      size_t count = showsAll ? ids.size() : std::min(ids.size(), maxListed);
      for (const std::string &sentence : describeAll(
               *comparison.projects[side], coverage, ids.take_front(count)))
        out << '\n' << printable(sentence);
      if (count < ids.size())
        out << "\n... and " << ids.size() - count << " more";
      wasCut |= count < ids.size();
      out << "\n\n";
    };
    for (size_t side : {0, 1})
      writeList(
          fmt::format("Only {} covers ", printable(comparison.folders[side])),
          side, coveredOnlyBy(sides, side));
    writeList(fmt::format("In code that only {} has, it leaves open ",
                          printable(comparison.folders[1])),
              1, unmatched(sides[1], Status::Open));
  }
  for (size_t side : {0, 1})
    out << fmt::format(
        "{} is {}, with {}\n", "AB"[side], printable(comparison.folders[side]),
        counted(comparison.criteria.front()[side].tests.size(), "test"));
  if (comparison.hasTwoVersions())
    out << "They hold two versions of the source. The last three columns count "
           "what both have.\n";
  out << '\n';
  writeTotalsTable(out, comparison);
  std::set<std::string> said;
  for (const Sides &sides : comparison.criteria)
    for (const Measured &side : sides)
      for (const std::string &caveat : caveatsOf(side.coverage, side.tests))
        if (said.insert(caveat).second)
          out << '\n' << printable(caveat) << '\n';
  if (wasCut)
    out << "\n--all shows every list in full.\n";
}

void writeComparisonJson(raw_ostream &out, const Comparison &comparison) {
  writeDocument(out, [&](json::OStream &json) {
    json.attribute("two_versions", comparison.hasTwoVersions());
    writeObjects(
        json, "criteria", comparison.criteria, [&](const Sides &sides) {
          json.attribute("criterion", sides[0].coverage.criterion.name);
          writeObjects(json, "folders", std::array{0, 1}, [&](size_t side) {
            const Coverage &coverage = sides[side].coverage;
            json.attribute("folder", validUtf8(comparison.folders[side]));
            json.attribute("tests", sides[side].tests.size());
            json.attribute("exact", coverage.isExact());
            writeTexts(json, "caveats", caveatsOf(coverage, sides[side].tests));
            writeTotals(json, coverage.totals);
            const graph::Project &project = *comparison.projects[side];
            writeRequirements(json, "only", project, coverage,
                              coveredOnlyBy(sides, side));
            if (comparison.hasTwoVersions())
              writeRequirements(json, "unmatched_open", project, coverage,
                                unmatched(sides[side], Status::Open));
          });
        });
  });
}

} // namespace covpath::report
