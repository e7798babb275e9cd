// What is known about paths of compiled functions, and its cache on disk.

#include "prove/Findings.h"

#include "prove/Revision.h"
#include "prove/Trust.h"
#include "store/Sealed.h"
#include "support/DebugLog.h"
#include "support/Paths.h"

using namespace llvm;

namespace covpath::prove {

Findings::Findings(const store::Data &data, ArrayRef<std::string> folders)
    : data(data), folders(folders), revision(prove::revision) {
  for (const std::string &name : wrappedFunctions(data))
    revision = format::mix(revision, xxHash64(name));
}

Findings::Table &Findings::tableOf(MapId map) {
  auto [entry, isNew] = tables.try_emplace(map);
  Table &table = entry->second;
  // Whoever debugs wants to see the solver's queries.
  if (!isNew || isDebugging())
    return table;
  uint64_t id = data.maps[map].id;
  for (const std::string &folder : folders) {
    auto proofs = expectedToOptional(store::readSealed<format::Proofs>(
        contentsOf(store::filePath(folder, format::proofsFile, id)),
        format::proofsFile));
    if (proofs && proofs->map == id && proofs->revision == revision)
      for (format::Finding &finding : proofs->findings)
        table.insert(table.end(), std::move(finding));
  }
  return table;
}

const format::Finding *Findings::find(MapId map, uint32_t function,
                                      ArrayRef<uint32_t> path) {
  const Table &table = tableOf(map);
  auto found = table.find(Order::Key(function, path));
  return found == table.end() ? nullptr : &*found;
}

void Findings::add(MapId map, format::Finding finding) {
  tableOf(map).insert(std::move(finding));
  changed.insert(map);
}

Error Findings::save() {
  for (MapId map : std::exchange(changed, {})) {
    format::Proofs proofs{revision, data.maps[map].id};
    copy_if(tables[map], std::back_inserter(proofs.findings),
            [](const format::Finding &finding) {
              return finding.verdict != format::Verdict::Crashed;
            });
    for (const std::string &folder : folders) {
      Error error =
          store::writeSealed(folder, format::proofsFile, proofs.map, proofs);
      if (!error)
        break;
      if (&folder == &folders.back())
        return error;
      consumeError(std::move(error));
    }
  }
  return Error::success();
}

} // namespace covpath::prove
