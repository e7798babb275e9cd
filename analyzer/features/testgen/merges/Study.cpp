// What the two searches for a merge's conflicts share.

#include "testgen/merges/Study.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace covpath::testgen::merges {

void Sighting::nameEnding() {
  if (any_of(values,
             [](StringRef value) { return value.starts_with("throws"); }))
    observed = "exception";
  if (is_contained(values, crashes) || is_contained(values, hangs))
    observed = "crash";
}

Sightings steadyIn(function_ref<Sightings(unsigned)> look) {
  Sightings steady = look(0);
  for (unsigned round = 1; round < repeats && !steady.empty(); ++round) {
    Sightings again = look(round);
    std::erase_if(
        steady, [&](const Sighting &one) { return !is_contained(again, one); });
  }
  return steady;
}

bool isSilentFault(StringRef what) {
  return what.contains("integer overflow") || what.contains("a shift by") ||
         what.contains("a floating-point value") ||
         what.contains("MB of memory") || what.contains("reaches ");
}

bool Study::hasFound(StringRef function, ConflictKind kind) const {
  return any_of(result.conflicts, [&](const Conflict &conflict) {
    return conflict.function == function && conflict.kind == kind;
  });
}

std::string Study::neutral(Role role, StringRef text) const {
  static const Regex place(
      R"((\.(c|cc|cpp|cxx|h|hh|hpp)(:|\(|,? line ))[0-9]+)");
  std::string plain = join(split(text, versions[role].folder), ".");
  while (place.match(plain))
    plain = place.sub(R"(\1N)", plain);
  return plain;
}

std::set<versions::Line> Study::noteLines(Role side,
                                          const std::set<versions::Line> &ran) {
  std::set<versions::Line> changed;
  std::ranges::set_intersection(ran, meeting.lines[side],
                                std::inserter(changed, changed.end()));
  result.ranLines[side].insert(changed.begin(), changed.end());
  return changed;
}

Lines commentOn(const Conflict &conflict) {
  Lines lines{fmt::format(
      "A conflict ({}) in the {}. This expects what {} gives.",
      versions::conflictKindNames[to_underlying(conflict.kind)],
      conflict.observed, versions::roleNames[expectedRole(conflict.kind)])};
  for (Role role : roles)
    lines.push_back(fmt::format("  {}: {}", versions::roleNames[role],
                                conflict.values[role]));
  return lines;
}

bool areReordered(ArrayRef<std::string> a, ArrayRef<std::string> b) {
  return any_of(zip(a, b), [&](const auto &both) {
    auto [own, other] = both;
    return own != other && !own.empty() && is_contained(b, own);
  });
}

} // namespace covpath::testgen::merges
