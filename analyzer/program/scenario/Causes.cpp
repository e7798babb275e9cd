// Finds, along a path, the line that set each value which a decision used.

#include "scenario/Engines.h"

using namespace llvm;
using covpath::format::Access;

namespace covpath::scenario {

std::string Cause::text() const {
  return isPassedIn ? fmt::format("line {} uses `{}` as it was passed in", used,
                                  variable)
                    : fmt::format("line {} uses `{}` from line {}", used,
                                  variable, defined);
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
