// Finds by bisection the numbers at which a sequence starts to go another way.

#include "testgen/merges/Thresholds.h"

#include <numeric>

using namespace llvm;

namespace covpath::testgen::merges {
namespace {

/// Of each argument. A loop has one for each count of its turns.
constexpr size_t maxThresholds = 6;
/// Larger numbers mostly overflow.
constexpr unsigned maxBits = 24;

} // namespace

std::vector<sequences::Sequence>
atThresholds(const sequences::Interface &interface,
             const sequences::Sequence &calls, Behaviour behaviourOf) {
  std::vector<sequences::Sequence> found;
  sequences::Sequence changed = calls;
  for (sequences::Call &call : changed) {
    for (auto [parameter, argument] :
         zip(interface.operations[call.id()].parameters, call.arguments)) {
      const sequences::Scalar &scalar = parameter.type.scalar;
      if (parameter.type.form != sequences::Type::Number ||
          parameter.lengthOf || scalar.kind != sequences::Scalar::Integer)
        continue;
      uint64_t &bits = argument.bits, given = bits;
      auto behaviourAt = [&](uint64_t number) {
        bits = number;
        return behaviourOf(changed);
      };
      uint64_t low = 0, last = maskTrailingOnes<uint64_t>(
                            std::min(scalar.width - 1, maxBits));
      for (size_t count = 0; count < maxThresholds; ++count) {
        // It gallops, since the way may change and change back.
        uint64_t usual = behaviourAt(low), high = low;
        while (high < last &&
               behaviourAt(high = std::min(2 * high + 1, last)) == usual)
          low = high;
        if (low == last)
          break;
        while (high - low > 1) {
          uint64_t middle = std::midpoint(low, high);
          (behaviourAt(middle) == usual ? low : high) = middle;
        }
        for (uint64_t number : {low, high}) {
          bits = number;
          found.push_back(changed);
        }
        low = high;
      }
      bits = given;
    }
  }
  return found;
}

} // namespace covpath::testgen::merges
