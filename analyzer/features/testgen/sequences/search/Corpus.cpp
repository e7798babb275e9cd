// The sequences that a search has kept.

#include "testgen/sequences/search/Corpus.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace covpath::testgen::sequences {

bool Corpus::wants(uint32_t feature, uint32_t cost) const {
  auto found = slots.find(feature);
  return found == slots.end() || cost < all[found->second].best->cost;
}

void Corpus::add(Specimen specimen) {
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

void Corpus::hit(uint32_t feature, uint32_t times) {
  if (auto found = slots.find(feature); found != slots.end())
    all[found->second].hits = SaturatingAdd(all[found->second].hits, times);
}

uint32_t Corpus::hitsOf(uint32_t feature) const {
  auto found = slots.find(feature);
  return found == slots.end() ? 0 : all[found->second].hits;
}

std::shared_ptr<const Specimen> Corpus::pick(Random &random) {
  if (all.empty())
    return nullptr;
  // There are many counts of repetitions, and few of them lead anywhere.
  auto commonness = [](const Slot *slot) {
    return (uint64_t{slot->hits} + 8) *
           (Feature::kindOf(slot->feature) == Feature::Repeated ? 16 : 1);
  };
  Slot *rarest = &all[random.below(all.size())];
  for (size_t tries = random.below(16); tries-- > 0;)
    rarest = std::ranges::min(rarest, &all[random.below(all.size())], {},
                              commonness);
  rarest->hits = SaturatingAdd(rarest->hits, 8U);
  return rarest->best;
}

const Specimen *Corpus::any(Random &random) const {
  return all.empty() ? nullptr : random.oneOf(all).best.get();
}

std::vector<const Specimen *>
Corpus::specimens(ArrayRef<Feature::Kind> kinds) const {
  SetVector<const Specimen *, std::vector<const Specimen *>> found;
  for (const Slot &slot : all)
    if (is_contained(kinds, Feature::kindOf(slot.feature)))
      found.insert(slot.best.get());
  return found.takeVector();
}

void Corpus::addFault(const Interface &interface, Fault fault) {
  auto [known, isNew] = faults.try_emplace(causeOf(fault), fault);
  auto rank = [&](const Fault &one) {
    return std::pair(!one.misuse.empty(), costOf(interface, one.calls));
  };
  if (!isNew && rank(fault) < rank(known->second))
    known->second = std::move(fault);
}

Corpus::Growth Corpus::growthSince(const Corpus &earlier) const {
  Growth growth;
  SmallPtrSet<const Specimen *, 32> sent;
  for (auto [index, slot] : enumerate(all)) {
    const Slot *old =
        index < earlier.all.size() ? &earlier.all[index] : nullptr;
    if ((!old || old->best != slot.best) && sent.insert(slot.best.get()).second)
      growth.specimens.push_back(*slot.best);
    growth.features.push_back(slot.feature);
    growth.hits.push_back(slot.hits - (old ? old->hits : 0));
  }
  append_range(growth.faults, make_second_range(faults));
  return growth;
}

void Corpus::merge(const Interface &interface, Growth growth) {
  for (Specimen &specimen : growth.specimens)
    add(std::move(specimen));
  for (auto [feature, times] : zip(growth.features, growth.hits))
    hit(feature, times);
  for (Fault &fault : growth.faults)
    addFault(interface, std::move(fault));
}

} // namespace covpath::testgen::sequences
