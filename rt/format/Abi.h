// The interface between instrumented code and the runtime.
//
// Every name ends in the interface's version. A change to this file needs new
// names, and the runtime must go on serving the old ones.

#ifndef COVPATH_FORMAT_ABI_H
#define COVPATH_FORMAT_ABI_H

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
};

/// The positions of the fields of `Module` that instrumented code uses.
enum ModuleField : uint8_t {
  RecordField = 0,
  DetachField = 1,
  RanEarlyField = 8
};

} // namespace covpath::abi

#endif
