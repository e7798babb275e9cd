// Runs each test once with no mutant, to learn which mutants it could kill.

#include "mutate/Surveys.h"

#include "format/Fields.h"
#include "process/Spawn.h"
#include "run/DependencyWatcher.h"
#include "store/Binaries.h"
#include "support/Text.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using covpath::format::Survey;
using covpath::format::TrialNote;
using covpath::format::Trust;

namespace covpath::mutate {
namespace {

std::vector<format::Visits> visitsIn(ArrayRef<TrialNote> notes) {
  std::map<uint64_t, std::map<uint32_t, uint8_t>> byMap;
  for (const TrialNote &note : notes)
    if (note.kind == TrialNote::Loaded)
      byMap.try_emplace(note.subject);
    else if (note.kind == TrialNote::Visited)
      byMap[note.subject][note.site] |= note.bits;
  std::vector<format::Visits> all;
  for (const auto &[map, sites] : byMap) {
    format::Visits &visits = all.emplace_back(format::Visits{map});
    uint32_t last = 0;
    for (auto [site, bits] : sites) {
      visits.gaps.push_back(site - std::exchange(last, site));
      visits.bits += static_cast<char>(bits);
    }
  }
  return all;
}

bool loadSameMaps(const Survey &a, const Survey &b) {
  return std::ranges::equal(a.visits, b.visits, {}, &format::Visits::map,
                            &format::Visits::map);
}

class Surveyor {
public:
  explicit Surveyor(Study &study) : study(study) {}

  Error run(TrialPool &pool, Notes &notes) {
    bool isNeeded = false;
    for (TargetId id : study.targets.ids()) {
      Survey *&survey = study.surveys[id];
      auto old = study.ledger.surveys.find(study.targets[id].key);
      bool hasNewData =
          old != study.ledger.surveys.end() && changeOfData(old->second) != 0;
      if (survey && (hasNewData || survey->program != programOf(id)))
        survey = nullptr;
      isNeeded |= !survey && study.isNeeded(id);
    }
    if (!isNeeded)
      return Error::success();
    startWatching();
    Error error = runSurveys(pool);
    hashDataFiles();
    if (!watcher->hasSeenAll())
      notes.emplace_back("covpath could not see all the files that the tests "
                         "read. After a change to those, use --fresh.");
    return error;
  }

private:
  Error runSurveys(TrialPool &pool) {
    // The second round is for cases that turn out not to pass by themselves.
    for (int round = 0; round < 2; ++round) {
      std::vector<Trial> trials;
      for (TargetId id : study.targets.ids())
        if (!study.surveys[id] && study.isNeeded(id))
          trials.push_back({{id}});
      size_t done = 0, total = trials.size();
      COVPATH_TRY(pool.run(std::move(trials), [&](const Trial &trial,
                                                  const Observation &seen) {
        study.activity =
            fmt::format("surveying: {} of {}", ++done, counted(total, "test"));
        return add(trial, seen);
      }));
    }
    return Error::success();
  }

  /// Tests read from their own folders, and from the project's sources.
  void startWatching() {
    std::set<std::string> folders{study.project.files.root()};
    for (const Target &target : study.targets)
      folders.insert(target.run->job.launch.directory);
    watcher.emplace(folders, [](StringRef folder) {
      return folder.ends_with("/CMakeFiles") ||
             folder.ends_with(format::defaultFolder);
    });
  }

  /// What the tests themselves have written is no input.
  void hashDataFiles() {
    for (Survey *survey : surveyed) {
      for (format::DataFile &file : survey->files)
        file.hash = watcher->wasWritten(file.path) ? 0 : hashData(file.path);
      std::erase_if(survey->files, [](const format::DataFile &file) {
        return file.hash == 0;
      });
    }
  }

  /// 0 if the files that a test read are as they were.
  uint64_t changeOfData(const Survey &survey) {
    uint64_t change = 0;
    for (const format::DataFile &file : survey.files)
      if (uint64_t hash = hashData(file.path); hash != file.hash)
        change = format::mix(change + 1, hash);
    return change;
  }

  struct FileFacts {
    uint64_t hash = 0; ///< 0 for anything but a file that can be read.
    bool isInstrumented = false;
  };

  FileFacts factsOf(const std::string &path) {
    auto [entry, isNew] = files.try_emplace(path);
    if (isNew && sys::fs::is_regular_file(path))
      if (auto file = MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false)) {
        StringRef bytes = (*file)->getBuffer();
        entry->second = {xxHash64(bytes), store::isInstrumentedElf(bytes)};
      }
    return entry->second;
  }

