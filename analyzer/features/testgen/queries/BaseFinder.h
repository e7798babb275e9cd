// What the two kinds of finder share.

#pragma once

#include "testgen/Pipeline.h"

namespace covpath::testgen::queries {

class BaseFinder : public scenario::Finder {
public:
  struct Setting {
    const store::Data &data;
    const graph::Project &project;
    Options options;
    Notes &notes;
  };
  explicit BaseFinder(Setting setting)
      : focus(setting.data, setting.project), setting(std::move(setting)) {}

  Error prepare(const scenario::Query &query) override;

  Focus focus;

protected:
  /// With the probes that the focus has now.
  virtual Error build() = 0;
  Error ensureBuilt(bool isStale);
  /// Only the function has requirements, and just those that are wanted are
  /// open.
  Expected<Coverage>
  goalsFor(const Criterion &criterion,
           function_ref<bool(const Requirement &)> isWanted) const;
  Coverage goalsFor(const scenario::Arcs &wanted) const;
  /// What the written tests should cover. `witnesses` show what they can.
  Expected<Coverage> goalsFor(const Wishes &wishes,
                              ArrayRef<scenario::Witness> witnesses) const;

  Setting setting;
  std::unique_ptr<Pipeline> pipeline; ///< Null until it is built.

private:
  std::string fault; ///< Why it could not be built with these probes.
};

std::unique_ptr<BaseFinder> makeTableFinder(BaseFinder::Setting setting);
std::unique_ptr<BaseFinder> makeSequenceFinder(BaseFinder::Setting setting);

} // namespace covpath::testgen::queries
