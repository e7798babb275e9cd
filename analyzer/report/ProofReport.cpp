// Lists what was proved infeasible, and why.

#include "report/ProofReport.h"

#include "report/Json.h"
#include "report/Summary.h"
#include "report/Table.h"

using namespace llvm;
using covpath::criteria::Requirement;
using covpath::criteria::RequirementId;
using covpath::criteria::Status;
using covpath::graph::FunctionId;

namespace covpath::report {
namespace {

std::vector<const Requirement *> infeasibleInLiveCode(const Results &results,
                                                      FunctionId id) {
  std::set<graph::NodeId> dead;
  for (const auto &[node, reason] : results.coverage.functions[id].deadNodes)
    dead.insert(node);
  std::vector<const Requirement *> found;
  for (const Requirement &requirement : results.coverage.requirementsOf(id))
    if (requirement.status == Status::Infeasible &&
        none_of(requirement.path,
                [&](graph::NodeId node) { return dead.contains(node); }))
      found.push_back(&requirement);
  return found;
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

void writeRequirement(json::OStream &json, const Results &results,
                      RequirementId id, StringRef reason) {
  const graph::Function &function =
      results.project.functions[criteria::functionOf(results.coverage, id)];
  json.attribute("function", validUtf8(function.name));
  json.attribute("id", function.id);
  writePath(json, results.coverage.requirements[id]);
  json.attribute("reason", validUtf8(reason));
}

/// The open requirements of which the prover could say nothing.
std::vector<RequirementId> undecided(const criteria::Coverage &coverage) {
  std::vector<RequirementId> ids = coverage.requirements.ids();
  std::erase_if(ids, [&](RequirementId id) {
    return coverage.requirements[id].status != Status::Open ||
           coverage.requirements[id].whyOpen == criteria::WhyOpen::Allowed;
  });
  return ids;
}

} // namespace

size_t countInfeasible(const Results &results) {
  size_t count = 0;
  for (FunctionId id : results.project.functions.ids())
    count += results.coverage.functions[id].deadNodes.size() +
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
    for (const auto &[node, reason] : results.coverage.functions[id].deadNodes)
      dead.emplace_back(narrator.describe(criteria::Path{node}), reason);
    for (const Requirement *requirement : infeasibleInLiveCode(results, id))
      infeasible.emplace_back(narrator.describe(*requirement),
                              requirement->reason);
    writeEntries(out, results, "Dead code in " + function.name,
                 std::move(dead));
    writeEntries(out, results, "Infeasible in " + function.name,
                 std::move(infeasible));
  }
}

void writeProofText(raw_ostream &out, const Results &results,
                    const Audit &audit) {
  const criteria::Coverage &coverage = results.coverage;
  const criteria::Totals &totals = coverage.totals;
  writeInfeasible(out, results);
  out << fmt::format(
      "Proved {} of {} infeasible", totals.infeasible,
      counted(totals.infeasible + totals.open,
              "uncovered " + coverage.criterion.name + " requirement"));
  if (size_t count = undecided(coverage).size())
    out << fmt::format("; gave up on {}, which --format json lists", count);
  out << '\n';
  for (const std::string &caveat : caveatsOf(coverage, results.tests))
    out << printable(caveat) << '\n';
  if (!audit)
    return;
  for (const prove::FalseProof &proof : *audit)
    out << printable(describeAll(results.project, coverage, proof.requirement)
                         .front())
        << "\n    ran, but was proved infeasible because "
        << printable(proof.reason) << '\n';
  out << fmt::format("Audit: {} among {}\n",
                     counted(audit->size(), "false proof"),
                     counted(totals.covered, "covered requirement"));
}

void writeProofJson(raw_ostream &out, const Results &results,
                    const Audit &audit) {
  const criteria::Coverage &coverage = results.coverage;
  writeDocument(out, [&](json::OStream &json) {
    json.attribute("criterion", coverage.criterion.name);
    json.attribute("exact", coverage.isExact());
    writeTexts(json, "caveats", caveatsOf(coverage, results.tests));
    json.attribute("proofs_pending", coverage.proofsPending());
    writeTotals(json, coverage.totals);
    std::vector<RequirementId> proved = coverage.requirements.ids();
    std::erase_if(proved, [&](RequirementId id) {
      return coverage.requirements[id].status != Status::Infeasible;
    });
    writeObjects(json, "infeasible", proved, [&](RequirementId id) {
      writeRequirement(json, results, id, coverage.requirements[id].reason);
    });
    writeObjects(json, "undecided", undecided(coverage), [&](RequirementId id) {
      writeRequirement(
          json, results, id,
          criteria::whyOpenName(coverage.requirements[id].whyOpen));
    });
    if (audit)
      writeObjects(
          json, "false_proofs", *audit, [&](const prove::FalseProof &proof) {
            writeRequirement(json, results, proof.requirement, proof.reason);
          });
    else
      json.attribute("false_proofs", nullptr);
  });
}

} // namespace covpath::report
