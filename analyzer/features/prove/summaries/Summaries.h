// What is known across the maps of some data, for each scope of proof.

#pragma once

#include "prove/summaries/Knowledge.h"

#include <deque>

namespace covpath::prove {

class Summaries {
public:
  Summaries(const store::Data &data, const graph::Project &project,
            ArrayRef<std::string> folders, const Settings &settings)
      : data(data), outlines(loadOutlines(data, folders, settings)),
        linkage(link(data, project, outlines, settings.scope)) {
    for (Scope scope : {Scope::Function, Scope::Module, Scope::Program})
      if (scope <= settings.scope)
        byScope.emplace_back(linkage, outlines, scope);
  }

  /// The scope must be no wider than that of the settings.
  const Knowledge &operator[](Scope scope) const {
    return byScope[static_cast<size_t>(scope)];
  }
  /// Nothing if the map has no outline.
  std::optional<SymbolId> symbolOf(graph::CopyId copy) const {
    return linkage.measured[copy.map][copy.index];
  }

  const store::Data &data;
  const Outlines outlines;
  const Linkage linkage;

private:
  std::deque<Knowledge> byScope;
};

} // namespace covpath::prove
