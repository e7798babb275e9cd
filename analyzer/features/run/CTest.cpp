// Lists the tests of a CMake build, with the meaning of their properties.
//
// Running `ctest` once for each test would repeat the fixtures every time, and
// could not give each case a process. So CTest only lists.

#include "run/Suites.h"
#include "support/Paths.h"

#include "process/Emulator.h"
#include "run/CTestOptions.h"
#include "run/Cases.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

#include <cmath>
#include <filesystem>
#include <set>

using namespace llvm;
using covpath::format::Job;
using covpath::format::Texts;

namespace covpath::run {
namespace {

/// A missing value is an empty list, and a single one a list of one.
Texts textsOf(const json::Value *value) {
  Texts texts;
  if (const json::Array *array = value ? value->getAsArray() : nullptr)
    for (const json::Value &element : *array)
      append_range(texts, textsOf(&element));
  else if (auto text = value ? value->getAsString() : std::nullopt)
    texts.push_back(text->str());
  return texts;
}

struct Test {
  Job job;
  Texts sets, cleans, uses;
};

/// Applies one entry of ENVIRONMENT_MODIFICATION: NAME=OPERATION:VALUE.
Error modify(format::Launch &launch, const format::Launch &original,
             StringRef entry) {
  auto [name, rest] = entry.split('=');
  auto [operation, value] = rest.split(':');
  std::optional<std::string> result;
  std::string old = process::variableOf(launch, name).value_or("");
  auto [kind, side] = operation.rsplit('_');
  if (operation == "set") {
    result = value;
  } else if (operation == "reset") {
    result = process::variableOf(original, name);
  } else if (is_contained({"string", "path_list", "cmake_list"}, kind) &&
             is_contained({"append", "prepend"}, side)) {
    StringRef joint = kind == "path_list" ? ":" : ";";
    if (old.empty() || kind == "string")
      joint = "";
    result = side == "append" ? (old + joint + value).str()
                              : (value + joint + old).str();
  } else if (operation != "unset") {
    return failure("its ENVIRONMENT_MODIFICATION has the unknown operation {}",
                   operation);
  }
  launch.environment.push_back(name.str() + (result ? "=" + *result : ""));
  return Error::success();
}

Error applyProperties(const json::Object &properties, Test &test) {
  auto texts = [&](StringRef name) { return textsOf(properties.get(name)); };
  auto isSet = [&](StringRef name) {
    return properties.getBoolean(name).value_or(false);
  };
  format::Launch &launch = test.job.launch;
  if (auto directory = properties.getString("WORKING_DIRECTORY"))
    launch.directory =
        std::filesystem::path(launch.directory) / directory->str();
  launch.environment = {"CTEST_INTERACTIVE_DEBUG_MODE=1"};
  append_range(launch.environment, texts("ENVIRONMENT"));
  const format::Launch original = launch;
  for (const std::string &entry : texts("ENVIRONMENT_MODIFICATION"))
    COVPATH_TRY(modify(launch, original, entry));

  format::Expectation &expected = test.job.expectation;
  expected.passPatterns = texts("PASS_REGULAR_EXPRESSION");
  expected.failPatterns = texts("FAIL_REGULAR_EXPRESSION");
  expected.skipPatterns = texts("SKIP_REGULAR_EXPRESSION");
  for (const std::string &file : texts("REQUIRED_FILES"))
    expected.requiredFiles.push_back(std::filesystem::path(launch.directory) /
                                     file);
  expected.willFail = isSet("WILL_FAIL");
  if (auto code = properties.getInteger("SKIP_RETURN_CODE"))
    expected.skipExits = {static_cast<uint32_t>(*code)};
  if (auto seconds = properties.getNumber("TIMEOUT"))
    expected.timeoutMicroseconds =
        std::llround(std::clamp(*seconds, 0.0, 1e9) * 1e6);

  test.sets = texts("FIXTURES_SETUP");
  test.cleans = texts("FIXTURES_CLEANUP");
  test.uses = texts("FIXTURES_REQUIRED");
  test.job.ties = {
      texts("DEPENDS"),    {},
      texts("DEPENDS"),    texts("RESOURCE_LOCK"),
      isSet("RUN_SERIAL"), !test.sets.empty() || !test.cleans.empty()};
  return Error::success();
}

/// Empty if the build's cache has none of that name.
std::string cacheEntry(const std::string &build, const std::string &name) {
  std::string cache = contentsOf(build + "/CMakeCache.txt");
  StringRef line =
      StringRef(cache).split('\n' + name + ':').second.split('\n').first;
  return line.split('=').second.str();
}

/// CMake adds the emulator only where a test names a target, and not a path.
void addEmulator(Texts &command, StringRef emulator) {
  if (command.empty() || !process::foreignProcessorOf(command.front()))
    return;
  SmallVector<StringRef> parts;
  SplitString(emulator, parts, ";");
  Texts words(parts.begin(), parts.end());
  command.insert(command.begin(), words.begin(), words.end());
}

/// Leaves out the disabled tests.
Expected<std::vector<Test>> readTests(const json::Array &entries,
                                      const Job &pattern, Notes &notes) {
  std::vector<Test> tests;
  std::map<std::string, Texts> unfollowed;
  std::string emulator =
      cacheEntry(pattern.launch.directory, "CMAKE_CROSSCOMPILING_EMULATOR");
  for (const json::Value &value : entries) {
    const json::Object *entry = value.getAsObject();
    if (!entry)
      continue;
    json::Object properties;
    if (const json::Array *list = entry->getArray("properties"))
      for (const json::Value &item : *list)
        if (const json::Object *property = item.getAsObject())
          if (const json::Value *content = property->get("value"))
            properties[property->getString("name").value_or("").str()] =
                *content;
    if (properties.getBoolean("DISABLED").value_or(false))
      continue;
    Job &job = tests.emplace_back(pattern).job;
    job.name = job.unit = entry->getString("name").value_or("");
    for (const char *name : {"TIMEOUT_AFTER_MATCH", "RESOURCE_GROUPS"})
      if (properties.get(name))
        unfollowed[name].push_back(job.name);
    job.launch.arguments = textsOf(entry->get("command"));
    if (Error error = applyProperties(properties, tests.back()))
      return failure("cannot run the test {}: {}", job.name,
                     toString(std::move(error)));
    addEmulator(job.launch.arguments, emulator);
    findEmulator(job.launch);
    if (job.launch.arguments.empty())
      job.launch.arguments = {""};
    else
      job.program = sys::path::filename(absolutePath(job.launch.arguments[0]));
  }
  for (const auto &[property, names] : unfollowed)
    notes.push_back(fmt::format("warning: covpath does not follow {}, of {}",
                                property, shortList(names)));
  return tests;
}

void tieFixtures(std::vector<Test> &tests) {
  StringMap<Texts> setups, cleanups, users;
  for (const Test &test : tests)
    for (auto [fixtures, units] : {std::pair{&test.sets, &setups},
                                   {&test.cleans, &cleanups},
                                   {&test.uses, &users}})
      for (const std::string &fixture : *fixtures)
        (*units)[fixture].push_back(test.job.unit);
  for (Test &test : tests) {
    format::Ties &ties = test.job.ties;
    // CTest lists a fixture's users among what its cleanup depends on.
    for (const std::string &fixture : test.cleans) {
      std::set<std::string> waitedFor(users[fixture].begin(),
                                      users[fixture].end());
      std::erase_if(ties.needs, [&](const std::string &unit) {
        return waitedFor.contains(unit);
      });
      append_range(ties.after,
                   concat<std::string>(users[fixture], setups[fixture]));
      append_range(ties.needs, setups[fixture]);
    }
    for (const std::string &fixture : test.uses)
      for (Texts *list : {&ties.after, &ties.setups, &ties.needs})
        append_range(*list, setups[fixture]);
    for (const std::string &fixture : concat<std::string>(test.uses, test.sets))
      append_range(ties.needs, cleanups[fixture]);
    for (Texts *list : {&ties.after, &ties.setups, &ties.needs}) {
      std::erase(*list, test.job.unit);
      llvm::sort(*list);
      list->erase(llvm::unique(*list), list->end());
    }
  }
}

Expected<json::Value> askCTest(const Job &pattern) {
  format::Launch launch = pattern.launch;
  launch.arguments.insert(launch.arguments.begin(),
                          {"ctest", "--show-only=json-v1"});
  process::Completion ctest = COVPATH_TRY(process::run(launch));
  const std::string &output = ctest.output;
  // Warnings may stand round the list.
  size_t start = output.starts_with("{") ? 0 : output.find("\n{");
  Expected<json::Value> list =
      json::parse(StringRef(output).slice(start, output.rfind("\n}") + 2));
  if (list && ctest.succeeded() && list->getAsObject() &&
      list->getAsObject()->getArray("tests"))
    return list;
  consumeError(list.takeError());
  return failure("ctest cannot list the tests in {} ({}): {}", launch.directory,
                 ctest.text(), StringRef(output).trim().take_front(300));
}

/// The time limit that `include(CTest)` sets for a test without one.
uint64_t defaultTimeout(const std::string &build) {
  std::string settings = contentsOf(build + "/DartConfiguration.tcl");
  uint32_t seconds = 0;
  StringRef(settings)
      .split("\nTimeOut:")
      .second.split('\n')
      .first.trim()
      .getAsInteger(10, seconds);
  return seconds * uint64_t{1'000'000};
}

/// The builds that share the folder; empty for most generators.
std::string configurationsIn(const std::string &build) {
  return StringRef(cacheEntry(build, "CMAKE_GENERATOR"))
                 .contains("Multi-Config")
             ? join(split(cacheEntry(build, "CMAKE_CONFIGURATION_TYPES"), ';'),
                    ", ")
             : "";
}

void noteCustomSteps(const std::string &build, Notes &notes) {
  std::string custom = contentsOf(build + "/CTestCustom.cmake") +
                       contentsOf(build + "/CTestCustom.ctest");
  for (StringRef name : {"CTEST_CUSTOM_PRE_TEST", "CTEST_CUSTOM_POST_TEST"})
    if (StringRef(custom).contains(name))
      notes.push_back(fmt::format(
          "warning: covpath does not run the commands of {}", name));
}

/// Several CTest tests may run the same case of one program.
void makeNamesDistinct(std::vector<Job> &jobs) {
  std::map<std::pair<std::string, std::string>, size_t> uses;
  for (const Job &job : jobs)
    ++uses[{job.program, job.name}];
  for (Job &job : jobs) {
    if (uses[{job.program, job.name}] == 1)
      continue;
    std::string stem =
        job.name == job.unit ? job.name : job.unit + ":" + job.name;
    job.name = stem;
    for (size_t copy = 1; uses.contains({job.program, job.name}); ++copy)
      job.name = fmt::format("{} #{}", stem, copy);
    uses[{job.program, job.name}] = 1;
  }
}

} // namespace

Expected<Suite> listCTest(const std::string &build, const Job &pattern,
                          Notes &notes) {
  Job common = pattern;
  std::string folder = common.launch.directory = absolutePath(build);
  if (!sys::fs::exists(folder + "/CTestTestfile.cmake"))
    return failure("--ctest {}: there is no CTestTestfile.cmake. Name a CMake "
                   "build folder whose project calls enable_testing()",
                   build);
  CTestOptions given = COVPATH_TRY(readCTestOptions(pattern.launch.arguments));
  common.launch.arguments = given.selection;
  if (given.configuration.empty())
    given.configuration =
        process::variableOf(common.launch, "CMAKE_CONFIG_TYPE").value_or("");
  std::string configurations = configurationsIn(folder);
  if (!configurations.empty() && given.configuration.empty())
    return failure(
        "--ctest {} has several configurations ({}). Name the one to "
        "test, as in `-- -C Debug`",
        build, configurations);
  noteCustomSteps(folder, notes);
  uint64_t &timeout = common.expectation.timeoutMicroseconds;
  if (timeout == 0 ||
      (given.timeoutMicroseconds != 0 && given.timeoutMicroseconds < timeout))
    timeout = given.timeoutMicroseconds;
  if (timeout == 0)
    timeout = defaultTimeout(folder);
  process::ScratchFolder scratch =
      COVPATH_TRY(process::ScratchFolder::create());
  // CTest may start programs to discover their tests.
  common.launch.environment = {"COVPATH_DIR=" + scratch.path("unused")};
  json::Value list = COVPATH_TRY(askCTest(common));
  auto tests = COVPATH_TRY(
      readTests(*list.getAsObject()->getArray("tests"), common, notes));
  if (tests.empty())
    return failure("--ctest {}: CTest lists no test to run", build);
  tieFixtures(tests);

  const Texts &options = pattern.launch.arguments;
  Suite suite{suiteKey("ctest", folder, options), options.empty(), {}, folder};
  suite.configuration = configurations.empty() ? "" : given.configuration;
  suite.parallel = given.parallel;
  CaseLister lister(scratch, notes);
  for (const Test &test : tests) {
    std::vector<Job> cases = COVPATH_TRY(lister.split(test.job));
    if (cases.empty())
      notes.push_back(test.job.name + " selects no case, and is left out");
    // As where gtest_discover_tests made a test for each case.
    if (cases.size() == 1 && test.job.launch.arguments.size() > 1)
      cases.front().name = test.job.name;
    append_range(suite.jobs, cases);
  }
  makeNamesDistinct(suite.jobs);
  return suite;
}

} // namespace covpath::run
