// The processors that covpath can measure, as the plugin and the command know
// them. Either may run on one and serve another.

#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace covpath::cpu {

struct Processor {
  /// As a target triple starts. A runtime for another processor than the host's
  /// lies in lib/covpath/NAME.
  std::string_view name;
  uint16_t elfMachine;
  /// Inline assembly that takes a system call's number and three arguments.
  const char *systemCall, *constraints;
  unsigned writeCall;
  /// A call leaves its return address on the stack, and not in a register.
  bool pushesReturnAddress;
  bool hasSignedChar; ///< Unless a flag says otherwise.
};

inline constexpr std::array<Processor, 2> processors{{
    {"x86_64", 62, "syscall", "={ax},0,{di},{si},{dx},~{rcx},~{r11},~{memory}",
     1, true, true},
    {"aarch64", 183, "svc 0", "={x0},{x8},0,{x1},{x2},~{memory}", 64, false,
     false},
}};

#ifdef __x86_64__
inline constexpr const Processor &host = processors[0];
#else
inline constexpr const Processor &host = processors[1];
#endif

/// Null if covpath does not know it.
constexpr const Processor *findProcessor(std::string_view name) {
  for (const Processor &processor : processors)
    if (processor.name == name)
      return &processor;
  return nullptr;
}

} // namespace covpath::cpu
