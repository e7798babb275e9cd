// A test as plain data. This is what passes from each stage to the next.

#pragma once

#include "format/Files.h"
#include "testgen/data/DataValue.h"

#include "llvm/ADT/BitVector.h"

namespace covpath::testgen {

/// What a caller sees of a call that has returned or thrown.
struct Answer {
  DataValue result;
  DataValue after;    ///< The arguments, of which only the writable are set.
  std::string thrown; ///< The exception's type; or empty.

  bool operator==(const Answer &) const = default;
};

/// What came of running a step.
struct Observation {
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
  Answer answer;
  std::optional<unsigned> overrun; ///< The parameter whose bounds it has left.
};

/// One call.
struct Step {
  uint32_t function = 0; ///< An index into the subjects.
  DataValue arguments;
  Observation observed;

  static void fields(auto &self, auto &io) {
    io(self.function, self.arguments);
  }
};

/// The last step is the call under test, which the search varies. Any before it
/// only prepare for it. A table's row is a test of one step.
struct TestCase {
  std::vector<Step> steps;
  std::vector<std::string> comment; ///< Its lines, which say what it is for.
  /// For a query: the line that set each value which a decision used.
  std::vector<std::string> causes;
  /// The source of inputs that first proposed it, before it was shrunk.
  std::string origin;
  llvm::BitVector covered; ///< Of the requirements of its function.

  static TestCase ofCall(uint32_t function, DataValue arguments) {
    TestCase test;
    test.steps.push_back({function, std::move(arguments)});
    return test;
  }
  /// The same test, with other arguments for the call under test.
  TestCase with(DataValue arguments) const {
    TestCase test = ofCall(function(), std::move(arguments));
    test.steps.insert(test.steps.begin(), steps.begin(), steps.end() - 1);
    test.origin = origin;
    return test;
  }

  /// Of the call under test.
  uint32_t function() const { return steps.back().function; }
  const DataValue &input() const { return steps.back().arguments; }
  const Observation &observed() const { return steps.back().observed; }
  Observation &observed() { return steps.back().observed; }
  const Answer &answer() const { return observed().answer; }
  bool hasAnswered() const { return observed().kind == Observation::Answered; }

  /// Whether each step has the answer that it has in `other`.
  bool answersLike(const TestCase &other) const {
    auto answerOf = [](const Step &step) -> const Answer & {
      return step.observed.answer;
    };
    return hasAnswered() == other.hasAnswered() &&
           std::ranges::equal(steps, other.steps, {}, answerOf, answerOf);
  }

  /// A worker sends no observations, since the oracle makes them anew.
  static void fields(auto &self, auto &io) {
    io(self.steps, self.comment, self.origin);
  }
};

inline uint64_t hashOf(const TestCase &test) {
  uint64_t hash = 0;
  for (const Step &step : test.steps)
    hash = format::mix(hash + step.function, hashOf(step.arguments));
  return hash;
}

/// An input that makes no test, and why.
struct Finding : Observation {
  std::string call; ///< For a person to read.

  static void fields(auto &self, auto &io) {
    io(self.kind, self.what, self.file, self.line, self.call);
  }
};

} // namespace covpath::testgen