  uint64_t hashFile(const std::string &path) { return factsOf(path).hash; }

  /// Instrumented code is left to the hashes of its functions.
  uint64_t hashData(const std::string &path) {
    FileFacts facts = factsOf(path);
    return facts.isInstrumented ? 0 : facts.hash;
  }

  /// Of its program, and of its input if that is a file.
  uint64_t programOf(TargetId id) {
    const format::Launch &launch = study.targets[id].run->job.launch;
    return format::mix(
        hashFile(expectedToOptional(process::findProgram(launch)).value_or("")),
        hashFile(launch.input));
  }

  /// Of the files that its arguments name, or the words of its shell command.
  /// These may lie anywhere.
  uint64_t inputsOf(const format::Launch &launch) {
    uint64_t hash = 0;
    for (const std::string &path : run::pathsNamedBy(launch))
      if (!watcher->wasWritten(path))
        hash = format::mix(hash, hashData(path));
    return hash;
  }

  /// The steps and the output show many changes that the hashes cannot, such as
  /// those of the environment.
  uint64_t fingerprintOf(const Target &target, const Survey &survey,
                         const Observation &seen) {
    const format::Job &job = target.run->job;
    std::string bytes;
    format::FieldWriter write(bytes);
    write(target.key, target.cases, job.launch, job.expectation, job.ties,
          inputsOf(job.launch), survey.salt, study.functionsIn(seen),
          seen.cost.steps, study.ledger.comparesOutput ? survey.output : 0);
    uint64_t modules = 0;
    for (const format::Visits &visits : survey.visits) {
      const store::Map &map =
          study.data.maps[study.data.mapsByHash.at(visits.map)];
      modules += map.schema ? map.schema->dataHash : map.id;
    }
    write(modules);
    return xxHash64(bytes);
  }

  /// Why the test can be no judge of mutants; or empty.
  std::string faultOf(const Target &target, const Observation &seen) const {
    bool mayFail = study.ledger.comparesOutput && seen.output &&
                   target.cases.empty() &&
                   target.run->outcome == format::TestOutcome::Failed;
    if (!seen.passes && !mayFail)
      return fmt::format("it fails with no mutant ({})", seen.cause);
    if (seen.ranOtherCases)
      return "its program does not skip the other cases";
    return seen.lostNotes ? "it starts more programs than covpath can follow"
                          : "";
  }

  Error add(const Trial &trial, const Observation &seen) {
    COVPATH_TRY(study.checkCode(trial, seen));
    TargetId id = trial.targets.front();
    const Target &target = study.targets[id];
    Survey &old = study.ledger.surveys[target.key];
    Survey survey{target.key, target.run->id, programOf(id), old.salt};
    survey.cause = faultOf(target, seen);
    survey.trust = survey.cause.empty() ? Trust::Full : Trust::Fails;
    survey.passes = seen.passes;
    survey.output = seen.output.value_or(0);
    survey.cost = seen.cost;
    survey.visits = visitsIn(seen.notes);
    // Then code without probes has changed, or the linker's choices.
    if (survey.program != old.program && loadSameMaps(survey, old))
      survey.salt = survey.program;
    if (uint64_t change = changeOfData(old))
      survey.salt = format::mix(survey.salt, change);
    std::set<std::string> read;
    for (const auto &use : watcher->usesSince(seen.started))
      if (read.insert(use.path).second)
        survey.files.push_back({use.path});
    survey.fingerprint = fingerprintOf(target, survey, seen);
    if (survey.fingerprint == old.fingerprint && survey.cause.empty() &&
        old.trust == Trust::Flaky) {
      survey.trust = old.trust;
      survey.cause = old.cause;
    }
    survey.isInDoubt = old.isInDoubt;
    study.surveys[id] = &(old = std::move(survey));
    surveyed.push_back(&old);
    return Error::success();
  }

  Study &study;
  StringMap<FileFacts> files;
  std::optional<process::ReadWatcher> watcher;
  std::vector<Survey *> surveyed;
};

} // namespace

void adoptSurveys(Study &study) {
  study.surveys.assign(study.targets.size(), nullptr);
  for (TargetId id : study.targets.ids())
    if (auto found = study.ledger.surveys.find(study.targets[id].key);
        found != study.ledger.surveys.end() &&
        found->second.run == study.targets[id].run->id && study.isNeeded(id))
      study.surveys[id] = &found->second;
}

Error surveyTests(Study &study, TrialPool &pool, Notes &notes) {
  return Surveyor(study).run(pool, notes);
}

} // namespace covpath::mutate
