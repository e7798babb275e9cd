// Says how a file of tests is built: what it includes, and what it links with.

#ifndef COVPATH_GENERATE_PACKAGING_H
#define COVPATH_GENERATE_PACKAGING_H

#include "generate/Builder.h"
#include "testfile/FileWriter.h"

namespace covpath::generate {

/// Fills in all but the tables. `subjects` are those that have tests.
llvm::Expected<testfile::TestFile>
packageFor(const Workshop &workshop, llvm::ArrayRef<store::MapId> maps,
           llvm::ArrayRef<const Subject *> subjects, testfile::Style style,
           const std::string &path);

/// Refuses the functions of C whose source a test in C++ cannot include.
llvm::Error refuseUnfitForCxx(const Workshop &workshop, Selection &selection);

/// Returns the compiler's complaint about the written file, if it has one.
llvm::Expected<std::string> checkSyntax(const Workshop &workshop,
                                        testfile::Style style,
                                        const std::string &path);

} // namespace covpath::generate

#endif
