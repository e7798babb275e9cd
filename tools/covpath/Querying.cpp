// What `covpath query` and `covpath serve` share.

#include "Querying.h"

#include "prove/Scenarios.h"
#include "source/Language.h"

using namespace llvm;

namespace covpath::tool {

void Querying::addTo(po::options_description &all, const char *usualBudget) {
  budget = usualBudget;
  all.add_options()("budget", value(budget, "SECONDS"),
                    fmt::format("how long to work on a query, once its harness "
                                "is built (default: {})",
                                budget)
                        .c_str())(
      "no-search", po::bool_switch(&runsNothing),
      "run none of the code: use only the traces and proofs");
  harness.addTo(all, options);
  proofs.addTo(all);
  input.addTo(all);
}

std::string Querying::usualTestsName(const Inputs &inputs) {
  bool hasCxx =
      any_of(inputs.project.functions, [&](const graph::Function &function) {
        return source::isCxxSource(
            inputs.data->maps[function.copies.front().map]
                .module.files.front()
                .path);
      });
  return hasCxx ? "scenario_test.cpp" : "scenario_test.c";
}

Expected<query::Engines> Querying::start(const Inputs &inputs, Coverage &edges,
                                         const std::string &testsPath,
                                         bool isInteractive) {
  seconds = COVPATH_TRY(parseSeconds("--budget", budget));
  if (seconds == 0)
    return failure("--budget must be more than 0");
  query::Engines engines;
  if (!runsNothing) {
    options.path = testsPath;
    options.binaries = input.binaries;
    COVPATH_TRY(harness.applyTo(options,
                                /*needsConfinement=*/!options.headers.empty()));
    finders.emplace(*inputs.data, inputs.project, options, isInteractive,
                    notes);
    engines.finderFor = [this](FunctionId function) {
      return finders->finderFor(function);
    };
  }
  if (proofs.isOff)
    return engines;
  prove::Settings settings = COVPATH_TRY(proofs.settings());
  engines.prove = [&inputs, settings, prover = scenario::Prover()](
                      ArrayRef<scenario::Question> questions,
                      Clock::time_point deadline) mutable {
    if (!prover)
      prover = prove::makeScenarioProver(*inputs.data, inputs.project,
                                         inputs.folders, settings);
    return prover(questions, deadline);
  };
  engines.infeasibleArcs = [&inputs, &edges, settings,
                            isInteractive](FunctionId function) {
    BitVector own(edges.requirements.size());
    for (const Requirement &edge : edges.requirementsOf(function))
      own.set(static_cast<size_t>(edges.idOf(edge)));
    if (!isInteractive)
      proveSome(inputs, settings, own, edges);
    scenario::Arcs arcs;
    for (const Requirement &edge : edges.requirementsOf(function))
      if (edge.status == Status::Infeasible)
        arcs.emplace(edge.path.front(), edge.path.back());
    return arcs;
  };
  return engines;
}

} // namespace covpath::tool
