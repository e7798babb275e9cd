// The data of the page on mutants.

#pragma once

#include "html/Site.h"

namespace covpath::html {

/// The contents must have a mutation analysis.
void writeMutants(llvm::json::OStream &json, const Contents &contents);

} // namespace covpath::html
