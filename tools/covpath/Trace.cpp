// `covpath trace`.

#include "report/Trace.h"
#include "Inputs.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class TraceCommand : public Command {
public:
  Help help() const override {
    return {"trace", "Show one test's calls and source lines in order",
            "--test NAME [OPTIONS]",
            "  covpath trace --test seven\n"
            "  covpath trace --test './prime 7' --function is_prime --format "
            "json\n"};
  }

  void addOptions(po::options_description &options) override {
    options.add_options()("format", choice(format, "NAME", {"text", "json"}),
                          "text (the default) or json")(
        "output,o", value(output, "PATH"), "write to this file");
    input.addTo(options);
  }

  Expected<ExitStatus> run() override {
    input.selection.keepsTestCode = true;
    Inputs inputs = COVPATH_TRY(readInputs(input));
    const suite::Test *test = COVPATH_TRY(chooseTest(inputs.tests));
    report::TraceSource source{*inputs.data, inputs.project, *test};
    Notes notes;
    COVPATH_TRY(writeOutput(output, [&](raw_ostream &out) {
      if (format == "json")
        report::writeTraceJson(out, source, notes);
      else
        report::writeTraceText(out, source, notes);
    }));
    flush(notes);
    return ExitStatus::Done;
  }

private:
  /// A name that is also a glob means the test of just that name.
  Expected<const suite::Test *> chooseTest(const suite::Tests &tests) const {
    std::vector<std::string> names;
    for (const suite::Test &test : tests) {
      if (tests.size() == 1 || input.tests == std::vector{test.name})
        return &test;
      names.push_back(shellWord(test.name));
    }
    if (names.empty())
      return failure("no test has run. Run the program first");
    return failure(
        "trace shows one test, and {} are selected. Name one with --test: {}",
        names.size(), shortList(names, 5));
  }

  InputOptions input;
  std::string format = "text", output;
};

} // namespace

std::unique_ptr<Command> makeTrace() {
  return std::make_unique<TraceCommand>();
}

} // namespace covpath::tool
