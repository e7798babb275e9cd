// `covpath serve`.

#include "Mutating.h"
#include "Querying.h"
#include "Sites.h"
#include "process/ScratchFolder.h"
#include "query/Live.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class ServeCommand : public Command {
public:
  Help help() const override {
    return {
        "serve",
        "Show the HTML report, with path queries that you build by clicking",
        "[OPTIONS]",
        "  covpath serve\n  covpath serve --binary build --header cJSON.h "
        "--port 8000\n"};
  }

  void addOptions(po::options_description &all) override {
    all.add_options()("port", value(port, "N"),
                      "on 127.0.0.1 (default: any free one)")(
        "queries", value(queriesFile, "FILE"),
        "where the page saves a query (default: covpath-queries.txt)");
    querying.addTo(all, "1.5");
  }

  Expected<ExitStatus> run() override {
    uint16_t number = 0;
    if (!to_integer(port, number, 10))
      return failure("--port cannot be '{}'. Give a number up to 65535", port);
    prove::Settings proving = COVPATH_TRY(querying.proofs.settings());
    Inputs inputs = COVPATH_TRY(readInputs(querying.input));
    CriterionOptions wanted{siteCriteria({})};
    std::vector<Criterion> criteria = COVPATH_TRY(wanted.all({}));

    constexpr size_t edges = 1, edgePairs = 2;
    criteria[edges].listsTestsOfLines = true;
    std::vector<Coverage> coverages = COVPATH_TRY(measureAll(
        inputs, criteria, edgePairs, [&](Coverage &coverage, bool isChosen) {
          if (!querying.proofs.isOff)
            proveAndNote(inputs,
                         isChosen ? proving : forLesserCriterion(proving),
                         coverage);
          return Error::success();
        }));
    process::ScratchFolder scratch =
        COVPATH_TRY(process::ScratchFolder::create());
    html::SiteFolder site =
        COVPATH_TRY(html::SiteFolder::choose(scratch.path("site")));
    std::optional<mutants::Analysis> mutation = COVPATH_TRY(
        storedAnalysis(inputs, querying.input.selection.isNarrowed()));
    COVPATH_TRY(
        writeWholeSite(site,
                       {inputs.project, inputs.tests, coverages, edgePairs,
                        querying.input.selection.isNarrowed(),
                        mutation ? &*mutation : nullptr, /*isLive=*/true},
                       proving.parallel));
    std::string testsName = Querying::usualTestsName(inputs);
    query::Engines engines = COVPATH_TRY(querying.start(
        inputs, coverages[edges], testsName, /*isInteractive=*/true));
    auto whileIdle = [&](function_ref<bool()> isCancelled) {
      Expected<bool> hasMore =
          querying.finders ? querying.finders->explore(isCancelled) : false;
      if (!hasMore)
        querying.notes.push_back("warning: " + toString(hasMore.takeError()));
      flush(querying.notes);
      return hasMore && *hasMore;
    };
    auto onReady = [](StringRef address) {
      outs() << address << '\n';
      outs().flush();
      note("open that address in a browser. Ctrl-C stops the server");
    };
    return query::serve(
        {*inputs.data, inputs.project, inputs.tests, coverages[edges]}, engines,
        {number, scratch.path("site"), queriesFile, testsName, querying.seconds,
         whileIdle, onReady});
  }

private:
  Querying querying;
  std::string port = "0", queriesFile = "covpath-queries.txt";
};

} // namespace

std::unique_ptr<Command> makeServe() {
  return std::make_unique<ServeCommand>();
}

} // namespace covpath::tool
