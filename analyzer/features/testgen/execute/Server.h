// One running program: its process, its socket and the memory that it shares.
// It is a fork server, whose worker makes the calls. See format/Harness.h.

#pragma once

#include "format/Harness.h"
#include "process/Child.h"

#include <memory>

namespace covpath::testgen {

class Server {
public:
  /// The second kind differs in addresses and in what unset memory holds.
  static Expected<std::unique_ptr<Server>>
  start(const std::string &program, const std::string &folder, bool isSecond);
  Server(const Server &) = delete;
  ~Server();

  enum class Result : uint8_t { Done, Ended, TimedOut, Lost };

  /// Unless it is `Done`, the worker is gone, and the next command finds a new
  /// one. If the server itself is `Lost`, so is each later command.
  Result command(format::harness::Message message, double seconds);
  /// Makes sure that the worker has run nothing, and that its folder is empty.
  void refresh();

  format::harness::Shared &shared() { return *memory; }
  uint64_t workersUsed() const { return workers; }

private:
  explicit Server(std::string folder) : folder(std::move(folder)) {}

  Error spawn(const std::string &program, bool isSecond);
  Result await(double seconds);
  bool awaitWorker();

  std::string folder;
  format::harness::Shared *memory = nullptr;
  std::optional<process::Child> child;
  int socket = -1;
  bool isReady = false, isFresh = true;
  uint64_t workers = 0;
};

} // namespace covpath::testgen
