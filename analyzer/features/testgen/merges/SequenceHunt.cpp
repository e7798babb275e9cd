// Looks for sequences of public calls that show a conflict.
//
// The usual search runs on the merge. Each sequence that runs through a change
// is also compared in all versions. Its classes say which changes it has passed
// and which sides make a difference, so the search keeps what comes near.

#include "testgen/merges/SequenceHunt.h"

#include "support/Text.h"
#include "testgen/merges/Thresholds.h"
#include "testgen/sequences/select/Shrink.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace covpath::testgen::sequences;
using covpath::versions::bitOf, covpath::versions::Sides;

namespace covpath::testgen::merges {
namespace {

/// A class has 29 bits, of which this one marks a conflict.
constexpr uint32_t conflictBit = 1 << 28;
constexpr size_t maxObservers = 24, maxNodesOfSide = 4, shrinkTries = 400,
                 maxConflicts = 12;
/// Once there is a conflict, others are sought for the first. If there is none,
/// thresholds are for the second.
constexpr double lingeringSeconds = 2, thresholdSeconds = 2;

uint32_t classOf(uint64_t a, uint64_t b) {
  return format::mix(format::mix(1, a), b) % conflictBit;
}

/// Which allocation is the Nth differs between versions, so such calls are not
/// compared.
bool failsAllocation(const Sequence &calls) {
  return any_of(calls, std::mem_fn(&Call::failingAllocation));
}

std::string testNameOf(const Conflict &conflict, size_t number) {
  return identifier(fmt::format(
      "{}_{}_{}", conflict.function,
      versions::conflictKindNames[to_underlying(conflict.kind)], number));
}

class SequenceHunt {
public:
  SequenceHunt(Study &study, const Libraries &libraries)
      : study(study), libraries(libraries), interface(libraries.interface()),
        own(study, libraries), workers(study, libraries) {
    for (const Hooks::Function &function :
         libraries.all[Merged].main.hooks.functions) {
      const auto &nodes = study.meeting.nodes[Merged];
      auto found = function.copy
                       ? nodes.find({function.copy->map, function.copy->index})
                       : nodes.end();
      changes.push_back(found == nodes.end() ? nullptr : &found->second);
    }
    chooseOperations();
  }

  Expected<std::vector<NamedTest>> run() {
    if (wanted.empty())
      return tests;
    std::vector<Sequence> proposals = COVPATH_TRY(askModel());
    const Effort &effort = study.options[Merged].effort;
    auto classify = std::bind_front(&SequenceHunt::classesOf, this);
    std::optional<Clock::time_point> end;
    auto onRound = [&](const Corpus &, uint64_t runs) {
      study.showProgress(
          fmt::format("comparing: {}, {}", counted(runs, "sequence"),
                      counted(study.result.conflicts.size(), "conflict")));
      if (study.isDirected)
        examineAll(Feature::Class);
      if (!end && !study.result.conflicts.empty())
        end = after(lingeringSeconds);
      return !end || Clock::now() < *end;
    };
    SearchPlan plan{libraries.all[Merged],
                    libraries.vocabulary,
                    effort.seed,
                    effort.parallel,
                    after(study.seconds),
                    effort.totalSeconds,
                    {},
                    nullptr,
                    onRound,
                    proposals};
    if (study.isDirected) {
      plan.classify = classify;
      plan.favoured = wanted;
    }
    bool hasSettled = COVPATH_TRY(search(plan, corpus));
    study.result.wasCutShort |= !hasSettled && !end;
    if (!study.isDirected)
      examineAll({Feature::Path, Feature::Repeated, Feature::Call});
    else if (study.result.conflicts.empty())
      tryThresholds();
    countCoverage();
    return std::move(tests);
  }

private:
  bool isWanted(const Operation &operation) const {
    for (StringRef symbol : interface.functions[operation.function].symbols)
      if (study.meeting.influence.contains(symbol))
        return study.isWanted(symbol);
    // A static function of C has another symbol in a harness of C++.
    return study.isWanted(operation.name);
  }

  void chooseOperations() {
    for (OperationId id : interface.operations.ids()) {
      const Operation &operation = interface.operations[id];
      bool isOwn = operation.role == Operation::Public && isWanted(operation);
      if (isOwn && !operation.isAvailable &&
          !interface.functions[operation.function].refusal.empty())
        study.result.notExamined.emplace(
            operation.name, interface.functions[operation.function].refusal);
      if (!operation.isAvailable)
        continue;
      if (isOwn)
        wanted.push_back(id);
      if ((isOwn || operation.role == Operation::Field) &&
          !operation.isDestructor &&
          is_contained({sequences::Type::Number, sequences::Type::Text,
                        sequences::Type::String},
                       operation.result.form) &&
          (operation.parameters.empty() ||
           (operation.parameters.size() == 1 &&
            operation.parameters[0].type.form == sequences::Type::Object)))
        observers.push_back(id);
    }
    // The others may change the object.
    std::ranges::stable_partition(observers, [&](OperationId id) {
      return interface.operations[id].role == Operation::Field ||
             interface.operations[id].isObserver();
    });
  }

