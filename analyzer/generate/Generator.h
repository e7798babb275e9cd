// Finds and checks the tests of some functions.

#ifndef COVPATH_GENERATE_GENERATOR_H
#define COVPATH_GENERATE_GENERATOR_H

#include "generate/Explorer.h"
#include "testfile/Editor.h"

namespace covpath::generate {

/// What became of one subject. The sets have a bit for each requirement.
struct Yield {
  Discovery discovery;           ///< Its tests have their answers.
  llvm::BitVector before, after; ///< What is covered.
};

/// One for each subject. What only the tests of `replaced` cover counts as
/// open; it may be null.
llvm::Expected<std::vector<Yield>>
generateTests(const Workshop &workshop, const criteria::Coverage &coverage,
              const Programs &programs, llvm::MutableArrayRef<Subject> subjects,
              const testfile::Editor *replaced, const Effort &effort,
              Notes &notes);

struct Renewal {
  size_t rows = 0, changed = 0;
  std::vector<Failure> setAside;
};

/// Each subject must have a table in the file.
llvm::Expected<Renewal> renewAnswers(const Programs &programs,
                                     llvm::ArrayRef<Subject> subjects,
                                     testfile::Editor &editor, Notes &notes);

} // namespace covpath::generate

#endif
