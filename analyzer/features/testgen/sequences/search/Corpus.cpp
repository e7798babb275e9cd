// The sequences that a search has kept.

#include "testgen/sequences/search/Corpus.h"

namespace covpath::testgen::sequences {

void Corpus::addFault(const Interface &interface, Fault fault) {
  auto [known, isNew] = faults.try_emplace(causeOf(fault), fault);
  auto rank = [&](const Fault &one) {
    return std::pair(!one.misuse.empty(), costOf(interface, one.calls));
  };
  if (!isNew && rank(fault) < rank(known->second))
    known->second = std::move(fault);
}

} // namespace covpath::testgen::sequences
