// What each test costs, in millionths of a unit.

#pragma once

#include "support/Support.h"

#include <map>

namespace covpath::prune {

inline constexpr uint64_t unitCost = 1'000'000;

/// Costs by the names of tests, or of programs.
using Costs = std::map<std::string, uint64_t, std::less<>>;

/// Reads a CSV file of names and costs. A name that `isKnown` may hold the
/// separator without quotes. Other names are left out, with a note.
Expected<Costs> readCosts(const std::string &path,
                          function_ref<bool(StringRef)> isKnown, Notes &notes);

} // namespace covpath::prune
