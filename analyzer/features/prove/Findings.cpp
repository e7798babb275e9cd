// What is known about paths of compiled functions, and its cache on disk.

#include "prove/Findings.h"

#include "prove/Cache.h"
#include "prove/MutantPaths.h"
#include "support/DebugLog.h"

using namespace llvm;
using covpath::format::Finding;
using covpath::format::Verdict;

namespace covpath::prove {
namespace {

/// A function has a key for each scope, and for each way in which it is
/// compiled. Those of older versions go once it has more than this.
constexpr size_t maxKeys = 12;

} // namespace

Findings::Findings(const Summaries &summaries, ArrayRef<std::string> folders)
    : summaries(summaries), folders(folders) {
  for (MapId map : summaries.data.maps.ids()) {
    auto [listing, isNew] = listings.try_emplace(fileOf(map));
    // Whoever debugs wants to see the solver's queries.
    if (!isNew || isDebugging())
      continue;
    for (format::Proofs &proofs :
         readCached<format::Proofs>(folders, format::proofsFile, fileOf(map))) {
      for (auto &[symbol, key, findings] : proofs.groups) {
        listing->second.emplace_back(symbol, key);
        tables[key].insert(std::move_iterator(findings.begin()),
                           std::move_iterator(findings.end()));
      }
    }
  }
}

uint64_t Findings::fileOf(MapId map) const {
  return format::proofsId(summaries.data.maps[map].module.files.front().path);
}

uint64_t Findings::keyOf(graph::CopyId copy, Scope of) {
  auto index = static_cast<size_t>(of);
  while (keys.size() <= index)
    keys.emplace_back(summaries[static_cast<Scope>(keys.size())]);
  return keys[index].of(*summaries.symbolOf(copy));
}

uint64_t Findings::mutantKey(graph::CopyId copy) {
  auto [entry, isNew] = mutantKeys.try_emplace({copy.map, copy.index});
  if (isNew && summaries.symbolOf(copy)) {
    std::string bytes;
    format::FieldWriter write(bytes);
    for (format::Site site :
         summaries.data.maps[copy.map].schema->functions[copy.index].sites) {
      site.place = {};
      write(site);
    }
    entry->second = format::mix(keyOf(copy, Scope::Function), xxHash64(bytes));
  }
  return entry->second;
}

Scope Findings::scopeFor(graph::CopyId copy) {
  for (Scope narrower : {Scope::Function, Scope::Module})
    if (narrower < scope && keyOf(copy, narrower) == keyOf(copy, scope))
      return narrower;
  return scope;
}

const Finding *Findings::lookUp(uint64_t key, ArrayRef<uint32_t> path) const {
  auto table = tables.find(key);
  if (table == tables.end())
    return nullptr;
  auto found = table->second.find(path);
  return found == table->second.end() ? nullptr : &*found;
}

const Finding *Findings::find(graph::CopyId copy, ArrayRef<uint32_t> path) {
  if (!summaries.symbolOf(copy))
    return summaries.outlines.late.contains(copy.map) ? nullptr : &unreadable;
  if (isMutantPath(path))
    return lookUp(mutantKey(copy), path);
  for (Scope narrower : {Scope::Function, Scope::Module})
    if (const Finding *finding =
            narrower < scope ? lookUp(keyOf(copy, narrower), path) : nullptr;
        finding && finding->verdict == Verdict::Infeasible)
      return finding;
  return lookUp(keyOf(copy, scope), path);
}

void Findings::add(graph::CopyId copy, Finding finding) {
  bool isProof = finding.verdict == Verdict::Infeasible;
  uint64_t key = isMutantPath(finding.path)
                     ? mutantKey(copy)
                     : keyOf(copy, isProof ? finding.scope : scope);
  tables[key].insert(std::move(finding));
  if (changed[fileOf(copy.map)].insert(key).second)
    listings[fileOf(copy.map)].emplace_back(
        summaries.data.maps[copy.map].module.functions[copy.index].symbol, key);
}

Error Findings::save() {
  for (const auto &[file, newKeys] : std::exchange(changed, {})) {
    format::Proofs proofs;
    std::map<StringRef, std::set<uint64_t>> kept;
    for (const auto &[symbol, key] : reverse(listings[file])) {
      if (kept[symbol].size() == maxKeys || !kept[symbol].insert(key).second)
        continue;
      copy_if(
          tables[key],
          std::back_inserter(proofs.groups.emplace_back(symbol, key).findings),
          [](const Finding &one) { return one.verdict != Verdict::Crashed; });
    }
    std::ranges::reverse(proofs.groups);
    COVPATH_TRY(writeCached(folders, format::proofsFile, file, proofs));
  }
  return Error::success();
}

} // namespace covpath::prove
