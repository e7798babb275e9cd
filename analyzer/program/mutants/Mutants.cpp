// A project's mutants and what is known of them.

#include "mutants/Mutants.h"

using namespace llvm;

namespace covpath::mutants {

StringRef statusName(MutantStatus status) {
  return std::array{"killed", "survived", "not-reached", "equivalent",
                    "untested"}[static_cast<size_t>(status)];
}

void MutantTotals::count(MutantStatus status) {
  ++*std::array{&killed, &survived, &notReached, &equivalent,
                &untested}[static_cast<size_t>(status)];
}

MutantTotals Analysis::totals() const {
  MutantTotals totals;
  for (const Mutant &mutant : mutants)
    totals.count(mutant.status);
  return totals;
}

std::vector<std::string> Analysis::namesOf(const IdList<TargetId> &ids) const {
  std::vector<std::string> names;
  for (TargetId id : ids)
    names.push_back(targets[id]);
  llvm::sort(names);
  names.erase(llvm::unique(names), names.end());
  return names;
}

uint32_t siteNumber(const Switch &one, const store::Data &data) {
  return data.maps[one.copy.map].schema->functions[one.copy.index].firstSite +
         one.site;
}

std::string switchText(const Mutant &mutant, const store::Data &data) {
  std::string text;
  for (const Switch &one : mutant.switches)
    text += fmt::format("{}{:x}.{:x}.{:x}", text.empty() ? "" : ",",
                        data.maps[one.copy.map].id, siteNumber(one, data),
                        one.mutation);
  return text;
}

} // namespace covpath::mutants
