#include "shapes.h"
#include <gmock/gmock.h>
#include <string>

static const std::string name = "shapes";

TEST(Shapes, Circle) { Circle one; Shape &shape = one; EXPECT_EQ(shape.corners(), 0); }
TEST(Shapes, Square) { Square one; Shape &shape = one; EXPECT_EQ(shape.corners(), 0); }
TEST(Shapes, Half) { EXPECT_EQ(half(4), 2); }
TEST(Shapes, Entries) { EXPECT_EQ(total(std::vector<Entry>(2)), 2); }

struct Counter : testing::Test {
  int count = 5;
};
TEST_F(Counter, Starts) { EXPECT_THAT(std::pair("a", count + 15), testing::Pair("a", 20)); }
