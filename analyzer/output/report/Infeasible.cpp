// Lists what was proved infeasible, and why.

#include "report/Summary.h"
#include "report/Table.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::report {
namespace {

std::vector<const Requirement *> infeasibleInLiveCode(const Results &results,
                                                      FunctionId id) {
  std::set<NodeId> dead;
  for (const DeadNode &one : results.coverage.functions[id].deadNodes)
    dead.insert(one.node);
  std::vector<const Requirement *> found;
  for (const Requirement &requirement : results.coverage.requirementsOf(id))
    if (requirement.status == Status::Infeasible &&
        none_of(requirement.path,
                [&](NodeId node) { return dead.contains(node); }))
      found.push_back(&requirement);
  return found;
}

/// A function that is never entered needs no more than that said.
ArrayRef<DeadNode> deadCodeIn(const Results &results, FunctionId id) {
  ArrayRef dead = results.coverage.functions[id].deadNodes;
  return !dead.empty() && dead.front().node == NodeId{0} ? dead.take_front()
                                                         : dead;
}

void writeEntries(raw_ostream &out, const Results &results, StringRef title,
                  std::vector<std::pair<Sentence, StringRef>> entries) {
  if (entries.empty())
    return;
  std::ranges::stable_sort(
      entries, {}, [](const auto &entry) { return entry.first.location; });
  writeStyled(out, printable(title), Color::SAVEDCOLOR, /*bold=*/true);
  for (const auto &[sentence, reason] : entries)
    out << '\n'
        << printable(placeText(results.project.files, sentence.location) +
                     ": " + sentence.text)
        << "\n    because " << printable(reason);
  out << "\n\n";
}

} // namespace

size_t countInfeasible(const Results &results) {
  size_t count = 0;
  for (FunctionId id : results.project.functions.ids())
    count += deadCodeIn(results, id).size() +
             infeasibleInLiveCode(results, id).size();
  return count;
}

void writeInfeasible(raw_ostream &out, const Results &results) {
  for (FunctionId id : results.project.functions.ids()) {
    if (results.coverage.functions[id].totals.infeasible == 0)
      continue;
    const graph::Function &function = results.project.functions[id];
    Narrator narrator(function);
    std::vector<std::pair<Sentence, StringRef>> dead, infeasible;
    for (const DeadNode &one : deadCodeIn(results, id))
      dead.emplace_back(narrator.describe(Path{one.node}), one.reason);
    for (const Requirement *requirement : infeasibleInLiveCode(results, id))
      infeasible.emplace_back(narrator.describe(*requirement),
                              requirement->reason);
    writeEntries(out, results, "Dead code in " + function.name,
                 std::move(dead));
    writeEntries(out, results, "Infeasible in " + function.name,
                 std::move(infeasible));
  }
}

} // namespace covpath::report
