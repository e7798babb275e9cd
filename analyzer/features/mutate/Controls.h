// Runs tests again with no mutant, to find those that are flaky or whose output
// varies. Until then, a test's new kills are in doubt.

#pragma once

#include "mutate/Study.h"
#include "mutate/TrialPool.h"

namespace covpath::mutate {

class Controls {
public:
  explicit Controls(Study &study) : study(study) {}

  /// Runs each trusted test once.
  Error screen(TrialPool &pool);
  /// Runs the tests that are in doubt, and the study's suspects. Returns
  /// whether any has lost trust, so that its kills no longer count.
  Expected<bool> settleDoubts(TrialPool &pool);

private:
  Error repeat(TrialPool &pool, std::map<TargetId, unsigned> runs,
               bool mayShare);
  void distrust(TargetId id, const Observation &observation);

  Study &study;
  /// The tests that have had their full number of controls.
  std::set<TargetId> controlled, cleared;
  bool hasDistrusted = false;
};

} // namespace covpath::mutate
