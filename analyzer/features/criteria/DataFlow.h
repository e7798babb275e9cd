// Which definitions of one compiled function reach which uses: on some path,
// and in one call.

#pragma once

#include "format/Map.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace covpath::criteria {

/// An access, or the call's start, which defines each parameter.
struct Site {
  static constexpr uint32_t atStart = UINT32_MAX;
  uint32_t node = 0;
  uint32_t index = atStart; ///< Into the node's accesses.

  auto operator<=>(const Site &) const = default;
};

struct Reach {
  Site definition, use;

  auto operator<=>(const Reach &) const = default;
  /// Whether it needs no edge.
  bool isDirect() const {
    return definition.node == use.node &&
           (definition.index == Site::atStart || definition.index < use.index);
  }
};

/// Each definition with each use that some path leads to without another
/// definition, sorted. Fails if there are more than `most`.
std::optional<std::vector<Reach>> listReaches(const format::Function &function,
                                              size_t most);

/// The latest definition of each variable in one stretch of a call.
class Definitions {
public:
  /// Forgets all. At the call's start, the parameters are defined.
  void reset(const format::Function &function, bool isAtStart);

  /// Runs a node's accesses of the stages `first` to `last`.
  void run(const format::Node &node, uint32_t number, uint32_t first,
           uint32_t last, const auto &onReach) {
    for (uint32_t index = 0; index < node.accesses.size(); ++index) {
      const format::Access &access = node.accesses[index];
      if (access.stage < first || access.stage > last)
        continue;
      std::optional<Site> &definition = latest[access.variable];
      if (access.kind == format::Access::Definition)
        definition = {number, index};
      else if (access.kind == format::Access::End)
        definition.reset();
      else if (definition)
        onReach(Reach{*definition, {number, index}});
    }
  }

private:
  std::vector<std::optional<Site>> latest;
};

} // namespace covpath::criteria
