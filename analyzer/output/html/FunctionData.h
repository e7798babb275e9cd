// The data of a function's page. assets/types.d.ts describes the fields.

#pragma once

#include "draw/Graphviz.h"
#include "report/Results.h"

#include "llvm/Support/JSON.h"

namespace covpath::html {

/// Writes the attributes for its source and its graph.
void writeFunctionFields(llvm::json::OStream &json,
                         const report::Results &results, FunctionId id,
                         const std::optional<draw::Layout> &layout);

void writeRequirementList(llvm::json::OStream &json,
                          const report::Results &results, FunctionId id);

} // namespace covpath::html
