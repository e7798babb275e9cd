// Gathers recordings into named tests.

#include "suite/Tests.h"

#include "support/Filter.h"
#include "support/Text.h"

#include <set>

using namespace llvm;
using covpath::store::Recording;

namespace covpath::suite {
namespace {

using ByProgram = std::map<std::string, std::vector<const Recording *>>;

/// A process that inherited its test's name belongs to its ancestor's program.
std::map<std::string, ByProgram> groupRecordings(const store::Data &data) {
  std::map<std::string, ByProgram> groups;
  std::map<std::pair<StringRef, uint64_t>, StringRef> programOfProcess;
  for (const Recording &recording : data.recordings) {
    const store::TraceInfo &info = recording.info;
    StringRef program = info.program;
    for (uint64_t process : info.header.lineage)
      if (auto found = programOfProcess.find({info.test, process});
          found != programOfProcess.end())
        program = found->second;
    if (uint64_t self = info.header.lineage[0])
      programOfProcess[{info.test, self}] = program;
    groups[validUtf8(info.test)][validUtf8(program)].push_back(&recording);
  }
  return groups;
}

Tests nameTests(std::map<std::string, ByProgram> groups) {
  std::set<std::string> taken;
  for (const auto &[name, programs] : groups)
    if (programs.size() == 1)
      taken.insert(name);
  Tests tests;
  for (auto &[name, programs] : groups) {
    for (auto &[program, recordings] : programs) {
      std::string unique = name;
      if (programs.size() > 1)
        do
          unique.insert(0, program + ":");
        while (!taken.insert(unique).second);
      tests.add({unique, program, std::move(recordings)});
    }
  }
  std::ranges::sort(tests, {}, &Test::name);
  return tests;
}

} // namespace

Expected<Tests> selectTests(const store::Data &data,
                            ArrayRef<std::string> patterns) {
  Tests tests = nameTests(groupRecordings(data));
  std::vector<std::string> names;
  for (const Test &test : tests)
    names.push_back(shellWord(test.name));
  Filter filter(patterns);
  std::erase_if(tests, [&](const Test &test) {
    return !filter.admits({test.name, test.recordings.front()->info.test});
  });
  if (const std::string *pattern = filter.unused())
    return failure("--test {} matches no test. {}", shellWord(*pattern),
                   names.empty() ? "None has run yet"
                                 : "The tests are " + shortList(names, 5));
  return tests;
}

} // namespace covpath::suite
