// Makes and changes the tokens of an input, within the limits of its form.

#pragma once

#include "testgen/programs/data/Form.h"
#include "testgen/programs/execute/Runner.h"
#include "testgen/search/Random.h"

namespace covpath::testgen::programs {

class Shaper {
public:
  Shaper(const Form &form, const Builds &builds, Random &random)
      : form(form), builds(builds), random(random) {}

  Token fresh(uint32_t field);
  /// It may take values from `other`.
  void change(Tokens &tokens, const Tokens &other);
  /// Gives all a new value. Unless it `isPlain`, they may all be negative, or
  /// be of so few that there are ties.
  void refill(Tokens &tokens, bool isPlain = false);
  /// Changes one value by what two operands of a run lack to be equal.
  void solve(Tokens &tokens, const wire::OperandPair &pair);
  /// Gives each list the size and the order that the form asks for.
  void conform(Tokens &tokens);

private:
  int64_t within(Range range);
  int64_t freshSize(const Field &field);
  char freshLetter(const Field &field);
  void setValue(Token &token, int64_t value) const;
  bool isTerminator(const Token &token) const;
  std::vector<Token *> listOf(Tokens &tokens, uint32_t field) const;

  void changeNumber(Token &token, const Tokens &all);
  void changeText(Token &token, const Tokens &all);
  void changeList(Tokens &tokens, uint32_t field);
  void changeRecords(Tokens &tokens, size_t at);
  void resize(Tokens &tokens, const Relation &relation, const Group &group);

  const Form &form;
  const Builds &builds;
  Random &random;
  /// While it has any, new texts are made of these letters where they can be.
  std::string palette;
};

} // namespace covpath::testgen::programs
