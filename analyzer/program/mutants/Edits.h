// Finds the edit of the source that has the same effect as a mutation.
//
// There is none where the source does not spell the site out: in the body of a
// macro, or in code that the compiler added. Such a site makes no mutant.

#pragma once

#include "format/Sites.h"
#include "graph/Function.h"

namespace covpath::mutants {

struct Edit {
  source::Span span;
  std::string replacement;
  std::string description;
  StringRef category;
};

/// The text of `file`, which holds the site, must be loaded.
std::optional<Edit> editFor(const format::Site &site, format::Mutation mutation,
                            const graph::Function &function,
                            const graph::SourceFile &file);

} // namespace covpath::mutants
