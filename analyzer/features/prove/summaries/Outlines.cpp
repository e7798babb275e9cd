// The outlines of all maps, and their cache on disk.

#include "prove/summaries/Outlines.h"

#include "prove/Cache.h"
#include "support/DebugLog.h"

using namespace llvm;

namespace covpath::prove {
namespace {

/// Whether each number in it is in range.
bool isWellFormed(const outline::Outline &all) {
  auto isValue = [&](outline::ValueId value) {
    return static_cast<uint32_t>(value) < all.valueCount;
  };
  auto isSymbol = [&](uint64_t index) { return index < all.symbols.size(); };
  auto isTarget = [&](const outline::Target &target) {
    return target.kind != outline::Target::Variable || isSymbol(target.index);
  };
  auto isCall = [&](const outline::Call &call) {
    return isSymbol(call.callee) && isValue(call.pointer) &&
           isValue(call.result) && all_of(call.arguments, isValue) &&
           call.targets.size() == call.arguments.size() &&
           all_of(call.targets, isTarget);
  };
  return isValue(outline::ValueId::Escaped) &&
         all_of(all.symbols,
                [&](const outline::Symbol &one) {
                  return all_of(one.uses, isSymbol) && isValue(one.result) &&
                         all_of(one.parameters, isValue) &&
                         all_of(one.calls, isCall) &&
                         all_of(one.writes, isTarget);
                }) &&
         all_of(all.seeds,
                [&](const outline::Seed &one) {
                  return isValue(one.value) &&
                         (!one.isAddress || isSymbol(one.number));
                }) &&
         all_of(all.flows,
                [&](const outline::Flow &one) {
                  return isValue(one.from) && isValue(one.to);
                }) &&
         all_of(all.accesses, [&](const outline::Access &one) {
           return isSymbol(one.variable) && isValue(one.value);
         });
}

} // namespace

Outlines loadOutlines(const store::Data &data, ArrayRef<std::string> folders,
                      const Settings &settings) {
  Outlines outlines;
  outlines.byMap.resize(data.maps.size());
  std::vector<MapId> missing;
  for (MapId map : data.maps.ids()) {
    uint64_t id = data.maps[map].id;
    auto cached =
        readCached<outline::Outline>(folders, format::outlineFile, id);
    if (!cached.empty() && cached[0].map == id && isWellFormed(cached[0]))
      outlines.byMap[map] = std::move(cached[0]);
    else
      missing.push_back(map);
  }
  if (missing.empty())
    return outlines;
  settings.showProgress(0, 0);
  outlines.late.insert(missing.begin(), missing.end());
  process::runTasks<outline::Outline>(
      missing.size(), settings.workerLimits(),
      [&](size_t index, process::Send<outline::Outline> send) -> Error {
        send(COVPATH_TRY(outlineOf(data.maps[missing[index]])));
        return Error::success();
      },
      [&](size_t index, process::TaskResult<outline::Outline> result) {
        MapId map = missing[index];
        if (result.replies.empty() && settings.isLate())
          return false;
        outlines.late.erase(map);
        if (result.replies.empty()) {
          logFailure(result.failure);
          outlines.unreadable.insert(map);
          return true;
        }
        outline::Outline &made = outlines.byMap[map] =
            std::move(result.replies.front());
        made.map = data.maps[map].id;
        // The proofs meet the same fault, and report it.
        consumeError(writeCached(folders, format::outlineFile, made.map, made));
        settings.showProgress(0, 0);
        return !settings.isLate();
      });
  return outlines;
}

} // namespace covpath::prove
