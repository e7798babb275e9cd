// The four versions of a library, which run the same sequences of calls.
// A sequence is given in the terms of the merge's interface.

#pragma once

#include "testgen/merges/Study.h"
#include "testgen/sequences/Generator.h"

namespace covpath::testgen::merges {

struct Libraries {
  /// Builds them, and takes from the merge's interface what another lacks.
  Error build(Study &study, ByRole<sequences::PublicHeaders> given);

  const sequences::Interface &interface() const {
    return all[Merged].interface;
  }
  sequences::Sequence translated(sequences::Sequence calls, Role role) const;

  ByRole<sequences::PublicHeaders> headers;
  ByRole<sequences::Library> all;
  sequences::Vocabulary vocabulary;
  /// What each of the merge's operations is in each version.
  ByRole<IdVector<sequences::OperationId, sequences::OperationId>> operations;
};

/// Runs a sequence in each version, and compares. It belongs to one process.
class Comparer {
public:
  Comparer(const Study &study, const Libraries &libraries)
      : study(study), libraries(libraries) {}

  /// The quick way.
  Sightings look(const sequences::Sequence &calls) {
    return look(calls, {}, false);
  }
  /// In new processes, with other addresses and other bytes in unset memory.
  Sightings confirm(const sequences::Sequence &calls);
  std::set<versions::Line> linesRunBy(const sequences::Sequence &calls,
                                      Role role);

  /// A hash of the branches that it takes, and of the truth values that it
  /// gives.
  uint64_t behaviourOf(const sequences::Sequence &calls, Role role);

  /// Of the latest look, with each enumerator's number as the merge has it.
  ByRole<sequences::Outcome> outcomes;

private:
  Sightings look(const sequences::Sequence &calls,
                 sequences::RunOptions options, bool isSecond);
  sequences::Runner *runnerOf(Role role, bool isSecond);
  void addCall(const sequences::Sequence &calls, uint32_t call,
               const std::string &function, Sightings &seen) const;
  std::string textOf(Role role, const sequences::Type &type,
                     const sequences::Check &check) const;

  const Study &study;
  const Libraries &libraries;
  std::array<ByRole<std::optional<sequences::Runner>>, 2> runners;
};

} // namespace covpath::testgen::merges
