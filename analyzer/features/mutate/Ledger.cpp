// What trials have shown, and its files in the data folder.

#include "mutate/Ledger.h"

#include "store/Sealed.h"

#include <chrono>

using namespace llvm;

namespace covpath::mutate {
namespace {

uint64_t fileId(bool comparesOutput, uint64_t shard) {
  return format::mix(comparesOutput ? 2 : 1, shard);
}

bool isWellFormed(const format::Kills &file) {
  auto isIndex = [&](uint32_t index) { return index < file.hashes.size(); };
  return all_of(file.fates,
                [&](const format::Fate &fate) {
                  return all_of(concat<const uint32_t>(
                                    fate.killers, fate.spared, fate.functions),
                                isIndex);
                }) &&
         all_of(file.surveys, [](const format::Survey &survey) {
           return all_of(survey.visits, [](const format::Visits &visits) {
             return visits.gaps.size() == visits.bits.size();
           });
         });
}

} // namespace

Error Ledger::read(const store::Data &data, ArrayRef<std::string> folders,
                   std::optional<bool> wantsOutput, Notes &notes) {
  std::vector<format::Kills> files;
  // Two folders may each have a file of one name, so each is read by itself.
  for (const std::string &folder : folders)
    COVPATH_TRY(store::readFiles(
        folder, format::killsFile, notes, [&](StringRef bytes) -> Error {
          auto file = COVPATH_TRY(
              store::readSealed<format::Kills>(bytes, format::killsFile));
          if (!isWellFormed(file))
            return failure("it is malformed");
          files.push_back(std::move(file));
          return Error::success();
        }));
  std::ranges::sort(files, {}, &format::Kills::written);
  comparesOutput =
      wantsOutput.value_or(!files.empty() && files.back().comparesOutput);
  DenseSet<uint64_t> functions;
  for (const store::Map &map : data.maps)
    if (map.schema)
      for (const format::MutableFunction &function : map.schema->functions)
        functions.insert(function.hash);
  for (format::Kills &file : files) {
    if (file.comparesOutput != comparesOutput)
      continue;
    shardsRead.push_back(file.shard);
    add(std::move(file), data, functions);
  }
  return Error::success();
}

void Ledger::add(format::Kills file, const store::Data &data,
                 const DenseSet<uint64_t> &functions) {
  for (format::Survey &survey : file.surveys) {
    format::Survey &known = surveys[survey.test];
    bool isWorse = known.run == survey.run && known.trust > survey.trust;
    if (!isWorse &&
        (data.runs.contains(survey.run) || !data.runs.contains(known.run)))
      known = std::move(survey);
  }
  for (const format::Fate &stored : file.fates) {
    if (!all_of(stored.functions, [&](uint32_t index) {
          return functions.contains(file.hashes[index]);
        }))
      continue;
    Fate &fate = fates[stored.mutant];
    for (auto [from, to] : {std::pair{&stored.killers, &fate.killers},
                            {&stored.spared, &fate.spared},
                            {&stored.functions, &fate.functions}})
      for (uint32_t index : *from)
        to->insert(file.hashes[index]);
  }
}

Error Ledger::write(StringRef folder, uint64_t shard) const {
  auto now = std::chrono::system_clock::now().time_since_epoch();
  format::Kills file{
      static_cast<uint64_t>(std::chrono::nanoseconds(now).count()),
      comparesOutput, shard};
  DenseMap<uint64_t, uint32_t> indexes;
  auto indexOf = [&](uint64_t hash) {
    auto [entry, isNew] = indexes.try_emplace(hash, file.hashes.size());
    if (isNew)
      file.hashes.push_back(hash);
    return entry->second;
  };
  for (const format::Survey &survey : make_second_range(surveys))
    indexOf(file.surveys.emplace_back(survey).fingerprint);
  size_t testCount = file.hashes.size();
  // A fingerprint that no survey has is that of a test's older version.
  auto addTests = [&](const DenseSet<uint64_t> &tests, auto &list) {
    for (uint64_t test : tests)
      if (auto entry = indexes.find(test);
          entry != indexes.end() && entry->second < testCount)
        list.push_back(entry->second);
  };
  for (const auto &[mutant, fate] : fates) {
    format::Fate stored{mutant};
    addTests(fate.killers, stored.killers);
    addTests(fate.spared, stored.spared);
    if (stored.killers.empty() && stored.spared.empty())
      continue;
    append_range(stored.functions, map_range(fate.functions, indexOf));
    file.fates.push_back(std::move(stored));
  }
  COVPATH_TRY(store::writeSealed(folder, format::killsFile,
                                 fileId(comparesOutput, shard), file));
  for (uint64_t other : shardsRead)
    if (shard == 0 && other != 0)
      COVPATH_TRY(store::removeFile(store::filePath(
          folder, format::killsFile, fileId(comparesOutput, other))));
  return Error::success();
}

} // namespace covpath::mutate
