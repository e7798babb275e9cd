// Gathers recordings and run files into named tests.

#pragma once

#include "store/Data.h"

namespace covpath::suite {

enum class TestKind : uint8_t {
  Process, ///< It has its processes to itself.
  Case,    ///< One of several that a process ran in turn.
  Host     ///< What such a process ran outside its cases.
};

struct Test {
  std::string name; ///< Unique, and valid UTF-8.
  std::string program;
  std::string givenName; ///< Without the program's name in front.
  TestKind kind = TestKind::Process;
  std::vector<const store::Recording *> recordings; ///< Oldest first.
  /// Those that started it or its host. The rest is known only if there is one.
  std::vector<const format::Run *> runs;
  std::optional<format::TestOutcome> outcome; ///< The worst of its runs.
  std::optional<uint64_t> microseconds;

  /// Whether it is a case that a skip list can keep from running.
  bool canBeSkipped() const {
    return kind == TestKind::Case &&
           llvm::all_of(recordings, [](const store::Recording *recording) {
             uint16_t caseKind = recording->info.header.caseKind;
             return caseKind == format::NoCase ||
                    format::canBeSkipped(caseKind);
           });
  }

  bool hasPassed() const {
    return !outcome || outcome == format::TestOutcome::Passed;
  }
  /// Null unless `covpath run` ran it.
  const format::Job *job() const {
    return runs.empty() ? nullptr : &runs.front()->job;
  }
};

using Tests = IdVector<TestId, Test>;

/// "passed", "timed-out" and so on.
StringRef outcomeName(format::TestOutcome outcome);

/// Those that failed, timed out, crashed or could not start.
size_t failedCount(const Tests &tests);

/// Sorted by name.
Tests gatherTests(const store::Data &data);
/// Only those that `folders` hold, which are some of the data's.
Expected<Tests> gatherTestsIn(const store::Data &data,
                              ArrayRef<std::string> folders);

/// Which tests match one of the patterns of `option`, by their name or perhaps
/// by their program's. A pattern that matches nothing is an error.
Expected<std::vector<bool>> matchTests(const Tests &tests, StringRef option,
                                       ArrayRef<std::string> patterns,
                                       bool byProgramToo = false);

/// Leaves the tests that `--test` selects: all, if it has no pattern.
Error selectTests(Tests &tests, ArrayRef<std::string> patterns);

} // namespace covpath::suite
