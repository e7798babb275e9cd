// Gives each test a name and a comment that say what it is for.

#pragma once

#include "coverage/Coverage.h"
#include "mutants/Mutants.h"
#include "testgen/sequences/emit/Statements.h"

namespace covpath::testgen::sequences {

struct NamedTest : Test {
  std::string name;
  Lines comment;
};

/// Sorted by the place in the source that each is about.
std::vector<NamedTest> describe(const Interface &interface,
                                const graph::Project &project,
                                const Coverage &coverage,
                                ArrayRef<mutants::Mutant> mutants,
                                std::vector<Test> tests);

} // namespace covpath::testgen::sequences
