// The digests of a folder's maps, each made when it is first needed.

#include "versions/Digests.h"

#include "ir/Bitcode.h"
#include "support/DebugLog.h"

#include "llvm/Support/Parallel.h"

using namespace llvm;

namespace covpath::versions {

Error Digests::prepare(ArrayRef<MapId> maps) {
  std::set<MapId> distinct(maps.begin(), maps.end());
  std::vector<MapId> missing(distinct.begin(), distinct.end());
  std::erase_if(missing, [&](MapId map) { return has(map); });
  return parallelForEachError(missing, [&](MapId map) {
    return digestOf(data.maps[map]).moveInto(all[map]);
  });
}

std::vector<MapId> Digests::mentioning(ArrayRef<MapId> maps,
                                       function_ref<bool(StringRef)> isWanted) {
  parallelForEach(maps, [&](MapId map) {
    if (names[map])
      return;
    LLVMContext context;
    if (auto module = valueOrLog(ir::readModule(data.maps[map], context))) {
      std::vector<std::string> &own = names[map].emplace();
      for (const GlobalValue &value : (*module)->global_values())
        if (!value.hasLocalLinkage())
          own.emplace_back(value.getName());
    }
  });
  // One that cannot be read is listed, so that `prepare` reports it.
  std::vector<MapId> found;
  copy_if(maps, std::back_inserter(found), [&](MapId map) {
    return !names[map] || any_of(*names[map], isWanted);
  });
  return found;
}

} // namespace covpath::versions
