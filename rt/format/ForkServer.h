// How covpath talks to a fork server: a test program that has stopped before
// its first instrumented code, and makes a copy of itself for each run. That
// saves the work of the kernel and the dynamic loader, which is most of what a
// small test costs.
//
// The two share a SOCK_SEQPACKET socket. The server sends its own process id.
// After that, it answers each `ForkRequest` with the id of a copy. Each id is a
// `long`, or an error number negated. A copy is a child of covpath, not of the
// server, and finds its variables through its tether (see Tether.h).

#pragma once

#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>

namespace covpath::format {

/// In the server's own tether: the number of the socket's descriptor.
inline constexpr char serverVariable[] = "COVPATH_FORK_SERVER_V1";

/// It is sent without the unused end of `paths`.
struct ForkRequest {
  uint64_t tether;
  /// Standard input, output and error, and the working directory, each ended by
  /// a zero byte. If the third is empty, errors go to the output.
  std::array<char, size_t{4} * PATH_MAX> paths;
};

} // namespace covpath::format
