// Guesses ranges, and drops guesses until the rest imply themselves one turn
// later, as in Flanagan and Leino's Houdini.

#include "prove/Invariants.h"

using namespace llvm;
using covpath::logic::Op;
using covpath::logic::Terms;

namespace covpath::prove {
namespace {

constexpr logic::Z3::Limits limits{1000, 300'000};
constexpr size_t maxPhis = 24, maxOrderedPhis = 4, maxPairedPhis = 8,
                 maxCountedPhis = 12;

/// A claim about the phis, before the general turn, at its start and after it.
struct Guess {
  Term before, start, next;
};

class Guesser {
public:
  Guesser(const GeneralTurn &turn, Terms &terms) : turn(turn), terms(terms) {}

  std::vector<Guess> guessAll(bool counts) {
    SmallVector<size_t> numbers;
    for (auto [index, phi] : enumerate(turn.loop->getHeader()->phis())) {
      if (index == maxPhis)
        break;
      size_t at = index;
      add([&](ArrayRef<Datum> phis) { return terms.negate(phis[at].poison); });
      if (widthOf(*phi.getType()) == 0 || phi.getType()->isFloatingPointTy())
        continue;
      guessAbout(at, phi.getType()->isPointerTy());
      numbers.push_back(at);
    }
    if (numbers.size() <= maxPairedPhis)
      for (size_t a : numbers)
        for (size_t b : numbers)
          if (a != b)
            guessAboutPair(a, b, numbers.size() <= maxOrderedPhis);
    for (size_t a : counts ? numbers : SmallVector<size_t>())
      for (size_t b : numbers)
        if (a != b && widthAt(a) > 1 && widthAt(b) > 1 &&
            (stepOf(a) != 0 ||
             (a < b && stepOf(b) == 0 && numbers.size() <= maxCountedPhis)))
          guessAboutDistances(a, b);
    for (size_t at : counts ? numbers : SmallVector<size_t>())
      if (std::abs(stepOf(at)) > 1)
        guessAboutLastTurn(at);
    return std::move(guesses);
  }

private:
  unsigned widthAt(size_t at) const {
    return terms.widthOf(turn.entry[at].bits);
  }

  void add(function_ref<Term(ArrayRef<Datum>)> claim) {
    Guess guess{claim(turn.before.phis), claim(turn.start.phis),
                turn.next ? claim(turn.next->phis) : Term::True};
    if (guess.before != Term::False && guess.start != Term::True &&
        none_of(guesses,
                [&](const Guess &other) { return other.start == guess.start; }))
      guesses.push_back(guess);
  }

  /// That the first of a pair is at most the second, or less.
  void guessOrder(function_ref<std::pair<Term, Term>(ArrayRef<Datum>)> pairOf,
                  bool strictToo) {
    for (Op less : {Op::SLess, Op::ULess}) {
      add([&](ArrayRef<Datum> phis) {
        auto [low, high] = pairOf(phis);
        return terms.negate(terms.apply(less, high, low));
      });
      if (strictToo)
        add([&](ArrayRef<Datum> phis) {
          auto [low, high] = pairOf(phis);
          return terms.apply(less, low, high);
        });
    }
  }

  /// As where a flag is set only once a count has grown, or only one of two
  /// lists can run out in a turn.
  void guessAboutPair(size_t a, size_t b, bool orderToo) {
    for (bool ifZero : {false, true})
      add([&](ArrayRef<Datum> phis) {
        Term isZero = terms.apply(Op::Equal, phis[a].bits, 0);
        Term premise = ifZero ? isZero : terms.negate(isZero);
        return terms.negate(
            terms.both(premise, terms.apply(Op::Equal, phis[b].bits, 0)));
      });
    if (orderToo && widthAt(a) == widthAt(b))
      guessOrder(
          [&](ArrayRef<Datum> phis) {
            return std::pair(phis[a].bits, phis[b].bits);
          },
          false);
  }

  /// What each turn adds to it; 0 if that varies.
  int64_t stepOf(size_t at) const {
    if (!turn.next || widthAt(at) == 1)
      return 0;
    auto [base, offset] = terms.splitOffset(turn.next->phis[at].bits);
    return base == turn.start.phis[at].bits ? SignExtend64(offset, widthAt(at))
                                            : 0;
  }

  /// That the two move in proportion to their steps, or alike if neither has
  /// one. If only `a` has, `b` moves by at most 1 for each of them.
  void guessAboutDistances(size_t a, size_t b) {
    unsigned width = std::max(widthAt(a), widthAt(b));
    auto distance = [&](ArrayRef<Datum> phis, size_t own, size_t other) {
      Term now = phis[own].bits, first = turn.entry[own].bits;
      Term moved = stepOf(own) < 0 ? terms.apply(Op::Sub, first, now)
                                   : terms.apply(Op::Sub, now, first);
      return terms.apply(Op::Mul, terms.resize(moved, width),
                         std::max<uint64_t>(std::abs(stepOf(other)), 1));
    };
    add([&](ArrayRef<Datum> phis) {
      Term own = distance(phis, a, b), other = distance(phis, b, a);
      return stepOf(b) != 0 || stepOf(a) == 0
                 ? terms.apply(Op::Equal, own, other)
                 : terms.negate(terms.apply(Op::ULess, own, other));
    });
  }

  /// A long step can pass the bound, which the value before it has kept.
  void guessAboutLastTurn(size_t at) {
    for (Term bound : turn.bounds[at])
      guessOrder(
          [&](ArrayRef<Datum> phis) {
            Term last = terms.apply(Op::Sub, phis[at].bits,
                                    stepOf(at) & logic::maskOf(widthAt(at))),
                 limit = terms.resize(bound, widthAt(at));
            return stepOf(at) > 0 ? std::pair(last, limit)
                                  : std::pair(limit, last);
          },
          true);
  }

  void guessAbout(size_t at, bool isPointer) {
    Term first = turn.before.phis[at].bits;
    add([&](ArrayRef<Datum> phis) {
      return terms.negate(terms.apply(Op::Equal, phis[at].bits, 0));
    });
    add([&](ArrayRef<Datum> phis) {
      return terms.apply(Op::Equal, phis[at].bits, first);
    });
    auto guessRound = [&](Term bound, bool strictToo) {
      bound = terms.resize(bound, widthAt(at));
      guessOrder(
          [&](ArrayRef<Datum> phis) { return std::pair(phis[at].bits, bound); },
          strictToo);
      guessOrder(
          [&](ArrayRef<Datum> phis) { return std::pair(bound, phis[at].bits); },
          strictToo);
    };
    for (Term bound : turn.bounds[at])
      if (!isPointer || !terms[bound].isConstant())
        guessRound(bound, true);
    if (isPointer)
      return;
    guessRound(first, false);
    guessRound(turn.entry[at].bits, false);
    add([&](ArrayRef<Datum> phis) {
      Term parity = terms.resize(first, 1);
      return terms.apply(Op::Equal, terms.resize(phis[at].bits, 1), parity);
    });
  }

  const GeneralTurn &turn;
  Terms &terms;
  std::vector<Guess> guesses;
};

/// Drops guesses until `claim` holds for each wherever control reaches `point`.
/// Values that refute one often refute many.
void dropRefuted(std::vector<Guess> &guesses, Term Guess::*claim,
                 const Point *point, Terms &terms, logic::Solver &solver,
                 function_ref<bool()> givesUp) {
  while (!guesses.empty()) {
    std::vector<Term> facts{Term::False};
    for (const Guess &guess : guesses) {
      facts[0] = terms.either(facts[0], terms.negate(guess.*claim));
      if (claim == &Guess::next)
        facts.push_back(guess.start);
    }
    for (const Point *above = point; above; above = above->dominator)
      facts.push_back(above->guard);
    logic::Truth truth =
        givesUp() ? logic::Truth::Unknown : solver.decide(facts, limits).truth;
    if (truth == logic::Truth::Unsatisfiable)
      return;
    std::erase_if(guesses, [&](const Guess &guess) {
      return truth == logic::Truth::Unknown ||
             solver.assignment().valueOf(guess.*claim) == 0;
    });
  }
}

} // namespace

Term findInvariant(const GeneralTurn &turn, Terms &terms, logic::Solver &solver,
                   bool counts, function_ref<bool()> givesUp) {
  std::vector<Guess> guesses = Guesser(turn, terms).guessAll(counts);
  dropRefuted(guesses, &Guess::before, turn.before.point, terms, solver,
              givesUp);
  if (turn.next)
    dropRefuted(guesses, &Guess::next, turn.next->point, terms, solver,
                givesUp);
  Term invariant = Term::True;
  for (const Guess &guess : guesses)
    invariant = terms.both(invariant, guess.start);
  return invariant;
}

} // namespace covpath::prove
