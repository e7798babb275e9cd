// Decides which of the named functions can get tests, and how each is called.

#pragma once

#include "graph/Project.h"
#include "testgen/subject/Subject.h"

namespace covpath::testgen {

struct Request {
  std::vector<std::string> patterns;    ///< Of the functions.
  std::vector<std::string> narrowing;   ///< If any, one must match as well.
  std::vector<std::string> shapes;      ///< FUNCTION:NAME=SHAPE
  std::vector<std::string> assumptions; ///< FUNCTION=PREDICATE
  bool wantsTables = true;              ///< Otherwise only the maps are chosen.
  std::optional<FunctionId> only; ///< If it is set, no other gets a table.
  bool isForC = false;            ///< The tests are to be C, not C++.
};

struct Refusal {
  std::string function, reason;
};

struct Subjects {
  std::vector<Subject> chosen;
  std::vector<Refusal> refusals;
  /// Those that code may be taken from, the likeliest first.
  std::vector<MapId> maps;
  /// The tests and examples from which only their headers' functions are taken.
  std::set<MapId> hosts;

  /// Moves the subjects that get a reason to the refusals.
  void refuse(const graph::Project &project,
              function_ref<std::string(const Subject &)> reasonFor);
};

/// Fails if a shape or an assumption is wrong, or fits no function.
Expected<Subjects> chooseSubjects(const store::Data &data,
                                  const graph::Project &project,
                                  const Request &request);

bool hasMain(const store::Map &map);

} // namespace covpath::testgen
