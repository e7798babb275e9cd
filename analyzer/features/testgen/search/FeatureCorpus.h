// What a search has kept: for each feature of a run that has been seen, the
// simplest test that has it.

#pragma once

#include "support/Support.h"
#include "testgen/search/Random.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <memory>

namespace covpath::testgen {

/// A kind of feature, and which one of that kind.
struct Feature {
  enum Kind : uint8_t {
    Path,      ///< Three nodes ran in a row.
    Repeated,  ///< They ran about so many times.
    Call,      ///< Of an operation.
    Infection, ///< A mutant would have given another value.
    Kill,
    Class ///< Of a program's inputs, such as those with a tie; or of calls, by
          ///< how near they come to a query or to a conflict in a merge.
  };

  /// 0 for once; then for 2, for 3 to 7, and for more.
  static uint32_t bucketOf(uint8_t count) {
    return count < 3 ? count - 1 : count < 8 ? 2 : 3;
  }
  static uint32_t of(Kind kind, uint32_t which) { return which << 3 | kind; }
  static Kind kindOf(uint32_t feature) {
    return static_cast<Kind>(feature & 7);
  }
  static uint32_t which(uint32_t feature) { return feature >> 3; }
};

/// A `Specimen` has a `cost`, and the `features` for which it is kept.
template <typename Specimen> class FeatureCorpus {
public:
  /// Whether a specimen of this cost would be kept for the feature.
  bool wants(uint32_t feature, uint32_t cost) const {
    auto found = slots.find(feature);
    return found == slots.end() || cost < all[found->second].best->cost;
  }

  /// Keeps it if one of its features wants it.
  void add(Specimen specimen) {
    std::erase_if(specimen.features, [&](uint32_t feature) {
      return !wants(feature, specimen.cost);
    });
    auto kept = std::make_shared<const Specimen>(std::move(specimen));
    for (uint32_t feature : kept->features) {
      auto [slot, isNew] = slots.try_emplace(feature, all.size());
      if (isNew) {
        all.push_back({feature});
        ++counts[Feature::kindOf(feature)];
      }
      all[slot->second].best = kept;
    }
  }

  /// Notes that runs have had the feature, which makes it less rare.
  void hit(uint32_t feature, uint32_t times = 1) {
    if (auto found = slots.find(feature); found != slots.end())
      all[found->second].hits =
          llvm::SaturatingAdd(all[found->second].hits, times);
  }

  uint32_t hitsOf(uint32_t feature) const {
    auto found = slots.find(feature);
    return found == slots.end() ? 0 : all[found->second].hits;
  }

  /// One with a rare feature, since that is where most is still to be gained.
  /// Null while it is empty. With a `kind`, it prefers the features of that.
  std::shared_ptr<const Specimen>
  pick(Random &random, std::optional<Feature::Kind> kind = std::nullopt) {
    if (all.empty())
      return nullptr;
    // There are many counts of repetitions, and few of them lead anywhere.
    auto commonness = [](const Slot *slot) {
      return (uint64_t{slot->hits} + 8) *
             (Feature::kindOf(slot->feature) == Feature::Repeated ? 16 : 1);
    };
    auto draw = [&] {
      Slot *slot = &all[random.below(all.size())];
      for (size_t tries = 0;
           kind && counts[*kind] != 0 &&
           Feature::kindOf(slot->feature) != kind && tries < 500;
           ++tries)
        slot = &all[random.below(all.size())];
      return slot;
    };
    Slot *rarest = draw();
    for (size_t tries = random.below(16); tries-- > 0;)
      rarest = std::ranges::min(rarest, draw(), {}, commonness);
    rarest->hits = llvm::SaturatingAdd(rarest->hits, 8U);
    return rarest->best;
  }

  /// Null likewise.
  const Specimen *any(Random &random) const {
    return all.empty() ? nullptr : random.oneOf(all).best.get();
  }

  /// Those that are the simplest for a feature of such a kind.
  std::vector<const Specimen *> specimens(ArrayRef<Feature::Kind> kinds) const {
    llvm::SetVector<const Specimen *, std::vector<const Specimen *>> found;
    for (const Slot &slot : all)
      if (llvm::is_contained(kinds, Feature::kindOf(slot.feature)))
        found.insert(slot.best.get());
    return found.takeVector();
  }

  size_t count(Feature::Kind kind) const { return counts[kind]; }

  /// What a worker has added to its copy.
  struct Growth {
    std::vector<Specimen> specimens;
    std::vector<uint32_t> features, hits;

    static void fields(auto &self, auto &io) {
      io(self.specimens, self.features, self.hits);
    }
  };

  Growth growthSince(const FeatureCorpus &earlier) const {
    Growth growth;
    llvm::SmallPtrSet<const Specimen *, 32> sent;
    for (auto [index, slot] : llvm::enumerate(all)) {
      const Slot *old =
          index < earlier.all.size() ? &earlier.all[index] : nullptr;
      if ((!old || old->best != slot.best) &&
          sent.insert(slot.best.get()).second)
        growth.specimens.push_back(*slot.best);
      growth.features.push_back(slot.feature);
      growth.hits.push_back(slot.hits - (old ? old->hits : 0));
    }
    return growth;
  }

  void merge(Growth growth) {
    for (Specimen &specimen : growth.specimens)
      add(std::move(specimen));
    for (auto [feature, times] : llvm::zip(growth.features, growth.hits))
      hit(feature, times);
  }

private:
  struct Slot {
    uint32_t feature;
    uint32_t hits = 0;
    std::shared_ptr<const Specimen> best;
  };

  std::vector<Slot> all;
  llvm::DenseMap<uint32_t, uint32_t> slots; ///< Each feature's index in `all`.
  std::array<size_t, Feature::Class + 1> counts{};
};

} // namespace covpath::testgen
