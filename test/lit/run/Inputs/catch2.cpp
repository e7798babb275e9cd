// Cases for both versions of Catch2. Each prints its name when it runs.
#include <cstdio>
#ifdef VERSION_3
#include <catch2/catch_test_macros.hpp>
#else
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif

extern "C" int sign(int);

#define CASE(name, tags, value)                                                \
  TEST_CASE(name, tags) {                                                      \
    std::printf("ran %s\n", name);                                             \
    CHECK(sign(value) == value);                                               \
  }

CASE("a, b [c] \"d\" ~e \\f", "[odd]", 0)
CASE("-dash", "[odd]", 0)
CASE("#hash", "[odd]", 0)
CASE("exclude:me", "[odd]", 0)
CASE("star*", "", 0)
CASE("starling", "", -1)
CASE("zero", "", 0)
CASE("one", "", 1)
CASE("hidden", "[.]", 1)
CASE("fails", "[.][bad]", 2)
#ifdef VERSION_3
TEST_CASE("skips", "[.][bad]") { SKIP(); }
#endif
