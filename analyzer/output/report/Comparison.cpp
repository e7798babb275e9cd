// Shows the coverage of two data folders side by side.

#include "report/Comparison.h"

#include "report/Json.h"
#include "report/Summary.h"
#include "report/Table.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace covpath::report {
namespace {

using Sides = std::array<Measured, 2>;

constexpr size_t maxListed = 10;

std::vector<RequirementId> coveredOnlyBy(const Sides &sides, size_t side) {
  std::vector<RequirementId> ids = sides[side].coverage.requirements.ids();
  std::erase_if(ids, [&](RequirementId id) {
    return sides[side].coverage.requirements[id].tests.empty() ||
           !sides[1 - side].coverage.requirements[id].tests.empty();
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
    for (size_t count : {first.totals.covered - onlyFirst, onlyFirst,
                         coveredOnlyBy(sides, 1).size()})
      row.figures.push_back(std::to_string(count));
  }
  writeTable(out, rows);
}

} // namespace

void writeComparisonText(raw_ostream &out, const Comparison &comparison,
                         bool showsAll) {
  bool wasCut = false;
  for (const Sides &sides : comparison.criteria) {
    for (size_t side : {0, 1}) {
      std::vector<RequirementId> ids = coveredOnlyBy(sides, side);
      if (ids.empty())
        continue;
      const Coverage &coverage = sides[side].coverage;
      writeStyled(
          out,
          fmt::format(
              "Only {} covers {}", printable(comparison.folders[side]),
              counted(ids.size(), coverage.criterion.name + " requirement")),
          Color::SAVEDCOLOR, /*bold=*/true);
      size_t count = showsAll ? ids.size() : std::min(ids.size(), maxListed);
      for (const std::string &sentence : describeAll(
               comparison.project, coverage, ArrayRef(ids).take_front(count)))
        out << '\n' << printable(sentence);
      if (count < ids.size())
        out << "\n... and " << ids.size() - count << " more";
      wasCut |= count < ids.size();
      out << "\n\n";
    }
  }
  for (size_t side : {0, 1})
    out << fmt::format(
        "{} is {}, with {}\n", "AB"[side], printable(comparison.folders[side]),
        counted(comparison.criteria.front()[side].tests.size(), "test"));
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
            std::vector<RequirementId> ids = coveredOnlyBy(sides, side);
            std::vector<std::string> texts =
                describeAll(comparison.project, coverage, ids);
            writeObjects(json, "only", seq(ids.size()), [&](size_t index) {
              const graph::Function &function =
                  comparison.project
                      .functions[functionOf(coverage, ids[index])];
              json.attribute("function", validUtf8(function.name));
              json.attribute("id", function.id);
              writePath(json, coverage.requirements[ids[index]]);
              json.attribute("text", validUtf8(texts[index]));
            });
          });
        });
  });
}

} // namespace covpath::report
