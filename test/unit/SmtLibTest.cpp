// The script that a query is logged as means what the query does.

#include "logic/Solver.h"

#include <gtest/gtest.h>
#include <z3++.h>

using namespace covpath::logic;

namespace {

TEST(SmtLib, GivesAnotherSolverTheSameAnswer) {
  Terms terms;
  Term x = terms.variable(32), isSmall = terms.apply(Op::ULess, x, 10);
  for (auto [square, verdict] : {std::pair{49U, "sat\n"}, {50U, "unsat\n"}}) {
    Term isRoot = terms.apply(Op::Equal, terms.apply(Op::Mul, x, x), square);
    z3::context context;
    EXPECT_STREQ(
        Z3_eval_smtlib2_string(
            context,
            Z3::toSmtLib(terms, {isSmall, isRoot}, Truth::Unknown).c_str()),
        verdict);
  }
}

} // namespace
