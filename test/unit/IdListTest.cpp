// Compact lists of ids, against plain ones.

#include "support/IdList.h"

#include <algorithm>
#include <functional>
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

TEST(IdList, TakesAWordOfBitsAsItTakesSingleIds) {
  std::mt19937_64 random(2);
  IdList<uint32_t> byWord, byId;
  for (uint32_t first = 0; first < 50000; first += 64 * (1 + random() % 4)) {
    uint64_t bits = random() % 5 == 0 ? 0 : random() << random() % 64;
    byWord.addBits(first, bits);
    for (uint32_t bit = 0; bit < 64; ++bit)
      if ((bits >> bit & 1) != 0)
        byId.add(first + bit);
    ASSERT_EQ(byWord, byId);
  }
  IdList<uint32_t> copy;
  byId.forEachWord(std::bind_front(&IdList<uint32_t>::addBits, &copy));
  EXPECT_EQ(copy, byId);

  IdList<uint32_t> taken;
  auto unread = byId.begin();
  for (uint32_t first = 0; first < 51000; first += 64)
    taken.addBits(first, unread.takeBits(first));
  EXPECT_EQ(taken, byId);
  EXPECT_EQ(unread, byId.end());
}

TEST(Bits, TransposeAndCountAsLoopsDo) {
  std::mt19937_64 random(3);
  BitMatrix matrix, turned{}, counts{};
  BitCounter counter;
  for (unsigned row = 0; row < wordBits; ++row) {
    matrix[row] = random();
    matrix[row] |= random();
    counter.add(matrix[row]);
    forEachBit(matrix[row], [&](unsigned column) {
      turned[column] |= uint64_t{1} << row;
      ++counts[column];
    });
  }
  transpose(matrix);
  EXPECT_EQ(matrix, turned);
  EXPECT_EQ(counter.counts(), counts);
}

} // namespace
} // namespace covpath
