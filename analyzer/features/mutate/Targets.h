// What mutants are tried against, and how each of those is started.

#pragma once

#include "mutants/Mutants.h"
#include "suite/Tests.h"

namespace covpath::mutate {

using mutants::MutantId, mutants::TargetId;

/// Targets that can share a process.
struct Group {
  /// The jobs that run before and after theirs, such as fixtures.
  std::vector<const format::Job *> before, after;
  /// Of a framework's program, all cases that its arguments select.
  std::vector<std::string> caseNames;
  bool canShare = false;
};

/// A test that can run by itself, or else all cases of one run of a program.
struct Target {
  std::string name;
  uint64_t key; ///< A hash of its names.
  const format::Run *run;
  std::vector<TestId> tests;
  /// If there are any, the process skips its other cases.
  std::vector<std::string> cases;
  size_t group = 0;
  /// Two trials that share one do not run at once. Each job is such a lock,
  /// since a test may write to a file of its own.
  std::vector<uint32_t> locks;
  bool runsAlone = false;
  /// If there are any, this stands in for those of them that fail by
  /// themselves.
  std::vector<TargetId> parts;
};

struct Targets : IdVector<TargetId, Target> {
  std::vector<Group> groups;
  size_t lockCount = 0;
  std::vector<mutants::Analysis::Distrust> leftOut;

  /// Whether it can run in one process with others of its group.
  bool canShare(TargetId id) const {
    return groups[(*this)[id].group].canShare && (*this)[id].parts.empty();
  }
};

/// A test that fails can still kill by its output, if that `isCompared`.
Targets listTargets(const store::Data &data, const suite::Tests &tests,
                    bool isCompared);

} // namespace covpath::mutate
