// Shows a pruning to a person or to a program.

#include "prune/PruneReport.h"

#include "report/Json.h"
#include "report/MutantText.h"
#include "report/Summary.h"
#include "report/Table.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace covpath::report;

namespace covpath::prune {
namespace {

constexpr size_t maxUnits = 20, maxGroups = 10, maxRequirements = 3;

std::vector<std::string> namesOf(const Pruning &pruning, ArrayRef<UnitId> ids) {
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (UnitId id : ids)
    names.push_back(pruning.units[id].name);
  return names;
}

std::vector<std::string> mutantTexts(const PruneResults &results,
                                     ArrayRef<mutants::MutantId> ids) {
  std::vector<std::string> texts;
  texts.reserve(ids.size());
  for (mutants::MutantId id : ids)
    texts.push_back(
        mutantText(results.suite.project, results.suite.mutation->mutants[id]));
  return texts;
}

class PruneText {
public:
  PruneText(raw_ostream &out, const PruneResults &results, bool showsAll)
      : out(out), results(results), pruning(results.pruning),
        showsAll(showsAll) {}

  void write() {
    std::vector<UnitId> kept = pruning.where(true);
    std::ranges::stable_sort(kept, std::greater(), [&](UnitId id) {
      const Unit &unit = pruning.units[id];
      return std::pair(!unit.reason.empty(),
                       unit.coversAlone.size() + unit.killsAlone.size());
    });
    section("Kept", kept, maxUnits,
            [&](UnitId id) { writeKept(pruning.units[id]); });
    section("Dropped", pruning.where(false), maxUnits, [&](UnitId id) {
      const Unit &unit = pruning.units[id];
      line(1,
           unit.coveredBy.empty()
               ? unit.name + ": it covers no requirement of the selected code"
               : fmt::format("{}: covered by {}", unit.name,
                             list(unit.coveredBy, ", ")));
    });
    section("Equal coverage", pruning.equalGroups, maxGroups,
            [&](ArrayRef<UnitId> group) { line(1, list(group, " = ")); });
    section("Lost in the second run", results.lostInVerification, maxUnits,
            [&](StringRef sentence) { line(0, sentence); });
    if (results.verification)
      section("No longer killed in the second run",
              mutantTexts(results, results.verification->lostKills), maxUnits,
              [&](StringRef sentence) { line(0, sentence); });
    for (const std::string &sentence : pruneSummary(results))
      line(0, sentence);
    if (!results.savings.runners.empty())
      line(0, fmt::format("--format {} prints the list to skip.",
                          join(results.savings.runners, " or --format ")));
    if (wasCut)
      line(0, "--all shows every list in full.");
  }

private:
  size_t shown(size_t count, size_t most) {
    wasCut |= !showsAll && count > most;
    return showsAll ? count : std::min(count, most);
  }

  void line(unsigned depth, StringRef text) {
    out.indent(2 * depth) << printable(text) << '\n';
  }

  std::string list(ArrayRef<UnitId> ids, StringRef separator) {
    size_t count = shown(ids.size(), 4);
    std::string text = join(namesOf(pruning, ids.take_front(count)), separator);
    return count == ids.size()
               ? text
               : fmt::format("{} and {} more", text, ids.size() - count);
  }

  template <typename T, typename Write>
  void section(StringRef title, const std::vector<T> &entries, size_t most,
               Write write) {
    if (entries.empty())
      return;
    size_t count = shown(entries.size(), most);
    writeStyled(out,
                count == entries.size() ? fmt::format("{} ({})", title, count)
                                        : fmt::format("{} ({} of {})", title,
                                                      count, entries.size()),
                Color::SAVEDCOLOR, /*bold=*/true);
    out << '\n';
    for_each(ArrayRef(entries).take_front(count), write);
    out << '\n';
  }

  void writeKept(const Unit &unit) {
    std::vector<std::string> reasons;
    if (!unit.reason.empty())
      reasons.push_back(unit.reason);
    ArrayRef alone = unit.coversAlone;
    if (!alone.empty())
      reasons.push_back(fmt::format("no other kept {} covers {}",
                                    results.unitName,
                                    counted(alone.size(), "requirement")));
    ArrayRef kills = unit.killsAlone;
    if (!kills.empty())
      reasons.push_back(fmt::format("no other kept {} kills {}",
                                    results.unitName,
                                    counted(kills.size(), "mutant")));
    line(1, unit.name + ": " + join(reasons, "; "));
    for (const std::string &sentence :
         describeAll(results.suite.project, results.suite.coverage,
                     alone.take_front(shown(alone.size(), maxRequirements))))
      line(2, sentence);
    for (const std::string &sentence : mutantTexts(
             results, kills.take_front(shown(kills.size(), maxRequirements))))
      line(2, sentence);
  }

