// Looks for inputs on which other solutions differ, from each other and from
// the program.

#pragma once

#include "testgen/programs/search/Explorer.h"

namespace covpath::testgen::programs {

struct Rivalry {
  /// The fewest that tell apart all the programs that any input has.
  std::vector<Specimen> inputs;
  /// For each other program, whether it differs from the first on one of them.
  std::vector<bool> differs;
};

/// It tries the examples, then the corpus, and then new inputs until the budget
/// is spent.
Expected<Rivalry> tellApart(ArrayRef<std::string> programs, Explorer &explorer,
                            Budget budget);

} // namespace covpath::testgen::programs
