// Reads from the source's text the size that an array parameter is declared
// with.

#pragma once

#include "source/SourceText.h"

#include "llvm/IR/DebugInfoMetadata.h"

namespace covpath::testgen {

/// What stands in the brackets after the parameter's name; or nothing. With
/// `hasVariableRows`, it is multiplied by what stands in the next.
std::string declaredSize(const source::SourceText &text,
                         const llvm::DISubprogram &function,
                         StringRef parameter, bool hasVariableRows);

/// The number that a macro or a constant stands for, if one line plainly says
/// so and none says otherwise. Else the name.
std::string numberNamed(StringRef name,
                        ArrayRef<const source::SourceText *> texts);

} // namespace covpath::testgen