  Expected<std::vector<Sequence>> askModel() {
    Adviser *adviser = study.options[Merged].adviser;
    if (!adviser)
      return std::vector<Sequence>();
    study.showProgress("asking the model");
    const Library &library = libraries.all[Merged];
    auto runner = COVPATH_TRY(sequences::Runner::start(library, library.main));
    return Advice(*adviser, *study.versions[Merged].project, study.coverage,
                  library, libraries.vocabulary, wanted)
        .ask(nullptr, corpus, runner, study.notes);
  }

  /// With calls that show the state that it leaves; the latest objects first.
  Sequence observed(Sequence calls) const {
    size_t size = calls.size();
    for (OperationId id : observers)
      if (interface.operations[id].parameters.empty() &&
          calls.size() < size + maxObservers / 2)
        calls.push_back({to_underlying(id)});
    std::vector<Variable> objects = objectsIn(interface, calls, size);
    for (Variable object : reverse(objects))
      for (OperationId id : observers)
        if (ArrayRef parameters = interface.operations[id].parameters;
            !parameters.empty() && calls.size() < size + maxObservers &&
            fits(interface, typeOf(interface, calls, object), parameters[0]))
          calls.push_back(
              {to_underlying(id),
               {{.kind = sequences::Argument::Existing, .variable = object}}});
    return calls;
  }

  /// The first few nodes that the side has changed.
  SmallVector<uint64_t> changesIn(ArrayRef<wire::Visit> visits,
                                  Role side) const {
    SmallVector<uint64_t> found;
    for (const wire::Visit &visit : visits) {
      const std::vector<Sides> *nodes =
          visit.function < changes.size() ? changes[visit.function] : nullptr;
      uint64_t key = uint64_t{visit.function} << 32 | visit.node;
      if (nodes && visit.node < nodes->size() &&
          ((*nodes)[visit.node] & bitOf(side)) != 0 &&
          found.size() < maxNodesOfSide && !is_contained(found, key))
        found.push_back(key);
    }
    return found;
  }

  /// It runs in a worker.
  std::vector<uint32_t> classesOf(const Sequence &calls, const Outcome &outcome,
                                  ArrayRef<wire::Visit> visits) {
    std::vector<uint32_t> classes;
    if (failsAllocation(calls) || outcome.kind == Outcome::Blocked)
      return classes;
    SmallVector<uint64_t> left = changesIn(visits, Left),
                          right = changesIn(visits, Right);
    for (uint64_t a : left)
      for (uint64_t b : right)
        classes.push_back(classOf(a, b));
    // An observer, or code without nodes, can still run into a change.
    if (left.empty() && right.empty() && none_of(calls, [&](const Call &call) {
          return is_contained(wanted, call.id());
        }))
      return classes;
    Sequence whole = observed(calls);
    Sightings seen = workers.look(whole);
    for (const Sighting &one : seen) {
      uint64_t place = xxHash64(one.function + one.observed + one.what);
      classes.push_back(
          classOf(place, (one.values[Left] != one.values[Base] ? 1 : 0) +
                             (one.values[Right] != one.values[Base] ? 2 : 0)));
      for (ConflictKind kind : versions::conflictsIn(one.values)) {
        uint32_t id = classOf(place, 4 + to_underlying(kind)) | conflictBit;
        if (isSteady(id, whole, one))
          classes.push_back(id);
      }
    }
    return classes;
  }

  /// A noisy value must not take the place of a steady one.
  bool isSteady(uint32_t id, const Sequence &calls, const Sighting &sighting) {
    auto &[tries, hasRepeated] = attempts[id];
    if (hasRepeated || corpus.hitsOf(Feature::of(Feature::Class, id)) != 0 ||
        tries++ >=
            (is_contained(sighting.values, hangs) ? 1 : maxConfirmations))
      return false;
    return hasRepeated = is_contained(workers.confirm(calls), sighting);
  }

  void examineAll(ArrayRef<Feature::Kind> kinds) {
    std::vector<const Specimen *> specimens = corpus.specimens(kinds);
    std::ranges::stable_sort(specimens, {}, &Specimen::cost);
    for (const Specimen *specimen : specimens) {
      bool isMarked = any_of(specimen->features, [&](uint32_t feature) {
        return Feature::kindOf(feature) == Feature::Class &&
               (Feature::which(feature) & conflictBit) != 0 &&
               examined.insert(feature).second;
      });
      if ((study.isDirected && !isMarked) || failsAllocation(specimen->calls))
        continue;
      examine(observed(specimen->calls));
    }
  }

