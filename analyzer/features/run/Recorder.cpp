// Stores a suite's results in a data folder, in the place of older ones.
//
// Readers ignore traces whose run file is missing. So one rename puts a test's
// new data in force, and old traces can go at leisure.

#include "run/Recorder.h"

#include "store/Archiving.h"
#include "store/Folders.h"
#include "store/Inventories.h"
#include "store/Runs.h"
#include "suite/Tests.h"
#include "support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace covpath::run {

Recorder::~Recorder() {
  if (lock >= 0)
    ::close(lock);
}

Error Recorder::open(Notes &notes) {
  std::error_code problem =
      sys::fs::create_directories(folder, true, sys::fs::all_all);
  if (!problem) {
    lock = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0 || access(folder.c_str(), W_OK) != 0)
      problem = errnoAsErrorCode();
  }
  if (problem)
    return failure("cannot write to {}: {}. Name another folder with --dir",
                   folder, problem.message());
  flock(lock, LOCK_SH);

  store::Data data = COVPATH_TRY(store::loadData(folder, {}));
  for (const auto &[id, run] : data.runs)
    oldRuns.insert({{run.job.program, run.job.name}, {id, run.suite}});
  for (const suite::Test &test : suite::gatherTests(data))
    for (const store::Recording *recording : test.recordings)
      if (recording->info.header.run == 0)
        for (const store::TraceFile &file : recording->files)
          oldTraces[{test.program, test.givenName}].push_back(file.path);
  for (const auto &[key, files] : oldTraces)
    programsRunByHand.insert(key.first);
  return suite.build.empty() ? Error::success() : storeBuild(notes);
}

Error Recorder::storeBuild(Notes &notes) {
  Expected<std::vector<uint64_t>> maps =
      store::copyMaps(suite.build, suite.configuration, folder);
  if (!maps) {
    notes.push_back("warning: code that no test runs is not counted: " +
                    toString(maps.takeError()));
    return Error::success();
  }
  // One file stands for the build, whichever of its tests were chosen.
  format::Run run{xxHash64(suite.build) | 1};
  run.maps = std::move(*maps);
  removedAny |= any_of(make_second_range(oldRuns),
                       [&](const Old &old) { return old.id == run.id; });
  return store::writeRun(folder, run);
}

Error Recorder::add(format::Run run) {
  run.suite = suite.key;
  COVPATH_TRY(store::writeRun(folder, run));
  Key key{run.job.program, run.job.name};
  for (const auto &[unused, old] : make_range(oldRuns.equal_range(key))) {
    ++replaced[suiteName(old.suite)];
    ownIds.insert(old.id);
    COVPATH_TRY(store::removeRun(folder, old.id));
  }
  removedAny |= oldRuns.erase(key) != 0;
  auto removeTraces = [&](const std::string &program, const std::string &name) {
    if (auto old = oldTraces.extract({validUtf8(program), validUtf8(name)})) {
      removedAny = true;
      for (const std::string &file : old.mapped())
        std::remove(file.c_str());
    }
  };
  // A command may start any program.
  if (key.first.empty())
    for (const std::string &program : programsRunByHand)
      removeTraces(program, key.second);
  else
    removeTraces(key.first, key.second);
  return Error::success();
}

Error Recorder::replace(uint64_t old, const format::Run &run) {
  ownIds.insert({old, run.id});
  carriedIds.insert(run.id);
  removedAny = true;
  for (auto &[key, entry] :
       make_range(oldRuns.equal_range({run.job.program, run.job.name})))
    if (entry.id == old)
      entry.id = run.id;
  COVPATH_TRY(store::writeRun(folder, run));
  return store::removeRun(folder, old);
}

bool Recorder::belongsToSuite(const Old &old) const {
  return suite.hasVariants ? old.suite.starts_with(suite.key)
                           : old.suite == suite.key;
}

