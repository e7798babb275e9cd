// Lists, selects and skips the cases of Boost.Test.

#include "process/Child.h"
#include "run/Frameworks.h"
#include "run/Xml.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using covpath::format::Texts;

namespace covpath::run {
namespace {

/// The framework's options stand before a `--`, and the program's own after it.
Texts withOptions(Texts arguments, const Texts &options) {
  arguments.insert(std::ranges::find(arguments, "--"), options.begin(),
                   options.end());
  return arguments;
}

struct Option {
  StringRef name, letter, variable;
};

/// Those of the options that are set, each as the user wrote its name.
Texts setOptions(const format::Launch &launch, ArrayRef<Option> options) {
  Texts found;
  for (const Option &option : options) {
    for (StringRef word : make_range(launch.arguments.begin(),
                                     std::ranges::find(launch.arguments, "--")))
      if (word.split('=').first == option.name ||
          (!option.letter.empty() && word == option.letter))
        found.push_back(word.split('=').first.str());
    if (!process::variableOf(launch, option.variable).value_or("").empty())
      found.push_back(option.variable.str());
  }
  return found;
}

void addCases(const Element &suite, const std::string &prefix, Report &report) {
  for (const Element &child : suite.children) {
    std::string name = prefix + child["name"].str();
    uint64_t time = 0;
    if (child.name == "TestSuite")
      addCases(child, name + "/", report);
    if (child.name != "TestCase" || child["reason"] == "disabled")
      continue;
    StringRef(child.first("TestingTime").text).getAsInteger(10, time);
    report.cases.push_back({name, child["skipped"] == "yes", time,
                            any_of(child.children, [](const Element &entry) {
                              return is_contained(
                                  {"Error", "FatalError", "Exception"},
                                  entry.name);
                            })});
  }
}

class BoostTest : public Framework {
public:
  StringRef name() const override { return "Boost.Test"; }
  std::vector<StringRef> marks() const override {
    return {"BOOST_TEST_RUN_FILTERS", "_ZN5boost9unit_test9ut_detail24auto"};
  }

  /// The list of cases ignores filters.
  std::string optionAgainstSplit(const format::Launch &launch) const override {
    Texts found =
        setOptions(launch, {{"--run_test", "-t", "BOOST_TEST_RUN_FILTERS"},
                            {"--log_sink", "-k", "BOOST_TEST_LOG_SINK"},
                            {"--report_sink", "-e", "BOOST_TEST_REPORT_SINK"},
                            {"--logger", "", "BOOST_TEST_LOGGER"}});
    return found.empty() ? "" : found.front();
  }

  Texts idleOptions(const format::Launch &launch) const override {
    return setOptions(launch,
                      {{"--log_level", "-l", "BOOST_TEST_LOG_LEVEL"},
                       {"--log_format", "-f", "BOOST_TEST_LOG_FORMAT"}});
  }

  Expected<Texts> listArguments(Texts arguments,
                                const std::string &file) const override {
    return withOptions(std::move(arguments),
                       {"--list_content", "--report_sink=" + file});
  }

  /// An indented tree, with `*` after what is enabled, and then perhaps `:` and
  /// a description.
  Expected<Texts> readList(StringRef text) const override {
    constexpr size_t indent = 4;
    Texts names, path;
    bool lastWasListed = false;
    for (StringRef line : split(text, '\n')) {
      StringRef name = line.ltrim(' ').split(": ").first;
      size_t depth = line.find_first_not_of(' ') / indent;
      if (name.empty() || depth > path.size())
        continue;
      if (depth == path.size() && lastWasListed)
        names.pop_back(); // That was a suite.
      bool isEnabled = name.consume_back("*");
      path.resize(depth);
      path.push_back(name.rtrim(' ').str());
      if (isEnabled)
        names.push_back(join(path, "/"));
      lastWasListed = isEnabled;
    }
    return names;
  }

  Texts caseArguments(const format::Job &job,
                      const std::string &file) const override {
    return wholeArguments(
        withOptions(job.launch.arguments, {"--run_test=" + job.caseName}),
        file);
  }

  Texts wholeArguments(Texts arguments,
                       const std::string &file) const override {
    return withOptions(std::move(arguments),
                       {"--logger=HRF,error,stdout:XML,test_suite," + file});
  }

  Expected<Report> readReport(StringRef text) const override {
    Element root = COVPATH_TRY(parseXml(text, {"TestLog"}));
    Report report;
    addCases(root.first("TestSuite"), "", report);
    return report;
  }

  int skipExitCode() const override { return 200; }

  std::string skipArgument(ArrayRef<std::string> cases,
                           const Texts &) const override {
    // A filter cannot be empty, so this one names a label that no case has.
    return "--run_test=!" + (cases.empty() ? "@covpath" : join(cases, ":!"));
  }
};

} // namespace

const Framework &boostTest() {
  static const BoostTest framework;
  return framework;
}

} // namespace covpath::run
