// Finds and checks the tests of some functions.

#ifndef COVPATH_GENERATE_GENERATOR_H
#define COVPATH_GENERATE_GENERATOR_H

#include "generate/Explorer.h"
#include "generate/Vetting.h"
#include "testfile/Editor.h"

namespace covpath::generate {

/// What became of one subject. The sets have a bit for each requirement.
struct Yield {
  Discovery discovery;           ///< Its tests have their answers.
  llvm::BitVector before, after; ///< What is covered.
  std::string refusal; ///< Why its tests were withdrawn, if they were.
};

/// Takes out the tests that must not be written. Returns whether it took any.
using Review =
    llvm::function_ref<llvm::Expected<bool>(llvm::MutableArrayRef<Yield>)>;

/// One for each subject. What only the tests of `replaced` cover counts as
/// open; it may be null. `review` is called until it takes nothing out.
llvm::Expected<std::vector<Yield>>
generateTests(const Workshop &workshop, const criteria::Coverage &coverage,
              const Programs &programs, llvm::MutableArrayRef<Subject> subjects,
              const testfile::Editor *replaced, const Effort &effort,
              Review review, Notes &notes);

/// Takes out of a yield what has failed in the file itself.
void withdraw(Yield &yield, const Subject &subject, const Vetted &vetted);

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
