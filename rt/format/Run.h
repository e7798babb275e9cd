// A run file: how `covpath run` started one test, and how that ended. It is a
// `SealedHeader` and then a `Run`, stored by Fields.h. See docs/formats.md.

#pragma once

#include "format/Files.h"
#include "format/Launch.h"

#include <string>
#include <vector>

namespace covpath::format {

/// From best to worst.
enum class TestOutcome : uint8_t {
  Passed,
  Skipped,
  NotRun, ///< It could not start, or the program did not run just this test.
  Failed,
  TimedOut,
  Crashed,
  Last = Crashed
};

enum class FrameworkId : uint8_t {
  None,
  GoogleTest,
  Catch2v2,
  Catch2v3,
  Doctest,
  BoostTest,
  Last = BoostTest
};

/// What counts as a pass. The patterns are CTest's, for the test's output.
struct Expectation {
  std::vector<uint32_t> okExits{0}, skipExits;
  Texts passPatterns, failPatterns, skipPatterns, requiredFiles;
  bool willFail = false;
  uint64_t timeoutMicroseconds = 0;

  static void fields(auto &self, auto &io) {
    io(self.okExits, self.skipExits, self.passPatterns, self.failPatterns,
       self.skipPatterns, self.requiredFiles, self.willFail,
       self.timeoutMicroseconds);
  }
};

/// How a test stands to others. The lists of tests hold `Job::unit`s.
struct Ties {
  Texts after;  ///< These run first.
  Texts setups; ///< These must also pass.
  Texts needs;  ///< These must be kept if it is.
  Texts locks;
  bool runsAlone = false;
  bool isFixture = false;

  static void fields(auto &self, auto &io) {
    io(self.after, self.setups, self.needs, self.locks, self.runsAlone,
       self.isFixture);
  }
};

/// One test, ready to run.
struct Job {
  std::string name, program;
  std::string unit;      ///< The CTest test that it is or is a part of, if any.
  uint32_t position = 0; ///< In its suite.
  Launch launch;         ///< Without the arguments that select the case.
  FrameworkId framework = FrameworkId::None;
  std::string caseName;   ///< As the framework lists it.
  uint32_t caseIndex = 0; ///< In that list, from 1.
  Expectation expectation;
  Ties ties;
  Texts testFunctions, testCallers;

  static void fields(auto &self, auto &io) {
    io(self.name, self.program, self.unit, self.position, self.launch,
       self.framework, self.caseName, self.caseIndex, self.expectation,
       self.ties, self.testFunctions, self.testCallers);
  }
};

/// What Unity or cmocka printed about one of the tests in a process.
struct CaseResult {
  std::string name;
  TestOutcome outcome = TestOutcome::Passed;

  static void fields(auto &self, auto &io) { io(self.name, self.outcome); }
};

struct Run {
  uint64_t id = 0;   ///< Its traces carry it.
  std::string suite; ///< Identifies the list of tests that it came from.
  /// A run whose job has no name stands for the suite, and only has `maps`.
  Job job;
  TestOutcome outcome = TestOutcome::NotRun;
  uint64_t microseconds = 0;
  /// What the framework measured for the case alone, without start-up.
  uint64_t caseMicroseconds = 0;
  std::vector<CaseResult> cases;
  /// Other cases that ran: it depends on them, or no filter tells them from it.
  Texts alsoRan;
  std::vector<uint64_t> maps; ///< Of the build's objects.

  static void fields(auto &self, auto &io) {
    io(self.id, self.suite, self.job, self.outcome, self.microseconds,
       self.caseMicroseconds, self.cases, self.alsoRan, self.maps);
  }
};

/// The traces that the runs of one `covpath run` left, so that the loss of one
/// is noticed. It is stored like a run.
struct Inventory {
  struct Entry {
    uint64_t run = 0, trace = 0; ///< The numbers in their files' names.

    static void fields(auto &self, auto &io) { io(self.run, self.trace); }
  };
  uint64_t id = 0;
  std::vector<Entry> entries;

  static void fields(auto &self, auto &io) { io(self.id, self.entries); }
};

/// The files that some runs have used. It is stored like a run.
struct Dependencies {
  struct File {
    std::string path;
    /// Of its bytes, or of a folder's names. 0 if it is missing.
    uint64_t hash = 0;
    uint64_t code = 0; ///< If it holds maps, the sum of their ids.
    uint64_t libraries =
        0; ///< Then also a hash of the names of those that it needs.
    bool isOutput = false; ///< A test has written it, so it has no hash.

    static void fields(auto &self, auto &io) {
      io(self.path, self.hash, self.code, self.libraries, self.isOutput);
    }
  };
  /// The lists hold indexes into `files`.
  struct Entry {
    uint64_t run = 0;
    std::vector<uint32_t> reads, writes;

    static void fields(auto &self, auto &io) {
      io(self.run, self.reads, self.writes);
    }
  };
  uint64_t id = 0;
  bool isComplete = true; ///< The watch on the folders has lost nothing.
  std::vector<File> files;
  std::vector<Entry> entries;
  /// Runs that were found to be affected. Their cause may be gone before they
  /// are replaced.
  std::vector<uint64_t> due;

  static void fields(auto &self, auto &io) {
    io(self.id, self.isComplete, self.files, self.entries, self.due);
  }
};

} // namespace covpath::format
