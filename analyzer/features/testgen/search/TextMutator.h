// Changes a text at random, in ways that may mean something to a parser.

#pragma once

#include "support/Support.h"
#include "testgen/execute/Dictionary.h"
#include "testgen/search/Random.h"

namespace covpath::testgen {

/// Such as "abc", "42" or a blank.
std::string plainWord(Random &random);

struct TextMutator {
  Random &random;
  function_ref<const Dictionary &()> dictionary;
  /// Another text, from which pieces are taken.
  function_ref<std::string()> knownText;
  size_t maxSize; ///< It repeats no piece of a longer text.

  /// A word, a number or a mark, often from the code's constants.
  std::string token();
  void change(std::string &text);

private:
  std::string spelledConstant();
};

} // namespace covpath::testgen
