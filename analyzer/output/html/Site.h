// Writes the report as a site that opens from disk.

#pragma once

#include "html/SiteFolder.h"
#include "report/Results.h"

namespace covpath::html {

struct Contents {
  const graph::Project &project;
  const suite::Tests &tests;
  /// It starts with the three below. That of edges lists the tests of lines.
  ArrayRef<Coverage> coverages;
  size_t shownFirst = 0; ///< An index into those.
  /// The user chose only a part of the code.
  bool isNarrowed = false;
  const mutants::Analysis *mutation = nullptr; ///< If there has been one.
  bool isLive = false; ///< A server stands behind it, which answers queries.
  /// Writes which tests are needed under one of the coverages.
  function_ref<void(llvm::json::OStream &, const Coverage &)> writePruning;

  const Coverage &nodes() const { return coverages[0]; }
  const Coverage &edges() const { return coverages[1]; }
  const Coverage &edgePairs() const { return coverages[2]; }
  report::Results under(const Coverage &coverage) const {
    return {project, tests, coverage};
  }
};

Error writeSite(SiteFolder &folder, const Contents &contents, size_t parallel);

} // namespace covpath::html
