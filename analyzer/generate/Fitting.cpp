// Fits the shapes that were guessed to the tests that were chosen.

#include "generate/Fitting.h"

#include "signature/Shapes.h"

using namespace llvm;
using covpath::signature::Basis;
using covpath::signature::DataType;
using covpath::signature::DataValue;

namespace covpath::generate {
namespace {

/// Another implementation may write a little more text.
constexpr uint64_t textRoomStep = 16;

/// The least count from `least` up that `fits`. The present one does.
uint64_t leastCount(DataType &pointer, uint64_t least,
                    function_ref<bool()> fits) {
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

void fitSize(Prober &prober, size_t index, ArrayRef<Probe> tests) {
  DataType &pointer = prober.signature.arguments.parts[index];
  uint64_t least = 1;
  for (const Probe &test : tests)
    for (const DataValue *value : {&test.input, &test.outcome.answer.after})
      least = std::max(least, (*value)[index].parts.size() +
                                  (pointer.isText() ? 1 : 0));
  uint64_t count = leastCount(pointer, least, [&] {
    return all_of(tests, [&](const Probe &test) {
      Probe again = prober.probe(test.input);
      return again.hasAnswered() && again.outcome.answer == test.outcome.answer;
    });
  });
  pointer.count = pointer.isText() ? alignTo(count, textRoomStep) : count;
  if (pointer.count == 1)
    setExtent(pointer, DataType::One);
}

} // namespace

void trimArrays(Prober &prober, ArrayRef<Basis> bases,
                MutableArrayRef<DataValue> inputs) {
  DataType &arguments = prober.signature.arguments;
  for (size_t index = 0; index < bases.size() && !inputs.empty(); ++index) {
    DataType &pointer = arguments.parts[index];
    if (bases[index] != Basis::Trial || pointer.isText())
      continue;
    pointer.count = leastCount(pointer, 1, [&] {
      return all_of(inputs, [&](DataValue input) {
        tidyArguments(arguments, input);
        return prober.probe(input).hasAnswered();
      });
    });
    for (DataValue &input : inputs)
      tidyArguments(arguments, input);
  }
}

void fitShapes(Prober &prober, ArrayRef<Basis> bases, ArrayRef<Probe> tests) {
  for (size_t index = 0; index < bases.size() && !tests.empty(); ++index) {
    if (bases[index] == Basis::Trial)
      fitSize(prober, index, tests);
    DataType &type = prober.signature.arguments.parts[index];
    if (bases[index] == Basis::Given || bases[index] == Basis::None ||
        !canBeOutput(type))
      continue;
    bool isWritten = any_of(tests, [&](const Probe &test) {
      return test.outcome.answer.after[index] != test.input[index];
    });
    type.isOutput = isWritten && all_of(tests, [&](const Probe &test) {
                      const signature::DataValue &value = test.input[index];
                      return all_of(value.parts, [](const auto &part) {
                        return part.isZero();
                      });
                    });
  }
}

} // namespace covpath::generate
