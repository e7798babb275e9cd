// The sources of inputs that work by chance.

#include "testgen/search/InputSource.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr size_t mutationsPerRound = 40;

TestCase smallTest(SearchState &state, size_t length) {
  return TestCase::ofCall(state.evaluator.goals.tracker.entry,
                          state.mutator.plainInput(length));
}

class Seeds : public InputSource {
public:
  explicit Seeds(SearchState &state) : state(state) {}
  StringRef name() const override { return "seeds"; }

  bool propose(Submit submit) override {
    if (std::exchange(isDone, true))
      return false;
    for (size_t length : {0, 1, 2, 3, 5})
      submit(smallTest(state, length));
    return true;
  }

private:
  SearchState &state;
  bool isDone = false;
};

class Fuzzer : public InputSource {
public:
  explicit Fuzzer(SearchState &state) : state(state), mutator(state.mutator) {}
  StringRef name() const override { return "fuzzer"; }

  bool propose(Submit submit) override {
    mutator.isTame = !state.hasOpenRequirement();
    for (size_t count = 0; count < mutationsPerRound && !state.budget.isLate();
         ++count) {
      TestCase parent = pickParent();
      const TestCase &other =
          state.passing.empty() ? parent : state.pick(state.passing);
      submit(parent.with(mutator.mutate(parent.input(), other.input())));
    }
    return true;
  }

  void learn(const Feedback &feedback) override {
    mutator.remember(feedback.operands);
  }

private:
  TestCase pickParent() {
    const auto &near = state.nearMisses;
    if (!near.empty() && mutator.chance(state.hasOpenRequirement() ? 8 : 2))
      return std::next(near.begin(), mutator.below(near.size()))->second;
    if (!state.failing.empty() &&
        mutator.chance(state.passing.empty() ? 2 : 32))
      return state.pick(state.failing);
    if (state.passing.empty() || mutator.chance(16))
      return smallTest(state, mutator.below(8));
    return state.pick(state.passing);
  }

  SearchState &state;
  Mutator &mutator;
};

} // namespace

std::unique_ptr<InputSource> makeSeeds(SearchState &state) {
  return std::make_unique<Seeds>(state);
}

std::unique_ptr<InputSource> makeFuzzer(SearchState &state) {
  return std::make_unique<Fuzzer>(state);
}

} // namespace covpath::testgen
