// The text, the Markdown and the JSON of `covpath merge-check`.

#include "changes/MergeReport.h"

#include "report/Json.h"
#include "report/MarkdownWriter.h"
#include "report/Table.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace covpath::versions;

namespace covpath::changes {
namespace {

using Texts = std::vector<std::string>;
constexpr size_t maxShownLines = 6, maxShownNames = 8;

const char *nameOf(ConflictKind kind) {
  return conflictKindNames[to_underlying(kind)];
}

std::string callOf(const Conflict &conflict) {
  StringRef last = conflict.statements.back();
  last.consume_front("(void)");
  last.consume_back(";");
  Texts lines = conflict.statements;
  lines.back() = last;
  return join(lines, "\n");
}

std::string lineText(const Version &version, const Line &line) {
  source::SourceText text(contentsOf(version.folder + "/" + line.first));
  return fmt::format("{}:{}: {}", line.first, line.second,
                     text.line(line.second).trim());
}

/// Conflicts that the same lines cause are one to a reader.
std::vector<std::vector<const Conflict *>> groupsOf(const MergeResult &result) {
  std::vector<std::vector<const Conflict *>> groups;
  for (const Conflict &conflict : result.conflicts) {
    auto same = find_if(groups, [&](const auto &group) {
      return group.front()->lines == conflict.lines ||
             group.front()->statements == conflict.statements;
    });
    (same == groups.end() ? groups.emplace_back() : *same).push_back(&conflict);
  }
  return groups;
}

std::string titleOf(const Conflict &conflict) {
  SmallVector<ConflictKind, 2> kinds = conflictsIn(conflict.values);
  return fmt::format("in {}, {}", conflict.function,
                     kinds.size() == 2 ? "the merge does what neither side does"
                     : conflict.kind == ConflictKind::NewBehaviour
                         ? "the merge changes what neither side changes"
                         : fmt::format("the merge loses {}'s change",
                                       roleNames[expectedRole(conflict.kind)]));
}

Texts detailsOf(const Versions &versions, ArrayRef<const Conflict *> group) {
  const Conflict &conflict = *group.front();
  Texts lines;
  std::string call = callOf(conflict);
  for (StringRef line : split(call, '\n'))
    lines.push_back("  " + line.str());
  lines.push_back(fmt::format("{}{}{}:", conflict.observed,
                              conflict.what.empty() ? "" : " ", conflict.what));
  for (Role role : roles)
    lines.push_back(
        fmt::format("  {:6}{}", roleNames[role], conflict.values[role]));
  for (Role side : sides) {
    std::vector own(conflict.lines[side].begin(), conflict.lines[side].end());
    if (!own.empty())
      lines.push_back(fmt::format("changed lines that it runs in {} ({}):",
                                  roleNames[side], versions[side].revision));
    for (const Line &line : ArrayRef(own).take_front(maxShownLines))
      lines.push_back("  " + lineText(versions[side], line));
    if (own.size() > maxShownLines)
      lines.push_back(
          fmt::format("  ... and {} more", own.size() - maxShownLines));
  }
  std::set<std::string> others;
  for (const Conflict *other : group)
    if (other->function != conflict.function)
      others.insert(other->function);
  if (!others.empty())
    lines.push_back(
        "it also shows in " +
        shortList(Texts(others.begin(), others.end()), maxShownNames));
  return lines;
}

std::vector<Line> unrunLines(const MergeResult &result, Role side) {
  std::vector<Line> lines;
  std::ranges::set_difference(result.lines[side], result.ranLines[side],
                              std::back_inserter(lines));
  return lines;
}

/// What was looked at.
Texts extentOf(const Versions &versions, const MergeResult &result) {
  Texts lines;
  for (Role side : sides) {
    lines.push_back(
        fmt::format("{} ({}) changes {}.", side == Left ? "Left" : "Right",
                    versions[side].revision,
                    result.changed[side].empty()
                        ? "no code"
                        : shortList(result.changed[side], maxShownNames)));
    if (!result.canMeet || result.lines[side].empty())
      continue;
    Texts unrun;
    for (const Line &line : unrunLines(result, side))
      unrun.push_back(fmt::format("{}:{}", line.first, line.second));
    lines.push_back(fmt::format(
        "  The compared calls ran {} of its {}{}.",
        result.ranLines[side].size(),
        counted(result.lines[side].size(), "changed line"),
        unrun.empty() ? "" : ", but not " + shortList(unrun, maxShownLines)));
  }
  if (!result.examined.empty())
    lines.push_back(fmt::format(
        "Examined: {}.",
        shortList(Texts(result.examined.begin(), result.examined.end()),
                  maxShownNames)));
  std::map<StringRef, Texts> byReason;
  for (const auto &[function, reason] : result.notExamined)
    byReason[reason].push_back(function);
  for (const auto &[reason, functions] : byReason)
    lines.push_back(fmt::format("Not examined: {}: {}.",
                                shortList(functions, maxShownNames), reason));
  if (result.wasCutShort)
    lines.emplace_back("The search was still gaining when its time ended. "
                       "--total-budget gives it more.");
  return lines;
}

std::string verdictOf(const MergeResult &result) {
  if (!result.canMeet)
    return "No conflict: the two sides' changes cannot meet";
  if (!result.conflicts.empty())
    return "Found " + counted(groupsOf(result).size(), "conflict");
  return result.examined.empty()
             ? "No conflict found, but nothing could be examined"
             : "No conflict found";
}

} // namespace

void writeMergeText(raw_ostream &out, const Versions &versions,
                    const MergeResult &result) {
  for (const auto &group : groupsOf(result)) {
    report::writeStyled(out, printable("Conflict " + titleOf(*group.front())),
                        report::Color::RED, /*bold=*/true);
    for (const std::string &line : detailsOf(versions, group))
      out << '\n' << printable(line);
    out << "\n\n";
  }
  for (const std::string &line : extentOf(versions, result))
    out << printable(line) << '\n';
  out << '\n' << verdictOf(result) << ".\n";
}

void writeMergeMarkdown(raw_ostream &out, const Versions &versions,
                        const MergeResult &result) {
  report::MarkdownWriter writer(out, report::Detail::All);
  out << "### Merge check: " << StringRef(verdictOf(result)).lower() << "\n";
  for (const auto &group : groupsOf(result)) {
    Texts lines = detailsOf(versions, group);
    lines.insert(lines.begin(), "Conflict " + titleOf(*group.front()));
    writer.writeBlock(lines);
  }
  writer.writeBlock(extentOf(versions, result));
}

void writeMergeJson(raw_ostream &out, const Versions &versions,
                    const MergeResult &result) {
  report::writeDocument(out, [&](json::OStream &json) {
    auto writeLines = [&](StringRef key, const auto &lines) {
      report::writeObjects(json, key, lines, [&](const Line &line) {
        json.attribute("file", validUtf8(line.first));
        json.attribute("line", line.second);
      });
    };
    report::writeObjects(
        json, "conflicts", result.conflicts, [&](const Conflict &conflict) {
          json.attribute("function", validUtf8(conflict.function));
          json.attribute("kind", nameOf(conflict.kind));
          json.attribute("call", validUtf8(callOf(conflict)));
          json.attribute("observed", conflict.observed);
          json.attribute("name", report::textOrNull(conflict.what));
          json.attributeObject("values", [&] {
            for (Role role : roles)
              json.attribute(roleNames[role], validUtf8(conflict.values[role]));
          });
          json.attributeObject("lines", [&] {
            for (Role side : sides)
              writeLines(roleNames[side], conflict.lines[side]);
          });
        });
    report::writeTexts(json, "examined", result.examined);
    report::writeObjects(json, "not_examined", result.notExamined,
                         [&](const auto &entry) {
                           json.attribute("function", validUtf8(entry.first));
                           json.attribute("reason", validUtf8(entry.second));
                         });
    json.attribute("can_meet", result.canMeet);
    json.attribute("cut_short", result.wasCutShort);
    json.attribute("base", versions[Base].commit);
    for (Role side : sides)
      json.attributeObject(roleNames[side], [&] {
        json.attribute("commit", versions[side].commit);
        report::writeTexts(json, "changed", result.changed[side]);
        json.attribute("changed_lines", result.lines[side].size());
        writeLines("not_run", unrunLines(result, side));
      });
  });
}

} // namespace covpath::changes
