// Gives each test a name and a comment that say what it is for.

#include "testgen/sequences/emit/Descriptions.h"

#include "graph/Names.h"
#include "report/Sentences.h"
#include "testgen/sequences/select/Goals.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr size_t maxCommentedGoals = 2, maxJoinedCalls = 8;

/// Without its parameters, and without the tags of libstdc++.
std::string plainName(const graph::Function &function) {
  return StringRef(graph::Name(function.symbol).qualified)
      .split("[abi:")
      .first.str();
}

std::string wordFor(StringRef sign) {
  for (auto [known, word] : {std::pair{"<<", "insertion"},
                             {">>", "extraction"},
                             {"[]", "subscript"},
                             {"()", "call"},
                             {"=", "assignment"},
                             {"==", "equality"},
                             {"!=", "inequality"}})
    if (sign == known)
      return word;
  return sign.starts_with(" ") ? "conversion" : "operator";
}

/// As a part of an identifier.
std::string stemOf(StringRef qualified) {
  auto [scope, own] = qualified.rsplit("::");
  if (own.empty())
    std::swap(scope, own);
  scope = scope.split('<').first;
  scope = scope.substr(scope.rfind(':') + 1);
  std::string name =
      own.consume_front("operator") ? wordFor(own) : own.split('<').first.str();
  if (!scope.empty() && scope != name)
    name = scope.str() + "_" + name;
  return StringRef(identifier(name)).trim('_').str();
}

class Describer {
public:
  Describer(const Interface &interface, const graph::Project &project,
            const Coverage &coverage, ArrayRef<mutants::Mutant> mutants,
            ArrayRef<Test> tests)
      : interface(interface), project(project), coverage(coverage),
        mutants(mutants) {
    for (const Test &test : tests)
      for (uint32_t goal : test.goals)
        ++meeters[goal];
  }

  /// Returns where it belongs in the file, and its name.
  std::pair<graph::Location, std::string> describe(Scenario &test) const {
    // What no other test does comes first.
    GoalList goals = test.goals;
    std::ranges::stable_sort(goals, {}, [&](uint32_t goal) {
      return std::pair(meeters.lookup(goal), !functionOf(goal));
    });
    size_t own = count_if(
        goals, [&](uint32_t goal) { return meeters.lookup(goal) == 1; });
    goals.resize(std::min(goals.size(), std::max<size_t>(own, 1)));
    size_t untold = 0;
    for (uint32_t goal : goals) {
      std::string line = lineFor(goal);
      // The code shows what it calls.
      if (is_contained(test.comment, line) ||
          (Goal::kindOf(goal) == Goal::Call && !test.comment.empty()))
        continue;
      if (test.comment.size() < maxCommentedGoals)
        test.comment.push_back(std::move(line));
      else
        ++untold;
    }
    if (untold != 0)
      test.comment.back() += fmt::format("; and {} more", untold);
    std::optional<FunctionId> function =
        goals.empty() ? std::nullopt : functionOf(goals[0]);
    return {
        function ? project.functions[*function].location : graph::Location(),
        nameOf(test, function ? plainName(project.functions[*function]) : "")};
  }

private:
  std::optional<FunctionId> functionOf(uint32_t goal) const {
    if (Goal::kindOf(goal) == Goal::Kill)
      return mutants[Goal::which(goal)].function;
    if (Goal::kindOf(goal) == Goal::Cover)
      return covpath::functionOf(coverage, RequirementId{Goal::which(goal)});
    return std::nullopt;
  }

  std::string lineFor(uint32_t goal) const {
    uint32_t which = Goal::which(goal);
    if (Goal::kindOf(goal) == Goal::Call)
      return "Calls " + interface.functions[which].name;
    if (Goal::kindOf(goal) == Goal::Branch)
      return "Takes a branch of a header's own code";
    graph::Function function = project.functions[*functionOf(goal)];
    function.name = plainName(function);
    if (Goal::kindOf(goal) == Goal::Kill)
      return fmt::format("{}, line {}: fails if {}", function.name,
                         mutants[which].location.line,
                         mutants[which].description);
    report::Sentence sentence = report::Narrator(function).describe(
        coverage.requirements[RequirementId{which}]);
    return fmt::format("{}, line {}: {}", function.name, sentence.location.line,
                       sentence.text);
  }

