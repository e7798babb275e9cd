// The sequences that a search has kept, and the faults that it has met.

#pragma once

#include "testgen/search/FeatureCorpus.h"
#include "testgen/sequences/search/Values.h"

#include <map>

namespace covpath::testgen::sequences {

struct Specimen {
  Sequence calls;
  uint32_t cost = 0;
  std::vector<uint16_t> allocations;
  std::vector<uint32_t> features; ///< Those for which it was kept.

  static void fields(auto &self, auto &io) {
    io(self.calls, self.cost, self.allocations, self.features);
  }
};

struct Corpus : FeatureCorpus<Specimen> {
  /// Keeps the simplest sequence for each cause.
  void addFault(const Interface &interface, Fault fault);
  std::map<std::string, Fault> faults;
};

} // namespace covpath::testgen::sequences
