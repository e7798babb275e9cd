// The bundle part of a map: ids that each stand for several events in a row.
// Inlining leaves many probes side by side, and one probe can serve them all.

#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace covpath::format {

inline constexpr unsigned maxBundleSize = 6;

/// The part is an array of these. Their ids follow the functions' without a
/// gap.
struct Bundle {
  uint32_t firstId = 0;
  uint16_t idCount = 1;
  uint8_t size = 0;
  /// The member that counts up as the bundle's id does.
  uint8_t varying = 0;
  std::array<uint32_t, maxBundleSize> members{}; ///< Ids of functions.

  bool operator==(const Bundle &) const = default;
  constexpr uint32_t member(unsigned index, uint32_t id) const {
    return members[index] + (index == varying ? id - firstId : 0);
  }
};

/// Null if `id` is a function's own. It must be one of the module's.
constexpr const Bundle *findBundle(std::span<const Bundle> bundles,
                                   uint32_t id) {
  if (bundles.empty() || id < bundles.front().firstId)
    return nullptr;
  while (bundles.size() > 1) {
    size_t half = bundles.size() / 2;
    bundles = bundles[half].firstId <= id ? bundles.subspan(half)
                                          : bundles.first(half);
  }
  return bundles.data();
}

static_assert(sizeof(Bundle) == 32);

} // namespace covpath::format
