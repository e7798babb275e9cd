// Calls the real code with an input, and says what came of it.

#ifndef COVPATH_HARNESS_RUNNER_H
#define COVPATH_HARNESS_RUNNER_H

#include "harness/Code.h"
#include "harness/Image.h"
#include "harness/Server.h"

namespace covpath::harness {

/// Some code, built.
struct Program {
  Code code;
  std::string path;
};

struct Outcome {
  enum Kind : uint8_t {
    Answered,
    Illegal, ///< By the predicate, or by an assertion of the function itself.
    Fault,
    TooLong,
    Unusable, ///< No test could hold the input or the answer.
    Last = Unusable
  };
  Kind kind = Answered;
  std::string what; ///< As a clause, unless it has answered.
  std::string file;
  uint32_t line = 0;
  signature::Answer answer;
  std::optional<unsigned> overrun; ///< The parameter whose bounds it has left.
};

struct Call {
  /// More blocks than a test should take.
  static constexpr uint64_t searchSteps = 300'000;

  /// Otherwise it sees what earlier calls have left.
  bool isFresh = false;
  bool isTracing = false;
  uint64_t maxSteps = searchSteps;
  uint32_t flipped = UINT32_MAX; ///< As in `format::harness::Request`.
  format::harness::Relation flippedAt{};
};

class Runner {
public:
  struct Settings {
    std::string folder; ///< It makes a folder of its own in there.
    double seconds;     ///< For one call.
  };

  static llvm::Expected<Runner> start(const Program &program,
                                      const Settings &settings,
                                      bool isSecond = false);

  /// The signature may differ from the entry's in its shapes.
  Outcome run(uint32_t entry, const signature::Signature &signature,
              const signature::DataValue &input, const Call &call = {});

  const Code &code() const { return program->code; }
  /// Of the latest call.
  const format::harness::Shared &shared() const { return server->shared(); }
  llvm::ArrayRef<Contents> contents() const { return blocks; }
  llvm::ArrayRef<format::harness::Visit> visits() const;
  llvm::ArrayRef<format::harness::Event> events() const;
  llvm::ArrayRef<uint32_t> compared() const;

  /// A count of what it has done, in about microseconds.
  uint64_t work() const;

private:
  Runner(const Program &program, Settings settings, bool isSecond)
      : program(&program), settings(std::move(settings)), isSecond(isSecond) {}

  void clearReply();
  Outcome judge(uint32_t entry, const signature::Signature &signature,
                Server::Result result);
  Outcome answer(const signature::Signature &signature,
                 const signature::DataValue &input);
  void describeFault(const signature::Signature &signature,
                     Outcome &outcome) const;
  std::string peek(uint64_t address, uint64_t length, bool isText);

  const Program *program;
  Settings settings;
  bool isSecond;
  std::unique_ptr<Server> server;
  std::vector<Contents> blocks;
  uint64_t spent = 0;
};

} // namespace covpath::harness

#endif