  /// The call that the test is most likely about.
  size_t mainCall(const Test &test, StringRef covered) const {
    auto rank = [&](size_t index) {
      const Operation &operation = interface.operations[test.calls[index].id()];
      return std::tuple(
          operation.role == Operation::Public,
          test.calls[index].failingAllocation != 0, operation.name == covered,
          index == test.decisiveCall, index < test.firstFreeing,
          !operation.isObserver(),
          !is_contained(test.calls[index].arguments, Argument{Argument::Null}),
          index);
    };
    return std::ranges::max(to_vector(seq(test.calls.size())), {}, rank);
  }

  /// It also marks an error path in the comment.
  std::string nameOf(Scenario &test, StringRef covered) const {
    size_t index = mainCall(test, covered);
    const Call &call = test.calls[index];
    std::string name = stemOf(interface.operations[call.id()].name);
    auto gives = [&](wire::Note::Kind kind) {
      return any_of(test.checks, [&](const Check &check) {
        return check.kind == kind && check.variable.slot == 0 &&
               check.call == index;
      });
    };
    if (call.failingAllocation != 0) {
      name += "_without_memory";
      test.comment.insert(test.comment.begin(),
                          "An error path: an allocation fails.");
    } else if (is_contained(call.arguments, Argument{Argument::Null})) {
      name += "_with_null";
    } else if (gives(wire::Note::Threw)) {
      name += "_throws";
    } else if (gives(wire::Note::Null)) {
      name += "_gives_null";
    }
    if (any_of(test.calls, [&](const Call &one) {
          return interface.operations[one.id()].name.starts_with("failing_");
        }))
      test.comment.insert(test.comment.begin(),
                          "An error path: reading and writing fail.");
    if (!covered.empty() && covered != interface.operations[call.id()].name)
      name += "_in_" + stemOf(covered);
    return name;
  }

  const Interface &interface;
  const graph::Project &project;
  const Coverage &coverage;
  ArrayRef<mutants::Mutant> mutants;
  DenseMap<uint32_t, size_t> meeters; ///< How many tests meet each goal.
};

} // namespace

std::vector<NamedTest> describe(const Interface &interface,
                                const graph::Project &project,
                                const Coverage &coverage,
                                ArrayRef<mutants::Mutant> mutants,
                                std::vector<Test> tests) {
  Describer describer(interface, project, coverage, mutants, tests);
  std::map<std::pair<graph::Location, std::string>, std::vector<Scenario>>
      groups;
  for (Test &test : tests) {
    Scenario scenario{std::move(test)};
    auto key = describer.describe(scenario);
    groups[key].push_back(std::move(scenario));
  }
  std::vector<NamedTest> all;
  std::set<std::string> taken;
  for (auto &[key, scenarios] : groups) {
    size_t first = all.size();
    for (Scenario &scenario : scenarios) {
      NamedTest own{key.second, {std::move(scenario)}};
      if (all.size() > first &&
          all.back().callCount(interface) + own.callCount(interface) <=
              maxJoinedCalls) {
        append_range(all.back().scenarios, own.scenarios);
        continue;
      }
      for (int number = 2; !taken.insert(own.name).second; ++number)
        own.name = fmt::format("{}_{}", key.second, number);
      all.push_back(std::move(own));
    }
  }
  return all;
}

size_t NamedTest::callCount(const Interface &interface) const {
  size_t count = 0;
  for (const Scenario &scenario : scenarios)
    count += count_if(scenario.calls, [&](const Call &call) {
      return interface.operations[call.id()].role == Operation::Public;
    });
  return count;
}

} // namespace covpath::testgen::sequences
