// Looks at what each recording ran, and at the files that each run used.

#include "changes/Impact.h"

#include "run/DependencyWatcher.h"
#include "store/Archive.h"
#include "store/Binaries.h"
#include "store/Dependencies.h"
#include "store/EventSets.h"
#include "support/DebugLog.h"
#include "support/Paths.h"
#include "versions/Difference.h"

#include "llvm/Support/Parallel.h"

using namespace llvm;
using covpath::format::Dependencies;

namespace covpath::changes {
namespace {

/// So many recordings are held in memory at once.
constexpr size_t batchSize = 256;
constexpr StringLiteral lostData = "a part of its data is lost";

class Assessor {
public:
  Assessor(const ImpactRequest &request, Impact &impact)
      : request(request), impact(impact), data(*impact.data),
        trusted(request.trusted) {}

  Error run() {
    for (const Dependencies &list : impact.dependencies) {
      copy_if(list.files, std::back_inserter(programs),
              [](const Dependencies::File &file) { return file.code != 0; });
      for (const Dependencies::Entry &entry : list.entries)
        watched.insert(entry.run);
    }
    COVPATH_TRY(readBuild());
    std::vector<versions::Succession> successions;
    for (auto [index, successor] : enumerate(impact.successors)) {
      indexOfImage[successor.image] = index;
      bool isKnown = successor.cause.empty();
      successions.push_back({successor.before, isKnown ? successor.binary.maps
                                                       : successor.before});
      impact.renumberings[successor.image].maps = successions.back().after;
    }
    difference.emplace(data, successions);
    COVPATH_TRY(difference->analyse());
    for (auto [image, successor] : enumerate(impact.successors)) {
      isTouched.emplace_back(data.maps.size());
      for (MapId map : successor.before)
        isTouched[image][map] = difference->touches(image, map) ? 1 : 0;
    }
    for (ArrayRef rest = data.recordings; !rest.empty();) {
      ArrayRef batch = rest.take_front(batchSize);
      rest = rest.drop_front(batch.size());
      std::vector<store::EventSet> sets(batch.size());
      parallelFor(0, batch.size(), [&](size_t index) {
        sets[index] = store::readEventSet(data, &batch[index]);
      });
      for (auto [recording, set] : zip(batch, sets))
        COVPATH_TRY(assess(recording, set));
    }
    for (const Dependencies &list : impact.dependencies)
      assess(list);
    for (const auto &[id, run] : data.runs) {
      if (data.incompleteRuns.contains(id))
        impact.ofRun[id].insert(lostData.str());
      // Its script, its input or its answer may have changed.
      if (!watched.contains(id) && !trustsAllFiles())
        impact.ofRun[id].insert("its data does not say which files it read");
    }
    return Error::success();
  }

private:
  bool trustsAllFiles() { return trusted.matches({"*"}); }

  void addIfInstrumented(const std::string &path) {
    if (seenFiles.insert(absolutePath(path)).second)
      if (auto found = valueOrLog(store::addBinaries(path, data)))
        append_range(build, *found);
  }

  Error readBuild() {
    for (const std::string &path : request.binaries)
      for (store::Binary &binary : COVPATH_TRY(store::addBinaries(path, data)))
        if (store::isLinked(binary.path) &&
            seenFiles.insert(absolutePath(binary.path)).second)
          build.push_back(std::move(binary));
    if (!request.binaries.empty() && build.empty())
      return failure("--binary names no program or shared library with "
                     "instrumented code. Objects alone do not say what the "
                     "tests would run");
    if (request.binaries.empty())
      for (const Dependencies::File &file : programs)
        addIfInstrumented(file.path);
    impact.successors = findSuccessors(data, build, programs, trusted);
    if (none_of(impact.successors,
                [](const Successor &one) { return one.binary.maps.empty(); }))
      return Error::success();
    for (const store::Binary &binary : std::vector(build))
      for (const std::string &library : run::sharedLibrariesOf(binary.path))
        addIfInstrumented(library);
    impact.successors = findSuccessors(data, build, programs, trusted);
    return Error::success();
  }

  /// An archive's index can be whole although its traces are not, and only
  /// those can be carried over.
  bool hasLostOrder(const store::Recording &recording) {
    return any_of(recording.files, [&](const store::TraceFile &file) {
      if (!file.archive)
        return false;
      auto [known, isNew] = damagedArchives.try_emplace(*file.archive);
      if (isNew)
        known->second =
            !valueOrLog(store::readPart(*file.archive, format::BlocksPart));
      return known->second;
    });
  }

