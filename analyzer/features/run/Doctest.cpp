// Lists, selects and skips the cases of doctest.

#include "run/Frameworks.h"
#include "run/Xml.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using covpath::format::Texts;

namespace covpath::run {
namespace {

bool sets(StringRef argument, std::initializer_list<StringRef> options) {
  StringRef option = argument.ltrim('-').split('=').first;
  option.consume_front("dt-");
  return argument.starts_with("-") && argument.contains('=') &&
         is_contained(options, option);
}

Texts setOptions(const format::Launch &launch,
                 std::initializer_list<StringRef> options) {
  Texts found;
  for (StringRef argument : drop_begin(launch.arguments))
    if (sets(argument, options))
      found.push_back(argument.split('=').first.str());
  return found;
}

/// Names need not be unique, so a case is selected by its place among those
/// that pass the user's filters.
class Doctest : public Framework {
public:
  StringRef name() const override { return "doctest"; }
  std::vector<StringRef> marks() const override {
    return {"dt-list-test-cases", "_ZN7doctest6detail7regTest"};
  }

  std::string optionAgainstSplit(const format::Launch &launch) const override {
    Texts found =
        setOptions(launch, {"o", "out", "f", "first", "l", "last", "ltc",
                            "list-test-cases", "lts", "list-test-suites", "c",
                            "count", "nr", "no-run"});
    return found.empty() ? "" : found.front();
  }

  Texts idleOptions(const format::Launch &launch) const override {
    return setOptions(launch, {"r", "reporters"});
  }

  Expected<Texts> listArguments(Texts arguments,
                                const std::string &file) const override {
    arguments.emplace_back("--dt-list-test-cases");
    return wholeArguments(std::move(arguments), file);
  }

  Expected<Texts> readList(StringRef text) const override {
    Element root = COVPATH_TRY(parseXml(text, {"doctest"}));
    Texts names;
    for (const Element *test : root.all("TestCase"))
      names.push_back((*test)["name"].str());
    return names;
  }

  Texts caseArguments(const format::Job &job,
                      const std::string &file) const override {
    Texts arguments = wholeArguments(job.launch.arguments, file);
    append_range(arguments, Texts{fmt::format("--dt-first={}", job.caseIndex),
                                  fmt::format("--dt-last={}", job.caseIndex),
                                  "--dt-duration=true"});
    return arguments;
  }

  /// The report marks every case that was not selected as skipped.
  Expected<Report> readReport(StringRef text) const override {
    Element root = COVPATH_TRY(parseXml(text, {"doctest"}));
    Report report{{}, failedAssertions(root)};
    for (const Element *test : root.all("TestCase"))
      if ((*test)["skipped"] != "true")
        report.cases.push_back(
            {(*test)["name"].str(), false,
             test->first("OverallResultsAsserts").number("duration", 1e6),
             test->first("OverallResultsAsserts")["test_case_success"] ==
                 "false"});
    return report;
  }

  bool hidesOutput() const override { return true; }
  bool ignoresCase() const override { return true; }

  std::string skipArgument(ArrayRef<std::string> cases,
                           const Texts &) const override {
    auto globs = map_range(cases, [&](StringRef name) { return globOf(name); });
    return "--dt-test-case-exclude=" +
           join(Texts(globs.begin(), globs.end()), ",");
  }

  /// Only some versions can escape a comma.
  std::string globOf(StringRef name) const override {
    std::string glob = name.str();
    std::ranges::replace_if(
        glob, [](char letter) { return StringRef(",*\\\n").contains(letter); },
        '?');
    return glob;
  }

  Texts wholeArguments(Texts arguments,
                       const std::string &file) const override {
    std::erase_if(arguments, [](StringRef argument) {
      return sets(argument, {"r", "reporters", "o", "out"});
    });
    append_range(arguments, Texts{"--dt-reporters=xml", "--dt-out=" + file});
    return arguments;
  }
};

} // namespace

const Framework &doctest() {
  static const Doctest framework;
  return framework;
}

} // namespace covpath::run
