// The data of the pages on tests. assets/types.d.ts describes the fields.

#ifndef COVPATH_HTML_SUITEDATA_H
#define COVPATH_HTML_SUITEDATA_H

#include "html/Site.h"

namespace covpath::html {

/// Each test's name, outcome and time.
void writeTestList(llvm::json::OStream &json, const Contents &contents);

/// For each function, the tests that call it.
void writeCallers(llvm::json::OStream &json, const Contents &contents);

/// Prunes the suite by count, and writes the result.
void writePruning(llvm::json::OStream &json, const Contents &contents,
                  const criteria::Coverage &coverage);

} // namespace covpath::html

#endif
