// Fits the shapes that were guessed to the tests that were chosen.

#include "generate/Fitting.h"

#include "signature/Shapes.h"

using namespace llvm;
using covpath::signature::Basis;
using covpath::signature::DataType;

namespace covpath::generate {
namespace {

/// Another implementation may write a little more text.
constexpr uint64_t textRoomStep = 16;

void fitSize(Prober &prober, size_t index, ArrayRef<Probe> tests) {
  DataType &pointer = prober.signature.arguments.parts[index];
  uint64_t least = 1, most = pointer.count;
  for (const Probe &test : tests)
    for (const signature::DataValue *value :
         {&test.input, &test.outcome.answer.after})
      least = std::max(least, (*value)[index].parts.size() +
                                  (pointer.isText() ? 1 : 0));
  auto fits = [&](uint64_t count) {
    pointer.count = count;
    return all_of(tests, [&](const Probe &test) {
      Probe again = prober.probe(test.input);
      return again.hasAnswered() && again.outcome.answer == test.outcome.answer;
    });
  };
  while (least < most) {
    uint64_t middle = std::min(least + (most - least) / 2, 2 * least);
    if (fits(middle))
      most = middle;
    else
      least = middle + 1;
  }
  pointer.count = pointer.isText() ? alignTo(most, textRoomStep) : most;
}

} // namespace

void fitShapes(Prober &prober, ArrayRef<Basis> bases, ArrayRef<Probe> tests) {
  for (size_t index = 0; index < bases.size() && !tests.empty(); ++index) {
    if (bases[index] == Basis::Trial)
      fitSize(prober, index, tests);
    DataType &type = prober.signature.arguments.parts[index];
    if (bases[index] == Basis::Given || !canBeOutput(type))
      continue;
    type.isOutput = all_of(tests, [&](const Probe &test) {
      const signature::DataValue &value = test.input[index];
      return all_of(value.parts,
                    [](const auto &part) { return part.isZero(); });
    });
  }
}

} // namespace covpath::generate
