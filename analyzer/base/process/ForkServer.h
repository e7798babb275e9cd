// An instrumented program that waits at its start, and makes copies of itself.
// See format/ForkServer.h.

#pragma once

#include "process/Child.h"

namespace covpath::process {

class ForkServer {
public:
  /// Starts the program, once it has put the setting that it is given in the
  /// program's tether.
  using Starter = function_ref<Expected<Child>(const std::string &setting,
                                               SpawnOptions options)>;

  /// Fails if the program does not serve, or if its copies would share
  /// something that new processes do not.
  static Expected<std::unique_ptr<ForkServer>> start(Starter starter);
  ForkServer(const ForkServer &) = delete;
  ~ForkServer();

  /// In the place of `Child::start`. Only the launch's input and directory, and
  /// the options' files, can differ from the server's. The copy gets the tether
  /// that a new process would. After a failure, the server is of no more use.
  Expected<Child> fork(const format::Launch &launch,
                       const SpawnOptions &options, double seconds);

private:
  explicit ForkServer(int socket) : socket(socket) {}
  Expected<pid_t> receiveId() const;

  int socket;
  std::optional<Child> server;
};

} // namespace covpath::process
