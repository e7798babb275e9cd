// Keeps a fork server for each program that is started again and again.

#pragma once

#include "process/ForkServer.h"
#include "run/Tethers.h"

#include <map>

namespace covpath::run {

class ForkServers {
public:
  /// Further programs get none.
  static constexpr size_t maxServers = 64;

  /// Equal for the launches that one server can start.
  static std::string keyOf(const format::Launch &launch);

  explicit ForkServers(const Tethers &tethers) : tethers(tethers) {}

  /// In the place of `Child::start`, for a trial of an instrumented program.
  /// Gives nothing if the program has no server, and then it never has one.
  std::optional<process::Child> fork(size_t slot, const format::Launch &launch,
                                     const process::SpawnOptions &options,
                                     double seconds);

private:
  std::unique_ptr<process::ForkServer>
  startServer(size_t slot, const format::Launch &launch, bool fixesAddresses);

  const Tethers &tethers;
  /// Null for a program that does not serve.
  std::map<std::string, std::unique_ptr<process::ForkServer>> servers;
};

} // namespace covpath::run