  Error assess(const store::Recording &recording, const store::EventSet &set) {
    Reasons &reasons = impact.ofRecording[&recording];
    const format::TraceHeader &header = recording.info.header;
    traced.insert(header.run);
    if (recording.lostData || !set.damage.empty() || hasLostOrder(recording)) {
      reasons.insert(lostData.str());
      return Error::success();
    }
    for (uint64_t id : set.images) {
      size_t image = indexOfImage.at(id);
      const Successor &successor = impact.successors[image];
      if (successor.before != successor.binary.maps)
        impact.outdated.insert(&recording);
      for (const auto &[time, doubt] : successor.doubts)
        if (time > header.started)
          reasons.insert(doubt);
      const std::string &cause = successor.cause.empty()
                                     ? difference->causeOf(image)
                                     : successor.cause;
      if (!cause.empty())
        reasons.insert(cause);
      else
        COVPATH_TRY(addEvents(image, set, reasons));
    }
    if (header.run != 0 || !reasons.empty() || trustsAllFiles())
      return Error::success();
    for (store::EventId event : set.events()) {
      auto [known, isNew] = opensFile.try_emplace(event.key());
      if (isNew)
        known->second = COVPATH_TRY(difference->opensFile(event));
      if (known->second)
        reasons.insert("it opens files, and its data does not say which");
    }
    return Error::success();
  }

  Error addEvents(size_t image, const store::EventSet &set, Reasons &reasons) {
    const Successor &successor = impact.successors[image];
    store::Renumbering &renumbering = impact.renumberings[successor.image];
    for (store::EventId event : set.events()) {
      if (isTouched[image][event.map] == 0 ||
          renumbering.events.contains(event.key()))
        continue;
      auto [cause, isNew] = causes.try_emplace({image, event.key()});
      if (isNew) {
        auto fate = COVPATH_TRY(difference->follow(image, event));
        if (fate.cause.empty())
          renumbering.events[event.key()] = fate.successor;
        cause->second = std::move(fate.cause);
      }
      if (!cause->second.empty())
        reasons.insert(cause->second);
    }
    return Error::success();
  }

  void assess(const Dependencies &list) {
    for (uint64_t run : list.due)
      impact.due.insert(run);
    for (const Dependencies::Entry &entry : list.entries) {
      if (!data.runs.contains(entry.run))
        continue;
      Reasons &reasons = impact.ofRun[entry.run];
      if (!list.isComplete && !trustsAllFiles())
        reasons.insert("covpath could not see all the files that it read");
      for (uint32_t index : entry.reads) {
        const Dependencies::File &file = list.files[index];
        // A trace says more of instrumented code than its file does.
        if (file.isOutput || (file.code != 0 && traced.contains(entry.run)))
          continue;
        auto [now, isNew] = hashes.try_emplace(file.path);
        if (isNew)
          now->second = store::describeFile(file.path).hash;
        if (now->second != file.hash &&
            !trusted.matches(spellingsOf(file.path)))
          reasons.insert(shownPath(file.path) +
                         (now->second == 0 ? " is gone" : " changed"));
      }
    }
  }

  const ImpactRequest &request;
  Impact &impact;
  store::Data &data;
  Filter trusted;
  std::vector<Dependencies::File> programs; ///< And libraries, with maps.
  std::vector<store::Binary> build;
  std::set<std::string> seenFiles;
  std::map<std::string, bool> damagedArchives;
  std::map<uint64_t, size_t> indexOfImage;
  std::optional<versions::Difference> difference;
  std::vector<IdVector<MapId, uint8_t>> isTouched; ///< By image.
  DenseMap<std::pair<size_t, uint64_t>, std::string> causes;
  DenseMap<uint64_t, bool> opensFile;
  StringMap<uint64_t> hashes;
  std::set<uint64_t> watched, traced; ///< Runs.
};

} // namespace

Expected<Impact> findImpact(const ImpactRequest &request, Notes &notes) {
  Impact impact{std::make_unique<store::Data>(
      COVPATH_TRY(store::loadData(request.folders, {})))};
  store::Data &data = *impact.data;
  impact.dependencies =
      COVPATH_TRY(store::readDependencies(request.folders, data.damage));
  for (const std::string &damage : data.damage)
    notes.push_back("warning: " + damage);
  std::erase_if(impact.dependencies, [&](const Dependencies &list) {
    return !store::isInUse(list, data);
  });
  COVPATH_TRY(Assessor(request, impact).run());
  return impact;
}

} // namespace covpath::changes
