// Terms, their ranges and their translation for Z3, against LLVM's own
// arithmetic and against trying every assignment.

#include "logic/Solver.h"

#include "llvm/ADT/APInt.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <map>

using llvm::APInt;

namespace covpath::logic {
namespace {

constexpr Z3::Limits noLimits{SIZE_MAX, 0};

/// A term, and what it means without any simplification.
struct Sample {
  Term term;
  std::function<APInt(llvm::ArrayRef<uint64_t>)> meaning;
};

APInt exactly(Op op, const APInt &a, const APInt &b) {
  unsigned width = a.getBitWidth();
  bool overflows = false;
  auto flag = [&](const APInt &) { return APInt(1, overflows); };
  switch (op) {
  case Op::And:
    return a & b;
  case Op::Or:
    return a | b;
  case Op::Xor:
    return a ^ b;
  case Op::Add:
    return a + b;
  case Op::Sub:
    return a - b;
  case Op::Mul:
    return a * b;
  case Op::UDiv:
    return b.isZero() ? APInt::getAllOnes(width) : a.udiv(b);
  case Op::SDiv:
    return b.isZero() ? APInt(width, a.isNegative() ? 1 : -1, true) : a.sdiv(b);
  case Op::URem:
    return b.isZero() ? a : a.urem(b);
  case Op::SRem:
    return b.isZero() ? a : a.srem(b);
  case Op::Shl:
    return a.shl(b);
  case Op::LShr:
    return a.lshr(b);
  case Op::AShr:
    return a.ashr(b);
  case Op::Equal:
    return {1, a == b};
  case Op::ULess:
    return {1, a.ult(b)};
  case Op::SLess:
    return {1, a.slt(b)};
  case Op::SAddOverflows:
    return flag(a.sadd_ov(b, overflows));
  case Op::SSubOverflows:
    return flag(a.ssub_ov(b, overflows));
  case Op::SMulOverflows:
    return flag(a.smul_ov(b, overflows));
  default:
    return flag(a.umul_ov(b, overflows));
  }
}

/// Makes random terms over two variables of four bits.
class Generator {
public:
  Generator(unsigned seed, unsigned widest) : random(seed), widest(widest) {}

  Terms terms;
  std::array<Term, 2> variables{terms.variable(4), terms.variable(4)};

  Sample make(unsigned width, unsigned depth) {
    std::vector<Sample> &old = made[width];
    if (!old.empty() && random() % 5 == 0)
      return old[random() % old.size()];
    Sample sample =
        depth == 0 || random() % 8 == 0 ? leaf(width) : inner(width, depth - 1);
    made[width].push_back(sample);
    return sample;
  }

private:
  Sample leaf(unsigned width) {
    if (size_t index = random() % 3; index < 2)
      return resized({variables[index],
                      [=](auto values) { return APInt(4, values[index]); }},
                     width);
    uint64_t value = std::array<uint64_t, 6>{0,
                                             1,
                                             UINT64_MAX,
                                             signBit(width),
                                             random() % 16,
                                             random()}[random() % 6] &
                     maskOf(width);
    return {terms.constant(width, value),
            [=](auto) { return APInt(width, value); }};
  }

  Sample resized(const Sample &a, unsigned width) {
    bool isSigned = random() % 2 == 0;
    return {terms.resize(a.term, width, isSigned), [=](auto values) {
              APInt value = a.meaning(values);
              return isSigned ? value.sextOrTrunc(width)
                              : value.zextOrTrunc(width);
            }};
  }

  Sample inner(unsigned width, unsigned depth) {
    auto pick = [&](Op first, Op last) {
      auto count =
          static_cast<unsigned>(last) - static_cast<unsigned>(first) + 1;
      return static_cast<Op>(static_cast<unsigned>(first) + random() % count);
    };
    unsigned other = std::array{1U, 4U, 8U, widest}[random() % 4],
             kind = random() % 8;
    if (kind == 0)
      return resized(make(other, depth), width);
    bool isTest = width == 1 && kind > 3;
    Sample a = make(isTest ? other : width, depth);
    if (kind == 1)
      return {terms.negate(a.term),
              [=](auto values) { return ~a.meaning(values); }};
    Sample b = make(isTest ? other : width, depth);
    if (kind == 2) {
      Sample test = make(1, depth);
      return {terms.ite(test.term, a.term, b.term), [=](auto values) {
                return (test.meaning(values).isOne() ? a : b).meaning(values);
              }};
    }
    Op op =
        isTest ? pick(Op::Equal, Op::UMulOverflows) : pick(Op::And, Op::AShr);
    return {terms.apply(op, a.term, b.term), [=](auto values) {
              return exactly(op, a.meaning(values), b.meaning(values));
            }};
  }

