// The text and the JSON of `covpath prove`.

#include "prove/ProofReport.h"

#include "report/Json.h"
#include "report/MutantText.h"
#include "report/Summary.h"

using namespace llvm;
using namespace covpath::report;

namespace covpath::prove {
namespace {

void writeRequirement(json::OStream &json, const Results &results,
                      RequirementId id, StringRef reason) {
  const graph::Function &function =
      results.project.functions[functionOf(results.coverage, id)];
  json.attribute("function", validUtf8(function.name));
  json.attribute("id", function.id);
  writePath(json, results.coverage.requirements[id]);
  json.attribute("reason", validUtf8(reason));
}

/// The open requirements of which the prover could say nothing.
std::vector<RequirementId> undecided(const Coverage &coverage) {
  std::vector<RequirementId> ids = coverage.requirements.ids();
  std::erase_if(ids, [&](RequirementId id) {
    return coverage.requirements[id].status != Status::Open ||
           coverage.requirements[id].whyOpen == WhyOpen::Allowed;
  });
  return ids;
}

} // namespace

void writeProofText(raw_ostream &out, const Results &results,
                    const Audit &audit) {
  const Coverage &coverage = results.coverage;
  const Totals &totals = coverage.totals;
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
  for (const FalseProof &proof : audit->requirements)
    out << printable(describeAll(results.project, coverage, proof.requirement)
                         .front())
        << "\n    ran, but was proved infeasible because "
        << printable(proof.reason) << '\n';
  out << fmt::format("Audit: {} among {}\n",
                     counted(audit->requirements.size(), "false proof"),
                     counted(totals.covered, "covered requirement"));
  for (const mutants::Mutant &mutant : audit->mutants)
    out << printable(mutantText(results.project, mutant))
        << "\n    was killed, but was proved equivalent because "
        << mutant.reason << '\n';
  if (audit->killedCount != 0)
    out << fmt::format("Audit: {} among {}\n",
                       counted(audit->mutants.size(), "false proof"),
                       counted(audit->killedCount, "killed mutant"));
}

void writeProofJson(raw_ostream &out, const Results &results,
                    const Audit &audit) {
  const Coverage &coverage = results.coverage;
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
      json.attribute("scope", scopeName(coverage.requirements[id].scope));
    });
    writeObjects(json, "undecided", undecided(coverage), [&](RequirementId id) {
      writeRequirement(json, results, id,
                       whyOpenName(coverage.requirements[id].whyOpen));
    });
    if (!audit) {
      json.attribute("false_proofs", nullptr);
      json.attribute("false_equivalents", nullptr);
      return;
    }
    writeObjects(json, "false_proofs", audit->requirements,
                 [&](const FalseProof &proof) {
                   writeRequirement(json, results, proof.requirement,
                                    proof.reason);
                 });
    writeObjects(json, "false_equivalents", audit->mutants,
                 [&](const mutants::Mutant &mutant) {
                   json.attribute("id", idText(mutant));
                   json.attribute(
                       "text", validUtf8(mutantText(results.project, mutant)));
                   json.attribute("reason", mutant.reason);
                 });
  });
}

} // namespace covpath::prove
