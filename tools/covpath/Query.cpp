// `covpath query`.

#include "Progress.h"
#include "Querying.h"
#include "TestOutput.h"
#include "draw/Graphviz.h"
#include "query/QueryReport.h"
#include "query/Recorded.h"
#include "report/Json.h"
#include "scenario/Points.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class QueryCommand : public Command {
public:
  Help help() const override {
    return {"query",
            "Ask how a scenario can happen in a function, and get tests for it",
            "FUNCTION [--at POINT]... [OPTIONS]\n       covpath query "
            "--queries FILE [OPTIONS]",
            "  covpath query transfer --at '14 true' --at '31 x0'\n"
            "  covpath query transfer --at 12 --at '22 x2 if amount > limit' "
            "--ordered -o scenario_test.c\n"
            "  covpath query parse_string --header cJSON.h --at '850 x2..' "
            "--format svg > scenario.svg\n"
            "  covpath query transfer --at '14 true' --queries scenarios.txt "
            "--save 'A refusal'\n"
            "  covpath query --queries scenarios.txt\n"};
  }

  void addOptions(po::options_description &all) override {
    all.add_options()("at", value(points, "POINT"),
                      "[FILE:]LINE [true|false] [xN|xN..M|xN..] [if "
                      "EXPRESSION]; can be repeated")(
        "ordered", po::bool_switch(&isOrdered),
        "the points must be visited in the order given")(
        "queries", value(queriesFile, "FILE"),
        "list the tests that satisfy each of its queries, and exit with 1 if "
        "one has none")("save", value(savedName, "NAME"),
                        "add the query to the file of --queries")(
        "format", choice(format, "NAME", {"text", "json", "svg"}),
        "text (the default), json or svg")(
        "output,o", value(output.path, "FILE"),
        "write tests that satisfy the query");
    criterionOptions.addTo(
        all, "that the tests cover within the query (default: edge)");
    querying.addTo(all, "10");
  }

  std::vector<std::string> *operands() override { return &names; }

  Expected<ExitStatus> run() override {
    // The file may be set in covpath.ini, so a query on the command line comes
    // first.
    bool traces = !queriesFile.empty() && points.empty() && savedName.empty() &&
                  output.path.empty() && format != "svg";
    if (names.size() > 1 || (names.empty() && !traces))
      return failure("query takes one function, or only --queries. See "
                     "`covpath query --help`");
    if (!savedName.empty() && queriesFile.empty())
      return failure(
          "--save needs --queries, with the file to add the query to");
    if (!output.path.empty() && querying.runsNothing)
      return failure("-o must run the code, so it cannot go with --no-search");
    COVPATH_TRY(output.path.empty() ? Error::success()
                                    : output.open(/*updates=*/false));
    Inputs inputs = COVPATH_TRY(readInputs(querying.input));
    Coverage edges =
        COVPATH_TRY(measureAndNote(inputs, cantFail(parseCriterion("edge"))));
    query::Subject subject{*inputs.data, inputs.project, inputs.tests, edges};
    std::optional<FunctionId> function;
    if (!names.empty())
      function =
          COVPATH_TRY(scenario::findFunction(inputs.project, names.front()));
    if (traces)
      return trace(subject, function);
    query::Engines engines = COVPATH_TRY(querying.start(
        inputs, edges,
        output.path.empty() ? Querying::usualTestsName(inputs) : output.path,
        /*isInteractive=*/false));
    return ask(subject, engines, *function);
  }

private:
  template <typename Result>
  Error print(const query::Subject &subject, const Result &result) const {
    return output.summarize([&](raw_ostream &out) {
      if (format == "text")
        return writeText(out, subject, result);
      report::writeDocument(out, [&](json::OStream &json) {
        writeFields(json, subject, result);
      });
    });
  }

  Expected<ExitStatus> trace(const query::Subject &subject,
                             std::optional<FunctionId> function) const {
    query::Traced traced;
    for (const query::SavedQuery &saved :
         COVPATH_TRY(query::readQueries(subject, queriesFile, function)))
      traced.emplace_back(saved, searchTraces(subject, saved.query));
    COVPATH_TRY(print(subject, traced));
    return any_of(traced,
                  [](const auto &entry) { return entry.second.tests.empty(); })
               ? ExitStatus::Failed
               : ExitStatus::Done;
  }

  Expected<ExitStatus> ask(const query::Subject &subject,
                           const query::Engines &engines, FunctionId function) {
    std::optional<Criterion> criterion;
    if (!criterionOptions.names.empty())
      criterion = COVPATH_TRY(criterionOptions.one());
    query::Answer answer = query::firstAnswer(
        subject.project,
        COVPATH_TRY(scenario::makeQuery(subject.data, subject.project, function,
                                        points, isOrdered)));
    if (!savedName.empty()) {
      COVPATH_TRY(query::saveQuery(subject.project, queriesFile, savedName,
                                   answer.query));
      note(fmt::format("added [{}] to {}", savedName, queriesFile));
    }
    Progress progress;
    auto never = [] { return false; };
    auto show = [&](const query::Answer &, StringRef stage) {
      progress.show(stage);
    };
    query::Effort effort{querying.seconds, never, show};
    resolve(subject, engines, effort, answer);
    Expected<scenario::Finder::Tests> tests =
        output.path.empty()
            ? scenario::Finder::Tests()
            : writeTests(subject, engines, effort, criterion, answer);
    progress.clear();
    append_range(querying.notes, answer.notes);
    flush(querying.notes);
    if (!tests)
      return tests.takeError();
    COVPATH_TRY(tests->count == 0 ? Error::success()
                                  : output.save(tests->text));
    if (format == "svg") {
      std::string picture =
          COVPATH_TRY(draw::renderSvg(dotOf(subject, answer)));
      COVPATH_TRY(output.summarize([&](raw_ostream &out) { out << picture; }));
    } else {
      COVPATH_TRY(print(subject, answer));
    }
    if (output.path.empty())
      return ExitStatus::Done;
    note(tests->count == 0
             ? fmt::format("no input is known that satisfies the query, so {} "
                           "was not written",
                           output.path)
             : fmt::format("wrote {} to {}", counted(tests->count, "test"),
                           output.path));
    return tests->count == 0 ? ExitStatus::Failed : ExitStatus::Done;
  }

  Querying querying;
  CriterionOptions criterionOptions;
  TestOutput output;
  std::vector<std::string> names, points;
  std::string queriesFile, savedName, format = "text";
  bool isOrdered = false;
};

} // namespace

std::unique_ptr<Command> makeQuery() {
  return std::make_unique<QueryCommand>();
}

} // namespace covpath::tool
