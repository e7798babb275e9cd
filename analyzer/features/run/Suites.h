// Lists the tests of a suite as jobs.

#pragma once

#include "run/Answers.h"

namespace covpath::run {

struct Suite {
  /// Identifies the list, so that tests that leave it can be retired.
  std::string key;
  /// It also holds the tests of each suite whose key starts with this one.
  bool hasVariants = false;
  std::vector<format::Job> jobs; ///< No two share a program and a name.
  std::string build;             ///< A folder whose objects all count.
  std::string configuration;     ///< Of those, if the folder has several.
  size_t parallel = 0;           ///< As the suite's own options ask; or 0.
};

/// Each of these copies `pattern` for every job. Its launch holds what follows
/// `--` on the command line.
Expected<Suite> listProgram(const format::Job &pattern, Notes &notes);
Expected<Suite> listInputs(const std::string &folder,
                           const format::Job &pattern,
                           const std::string &dataFolder);
/// Each `NAME.in` is a test, which must print its answer.
Expected<Suite> listAnswered(const std::string &folder,
                             const format::Job &pattern,
                             const Leniency &leniency);
Expected<Suite> listCommands(const std::string &file,
                             const format::Job &pattern, Notes &notes);
/// The launch's arguments are options of `ctest`.
Expected<Suite> listCTest(const std::string &build, const format::Job &pattern,
                          Notes &notes);

/// Joins the parts of a `Suite::key`.
std::string suiteKey(StringRef kind, StringRef path,
                     const format::Texts &arguments);
struct SuiteKey {
  std::string kind, path;
  std::vector<std::string> arguments;
};
SuiteKey splitSuiteKey(StringRef key);

/// "--ctest /home/me/build". Variants of a suite have one name.
std::string suiteName(StringRef key);

/// The jobs at these indices, with all that they need.
std::vector<format::Job> withNeeds(const std::vector<format::Job> &jobs,
                                   std::vector<size_t> chosen);

/// Every `count`th job, from job `index`, with all that these need.
std::vector<format::Job> shardOf(const std::vector<format::Job> &jobs,
                                 size_t index, size_t count);

/// Sets aside the command's emulator, if it has one.
void findEmulator(format::Launch &launch);

} // namespace covpath::run
