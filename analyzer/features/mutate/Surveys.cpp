// Runs each test once with no mutant, to learn which mutants it could kill.

#include "mutate/Surveys.h"

#include "format/Fields.h"
#include "process/Spawn.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

#include <filesystem>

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

  Error run(TrialPool &pool) {
    for (TargetId id : study.targets.ids())
      if (Survey *&survey = study.surveys[id];
          survey && survey->program != programOf(id))
        survey = nullptr;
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

private:
  /// 0 for anything but a file that can be read.
  uint64_t hashFile(const std::string &path) {
    auto [entry, isNew] = fileHashes.try_emplace(path, 0);
    if (isNew && sys::fs::is_regular_file(path))
      if (auto file = MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false))
        entry->second = xxHash64((*file)->getBuffer());
    return entry->second;
  }

  /// Of its program, and of its input if that is a file.
  uint64_t programOf(TargetId id) {
    const format::Launch &launch = study.targets[id].run->job.launch;
    return format::mix(
        hashFile(expectedToOptional(process::findProgram(launch)).value_or("")),
        hashFile(launch.input));
  }

  /// Of the files that its arguments name, or the words of its shell command.
  /// A program's code is left to the hashes of its functions.
  uint64_t inputsOf(const format::Launch &launch) {
    uint64_t hash = hashFile(launch.input);
    SmallVector<StringRef> words;
    for (StringRef argument : drop_begin(launch.arguments)) {
      words.push_back(argument);
      SplitString(argument, words, " \t<>|;&='\"()");
    }
    for (StringRef word : words) {
      std::string path = std::filesystem::path(launch.directory) / word.str();
      file_magic kind = file_magic::unknown;
      if (sys::fs::is_regular_file(path) && !identify_magic(path, kind) &&
          kind != file_magic::elf_executable &&
          kind != file_magic::elf_shared_object)
        hash = format::mix(hash, hashFile(path));
    }
    return hash;
  }

  /// The steps and the output show most changes that the hashes cannot, such as
  /// those of a data file that the test opens.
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
    survey.fingerprint = fingerprintOf(target, survey, seen);
    if (survey.fingerprint == old.fingerprint && survey.cause.empty() &&
        old.trust == Trust::Flaky) {
      survey.trust = old.trust;
      survey.cause = old.cause;
    }
    survey.isInDoubt = old.isInDoubt;
    study.surveys[id] = &(old = std::move(survey));
    return Error::success();
  }

  Study &study;
  StringMap<uint64_t> fileHashes;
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

Error surveyTests(Study &study, TrialPool &pool) {
  return Surveyor(study).run(pool);
}

} // namespace covpath::mutate
