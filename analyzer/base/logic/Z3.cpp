// Translates terms for Z3.

#include "logic/Z3.h"

#include "llvm/ADT/SetVector.h"

#include <bit>
#include <unordered_map>
#include <z3++.h>

using namespace llvm;
using z3::expr;

namespace covpath::logic {
namespace {

constexpr int maxMegabytes = 1500;

class Translator {
public:
  Translator(z3::context &context, const Terms &terms, ArrayRef<Term> roots,
             size_t most)
      : context(context), terms(terms), near(roots.begin(), roots.end()) {
    for (size_t next = 0; next < near.size() && near.size() < most; ++next)
      near.insert(terms[near[next]].operands().begin(),
                  terms[near[next]].operands().end());
  }

  expr holds(Term term) { return translate(term) == context.bv_val(1, 1); }

  std::vector<std::pair<Term, expr>> variables;
  bool wasCut = false, hasFloats = false;

private:
  expr translate(Term term) {
    if (auto found = done.find(term); found != done.end())
      return found->second;
    const Node &node = terms[term];
    if (node.isConstant())
      return context.bv_val(node.range.low, node.width);
    bool isFree = node.op == Op::Variable || !near.contains(term);
    expr result = isFree ? context.constant(context.int_symbol(
                                                static_cast<int>(done.size())),
                                            context.bv_sort(node.width))
                         : operation(node);
    if (node.op == Op::Variable)
      variables.emplace_back(term, result);
    wasCut |= isFree && node.op != Op::Variable;
    // High bits that are known to be 0 shrink every circuit that uses them.
    if (unsigned used = std::bit_width(node.range.high); used < node.width)
      result = z3::zext(result.extract(used - 1, 0), node.width - used);
    return done.emplace(term, result).first->second;
  }

  expr make(Z3_ast ast) { return z3::to_expr(context, ast); }
  expr bit(const expr &truth) {
    return z3::ite(truth, context.bv_val(1, 1), context.bv_val(0, 1));
  }
  z3::sort floatSort(unsigned width) {
    return width == 32 ? context.fpa_sort(8, 24) : context.fpa_sort(11, 53);
  }

  expr floating(const Node &node, const expr &a, const expr &b) {
    hasFloats = true;
    expr mode = make(Z3_mk_fpa_rne(context));
    auto bits = [&](Z3_ast ast) {
      expr number = make(ast);
      return z3::ite(make(Z3_mk_fpa_is_nan(context, number)),
                     context.bv_val(quietNaN(node.width), node.width),
                     make(Z3_mk_fpa_to_ieee_bv(context, number)));
    };
    z3::sort to = floatSort(node.width),
             from = floatSort(a.get_sort().bv_size());
    if (node.op == Op::SignedToFloat)
      return bits(Z3_mk_fpa_to_fp_signed(context, mode, z3::sext(a, 1), to));
    if (node.op == Op::UnsignedToFloat)
      return bits(Z3_mk_fpa_to_fp_signed(context, mode, z3::zext(a, 2), to));
    expr x = make(Z3_mk_fpa_to_fp_bv(context, a, from));
    expr y = make(Z3_mk_fpa_to_fp_bv(context, b, from));
    switch (node.op) {
    case Op::FloatToSigned: {
      expr limit = make(Z3_mk_fpa_numeral_double(context, 0x1p63, from));
      expr towardZero = make(Z3_mk_fpa_rtz(context));
      return z3::ite(make(Z3_mk_fpa_abs(context, x)) < limit,
                     make(Z3_mk_fpa_to_sbv(context, towardZero, x, 64)),
                     context.bv_val(0, 64));
    }
    case Op::FAdd:
      return bits(Z3_mk_fpa_add(context, mode, x, y));
    case Op::FSub:
      return bits(Z3_mk_fpa_sub(context, mode, x, y));
    case Op::FMul:
      return bits(Z3_mk_fpa_mul(context, mode, x, y));
    case Op::FDiv:
      return bits(Z3_mk_fpa_div(context, mode, x, y));
    case Op::FEqual:
      return bit(make(Z3_mk_fpa_eq(context, x, y)));
    case Op::FLess:
      return bit(x < y);
    default:
      return bits(Z3_mk_fpa_to_fp_float(context, mode, x, to));
    }
  }

