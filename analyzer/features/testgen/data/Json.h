// A function's inputs as JSON, which is how a language model sees and gives
// them.

#pragma once

#include "testgen/data/DataValue.h"

#include "llvm/Support/JSON.h"

namespace covpath::testgen {

/// The arguments are an object, keyed by their names. Outputs are left out.
llvm::json::Value schemaOf(const Slot &type);
/// If it `isExact`, a single character is a number.
llvm::json::Value jsonOf(const Slot &type, const DataValue &value,
                         bool isExact = false);

/// Nothing unless the types can hold it. An array's own length overrules what
/// its counter says.
std::optional<DataValue> argumentsFrom(const Signature &signature,
                                       const llvm::json::Value &json);

} // namespace covpath::testgen
