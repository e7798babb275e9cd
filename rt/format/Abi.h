// The interface between instrumented code and the runtime.
//
// Every name ends in the interface's version. New hooks and kinds can be added,
// but any other change needs new names, and the runtime must go on serving the
// old ones.

#pragma once

#include <cstdint>

namespace covpath::abi {

/// The section that holds one `Module` for each instrumented object file.
inline constexpr char moduleSection[] = "covpath_modules_v1";
/// The section that holds the maps, one after another.
inline constexpr char mapSection[] = "covpath_maps";
/// `void attach(Module *begin, Module *end)`, called once by each program or
/// shared library with the bounds of its module section.
inline constexpr char attachSymbol[] = "covpath_attach_v1";
inline constexpr char runtimeLibrary[] = "libcovpath_rt.so.1";

/// `void hook(int Hook, const void *, size_t count)`. covpath.h repeats the
/// name and the values that it uses.
enum Hook : uint8_t {
  BeginTest = 1, ///< Takes the name.
  EndTest,
  // These four apply only under `covpath run`, or with a skip list.
  WatchUnity, ///< Takes the address of `Unity`, and the next test's line.
  BeginUnityTest,
  EndFrameworkTest,
  WrapCmockaTests, ///< Takes the address of a pointer to `struct CMUnitTest`s.
  /// Takes a test's name, and the address of an `int` to set if it is skipped.
  AskAboutTest,
  AskAboutFunction, ///< Takes a `Gate`, and the function's first id.
  AttachSites,      ///< Takes `Sites`.
  /// Takes `Sites`, and `site << 16 | all << 8 | seen`. The last two are bits
  /// of a `format::TrialNote`: all that the site has, and those that hold now.
  VisitSite
};

/// Some of a function's ids, counted from its first, and what they show.
struct IdRange {
  /// An empty range of the kind `HasGate` says that the function has a `Gate`.
  enum Kind : uint8_t { Other, Ending, TailCall, BeforePointerCall, HasGate };
  uint32_t kind, first, count;
};

/// Lets the runtime make a test of a function. `rangeCount` ranges follow, and
/// then the qualified name, padded with zeros to `size` bytes in all.
struct FunctionEntry {
  uint32_t size, firstId, idCount, rangeCount;
};

struct Module {
  /// `void record(uint32_t id, uintptr_t frame, Module *)`, which preserves
  /// every register. Null until the module is attached.
  void *record;
  /// `void detach(Module *begin)`. Set in the first module of a section.
  void *detach;
  /// One byte for each id. Instrumented code skips the ids that are set.
  uint8_t *seen;
  const uint8_t *map;
  uint64_t mapSize;
  uint64_t mapId;
  uint32_t idCount;
  /// Added to this module's ids to make them unique in the process.
  uint32_t firstId;
  /// Set if code ran before the module was attached; `seen` then says which.
  uint64_t ranEarly;
  /// Null until the module is attached.
  void *hook;
  /// One after another, up to one of size 0.
  const FunctionEntry *functions;
};

/// How a function that may be a test asks whether it is to return at once.
struct Gate {
  const Module *module;
  /// The module's functions ask only while this is set.
  uint8_t *asks;
  uint8_t skips; ///< The answer.
};

/// The switches of a module's mutants. See format/Sites.h.
struct Sites {
  const Module *module;
  /// One for each site. The low byte has the bits that the runtime wants to be
  /// told of. The high byte is 0, or 1 more than the mutation that is on.
  uint16_t *states;
  uint32_t entryCount, count;
};

/// The positions of the fields of `Module` that instrumented code uses.
enum ModuleField : uint8_t {
  RecordField = 0,
  DetachField = 1,
  MapSizeField = 4,
  MapIdField = 5,
  IdCountField = 6,
  RanEarlyField = 8,
  HookField = 9
};

/// What `covpath run` tells the runtime, beside the public variables. The lists
/// have one glob on each line.
inline constexpr char runVariable[] = "COVPATH_RUN";
inline constexpr char testFunctionsVariable[] = "COVPATH_TEST_FUNCTIONS";
inline constexpr char testCallersVariable[] = "COVPATH_TEST_CALLERS";
/// The path of a `format::TrialPage`.
inline constexpr char trialVariable[] = "COVPATH_TRIAL";

/// Public: the path of a skip list.
inline constexpr char skipVariable[] = "COVPATH_SKIP";
/// Public: `MAP.SITE.MUTATION` in hex for each site to switch on, with commas
/// between them.
inline constexpr char mutantVariable[] = "COVPATH_MUTANT";

} // namespace covpath::abi
