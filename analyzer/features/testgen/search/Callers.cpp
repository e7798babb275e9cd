// Keeps a function's inputs to what its callers can pass.

#include "testgen/search/Callers.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// Moves each number and pointer into its interval. Returns how many it moved.
size_t moveInto(ArrayRef<ir::Interval> intervals, const Signature &signature,
                DataValue &input) {
  size_t moved = 0;
  for (auto [interval, passing] : zip(intervals, signature.passing)) {
    if (passing.kind != Passing::Loaded)
      continue;
    Slot type = signature.parameters[passing.parameter];
    const DataValue &value = input[passing.parameter];
    if (type.kind == DataType::Pointer &&
        !interval.holds(value.isNull ? 0 : 1)) {
      DataValue other;
      other.isNull = !value.isNull;
      input.edit(passing.parameter) = other;
      ++moved;
    } else if (type.isScalar() && !type.isEnd() &&
               !interval.holds(value.bits)) {
      uint64_t nearest = interval.nearestTo(value.bits);
      input.edit(passing.parameter).bits = nearest;
      ++moved;
    }
  }
  return moved;
}

/// Also gives the number of changes.
std::pair<DataValue, size_t> nearestCall(const Signature &signature,
                                         const DataValue &input) {
  std::pair<DataValue, size_t> best{input,
                                    signature.bounds.empty() ? 0 : SIZE_MAX};
  for (size_t count = signature.bounds.size(), index = 0;
       index < count && best.second != 0; ++index) {
    // Each of equally near calls gets its turn.
    DataValue changed = input;
    size_t moved =
        moveInto(signature.bounds[(hashOf(input) % count + index) % count],
                 signature, changed);
    if (moved < best.second)
      best = {std::move(changed), moved};
  }
  return best;
}

} // namespace

bool isPassable(const Signature &signature, const DataValue &input) {
  return signature.bounds.empty() || nearestCall(signature, input).second == 0;
}

DataValue nearestPassable(const Signature &signature, const DataValue &input) {
  auto [nearest, moved] = nearestCall(signature, input);
  if (moved != 0)
    tidyArguments(signature, nearest);
  return nearest;
}

} // namespace covpath::testgen
