// Fits the shapes that were guessed to the tests that were chosen.

#include "testgen/select/Fitting.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// Another implementation may write a little more text.
constexpr uint64_t textRoomStep = 16;

/// The least count from `least` up that `fits`. The present one does.
uint64_t leastCount(Shape &pointer, uint64_t least, function_ref<bool()> fits) {
  uint64_t most = pointer.count;
  while (least < most) {
    pointer.count = std::min(least + (most - least) / 2, 2 * least);
    if (fits())
      most = pointer.count;
    else
      least = pointer.count + 1;
  }
  return most;
}

void fitSize(Evaluator &evaluator, size_t index, ArrayRef<TestCase> tests) {
  Shape &shape = evaluator.signature.parameters[index].shape;
  bool isText = shape.extent == Shape::Terminated;
  uint64_t least = 1;
  for (const TestCase &test : tests)
    for (const DataValue *value : {&test.input(), &test.answer().after})
      least = std::max(least, (*value)[index].parts.size() + (isText ? 1 : 0));
  uint64_t count = leastCount(shape, least, [&] {
    return all_of(tests, [&](const TestCase &test) {
      return evaluator.evaluate(test).answersLike(test);
    });
  });
  shape.count = isText ? alignTo(count, textRoomStep) : count;
  if (shape.count == 1)
    shape = {Shape::One};
}

} // namespace

void trimArrays(Evaluator &evaluator, MutableArrayRef<TestCase> tests) {
  auto trimmed = [&](TestCase test) {
    tidyArguments(evaluator.signature, test.steps.back().arguments);
    return test;
  };
  for (Parameter &parameter : evaluator.signature.parameters) {
    if (tests.empty() || parameter.basis != Basis::Trial ||
        Slot(parameter).isText())
      continue;
    parameter.shape.count = leastCount(parameter.shape, 1, [&] {
      return all_of(tests, [&](const TestCase &test) {
        return evaluator.evaluate(trimmed(test)).hasAnswered();
      });
    });
    for (TestCase &test : tests)
      test = trimmed(test);
  }
}

void fitShapes(Evaluator &evaluator, ArrayRef<TestCase> tests) {
  for (size_t index = 0;
       index < evaluator.signature.parameters.size() && !tests.empty();
       ++index) {
    Parameter &parameter = evaluator.signature.parameters[index];
    if (parameter.basis == Basis::Trial)
      fitSize(evaluator, index, tests);
    if (parameter.basis == Basis::Given || parameter.basis == Basis::None ||
        !canBeOutput(parameter))
      continue;
    auto isWritten = [&](const TestCase &test) {
      return test.answer().after[index] != test.input()[index];
    };
    auto isGiven = [&](const TestCase &test) {
      return !all_of(test.input()[index].parts,
                     std::mem_fn(&DataValue::isZero));
    };
    parameter.shape.isOutput =
        any_of(tests, isWritten) && none_of(tests, isGiven);
  }
}

} // namespace covpath::testgen
