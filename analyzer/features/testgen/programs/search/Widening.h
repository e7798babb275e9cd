// Widens the limits of a program's inputs where the program itself tests for
// more.
//
// That is so if an input beyond a limit takes a branch that none within it
// does.

#pragma once

#include "testgen/programs/search/Explorer.h"

namespace covpath::testgen::programs {

class Widener {
public:
  /// It notes what the corpus reaches.
  explicit Widener(Explorer &explorer);

  /// Tries values beyond each limit, the nearest first. Returns whether it has
  /// widened any.
  Expected<bool> tryLimits(Clock::time_point deadline);
  /// Drops each order that the program does not seem to rely on. The others
  /// may then have ties.
  Error settleOrders(Clock::time_point deadline);
  /// Allows negative answers if some code runs only for inputs that have one.
  void settleSigns(Clock::time_point deadline);
  /// For an input from elsewhere. It is laid out anew, like the examples.
  Expected<Explorer::Verdict> offer(const Input &input, Origin origin);

private:
  /// What the latest run has reached that nothing legal has.
  enum class News : uint8_t { None, Pair, Edge, Node };
  News newsOfRun(bool remembers);

  /// Keeps the wider limits if the tokens are legal under them, and bring news.
  Expected<News> dare(Tokens tokens, News needed);
  /// On some inputs of the corpus, each with one token of the field changed.
  Expected<bool> dareField(uint32_t field, News needed,
                           function_ref<void(std::string &)> change);
  Error tryNumbers(uint32_t field);
  Error tryTexts(uint32_t field);

  Explorer &explorer;
  Form &form;
  const Builds &builds;
  llvm::DenseSet<uint64_t> reached; ///< Nodes, edges and pairs, by a hash.
  Clock::time_point deadline = Clock::time_point::max();
  bool hasWidened = false;
};

} // namespace covpath::testgen::programs
