// The text and the JSON of `covpath mutate`.

#include "mutate/MutateReport.h"

#include "report/Json.h"
#include "report/MutantText.h"
#include "report/Sentences.h"
#include "report/Table.h"

using namespace llvm;
using namespace covpath::report;
using covpath::mutants::Mutant;
using covpath::mutants::MutantStatus;

namespace covpath::mutate {
namespace {

constexpr size_t maxMutants = 30, maxTests = 10, maxFiles = 20;

class MutantsText {
public:
  MutantsText(raw_ostream &out, const graph::Project &project,
              const mutants::Analysis &analysis, Detail detail)
      : out(out), project(project), analysis(analysis),
        totals(analysis.totals()), detail(detail) {}

  void write() {
    if (detail != Detail::Brief) {
      writeMutants("Equivalent", MutantStatus::Equivalent, totals.equivalent);
      writeMutants("Not reached", MutantStatus::NotReached, totals.notReached);
    }
    wasCut =
        detail == Detail::Brief && totals.equivalent + totals.notReached != 0;
    writeMutants("Survived", MutantStatus::Survived, totals.survived);
    writeLines("Tests that kill no mutant",
               analysis.idleTests.value_or(std::vector<std::string>()));
    std::vector<std::string> distrusted;
    distrusted.reserve(analysis.distrusted.size());
    for (const auto &[test, reason] : analysis.distrusted)
      distrusted.push_back(fmt::format("{}: {}", test, reason));
    writeLines("Tests that are not trusted", distrusted);
    writeFiles();
    for (const std::string &caveat : analysis.caveats)
      out << printable(caveat) << '\n';
    if (wasCut)
      out << "--all, or --function NAME, lists every mutant that was not "
             "killed.\n";
    auto [before, percent, after] = summaryText(analysis);
    out << before;
    writeStyled(out, percent, Color::SAVEDCOLOR, /*bold=*/true);
    out << after << '\n';
  }

private:
  /// Returns how many entries are to follow.
  size_t writeTitle(StringRef title, size_t count, size_t most) {
    size_t shown = detail == Detail::Brief ? std::min(count, most) : count;
    wasCut |= shown != count;
    writeStyled(out,
                shown == count
                    ? fmt::format("{} ({})", title, count)
                    : fmt::format("{} ({} of {})", title, shown, count),
                Color::SAVEDCOLOR, /*bold=*/true);
    out << '\n';
    return shown;
  }

  void writeMutants(StringRef title, MutantStatus status, size_t count) {
    if (count == 0)
      return;
    size_t left = writeTitle(title, count, maxMutants);
    std::string lastPlace;
    for (const Mutant &mutant : analysis.mutants) {
      if (mutant.status != status || left == 0)
        continue;
      --left;
      std::string place = placeText(project.files, mutant.location);
      if (place != std::exchange(lastPlace, place))
        out << printable(place) << ": "
            << printable(sourceLineOf(project, mutant)) << '\n';
      out << "    " << printable(mutant.description);
      if (status == MutantStatus::Equivalent)
        out << ": " << mutant.reason;
      else if (status == MutantStatus::Survived)
        out << ", unnoticed by "
            << printable(shortList(analysis.namesOf(mutant.reachedBy),
                                   detail == Detail::All ? maxTests : 2));
      out << '\n';
    }
    out << '\n';
  }

  void writeLines(StringRef title, ArrayRef<std::string> lines) {
    if (lines.empty())
      return;
    for (const std::string &line :
         lines.take_front(writeTitle(title, lines.size(), maxTests)))
      out << "  " << printable(line) << '\n';
    out << '\n';
  }

  void writeFiles() {
    std::map<StringRef, mutants::MutantTotals> byFile;
    for (const Mutant &mutant : analysis.mutants)
      byFile[project.files[mutant.location.file].shown].count(mutant.status);
    if (byFile.size() < 2)
      return;
    std::vector<const decltype(byFile)::value_type *> order;
    append_range(order, make_pointer_range(byFile));
    std::ranges::stable_sort(order, std::greater(), [](const auto *file) {
      return file->second.survived;
    });
    if (detail == Detail::Brief && order.size() > maxFiles)
      order.resize(maxFiles);
    std::vector<Row> rows{
        {.label =
             order.size() == byFile.size()
                 ? "File"
                 : fmt::format("File ({} of {})", order.size(), byFile.size()),
         .figures = {"Killed", "Survived", "Not reached", "Equivalent",
                     "Score"},
         .isBold = true}};
    for (const auto &[file, own] : make_pointee_range(order))
      rows.push_back({printable(file),
                      {std::to_string(own.killed), std::to_string(own.survived),
                       std::to_string(own.notReached),
                       std::to_string(own.equivalent), scoreText(own)}});
    writeTable(out, rows);
    out << '\n';
  }

  raw_ostream &out;
  const graph::Project &project;
  const mutants::Analysis &analysis;
  mutants::MutantTotals totals;
  Detail detail;
  bool wasCut = false;
};

void writeMutant(json::OStream &json, const graph::Project &project,
                 const mutants::Analysis &analysis, const Mutant &mutant) {
  json.attribute("id", idText(mutant));
  json.attribute("function",
                 validUtf8(project.functions[mutant.function].name));
  json.attribute("file", validUtf8(project.files[mutant.location.file].shown));
  json.attribute("line", mutant.location.line);
  json.attribute("column", mutant.location.column);
  json.attribute("original", validUtf8(mutant.original));
  json.attribute("replacement", validUtf8(mutant.replacement));
  json.attribute("description", validUtf8(mutant.description));
  json.attribute("operator", mutant.category);
  json.attribute("status", statusName(mutant.status));
  writeTexts(json, "killed_by", analysis.namesOf(mutant.killedBy));
  if (mutant.status == MutantStatus::Survived)
    writeTexts(json, "reached_by", analysis.namesOf(mutant.reachedBy));
  if (mutant.status == MutantStatus::Equivalent)
    json.attribute("reason", mutant.reason);
}

} // namespace

void writeMutantsText(raw_ostream &out, const graph::Project &project,
                      const mutants::Analysis &analysis, Detail detail) {
  MutantsText(out, project, analysis, detail).write();
}

void writeMutantsJson(raw_ostream &out, const store::Data &data,
                      const graph::Project &project,
                      const mutants::Analysis &analysis) {
  writeDocument(out, [&](json::OStream &json) {
    mutants::MutantTotals totals = analysis.totals();
    json.attributeObject("totals", [&] {
      json.attribute("mutants", analysis.mutants.size());
      json.attribute("killed", totals.killed);
      json.attribute("survived", totals.survived);
      json.attribute("not_reached", totals.notReached);
      json.attribute("equivalent", totals.equivalent);
    });
    json.attribute("root", validUtf8(project.files.root()));
    json.attribute("compare_output", analysis.comparesOutput);
    writeTexts(json, "caveats", caveatsOf(analysis));
    writeObjects(json, "mutants", analysis.mutants, [&](const Mutant &mutant) {
      writeMutant(json, project, analysis, mutant);
      json.attribute("switch", switchText(mutant, data));
    });
    if (analysis.idleTests)
      writeTexts(json, "idle_tests", *analysis.idleTests);
    else
      json.attribute("idle_tests", nullptr);
    writeObjects(json, "untrusted_tests", analysis.distrusted,
                 [&](const mutants::Analysis::Distrust &entry) {
                   json.attribute("test", entry.test);
                   json.attribute("reason", validUtf8(entry.reason));
                 });
  });
}

} // namespace covpath::mutate
