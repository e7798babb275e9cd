// Decides which headers are a library's interface, and how they compile.

#pragma once

#include "testgen/Pipeline.h"
#include "testgen/sequences/subject/Declarations.h"

namespace covpath::testgen::sequences {

struct PublicHeaders : HeaderSet {
  Needs needs; ///< The flags that a file which includes them takes.
};

/// Those of `--header`, or else the project's headers that declare its exported
/// functions. `includes` is empty if there are none.
Expected<PublicHeaders> findPublicHeaders(const Pipeline &pipeline,
                                          const Destination &destination);

} // namespace covpath::testgen::sequences
