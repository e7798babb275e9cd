// Runs a test in one program, and says what came of it.

#pragma once

#include "testgen/execute/Code.h"
#include "testgen/execute/Image.h"
#include "testgen/execute/Server.h"

namespace covpath::testgen {

/// Some code, built.
struct Program {
  Code code;
  std::string path;
};

/// Makes one comparison give the opposite result wherever a relation holds
/// between its operands.
struct Flip {
  uint32_t comparison = UINT32_MAX; ///< An index into `Code::comparisons`.
  format::harness::Relation where{};
};

struct RunOptions {
  /// More blocks than a test should take.
  static constexpr uint64_t searchSteps = 300'000;

  /// Otherwise it sees what earlier calls have left.
  bool isFresh = false;
  bool isTracing = false;
  uint64_t maxSteps = searchSteps;
  Flip flip;
};

class Runner {
public:
  using Settings = Server::Settings;

  static Expected<Runner> start(const Program &program,
                                const Settings &settings,
                                bool isSecond = false);

  /// Runs the steps in turn, and fills in what is observed of each. Tracing and
  /// flips apply to the last. `signatures` has one for each subject.
  void run(TestCase &test, ArrayRef<Signature> signatures,
           const RunOptions &options);

  const Code &code() const { return program->code; }
  /// Of the latest call.
  const format::harness::Shared &shared() const { return server->shared(); }
  ArrayRef<Contents> contents() const { return blocks; }
  ArrayRef<format::harness::Visit> visits() const;
  ArrayRef<format::harness::Event> events() const;
  ArrayRef<uint32_t> compared() const;

  /// A count of what it has done, in about microseconds.
  uint64_t work() const;

private:
  Runner(const Program &program, Settings settings, bool isSecond)
      : program(&program), settings(std::move(settings)), isSecond(isSecond) {}

  Observation call(const Step &step, const Signature &signature,
                   const RunOptions &options);
  void clearReply();
  Observation judge(uint32_t entry, const Signature &signature,
                    Server::Result result);
  Observation answer(const Signature &signature, const DataValue &input);
  void describeFault(const Signature &signature, Observation &outcome) const;
  std::string peek(uint64_t address, uint64_t length, bool isText);

  const Program *program;
  Settings settings;
  bool isSecond;
  std::unique_ptr<Server> server;
  std::vector<Contents> blocks;
  uint64_t spent = 0;
};

} // namespace covpath::testgen
