// Compact lists of ids, against plain ones.

#include "support/IdList.h"

#include <algorithm>
#include <gtest/gtest.h>
#include <random>

namespace covpath {
namespace {

TEST(IdList, HoldsEachIdOnceWhateverTheGaps) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<uint32_t> ids(random() % 50);
    for (uint32_t &id : ids)
      id = static_cast<uint32_t>(random() >> random() % 33);
    std::ranges::sort(ids);
    IdList<uint32_t> list;
    for (uint32_t id : ids)
      list.add(id);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    EXPECT_EQ(std::vector(list.begin(), list.end()), ids);
    EXPECT_EQ(list.size(), ids.size());
  }
}

} // namespace
} // namespace covpath
