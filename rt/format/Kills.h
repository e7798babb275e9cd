// A kills file: what `covpath mutate` has found out. It is a `SealedHeader` and
// then a `Kills`, stored by Fields.h. See docs/formats.md.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace covpath::format {

/// From best to worst. Only the first two can kill a mutant.
enum class Trust : uint8_t {
  Full,
  NotItsOutput, ///< That varies from run to run.
  Flaky,
  Fails, ///< With no mutant, when it runs by itself.
  Last = Fails
};

/// What one run of a test takes.
struct Cost {
  uint64_t steps = 0, forks = 0, microseconds = 0;
  uint64_t memoryBytes = 0, writtenBytes = 0;

  static void fields(auto &self, auto &io) {
    io(self.steps, self.forks, self.microseconds, self.memoryBytes,
       self.writtenBytes);
  }
};

/// The sites of one map that a test has reached.
struct Visits {
  uint64_t map = 0;
  std::vector<uint32_t> gaps; ///< From each site's number to the next's.
  std::string bits;           ///< For each, as in a `TrialNote`.

  static void fields(auto &self, auto &io) {
    io(self.map, self.gaps, self.bits);
  }
};

/// A file that was read while a test ran.
struct DataFile {
  std::string path;
  uint64_t hash = 0;

  static void fields(auto &self, auto &io) { io(self.path, self.hash); }
};

/// What a test does with no mutant.
struct Survey {
  uint64_t test = 0;    ///< A hash of its names.
  uint64_t run = 0;     ///< The id of the run file that it follows.
  uint64_t program = 0; ///< A hash of the program's file.
  /// Changes when that file does while none of its maps do, and with `files`.
  uint64_t salt = 0;
  /// A hash of all that is known to decide what the test does.
  uint64_t fingerprint = 0;
  Trust trust = Trust::Full;
  std::string cause; ///< Of distrust.
  bool passes = false;
  uint64_t output = 0;    ///< A hash of its standard output and exit status.
  bool isInDoubt = false; ///< It has killed a mutant since its last control.
  Cost cost;
  std::vector<Visits> visits; ///< For each map that it loads.
  std::vector<DataFile> files;

  static void fields(auto &self, auto &io) {
    io(self.test, self.run, self.program, self.salt, self.fingerprint,
       self.trust, self.cause, self.passes, self.output, self.isInDoubt,
       self.cost, self.visits, self.files);
  }
};

/// How one mutant has fared. The lists hold indexes into `Kills::hashes`.
struct Fate {
  uint64_t mutant = 0;
  std::vector<uint32_t> killers, spared; ///< Tests, by their fingerprints.
  /// Functions that these results depend on, beside the tests' own.
  std::vector<uint32_t> functions;

  static void fields(auto &self, auto &io) {
    io(self.mutant, self.killers, self.spared, self.functions);
  }
};

struct Kills {
  uint64_t written = 0; ///< Nanoseconds since 1970.
  bool comparesOutput = false;
  uint64_t shard = 0; ///< `N << 32 | I` for `--shard I/N`, or else 0.
  std::vector<Survey> surveys;
  std::vector<uint64_t> hashes;
  std::vector<Fate> fates;

  static void fields(auto &self, auto &io) {
    io(self.written, self.comparesOutput, self.shard, self.surveys, self.hashes,
       self.fates);
  }
};

} // namespace covpath::format
