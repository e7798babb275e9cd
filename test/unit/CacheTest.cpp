// A cache keeps what was used last, and no more than it may.

#include "support/Cache.h"

#include <gtest/gtest.h>

namespace covpath {
namespace {

TEST(Cache, LoadsAgainOnlyWhatItHadNoRoomFor) {
  struct Value {
    size_t bytes = 0;
  };
  Cache<Value> cache(10);
  std::string loaded;
  for (char key : StringRef("ababcab"))
    cache.get({key}, [&] {
      loaded += key;
      return Value{4};
    });
  EXPECT_EQ(loaded, "abcab");
  EXPECT_EQ(cache.get("huge", [] { return Value{99}; })->bytes, 99U);
  EXPECT_EQ(cache.get("huge", [] { return Value{}; })->bytes, 99U);
}

} // namespace
} // namespace covpath