  void examine(const Sequence &calls) {
    for (const Sighting &one : own.look(calls))
      for (ConflictKind kind : versions::conflictsIn(one.values))
        if (study.result.conflicts.size() < maxConflicts &&
            !study.hasFound(one.function, kind) &&
            failures[one.function] < 2 * maxConfirmations)
          addConflict(calls, one, kind);
  }

  void tryThresholds() {
    Clock::time_point end = after(thresholdSeconds);
    std::vector<const Specimen *> specimens =
        corpus.specimens({Feature::Class, Feature::Path});
    std::ranges::stable_sort(specimens, {}, &Specimen::cost);
    for (const Specimen *specimen : specimens)
      for (Role role : {Merged, Base})
        if (Clock::now() < end && !failsAllocation(specimen->calls))
          for (const Sequence &calls :
               atThresholds(interface, observed(specimen->calls),
                            [&](const Sequence &one) {
                              return own.behaviourOf(one, role);
                            }))
            examine(calls);
  }

  void addConflict(Sequence calls, const Sighting &first, ConflictKind kind) {
    auto findIn = [&](const Sightings &seen) -> std::optional<Sighting> {
      auto found = find_if(seen, [&](const Sighting &one) {
        return one.shows(kind) && one.observed == first.observed &&
               one.function == first.function;
      });
      return found == seen.end() ? std::nullopt : std::optional(*found);
    };
    calls.resize(std::min<size_t>(calls.size(), first.call + 1));
    Sequence small = sequences::shrink(
        interface, calls, shrinkTries, [&](const Sequence &fewer) {
          return findIn(own.look(fewer)) && own.outcomes[Merged].skipped.none();
        });
    std::optional<Sighting> sighting = findIn(own.confirm(small));
    if (sighting)
      calls = small;
    else if (sighting = findIn(own.confirm(calls)); !sighting)
      return void(++failures[first.function]);
    Test test = testOf(calls, *sighting, kind);
    Sequence shown =
        sighting->call < calls.size()
            ? Sequence(calls.begin(), calls.begin() + sighting->call + 1)
            : test.calls;
    Conflict conflict{
        sighting->function, kind,           statementsOf(interface, shown, {}),
        sighting->observed, sighting->what, sighting->values};
    for (Role side : versions::sides)
      conflict.lines[side] = study.noteLines(side, own.linesRunBy(calls, side));
    // No test can expect both sides' values.
    if (!is_contained({crashes, hangs}, conflict.values[expectedRole(kind)]) &&
        none_of(tests, [&](const NamedTest &other) {
          return other.scenarios[0].calls == test.calls;
        }))
      tests.push_back({testNameOf(conflict, tests.size() + 1),
                       {{std::move(test), commentOn(conflict)}}});
    study.result.conflicts.push_back(std::move(conflict));
  }

  /// From the latest look.
  Test testOf(const Sequence &calls, const Sighting &sighting,
              ConflictKind kind) const {
    const Outcome &expected = own.outcomes[expectedRole(kind)];
    Test test{calls};
    for (Variable variable : expected.freed)
      if (std::optional<Call> call = freeing(interface, calls, variable))
        test.calls.push_back(*call);
    copy_if(expected.checks, std::back_inserter(test.checks),
            [&](const Check &check) {
              return check.call == sighting.call ||
                     check.kind == wire::Note::Threw;
            });
    if (sighting.observed == "printed text" &&
        sighting.values[expectedRole(kind)] == "\"\"")
      test.checks.push_back(
          {wire::Note::Printed, sighting.call, {sighting.call, 0}});
    return test;
  }

  void countCoverage() {
    for (const Specimen *specimen :
         corpus.specimens({Feature::Path, Feature::Call, Feature::Class})) {
      if (failsAllocation(specimen->calls))
        continue;
      Sequence calls = observed(specimen->calls);
      for (Role side : versions::sides)
        if (study.result.ranLines[side] != study.meeting.lines[side])
          study.noteLines(side, own.linesRunBy(calls, side));
      for (const Call &call : specimen->calls)
        if (is_contained(wanted, call.id()))
          study.result.examined.insert(interface.operations[call.id()].name);
    }
    for (OperationId id : wanted)
      study.result.notExamined.emplace(interface.operations[id].name,
                                       "no call of it ran to its end");
  }

  Study &study;
  const Libraries &libraries;
  const Interface &interface;
  Comparer own, workers;
  /// For each function that has hooks, the sides that have changed its nodes.
  std::vector<const std::vector<Sides> *> changes;
  std::vector<OperationId> wanted, observers;
  Corpus corpus;
  std::map<uint32_t, std::pair<unsigned, bool>> attempts;
  std::set<uint32_t> examined;
  std::map<std::string, unsigned> failures; ///< To confirm, by function.
  std::vector<NamedTest> tests;
};

} // namespace

Expected<std::vector<NamedTest>> huntWithSequences(Study &study,
                                                   const Libraries &libraries) {
  return SequenceHunt(study, libraries).run();
}

} // namespace covpath::testgen::merges
