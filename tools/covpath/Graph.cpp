// `covpath graph`.

#include "Criteria.h"
#include "Inputs.h"
#include "draw/Dot.h"
#include "draw/Graphviz.h"
#include "report/Sentences.h"
#include "support/Text.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class GraphCommand : public Command {
public:
  Help help() const override {
    return {"graph", "Draw one function's graph, coloured by coverage",
            "FUNCTION [OPTIONS]",
            "  covpath graph is_prime -o is_prime.svg\n"
            "  covpath graph is_prime --test seven | dot -Tpng -o seven.png\n"};
  }

  void addOptions(po::options_description &options) override {
    options.add_options()(
        "format", choice(format, "NAME", {"dot", "svg"}),
        "dot or svg (default: svg if -o ends in .svg, else dot)")(
        "output,o", value(output, "PATH"), "write to this file");
    proofs.addTo(options);
    input.addTo(options);
  }

  std::vector<std::string> *operands() override { return &names; }

  Expected<ExitStatus> run() override {
    std::string suffix = sys::path::extension(output).lower();
    if (format.empty() && is_contained({".png", ".pdf", ".jpg"}, suffix))
      return failure(
          "graph writes dot or svg. For {0}, pipe its output to `dot -T{0}`",
          suffix.substr(1));
    if (format.empty())
      format = suffix == ".svg" ? "svg" : "dot";
    if (names.size() != 1)
      return failure("graph takes one function, by its name or its id. See "
                     "`covpath graph --help`");
    prove::Settings proving = COVPATH_TRY(proofs.settings());
    input.selection.functions = names;
    Inputs inputs = COVPATH_TRY(readInputs(input));
    COVPATH_TRY(checkOne(inputs.project));
    Expected<std::string> text = draw(inputs, proving);
    if (text && format == "svg")
      text = draw::renderSvg(*text);
    if (!text)
      return text.takeError();
    COVPATH_TRY(writeOutput(output, [&](raw_ostream &out) { out << *text; }));
    return ExitStatus::Done;
  }

private:
  Error checkOne(const graph::Project &project) const {
    if (project.functions.size() == 1)
      return Error::success();
    if (project.functions.empty())
      return failure("{} has no graph: {}", project.skipped.front().name,
                     project.skipped.front().reason);
    std::vector<std::string> choices;
    for (const graph::Function &function : project.functions)
      choices.push_back(
          fmt::format("{} ({} at {})", function.id, function.name,
                      report::placeText(project.files, function.location)));
    return failure("'{}' matches {} functions. Name one by its id: {}",
                   names.front(), choices.size(), shortList(choices, 5));
  }

  Expected<std::string> draw(Inputs &inputs,
                             const prove::Settings &proving) const {
    Coverage edges =
        COVPATH_TRY(measureAndNote(inputs, cantFail(parseCriterion("edge"))));
    Coverage nodes =
        measure(inputs, inputs.tests, cantFail(parseCriterion("node")));
    if (!proofs.isOff)
      for (Coverage *coverage : {&edges, &nodes})
        proveAndNote(inputs, proving, *coverage);
    return draw::colouredDot(inputs.project, {}, nodes, edges);
  }

  InputOptions input;
  ProofOptions proofs;
  std::vector<std::string> names;
  std::string format, output;
};

} // namespace

std::unique_ptr<Command> makeGraph() {
  return std::make_unique<GraphCommand>();
}

} // namespace covpath::tool
