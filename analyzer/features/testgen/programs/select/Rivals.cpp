// Looks for inputs on which other solutions differ. It keeps the programs in
// classes that have behaved alike, and runs only those that still share one.

#include "testgen/programs/select/Rivals.h"

#include "cover/Cover.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

constexpr double pairCoverSeconds = 1;

/// White space is for the teacher to judge. All failures count as one.
std::string behaviourOf(const Outcome &outcome) {

  return outcome.hasFinished() ? fmt::format("{} {}", outcome.output.status,
                                             singleSpaced(outcome.output.text))
                               : "";
}

class Comparer {
public:
  Comparer(ArrayRef<std::string> programs, Harness &harness)
      : programs(programs), harness(harness), classes(programs.size() + 1) {}

  bool isDone() const {
    return std::set(classes.begin(), classes.end()).size() == classes.size();
  }

  Error consider(const Specimen &specimen, bool isKnownLegal) {
    std::map<std::pair<size_t, std::string>, size_t> refined;
    std::vector<size_t> next;
    for (auto [index, own] : enumerate(classes)) {
      std::string behaviour =
          count(classes, own) == 1 ? "" : COVPATH_TRY(run(index, specimen));
      next.push_back(
          refined.try_emplace({own, behaviour}, refined.size()).first->second);
    }
    if (refined.size() == std::set(classes.begin(), classes.end()).size() ||
        (!isKnownLegal &&
         COVPATH_TRY(harness.objectionTo(specimen.input, specimen.output))))
      return Error::success();
    classes = next;
    telling.push_back(specimen);
    return Error::success();
  }

  Expected<Rivalry> fewest() {
    cover::Problem problem;
    std::map<std::pair<size_t, size_t>, cover::Items> rows;
    for (auto [item, specimen] : enumerate(telling)) {
      problem.costs.push_back(1);
      problem.isPreferred.push_back(specimen.origin <= Origin::Model);
      Texts behaviours;
      for (size_t index = 0; index < classes.size(); ++index) {
        behaviours.push_back(COVPATH_TRY(run(index, specimen)));
        for (size_t other = 0; other < index; ++other)
          if (behaviours[other] != behaviours[index])
            rows[{other, index}].push_back(item);
      }
    }
    append_range(problem.rows, make_second_range(rows));
    cover::Solution solution =
        cover::solve(std::move(problem), pairCoverSeconds);
    Rivalry result;
    for (auto [item, specimen] : enumerate(telling))
      if (solution.isKept[item])
        result.inputs.push_back(specimen);
    for (size_t index = 1; index < classes.size(); ++index)
      result.differs.push_back(rows.contains({0, index}));
    return result;
  }

private:
  /// Program 0 is the one whose answers count.
  Expected<std::string> run(size_t index, const Specimen &specimen) {
    if (index == 0)
      return behaviourOf({specimen.output});
    Texts command = harness.builds.commonArguments;
    command.front() = programs[index - 1];
    return behaviourOf(
        COVPATH_TRY(harness.outside.run(command, specimen.input)));
  }

  ArrayRef<std::string> programs;
  Harness &harness;
  std::vector<size_t> classes;
  std::vector<Specimen> telling;
};

} // namespace

Expected<Rivalry> tellApart(ArrayRef<std::string> programs, Explorer &explorer,
                            Budget budget) {
  Comparer comparer(programs, explorer.harness);
  uint64_t end = explorer.work() + budget.work;
  auto isOver = [&] {
    return comparer.isDone() || explorer.work() >= end || budget.isLate() ||
           process::DeferredStop::isPending();
  };
  std::vector<const Specimen *> known = explorer.state.corpus.all();
  std::ranges::stable_sort(known, {}, [](const Specimen *one) {
    return std::pair(std::min(one->origin, Origin::Solver),
                     -std::ssize(one->features));
  });
  for (const Specimen *specimen : known)
    if (specimen->origin == Origin::Example || !isOver())
      COVPATH_TRY(comparer.consider(*specimen, /*isKnownLegal=*/true));
  while (!isOver())
    if (std::optional<Specimen> specimen = explorer.runNext())
      COVPATH_TRY(comparer.consider(*specimen, /*isKnownLegal=*/false));
  return comparer.fewest();
}

} // namespace covpath::testgen::programs
