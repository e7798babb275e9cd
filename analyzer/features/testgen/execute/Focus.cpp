// A path query, as the harness watches it.

#include "testgen/execute/Focus.h"

#include "scenario/Markers.h"
#include "testgen/execute/Code.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/IR/InstIterator.h"

#include <bit>

using namespace llvm;
using covpath::format::harness::Visit;
using covpath::scenario::Probe;

namespace covpath::testgen {
namespace {

/// Exact while it is small, and else to three bits.
uint64_t roughly(uint64_t distance) {
  int dropped = std::max<int>(std::bit_width(distance), 3) - 3;
  return distance >> dropped << dropped;
}

} // namespace

bool Focus::aimAt(const scenario::Query &next) {
  query = next;
  listeners.clear();
  size_t before = probes.size();
  for (const Probe &probe : query.probes()) {
    if (!is_contained(probes, probe))
      probes.push_back(probe);
    SmallVector<size_t, 1> &points =
        listeners[find(probes, probe) - probes.begin()];
    for (auto [index, point] : enumerate(query.points))
      if (probe == point.probe || probe == point.probe.start())
        points.push_back(index);
  }
  return probes.size() != before;
}

void Focus::mark(ir::Modules &modules) const {
  std::set<FunctionId> holders;
  for (const Probe &probe : probes)
    holders.insert(probe.function);
  modules.edit = [this, holders](MapId map, Module &module) -> Error {
    for (auto [stored, copy] :
         zip(data.maps[map].module.functions, project.copies[map]))
      if (copy.function && holders.contains(*copy.function))
        COVPATH_TRY(scenario::Marking(
                        project, *copy.function,
                        *COVPATH_TRY(ir::findFunction(module, stored.symbol)))
                        .add(probes));
    return Error::success();
  };
}

std::vector<Focus::Call> Focus::callsIn(ArrayRef<Visit> visits,
                                        uint32_t function) const {
  struct Frame {
    uint32_t call, function;
    std::optional<size_t> index; ///< In `calls`.
  };
  std::vector<Call> calls;
  std::vector<Frame> stack;
  auto fire = [&](const Probe &probe, ArrayRef<size_t> points) {
    bool isOwn = probe.function == query.function;
    for (const Frame &frame :
         isOwn ? ArrayRef(stack).take_back() : ArrayRef(stack))
      for (size_t point : frame.index ? points : ArrayRef<size_t>())
        if (scenario::Monitor &monitor = calls[*frame.index].monitor;
            probe.kind == Probe::Start)
          monitor.start(point);
        else
          monitor.visit(point);
  };
  if (visits.size() >= format::harness::maxVisits)
    return calls;
  for (const Visit &visit : visits) {
    if (visit.function == Visit::probe) {
      auto found = listeners.find(visit.node);
      if (found == listeners.end())
        continue;
      fire(probes[visit.node], found->second);
      if (auto own = std::ranges::find(stack.rbegin(), stack.rend(), function,
                                       &Frame::function);
          probes[visit.node].kind == Probe::Unwind && own != stack.rend())
        stack.erase(std::prev(own.base()), stack.end());
      continue;
    }
    // An exception or a `longjmp` has ended the later ones.
    while (!stack.empty() && stack.back().call > visit.call)
      stack.pop_back();
    if (stack.empty() || stack.back().call != visit.call) {
      bool isWanted =
          visit.function == function && (calls.empty() || !skipsNestedCalls);
      stack.push_back({visit.call, visit.function,
                       isWanted ? std::optional(calls.size()) : std::nullopt});
      if (isWanted)
        calls.push_back({{}, scenario::Monitor(query)});
    }
    if (stack.back().index)
      calls[*stack.back().index].visits.push_back(visit);
    if (visit.node == Visit::returns)
      stack.pop_back();
  }
  return calls;
}

std::vector<uint32_t> Focus::featuresOf(ArrayRef<Visit> visits,
                                        uint32_t function) const {
  std::vector<uint32_t> features;
  auto add = [&](uint64_t a, uint64_t b) {
    features.push_back(format::mix(a, b) >> 35);
  };
  for (const Call &call : callsIn(visits, function)) {
    uint64_t level = count_if(seq(query.points.size()), [&](size_t point) {
      return call.monitor.isMet(point);
    });
    for (auto [index, point] : enumerate(query.points)) {
      uint64_t count = call.monitor.visitsTo(index);
      uint64_t distance = count < point.least ? 2 * roughly(point.least - count)
                          : count > point.most
                              ? 2 * roughly(count - point.most) + 1
                              : 0;
      add(format::mix(~level,
                      index * 2 + (call.monitor.isInOrder(index) ? 1 : 0)),
          distance);
    }
    uint64_t previous = 0;
    for (const Visit &visit : call.visits)
      add(format::mix(level, std::exchange(previous, visit.node + 1)),
          visit.node);
  }
  std::ranges::sort(features);
  features.erase(std::ranges::unique(features).begin(), features.end());
  return features;
}

void hookProbes(Module &module) {
  for (Function *function : to_vector(make_pointer_range(module)))
    for (Instruction &instruction :
         make_early_inc_range(instructions(*function)))
      if (std::optional<uint32_t> number = scenario::markerOf(instruction)) {
        IRBuilder<> builder(&instruction);
        callHook(builder, "covpath_visit",
                 {builder.getInt32(0), builder.getInt32(Visit::probe),
                  builder.getInt32(*number)});
        instruction.eraseFromParent();
      }
}

std::vector<std::string> causesOf(ArrayRef<scenario::Witness> witnesses) {
  std::vector<scenario::Cause> causes;
  for (const scenario::Witness &witness : witnesses)
    append_range(causes, witness.causes);
  return scenario::causeLines(causes);
}

} // namespace covpath::testgen