  /// The overflows are spelled out, since Z3's own tests for them have had
  /// bugs.
  expr predicate(Op op, const expr &a, const expr &b) {
    unsigned width = a.get_sort().bv_size();
    switch (op) {
    case Op::Equal:
      return a == b;
    case Op::ULess:
      return z3::ult(a, b);
    case Op::SLess:
      return a < b;
    case Op::SAddOverflows:
      return z3::sext(a, 1) + z3::sext(b, 1) != z3::sext(a + b, 1);
    case Op::SSubOverflows:
      return z3::sext(a, 1) - z3::sext(b, 1) != z3::sext(a - b, 1);
    case Op::SMulOverflows:
      return z3::sext(a, width) * z3::sext(b, width) != z3::sext(a * b, width);
    default:
      return z3::zext(a, width) * z3::zext(b, width) != z3::zext(a * b, width);
    }
  }

  expr operation(const Node &node) {
    expr a = translate(node.slots[0]);
    expr b = arityOf(node.op) > 1 ? translate(node.slots[1]) : a;
    unsigned from = terms.widthOf(node.slots[0]);
    if (isFloating(node.op))
      return floating(node, a, b);
    if (isPredicate(node.op))
      return bit(predicate(node.op, a, b));
    switch (node.op) {
    case Op::Ite:
      return z3::ite(holds(node.slots[0]), b, translate(node.slots[2]));
    case Op::Not:
      return ~a;
    case Op::ZeroExtend:
      return z3::zext(a, node.width - from);
    case Op::SignExtend:
      return z3::sext(a, node.width - from);
    case Op::Truncate:
      return a.extract(node.width - 1, 0);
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
      return z3::udiv(a, b);
    case Op::SDiv:
      return a / b;
    case Op::URem:
      return z3::urem(a, b);
    case Op::SRem:
      return z3::srem(a, b);
    case Op::Shl:
      return z3::shl(a, b);
    case Op::LShr:
      return z3::lshr(a, b);
    case Op::AShr:
      return z3::ashr(a, b);
    default:
      return a;
    }
  }

  z3::context &context;
  const Terms &terms;
  SetVector<Term> near;
  std::unordered_map<Term, expr> done;
};

z3::solver makeSolver(z3::context &context, bool hasFloats) {
  auto step = [&](const char *name) { return z3::tactic(context, name); };
  z3::tactic prepare = step("simplify");
  if (hasFloats)
    prepare = prepare & step("fpa2bv") & step("simplify") &
              step("ackermannize_bv") & step("simplify");
  return (prepare & step("bit-blast") & step("sat")).mk_solver();
}

uint64_t resourceCount(const z3::solver &solver) {
  z3::stats statistics = solver.statistics();
  for (unsigned i = 0; i < statistics.size(); ++i)
    if (statistics.key(i) == "rlimit count")
      return statistics.is_uint(i)
                 ? statistics.uint_value(i)
                 : static_cast<uint64_t>(statistics.double_value(i));
  return 0;
}

} // namespace

Z3::Z3() = default;
Z3::~Z3() = default;

std::string Z3::toSmtLib(const Terms &terms, ArrayRef<Term> conjuncts,
                         Truth status) {
  z3::context own;
  Translator translator(own, terms, conjuncts, SIZE_MAX);
  z3::solver solver(own);
  for (Term conjunct : conjuncts)
    solver.add(translator.holds(conjunct));
  return solver.to_smt2(
      std::array{"sat", "unsat", "unknown"}[static_cast<size_t>(status)]);
}

Z3::Answer Z3::check(const Terms &terms, ArrayRef<Term> conjuncts,
                     Limits limits) {
  if (!context) {
    z3::set_param("memory_max_size", maxMegabytes);
    context = std::make_unique<z3::context>();
    lastCount = 0;
  }
  ++callCount;
  Answer answer;
  try {
    Translator translator(*context, terms, conjuncts, limits.terms);
    z3::expr_vector formulas(*context);
    for (Term conjunct : conjuncts)
      formulas.push_back(translator.holds(conjunct));
    if (translator.hasFloats && !limits.takesFloats)
      return answer;
    z3::solver solver = makeSolver(*context, translator.hasFloats);
    z3::params settings(*context);
    settings.set("rlimit", limits.resources);
    settings.set("ctrl_c", false);
    solver.set(settings);
    solver.add(formulas);
    z3::check_result result = solver.check();
    uint64_t count = std::max(resourceCount(solver), lastCount);
    resources += count - std::exchange(lastCount, count);
    if (result == z3::unsat)
      answer.truth = Truth::Unsatisfiable;
    if (result != z3::sat || translator.wasCut)
      return answer;
    z3::model model = solver.get_model();
    for (const auto &[term, variable] : translator.variables)
      answer.values.emplace_back(
          term, model.eval(variable, true).get_numeral_uint64());
    answer.truth = Truth::Satisfiable;
  } catch (const z3::exception &) {
    resources += limits.resources;
    context.reset();
  }
  return answer;
}

} // namespace covpath::logic
