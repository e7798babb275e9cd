// Turns the data of unaffected tests into data of the new build.
//
// Each run gets a new id. Readers ignore its new traces until its run file is
// there, so the folder is sound wherever this is stopped.

#include "changes/CarryOver.h"

#include "store/Dependencies.h"
#include "store/Folders.h"
#include "store/Runs.h"

#include "llvm/Support/Parallel.h"

using namespace llvm;
using covpath::format::Dependencies;

namespace covpath::changes {
namespace {

using NewIds = std::map<uint64_t, uint64_t>;

/// Returns a hash of the new images.
Expected<uint64_t> storeImages(const Impact &impact, StringRef folder) {
  uint64_t hash = 0;
  for (const Successor &successor : impact.successors) {
    if (!successor.cause.empty() || successor.before == successor.binary.maps)
      continue;
    COVPATH_TRY(store::copyMaps(successor.binary.path, "", folder));
    store::Image image =
        impact.renumberings.at(successor.image).image(*impact.data);
    COVPATH_TRY(store::publish(folder, format::imageFile, image.id,
                               store::imageBytes(image)));
    hash += image.id;
  }
  return hash;
}

Error storeDependencies(const Impact &impact, const NewIds &ids,
                        StringRef folder) {
  std::map<std::string, Dependencies::File> programs;
  for (Dependencies list : impact.dependencies) {
    std::erase_if(list.entries, [&](const Dependencies::Entry &entry) {
      return !ids.contains(entry.run);
    });
    list.due.clear();
    for (Dependencies::Entry &entry : list.entries)
      entry.run = ids.at(entry.run);
    for (Dependencies::File &file : list.files) {
      if (file.code == 0 || list.entries.empty())
        continue;
      if (!programs.contains(file.path))
        programs[file.path] = store::describeFile(file.path);
      file = programs[file.path];
    }
    COVPATH_TRY(store::writeDependencies(folder, std::move(list)));
  }
  return Error::success();
}

} // namespace

Error carryOver(const Impact &impact, const Selection &selection,
                run::Recorder &recorder) {
  const store::Data &data = *impact.data;
  NewIds ids;
  for (const store::Recording *recording : impact.outdated)
    if (uint64_t run = recording->info.header.run;
        run != 0 && !selection.runs.contains(run))
      ids[run] = 0;
  std::vector<uint64_t> due(selection.runs.begin(), selection.runs.end());
  std::erase(due, 0);
  COVPATH_TRY(store::writeDependencies(recorder.path(), {.due = due}));
  if (ids.empty())
    return Error::success();
  uint64_t build = COVPATH_TRY(storeImages(impact, recorder.path()));
  for (auto &[old, id] : ids)
    id = format::mix(old, build) | 1;
  COVPATH_TRY(parallelForEachError(
      data.recordings, [&](const store::Recording &recording) -> Error {
        auto id = ids.find(recording.info.header.run);
        return id == ids.end()
                   ? Error::success()
                   : store::carryRecording(data, recording, impact.renumberings,
                                           id->second, recorder.path());
      }));
  COVPATH_TRY(storeDependencies(impact, ids, recorder.path()));
  for (auto [old, id] : ids) {
    format::Run run = data.runs.at(old);
    run.id = id;
    COVPATH_TRY(recorder.replace(old, run));
  }
  return Error::success();
}

} // namespace covpath::changes
