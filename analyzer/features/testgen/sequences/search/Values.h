// Makes and changes the arguments that are no objects: numbers, texts, arrays.

#pragma once

#include "testgen/search/TextMutator.h"
#include "testgen/sequences/data/Sequence.h"

namespace covpath::testgen::sequences {

/// What is known of the values that a library deals in.
struct Vocabulary {
  Dictionary whole;
  IdVector<OperationId, Dictionary> byOperation;
  /// The strings and data files of the user's tests.
  std::vector<std::string> examples;
};

class Values {
public:
  Values(const Vocabulary &vocabulary, Random &random)
      : vocabulary(vocabulary), random(random) {}

  /// Where a value is needed.
  struct Use {
    OperationId operation;
    const Parameter &parameter;
    const Sequence &sequence; ///< The rest of the test.
  };

  Argument make(const Use &use);
  void change(const Use &use, Argument &argument);
  /// Takes a text that has led somewhere, or that the library has produced.
  void remember(const std::string &text);

private:
  const Dictionary &dictionaryFor(const Use &use);
  uint64_t integer(const Use &use, uint64_t old);
  double floating(const Use &use, double old);
  uint64_t number(const Use &use, uint64_t old);
  std::string knownText(const Use &use);
  void changeText(const Use &use, std::string &text);
  void changeArray(const Use &use, std::string &bytes);

  const Vocabulary &vocabulary;
  Random &random;
  std::vector<std::string> remembered;
};

} // namespace covpath::testgen::sequences
