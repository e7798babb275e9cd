// A whole program, built into the programs in which the search runs it.

#pragma once

#include "testgen/execute/Builder.h"
#include "testgen/execute/Dictionary.h"
#include "testgen/execute/NodeHooks.h"
#include "testgen/programs/data/Scan.h"

namespace covpath::testgen::programs {

namespace wire = format::harness;

/// A comparison or a `switch` whose operands the harness notes.
struct Compare {
  bool isFloating = false, hasConstant = false;
  bool isChoice = false; ///< It asks whether a value equals a constant.

  std::pair<double, double> valuesOf(const wire::OperandPair &pair) const;
};

struct Build {
  std::string path; ///< Empty if there is no such program.
  Hooks hooks;
};

struct Builds {
  Server::Settings settings;
  Texts commonArguments; ///< The program's name, and what every run gets.
  /// Only the first tells what a run reads, compares and covers. The sanitizers
  /// watch the second. The third has mutants, and can nudge what it rounds.
  Build main, checked, mutated;
  std::vector<ReadSite> sites;
  std::vector<Compare> compares;
  Dictionary dictionary;
  uint32_t mutantCount = 0, featureMask = 0;
  bool hasFloats = false;
  /// It takes any bytes, and checks them itself, as a parser does.
  bool takesAnyInput = false;
  std::set<std::string> externals; ///< The library functions that it calls.
};

/// Fills in all but the settings and the arguments. It may set `takesAnyInput`.
Error buildProgram(const Context &context, ArrayRef<MapId> maps,
                   size_t parallel, Builds &builds, Notes &notes);

} // namespace covpath::testgen::programs
