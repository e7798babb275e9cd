// Finds, along a path, the line that set each value which a decision used.

#include "scenario/Engines.h"

#include "llvm/ADT/MapVector.h"

#include <fmt/ranges.h>

using namespace llvm;
using covpath::format::Access;

namespace covpath::scenario {

std::vector<std::string> causeLines(ArrayRef<Cause> causes) {
  MapVector<std::string, std::set<uint32_t>, std::map<std::string, unsigned>>
      uses;
  for (const Cause &cause : causes)
    uses[cause.isPassedIn
             ? fmt::format("`{}` as it is passed in", cause.variable)
             : fmt::format("`{}` from line {}", cause.variable, cause.defined)]
        .insert(cause.used);
  std::vector<std::string> lines;
  for (const auto &[value, used] : uses)
    lines.push_back(fmt::format("{} decides {} {}", value,
                                used.size() == 1 ? "line" : "lines",
                                fmt::join(used, ", ")));
  return lines;
}

std::vector<Cause> causesAlong(const format::Function &function,
                               ArrayRef<NodeId> path) {
  std::vector<Cause> causes;
  std::map<uint32_t, uint32_t> setAt;
  for (NodeId id : path) {
    const format::Node &node = function.nodes[static_cast<size_t>(id)];
    // A condition is the last statement of its node.
    uint32_t firstLine =
        node.decision.operand.line != 0
            ? std::min(node.decision.operand.line, node.decision.place.line)
            : node.decision.place.line;
    for (const Access &access : node.accesses) {
      const format::Variable &variable = function.variables[access.variable];
      if (access.kind == Access::Definition)
        setAt[access.variable] = access.place.line;
      if (access.kind != Access::Use || node.edges.size() < 2 ||
          access.place.line < firstLine)
        continue;
      auto set = setAt.find(access.variable);
      bool isPassedIn = set == setAt.end() && variable.isParameter;
      Cause cause{variable.name,
                  set == setAt.end() ? variable.place.line : set->second,
                  access.place.line, isPassedIn};
      if (!is_contained(causes, cause))
        causes.push_back(cause);
    }
  }
  return causes;
}

} // namespace covpath::scenario
