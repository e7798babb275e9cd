// Finds which of a function's requirements a run in the harness covers.

#pragma once

#include "criteria/Matcher.h"
#include "format/Harness.h"
#include "testgen/execute/Focus.h"
#include "testgen/execute/NodeHooks.h"
#include "testgen/subject/Subject.h"

#include "llvm/ADT/BitVector.h"

namespace covpath::testgen {

class Tracker {
public:
  /// `entry` is the subject's index.
  Tracker(const store::Data &data, const graph::Project &project,
          const Coverage &coverage, const Subject &subject, uint32_t entry,
          const Focus *focus = nullptr);

  /// The calls that satisfy the focus, without their inputs.
  std::vector<scenario::Witness>
  witnessesIn(ArrayRef<format::harness::Visit> visits) const;

  /// A bit for each of `requirements`.
  llvm::BitVector coveredBy(ArrayRef<format::harness::Visit> visits) const;

  const graph::Function &function;
  const ArrayRef<Requirement> requirements;
  const uint32_t entry;
  /// With one, only the calls that satisfy its query cover anything.
  const Focus *const focus;

private:
  graph::CopyId copy;
  const format::Function &stored;
  criteria::Matcher matcher;
};

/// One for each function that has node hooks and requirements.
class Trackers {
public:
  Trackers(const store::Data &data, const graph::Project &project,
           const Coverage &coverage, const Hooks &hooks,
           const Focus *focus = nullptr);

  /// The indexes of the project's requirements that a run covers.
  std::vector<uint32_t>
  coveredBy(ArrayRef<format::harness::Visit> visits) const;

  std::map<uint32_t, Tracker> byFunction;

private:
  const Coverage &coverage;
};

} // namespace covpath::testgen