  raw_ostream &out;
  const PruneResults &results;
  const Pruning &pruning;
  bool showsAll, wasCut = false;
};

std::string costText(const PruneResults &results, uint64_t cost) {
  return results.costName == "time" ? durationText(cost)
                                    : decimalOfMillionths(cost);
}

std::string resultSentence(const PruneResults &results) {
  const Pruning &pruning = results.pruning;
  bool byCount = results.costName == "count";
  std::string text = fmt::format(
      "Keep {} of {}{}: they cover the suite's {}{}. ",
      pruning.where(true).size(),
      counted(pruning.units.size(), results.unitName),
      byCount ? "" : ", at a cost of " + costText(results, pruning.cost),
      counted(pruning.requirements,
              results.suite.coverage.criterion.name + " requirement"),
      pruning.kills ? fmt::format(", and kill the {} that it kills",
                                  counted(pruning.kills->size(), "mutant"))
                    : "");
  if (pruning.isOptimal())
    return text +
           (byCount ? "No smaller set will do." : "No cheaper set will do.");
  return text +
         fmt::format("The solver {}, so a better set may exist, but none {} "
                     "than {}.",
                     pruning.solverFailed ? "failed"
                     : pruning.hasChosenPairs
                         ? "tried one pair of vectors for each condition"
                         : "reached --time-limit",
                     byCount ? "of fewer" : "that costs less",
                     costText(results, pruning.lowerBound));
}

void addSavings(const PruneResults &results, Notes &lines) {
  const Savings &savings = results.savings;
  if (!savings.isKnown)
    lines.emplace_back(
        "The time saved is not known: only `covpath run` times tests.");
  else
    lines.push_back(fmt::format(
        "Skipping saves {} of the {} that the tests themselves take.",
        durationText(savings.savedMicroseconds),
        durationText(savings.totalMicroseconds)));
  if (savings.unskippable != 0)
    lines.push_back(fmt::format(
        "No option skips {}, as where a program runs all of its cases, and no "
        "time is counted for that. --unit program prunes whole programs.",
        counted(savings.unskippable, "dropped test")));
}

void addVerification(const Verification &check, bool keepsKills, Notes &lines) {
  if (check.hasPassed())
    lines.push_back(
        fmt::format("Verified: a second run of {} covers{} as much.",
                    counted(check.tests, "kept, passing test"),
                    keepsKills ? " and kills" : ""));
  if (!check.lostKills.empty())
    lines.push_back(
        fmt::format("Not verified: a second run of the kept tests spares {}.",
                    counted(check.lostKills.size(), "mutant")));
  if (!check.unstableKills.empty())
    lines.push_back(fmt::format(
        "Unstable kills: no test, kept or dropped, killed {} again.",
        counted(check.unstableKills.size(), "mutant")));
  if (!check.lost.empty())
    lines.push_back(
        fmt::format("Not verified: a second run of the kept tests misses {}.",
                    counted(check.lost.size(), "requirement")));
  if (!check.failed.empty())
    lines.push_back(fmt::format("Not verified: {} no longer passed ({}).",
                                counted(check.failed.size(), "test"),
                                shortList(check.failed, maxGroups)));
  if (!check.brokenBySkips.empty())
    lines.push_back(fmt::format(
        "Not verified: with the skip list, {}. A case may rely on one that is "
        "dropped; --keep pins that one.",
        shortList(check.brokenBySkips, maxGroups)));
  for (const Verification::Change &change : check.unstable)
    lines.push_back(
        fmt::format("Unstable coverage: {} lost {} and gained {}.", change.test,
                    counted(change.lost, "requirement"), change.gained));
  if (!check.wholePrograms.empty())
    lines.push_back(
        fmt::format("{} cannot select cases ({}), so all of {} cases ran "
                    "again, and only the kept ones were compared.",
                    counted(check.wholePrograms.size(), "program"),
                    shortList(check.wholePrograms),
                    check.wholePrograms.size() == 1 ? "its" : "their"));
}

void writeVerification(json::OStream &json, const PruneResults &results) {
  const Verification &check = *results.verification;
  json.attribute("passed", check.hasPassed());
  writeTexts(json, "lost", results.lostInVerification);
  writeTexts(json, "lost_kills", mutantTexts(results, check.lostKills));
  writeTexts(json, "unstable_kills", mutantTexts(results, check.unstableKills));
  writeTexts(json, "failed", check.failed);
  writeTexts(json, "broken_by_skips", check.brokenBySkips);
  writeObjects(json, "unstable", check.unstable, [&](const auto &change) {
    json.attribute("test", change.test);
    json.attribute("lost", change.lost);
    json.attribute("gained", change.gained);
  });
  writeTexts(json, "whole_programs", check.wholePrograms);
}

} // namespace

void writePruneText(raw_ostream &out, const PruneResults &results,
                    bool showsAll) {
  PruneText(out, results, showsAll).write();
}

Notes pruneSummary(const PruneResults &results) {
  Notes lines{resultSentence(results)};
  append_range(lines, caveatsOf(results.suite.coverage, results.suite.tests));
  if (!results.pruning.where(false).empty())
    addSavings(results, lines);
  if (results.verification)
    addVerification(*results.verification, results.pruning.kills.has_value(),
                    lines);
  if (const mutants::Analysis *mutation = results.suite.mutation) {
    append_range(lines, caveatsOf(*mutation));
    lines.emplace_back("Nothing was deleted. A dropped test may still find a "
                       "fault that is unlike any mutant.");
    return lines;
  }
  lines.emplace_back(
      "Nothing was deleted. Equal coverage does not mean equal "
      "assertions: a dropped test may check what no kept one does.");
  lines.emplace_back("To keep what the tests check too, build with `covpath "
                     "flags --mutants` and use `covpath prune --mutants`.");
  return lines;
}

void writePruneJson(raw_ostream &out, const PruneResults &results) {
  const Pruning &pruning = results.pruning;
  const Savings &savings = results.savings;
  writeDocument(out, [&](json::OStream &json) {
    json.attribute("criterion", results.suite.coverage.criterion.name);
    json.attribute("exact", results.suite.coverage.isExact());
    writeTexts(json, "caveats",
               caveatsOf(results.suite.coverage, results.suite.tests));
    json.attribute("unit", results.unitName == "test" ? "case" : "program");
    json.attribute("requirements", pruning.requirements);
    json.attribute("kills", pruning.kills ? json::Value(pruning.kills->size())
                                          : json::Value(nullptr));
    writeTexts(json, "kept", namesOf(pruning, pruning.where(true)));
    writeObjects(json, "dropped", pruning.where(false), [&](UnitId id) {
      json.attribute("test", pruning.units[id].name);
      writeTexts(json, "covered_by",
                 namesOf(pruning, pruning.units[id].coveredBy));
    });
    writeMillionths(json, "cost", pruning.cost);
    writeMillionths(json, "lower_bound", pruning.lowerBound);
    json.attribute("optimal", pruning.isOptimal());
    writeObjects(json, "why_kept", pruning.where(true), [&](UnitId id) {
      const Unit &unit = pruning.units[id];
      json.attribute("test", unit.name);
      json.attribute("reason", textOrNull(unit.reason));
      writeTexts(json, "covers_alone",
                 describeAll(results.suite.project, results.suite.coverage,
                             unit.coversAlone));
      if (pruning.kills)
        writeTexts(json, "kills_alone", mutantTexts(results, unit.killsAlone));
    });
    writeList(json, "equal", pruning.equalGroups, [&](ArrayRef<UnitId> group) {
      json.value(json::Array(namesOf(pruning, group)));
    });
    auto ifTimed = [&](uint64_t time) {
      return savings.isKnown ? std::optional(time) : std::nullopt;
    };
    writeMillionths(json, "seconds", ifTimed(savings.totalMicroseconds));
    writeMillionths(json, "seconds_saved", ifTimed(savings.savedMicroseconds));
    json.attribute("unskippable", savings.unskippable);
    if (results.verification)
      json.attributeObject("verification",
                           [&] { writeVerification(json, results); });
    else
      json.attribute("verification", nullptr);
  });
}

} // namespace covpath::prune
