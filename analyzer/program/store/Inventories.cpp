// Notices a trace that `covpath run` saw and that is gone or damaged.

#include "store/Inventories.h"

#include "store/Sealed.h"

#include "llvm/Support/FileSystem.h"

#include <unordered_set>

using namespace llvm;
using covpath::format::Inventory;

namespace covpath::store {

Error writeInventory(StringRef folder, ArrayRef<TraceEntry> traces) {
  if (traces.empty())
    return Error::success();
  Inventory inventory{traces.front().info.header.run};
  for (const TraceEntry &trace : traces)
    inventory.entries.push_back({trace.info.header.run, trace.file.id});
  return writeSealed(folder, format::inventoryFile, inventory.id, inventory);
}

Expected<std::vector<Inventory>> readInventories(ArrayRef<std::string> folders,
                                                 Notes &damage) {
  std::vector<Inventory> all;
  COVPATH_TRY(
      readFiles(folders, format::inventoryFile, damage, [&](StringRef bytes) {
        return readSealed<Inventory>(bytes, format::inventoryFile)
            .moveInto(all.emplace_back());
      }));
  return all;
}

size_t findLostTraces(ArrayRef<Inventory> inventories,
                      ArrayRef<TraceEntry> traces,
                      ArrayRef<std::string> folders, Data &data) {
  std::unordered_set<uint64_t> present;
  for (const TraceEntry &trace : traces)
    present.insert(trace.file.id);
  size_t unreadable = 0;
  for (const Inventory &inventory : inventories) {
    for (const Inventory::Entry &entry : inventory.entries) {
      auto run = data.runs.find(entry.run);
      if (present.contains(entry.trace) && run == data.runs.end()) {
        data.damage.push_back(fmt::format("the run {:016x}{} is missing",
                                          entry.run, format::runFile.suffix));
        data.hasAnonymousLoss = true;
      }
      if (present.contains(entry.trace) || run == data.runs.end())
        continue;
      data.incompleteRuns.insert(entry.run);
      if (any_of(folders, [&](StringRef folder) {
            return sys::fs::exists(
                filePath(folder, format::traceFile, entry.trace));
          }))
        ++unreadable;
      else
        data.damage.push_back(
            fmt::format("the trace {:016x}{} of {} is missing", entry.trace,
                        format::traceFile.suffix, run->second.job.name));
    }
  }
  return unreadable;
}

Error removeUnusedInventories(const std::string &folder, const Data &data) {
  Notes damage;
  std::vector<Inventory> all = COVPATH_TRY(readInventories(folder, damage));
  for (const Inventory &inventory : all)
    if (!inventory.entries.empty() &&
        none_of(inventory.entries, [&](const Inventory::Entry &entry) {
          return data.runs.contains(entry.run);
        }))
      COVPATH_TRY(
          removeFile(filePath(folder, format::inventoryFile, inventory.id)));
  return Error::success();
}

} // namespace covpath::store
