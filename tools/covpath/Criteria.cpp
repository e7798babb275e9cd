// The options that choose criteria, and how much to prove under them.

#include "Criteria.h"

using namespace llvm;

namespace covpath::tool {

void CriterionOptions::addTo(po::options_description &options,
                             StringRef usage) {
  options.add_options()(
      "criterion",
      hinted(names, "NAME",
             {"node", "edge", "edge-pair", "length-3", "prime-path", "def-use",
              "mcdc", "mcdc-unique", "multiple-condition"}),
      ("node, edge, edge-pair, length-N, prime-path, def-use, mcdc, "
       "mcdc-unique or multiple-condition " +
       usage)
          .str()
          .c_str())(
      "max-paths", value(limit, "N"),
      fmt::format("a function with more requirements is named as too complex "
                  "(default: {} for prime-path and length-N, else {})",
                  maxLongPaths, maxShortPaths)
          .c_str());
}

Expected<Criterion> CriterionOptions::parse(StringRef name) const {
  constexpr size_t most = 100'000'000;
  Expected<Criterion> criterion = parseCriterion(name);
  if (criterion && !limit.empty() &&
      (StringRef(limit).getAsInteger(10, criterion->limit) ||
       criterion->limit == 0 || criterion->limit > most))
    return failure(
        "--max-paths cannot be '{}'. Give a whole number from 1 to {}", limit,
        most);
  return criterion;
}

Expected<std::vector<Criterion>>
CriterionOptions::all(ArrayRef<std::string> defaults) const {
  std::vector<Criterion> list;
  for (const std::string &name : names.empty() ? defaults : ArrayRef(names)) {
    if (std::ranges::count(list, name, &Criterion::name) != 0)
      continue;
    list.push_back(COVPATH_TRY(parse(name)));
  }
  return list;
}

Expected<Criterion> CriterionOptions::one() const {
  std::vector<Criterion> list = COVPATH_TRY(all({"edge-pair"}));
  if (list.size() > 1)
    return failure("give one --criterion. Only `compare` and `report --format "
                   "html` take several");
  return list.front();
}

void ProofOptions::addTo(po::options_description &options) {
  options.add_options()("no-prove", po::bool_switch(&isOff),
                        "attempt no proofs of infeasibility")(
      "prove-budget", value(budget, "N"),
      "how much work to spend on proofs, in about seconds of one core "
      "(default: 40)");
  addScopeTo(options);
}

void ProofOptions::addScopeTo(po::options_description &options) {
  options.add_options()("closed-world", po::bool_switch(&isClosedWorld),
                        "prove from `main`: the recorded programs are all the "
                        "callers that there are");
}

Expected<prove::Settings> ProofOptions::settings() const {
  prove::Settings settings{{}, cantFail(parseJobs(""))};
  settings.budget = COVPATH_TRY(parseSeconds("--prove-budget", budget));
  if (isClosedWorld)
    settings.scope = format::Scope::Program;
  return settings;
}

} // namespace covpath::tool
