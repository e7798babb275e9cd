#include "postage.h"

#include <gtest/gtest.h>

TEST(Postage, Light) { EXPECT_EQ(postage(200, false, false), 300); }
TEST(Postage, OneKilogram) { EXPECT_EQ(postage(1000, false, false), 300); }
TEST(Postage, Heavy) { EXPECT_EQ(postage(2500, false, false), 600); }
TEST(Postage, Abroad) { EXPECT_EQ(postage(200, true, false), 600); }
TEST(Postage, Express) { EXPECT_EQ(postage(200, false, true), 800); }
TEST(Postage, Weightless) { EXPECT_ANY_THROW(postage(0, false, false)); }
