// One running program: its process, its socket and the memory that it shares.
// It is a fork server, whose worker makes the calls. See format/Harness.h.

#pragma once

#include "format/Harness.h"
#include "process/Child.h"
#include "process/Confinement.h"

#include <memory>

namespace covpath::testgen {

class Server {
public:
  struct Settings {
    std::string folder; ///< It makes a folder of its own in there.
    double seconds;     ///< For one call.
    process::Confinement confinement;
    /// Otherwise the program can write only in its TMPDIR.
    bool mayWriteWhereItStarts = true;
    /// More to pass on, as in `process::SpawnOptions`.
    std::vector<std::pair<int, int>> descriptors;
  };

  /// The second kind differs in addresses and in what unset memory holds.
  static Expected<std::unique_ptr<Server>>
  start(const std::string &program, const Settings &settings, bool isSecond);
  Server(const Server &) = delete;
  ~Server();

  enum class Result : uint8_t { Done, Ended, TimedOut, Lost };

  /// Unless it is `Done`, the worker is gone, and the next command finds a new
  /// one. If the server itself is `Lost`, so is each later command.
  Result command(format::harness::Message message, double seconds);
  /// Makes sure that the worker has run nothing, and that its folder is empty.
  void refresh();

  /// Why the latest command has not finished, as a clause.
  std::string failureText(Result result) const;

  format::harness::Shared &shared() { return *memory; }
  uint64_t workersUsed() const { return workers; }

private:
  explicit Server(std::string folder) : folder(std::move(folder)) {}

  Error spawn(const std::string &program, const Settings &settings,
              bool isSecond);
  Result await(double seconds);
  bool awaitWorker();

  std::string folder;
  double callSeconds = 0;
  format::harness::Shared *memory = nullptr;
  std::optional<process::Child> child;
  int socket = -1;
  bool isReady = false, isFresh = true;
  uint64_t workers = 0;
};

/// A text of the shared memory, which the code may have overwritten.
std::string textIn(const char (&field)[256]);

/// The type that a `std::type_info` names.
std::string typeNamed(StringRef mangled);

} // namespace covpath::testgen
