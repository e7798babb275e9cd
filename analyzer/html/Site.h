// Writes the report as a site that opens from disk.

#ifndef COVPATH_HTML_SITE_H
#define COVPATH_HTML_SITE_H

#include "html/SiteFolder.h"
#include "report/Results.h"

namespace covpath::html {

struct Contents {
  const graph::Project &project;
  const suite::Tests &tests;
  /// It starts with the three below.
  llvm::ArrayRef<criteria::Coverage> coverages;
  size_t shownFirst = 0; ///< An index into those.
  /// The user chose only a part of the code.
  bool isNarrowed = false;

  const criteria::Coverage &nodes() const { return coverages[0]; }
  const criteria::Coverage &edges() const { return coverages[1]; }
  const criteria::Coverage &edgePairs() const { return coverages[2]; }
  report::Results under(const criteria::Coverage &coverage) const {
    return {project, tests, coverage};
  }
};

llvm::Error writeSite(SiteFolder &folder, const Contents &contents,
                      size_t parallel);

} // namespace covpath::html

#endif
