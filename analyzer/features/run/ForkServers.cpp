// Keeps a fork server for each program that is started again and again.

#include "run/ForkServers.h"

#include "format/Abi.h"
#include "format/Fields.h"
#include "support/DebugLog.h"

using namespace llvm;
using covpath::process::Child;
using covpath::process::ForkServer;

namespace covpath::run {

std::string ForkServers::keyOf(const format::Launch &launch) {
  std::string key;
  format::FieldWriter{key}(launch.arguments, launch.directory,
                           withoutTethered(launch).environment);
  return key;
}

std::unique_ptr<ForkServer>
ForkServers::startServer(size_t slot, const format::Launch &launch,
                         bool fixesAddresses) {
  format::Launch bare = withoutTethered(launch);
  bare.input.clear();
  // With this, a process that loses its tether still records nothing.
  bare.environment.push_back(abi::mutantVariable + std::string("=0"));
  auto server =
      ForkServer::start([&](const std::string &setting,
                            process::SpawnOptions options) -> Expected<Child> {
        if (!tethers.tie(slot, setting))
          return failure("it cannot be tethered");
        options.fixesAddresses = fixesAddresses;
        return Child::start(bare, options);
      });
  tethers.untie(slot);
  if (server)
    return std::move(*server);
  logFailure(fmt::format("{} is no fork server: {}", launch.arguments.front(),
                         toString(server.takeError())));
  return nullptr;
}

std::optional<Child> ForkServers::fork(size_t slot,
                                       const format::Launch &launch,
                                       const process::SpawnOptions &options,
                                       double seconds) {
  auto [entry, isNew] = servers.try_emplace(keyOf(launch));
  std::unique_ptr<ForkServer> &server = entry->second;
  if (isNew && servers.size() <= maxServers)
    server = startServer(slot, launch, options.fixesAddresses);
  if (!server)
    return std::nullopt;
  if (tethers.tie(slot, tetheredSettings(launch)))
    if (auto copy = valueOrLog(server->fork(launch, options, seconds)))
      return copy;
  server.reset();
  return std::nullopt;
}

} // namespace covpath::run
