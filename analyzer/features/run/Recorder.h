// Stores a suite's results in a data folder, in the place of older ones.

#pragma once

#include "run/Suites.h"
#include "store/TraceFiles.h"

#include <map>
#include <set>

namespace covpath::run {

class Recorder {
public:
  struct Summary {
    size_t recorded = 0; ///< The runs that left a trace.
    /// The tests inside processes, with their outcomes.
    std::vector<format::CaseResult> cases;
    bool hasFunctionCases = false;
    std::vector<std::string> retired;
  };

  Recorder(const Suite &suite, std::string folder)
      : suite(suite), folder(std::move(folder)) {}
  Recorder(const Recorder &) = delete;
  ~Recorder();

  const std::string &path() const { return folder; }
  /// Makes the folder, and reads what it holds.
  Error open(Notes &notes);
  void expect(uint64_t id) { ownIds.insert(id); }
  /// A test's older data counts until this replaces it.
  Error add(format::Run run);
  /// Puts in force a run whose traces were carried over from the run `old`.
  Error replace(uint64_t old, const format::Run &run);
  /// Removes what was replaced or left unfinished. If the suite ran to its end,
  /// also retires the tests that it no longer has.
  Expected<Summary> close(bool ranToEnd, Notes &notes);

private:
  using Key = std::pair<std::string, std::string>; ///< Program and name.
  struct Old {
    uint64_t id;
    std::string suite;
  };

  Error storeBuild(Notes &notes);
  Error retire(Summary &summary);
  Error removeOrphans(std::vector<store::TraceEntry> &traces, bool ofAnyone);
  Error listCases(Summary &summary) const;
  void noteOtherSuites(Notes &notes) const;
  bool belongsToSuite(const Old &old) const;

  const Suite &suite;
  std::string folder;
  int lock = -1;
  std::multimap<Key, Old> oldRuns;
  /// The trace files of tests that were run by hand.
  std::map<Key, std::vector<std::string>> oldTraces;
  std::set<std::string> programsRunByHand;
  std::set<uint64_t> ownIds;     ///< Of the runs that it started or removed.
  std::set<uint64_t> carriedIds; ///< Those among them that did not run.
  /// How many tests it has replaced, by the name of their suite.
  std::map<std::string, size_t> replaced;
  bool removedAny = false;
};

} // namespace covpath::run