Error Recorder::retire(Summary &summary) {
  std::set<Key> current;
  for (const format::Job &job : suite.jobs)
    current.emplace(job.program, job.name);
  for (const auto &[key, old] : oldRuns) {
    if (!belongsToSuite(old) || current.contains(key))
      continue;
    ownIds.insert(old.id);
    removedAny = true;
    summary.retired.push_back(key.second);
    COVPATH_TRY(store::removeRun(folder, old.id));
  }
  return Error::success();
}

Error Recorder::listCases(Summary &summary) const {
  store::Data data = COVPATH_TRY(store::loadData(folder, {}));
  for (const suite::Test &test : suite::gatherTests(data))
    if (test.kind == suite::TestKind::Case &&
        any_of(test.runs, [&](const format::Run *run) {
          return ownIds.contains(run->id) && !carriedIds.contains(run->id);
        }))
      summary.cases.push_back({test.name, *test.outcome});
  return Error::success();
}

/// Only the user knows whether that was the same suite in another place.
void Recorder::noteOtherSuites(Notes &notes) const {
  for (const auto &entry : replaced) {
    const std::string &name = entry.first;
    if (name == suiteName(suite.key))
      continue;
    size_t left = count_if(make_second_range(oldRuns), [&](const Old &old) {
      return suiteName(old.suite) == name;
    });
    notes.push_back(fmt::format(
        "warning: this replaced {} of the same name from `{}`{}. To keep two "
        "suites "
        "apart, give each its own --dir",
        counted(entry.second, "test"), name,
        left == 0 ? ""
                  : fmt::format(", and {} more from there still count{}", left,
                                left == 1 ? "s" : "")));
  }
}

/// Removes the traces that have no run file: this run's, or else anyone's.
Error Recorder::removeOrphans(std::vector<store::TraceEntry> &traces,
                              bool ofAnyone) {
  Notes damage;
  std::map<uint64_t, format::Run> runs;
  COVPATH_TRY(store::readRuns(folder, damage, runs));
  auto orphans = std::ranges::stable_partition(
      traces, [&](const store::TraceEntry &trace) {
        uint64_t id = trace.info.header.run;
        return id == 0 || runs.contains(id) ||
               !(ofAnyone ? damage.empty() : ownIds.contains(id));
      });
  removedAny |= !orphans.empty();
  COVPATH_TRY(
      store::removeTraces(folder, ArrayRef(traces).take_back(orphans.size())));
  traces.erase(orphans.begin(), orphans.end());
  return Error::success();
}

Expected<Recorder::Summary> Recorder::close(bool ranToEnd, Notes &notes) {
  noteOtherSuites(notes);
  Summary summary;
  COVPATH_TRY(ranToEnd ? retire(summary) : Error::success());
  Notes damage;
  auto traces = COVPATH_TRY(store::listTraces(folder, damage));
  COVPATH_TRY(removeOrphans(traces, /*ofAnyone=*/false));
  std::vector<store::TraceEntry> own;
  copy_if(traces, std::back_inserter(own), [&](const store::TraceEntry &trace) {
    return ownIds.contains(trace.info.header.run);
  });
  if (Error error =
          ranToEnd ? store::archiveTraces(folder, own) : Error::success())
    notes.push_back("warning: the traces stay uncompressed: " +
                    toString(std::move(error)));
  COVPATH_TRY(store::writeInventory(folder, own));
  // Another `covpath run` may have traces and maps here that it still needs.
  bool isAlone = flock(lock, LOCK_EX | LOCK_NB) == 0;
  if (isAlone)
    COVPATH_TRY(removeOrphans(traces, /*ofAnyone=*/true));
  std::set<uint64_t> recorded;
  bool hasCases = false;
  for (const store::TraceEntry &trace : own) {
    const format::TraceHeader &header = trace.info.header;
    if (carriedIds.contains(header.run))
      continue;
    recorded.insert(header.run);
    hasCases |= header.caseKind != format::NoCase;
    summary.hasFunctionCases |= format::isNamedForFunction(header.caseKind);
  }
  summary.recorded = recorded.size();
  COVPATH_TRY(hasCases ? listCases(summary) : Error::success());
  if (isAlone && removedAny)
    COVPATH_TRY(store::removeUnusedMaps(folder));
  return summary;
}

} // namespace covpath::run
