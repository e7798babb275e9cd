// Gathers recordings into named tests.

#ifndef COVPATH_SUITE_TESTS_H
#define COVPATH_SUITE_TESTS_H

#include "store/Data.h"

namespace covpath::suite {

enum class TestId : uint32_t {};

struct Test {
  std::string name; ///< Unique, and valid UTF-8.
  std::string program;
  std::vector<const store::Recording *> recordings; ///< Oldest first.
};

using Tests = IdVector<TestId, Test>;

/// The tests that match one of `patterns`, or all if there are none, sorted by
/// name. A pattern that matches nothing is an error.
llvm::Expected<Tests> selectTests(const store::Data &data,
                                  llvm::ArrayRef<std::string> patterns);

} // namespace covpath::suite

#endif
