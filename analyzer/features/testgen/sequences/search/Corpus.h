// The sequences that a search has kept: for each feature of a run that has been
// seen, the simplest sequence that has it.

#pragma once

#include "testgen/sequences/search/Values.h"

#include "llvm/ADT/DenseMap.h"

#include <map>
#include <memory>

namespace covpath::testgen::sequences {

/// A kind of feature, and which one of that kind.
struct Feature {
  enum Kind : uint8_t {
    Path,      ///< Three nodes ran in a row.
    Repeated,  ///< They ran about so many times.
    Call,      ///< Of an operation.
    Infection, ///< A mutant would have given another value.
    Kill
  };

  static uint32_t of(Kind kind, uint32_t which) { return which << 3 | kind; }
  static Kind kindOf(uint32_t feature) {
    return static_cast<Kind>(feature & 7);
  }
  static uint32_t which(uint32_t feature) { return feature >> 3; }
};

struct Specimen {
  Sequence calls;
  uint32_t cost = 0;
  std::vector<uint16_t> allocations;
  std::vector<uint32_t> features; ///< Those for which it was kept.

  static void fields(auto &self, auto &io) {
    io(self.calls, self.cost, self.allocations, self.features);
  }
};

class Corpus {
public:
  /// Whether a sequence of this cost would be kept for the feature.
  bool wants(uint32_t feature, uint32_t cost) const;
  /// Keeps it if one of its features wants it.
  void add(Specimen specimen);
  /// Notes that runs have had the feature, which makes it less rare.
  void hit(uint32_t feature, uint32_t times = 1);
  uint32_t hitsOf(uint32_t feature) const;

  /// One with a rare feature, since that is where most is still to be gained.
  /// Null while it is empty.
  std::shared_ptr<const Specimen> pick(Random &random);
  /// Null likewise.
  const Specimen *any(Random &random) const;
  /// Those that are the simplest for a feature of such a kind.
  std::vector<const Specimen *> specimens(ArrayRef<Feature::Kind> kinds) const;
  size_t count(Feature::Kind kind) const { return counts[kind]; }

  /// Keeps the simplest sequence for each cause.
  void addFault(const Interface &interface, Fault fault);
  std::map<std::string, Fault> faults;

  /// What a worker has added to its copy.
  struct Growth {
    std::vector<Specimen> specimens;
    std::vector<uint32_t> features, hits;
    std::vector<Fault> faults;
    uint64_t runs = 0;

    static void fields(auto &self, auto &io) {
      io(self.specimens, self.features, self.hits, self.faults, self.runs);
    }
  };
  Growth growthSince(const Corpus &earlier) const;
  void merge(const Interface &interface, Growth growth);

private:
  struct Slot {
    uint32_t feature;
    uint32_t hits = 0;
    std::shared_ptr<const Specimen> best;
  };

  std::vector<Slot> all;
  llvm::DenseMap<uint32_t, uint32_t> slots; ///< Each feature's index in `all`.
  std::array<size_t, Feature::Kill + 1> counts{};
};

} // namespace covpath::testgen::sequences
