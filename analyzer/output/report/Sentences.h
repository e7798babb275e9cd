// Says in the source's terms what a test must do to cover a requirement.

#pragma once

#include "coverage/Coverage.h"

namespace covpath::report {

/// "file:line", or "file" if the line is not known.
std::string placeText(const graph::Files &files,
                      const graph::Location &location);

struct Sentence {
  graph::Location location;
  std::string text;
};

class Narrator {
public:
  explicit Narrator(const graph::Function &function);

  Sentence describe(const Path &path) const;
  Sentence describe(const Requirement &requirement) const;
  /// An edge that no test takes; or, given twice, an entry that none enters.
  Sentence describeGap(NodeId from, NodeId to) const;

private:
  Sentence describe(const DefUse &pair) const;
  std::string nodeName(NodeId node) const;
  Sentence running(NodeId node) const;
  Sentence reaching(NodeId node) const;

  const graph::Function &function;
  IdVector<NodeId, std::vector<NodeId>> predecessors;
  /// The nodes that start on each line, and that no one outcome identifies.
  std::map<uint32_t, std::vector<NodeId>> joinsByLine;
  std::set<std::pair<NodeId, NodeId>> backEdges;
};

/// For an open condition of a decision with several: "missing TF-: `a` is true
/// and `b` is false". Otherwise empty.
std::string missingText(const Requirement &requirement);

/// "file:line: what it takes", for requirements of any functions.
std::vector<std::string> describeAll(const graph::Project &project,
                                     const Coverage &coverage,
                                     ArrayRef<RequirementId> requirements);

} // namespace covpath::report
