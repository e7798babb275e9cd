// The text and the JSON of `covpath affected`.

#include "changes/AffectedReport.h"

#include "report/Json.h"
#include "report/Table.h"

using namespace llvm;

namespace covpath::changes {
namespace {

constexpr size_t maxListed = 10;

std::vector<TestId> testsWhere(const Selection &selection, bool isAffected) {
  std::vector<TestId> ids = selection.tests.ids();
  std::erase_if(ids, [&](TestId id) {
    return selection.reasons[id].empty() == isAffected ||
           !selection.isShown(id);
  });
  return ids;
}

/// The reason with the most tests comes first.
std::vector<std::pair<std::string, std::vector<TestId>>>
byReason(const Selection &selection) {
  std::map<std::string, std::vector<TestId>> groups;
  for (TestId id : testsWhere(selection, true))
    for (const std::string &reason : selection.reasons[id])
      groups[reason].push_back(id);
  std::vector<std::pair<std::string, std::vector<TestId>>> sorted(
      groups.begin(), groups.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto &group) {
    return group.second.size();
  });
  return sorted;
}

std::string totalsText(const Selection &selection) {
  size_t affected = testsWhere(selection, true).size();
  return fmt::format(
      "{} of {} {} affected", affected,
      counted(affected + testsWhere(selection, false).size(), "test"),
      affected == 1 ? "is" : "are");
}

} // namespace

void writeAffectedText(raw_ostream &out, const Selection &selection,
                       bool showsAll) {
  bool wasCut = false;
  for (const auto &[reason, ids] : byReason(selection)) {
    report::writeStyled(out, "Because " + printable(reason) + ":",
                        report::Color::SAVEDCOLOR, /*bold=*/true);
    ArrayRef shown = ArrayRef(ids).take_front(showsAll ? SIZE_MAX : maxListed);
    for (TestId id : shown)
      out << "\n  " << printable(selection.tests[id].name);
    if (shown.size() < ids.size())
      out << "\n  ... and " << ids.size() - shown.size() << " more";
    wasCut |= shown.size() < ids.size();
    out << "\n\n";
  }
  out << totalsText(selection) << ".";
  out << (wasCut ? " --all lists each one.\n" : "\n");
}

void writeAffectedJson(raw_ostream &out, const Selection &selection) {
  report::writeDocument(out, [&](json::OStream &json) {
    report::writeObjects(
        json, "affected", testsWhere(selection, true), [&](TestId id) {
          json.attribute("test", validUtf8(selection.tests[id].name));
          report::writeTexts(json, "because", selection.reasons[id]);
        });
    report::writeList(
        json, "unaffected", testsWhere(selection, false),
        [&](TestId id) { json.value(validUtf8(selection.tests[id].name)); });
  });
}

std::string affectedSummary(const Selection &selection) {
  std::vector<std::string> reasons;
  for (const auto &[reason, ids] : byReason(selection))
    reasons.push_back(fmt::format("{} ({})", reason, ids.size()));
  return totalsText(selection) +
         (reasons.empty() ? "" : ", because " + shortList(reasons));
}

} // namespace covpath::changes
