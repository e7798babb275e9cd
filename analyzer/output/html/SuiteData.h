// The data of the pages on tests. assets/types.d.ts describes the fields.

#pragma once

#include "html/Site.h"

namespace covpath::html {

/// Each test's name, outcome and time.
void writeTestList(llvm::json::OStream &json, const Contents &contents);

/// For each function, the tests that call it.
void writeCallers(llvm::json::OStream &json, const Contents &contents);

} // namespace covpath::html