  std::mt19937_64 random;
  unsigned widest;
  std::map<unsigned, std::vector<Sample>> made;
};

TEST(Logic, SimplifiedTermsKeepTheirValuesAndRanges) {
  for (unsigned seed = 0; seed < 20000; ++seed) {
    Generator generator(seed, 64);
    Sample sample = generator.make(std::array{1, 4, 8, 64}[seed % 4], 4);
    Assignment values(generator.terms);
    Range range = generator.terms[sample.term].range;
    for (uint64_t both = 0; both < 256; ++both) {
      values.set(generator.variables[0], both % 16);
      values.set(generator.variables[1], both / 16);
      uint64_t expected = sample.meaning({both % 16, both / 16}).getZExtValue();
      ASSERT_EQ(values.valueOf(sample.term), expected) << "seed " << seed;
      ASSERT_TRUE(range.low <= expected && expected <= range.high)
          << "seed " << seed;
    }
  }
}

TEST(Logic, SolversAgreeWithTryingEverything) {
  Z3 z3;
  size_t conflicts = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    Generator generator(seed, 12);
    std::array facts{generator.make(1, 3), generator.make(1, 3)};
    bool canHold = false;
    for (uint64_t both = 0; both < 256; ++both)
      canHold |= facts[0].meaning({both % 16, both / 16}).isOne() &&
                 facts[1].meaning({both % 16, both / 16}).isOne();
    Truth expected = canHold ? Truth::Satisfiable : Truth::Unsatisfiable;
    std::array list{facts[0].term, facts[1].term};
    EXPECT_EQ(z3.check(generator.terms, list, noLimits).truth, expected)
        << "seed " << seed;
    EXPECT_EQ(Solver(generator.terms, z3).decide(list, noLimits).truth,
              expected)
        << "seed " << seed;
    // Cutting a formula short may lose a proof, but not make one.
    if (canHold) {
      EXPECT_NE(z3.check(generator.terms, list, {4, 0}).truth,
                Truth::Unsatisfiable);
    }
    conflicts += canHold ? 0 : 1;
  }
  EXPECT_GT(conflicts, 100U);
}

TEST(Logic, Z3AgreesWithTheMachineOnFloatingPoint) {
  Z3 z3;
  const std::array numbers{
      0.0,    -0.0, 0.1,     -1.5,  16777217.0,       1e-44,
      5e-324, 3e38, -0x1p63, 1e308, double{INFINITY}, double{NAN}};
  for (auto [op, from, to] : {std::tuple{Op::FAdd, 32, 32},
                              {Op::FSub, 64, 64},
                              {Op::FMul, 32, 32},
                              {Op::FDiv, 32, 32},
                              {Op::FEqual, 64, 1},
                              {Op::FLess, 32, 1},
                              {Op::FloatToFloat, 32, 64},
                              {Op::FloatToFloat, 64, 32},
                              {Op::FloatToSigned, 64, 64},
                              {Op::SignedToFloat, 64, 32},
                              {Op::SignedToFloat, 32, 64},
                              {Op::UnsignedToFloat, 64, 64}}) {
    for (size_t index = 0; index < numbers.size(); ++index) {
      Terms terms;
      uint64_t a = bitsOf(numbers[index], from);
      uint64_t b = bitsOf(numbers[index * 5 % numbers.size()], from);
      Term x = terms.variable(from);
      Term result =
          arityOf(op) == 1 ? terms.convert(op, x, to) : terms.apply(op, x, b);
      Term agrees = terms.apply(Op::Equal, result, compute(op, from, to, a, b));
      EXPECT_EQ(z3.check(terms,
                         {terms.apply(Op::Equal, x, a), terms.negate(agrees)},
                         noLimits)
                    .truth,
                Truth::Unsatisfiable)
          << "operation " << static_cast<int>(op) << " on " << numbers[index];
    }
  }
}

} // namespace
} // namespace covpath::logic
