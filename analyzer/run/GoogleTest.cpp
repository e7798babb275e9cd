// Lists, selects and skips the cases of GoogleTest.

#include "run/Frameworks.h"
#include "run/Xml.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using covpath::format::Texts;

namespace covpath::run {
namespace {

/// Of two flags with one name, the later counts. The XML is used because the
/// JSON garbles names that are not ASCII.
class GoogleTest : public Framework {
public:
  StringRef name() const override { return "GoogleTest"; }
  std::vector<StringRef> marks() const override {
    return {"GTEST_TOTAL_SHARDS", "_ZN7testing8internal23MakeAndRegisterTest"};
  }

  Expected<Texts> listArguments(Texts arguments,
                                const std::string &file) const override {
    append_range(arguments,
                 Texts{"--gtest_list_tests", "--gtest_output=xml:" + file});
    return arguments;
  }

  Expected<Texts> readList(StringRef text) const override {
    Expected<Report> report = readReport(text);
    if (!report)
      return report.takeError();
    Texts names;
    for (ReportedCase &entry : report->cases)
      names.push_back(std::move(entry.name));
    return names;
  }

  bool isDisabled(StringRef name, const Texts &arguments) const override {
    return (name.starts_with("DISABLED_") || name.contains(".DISABLED_") ||
            name.contains("/DISABLED_")) &&
           none_of(arguments, [](StringRef argument) {
             return argument.contains("gtest_also_run_disabled_tests");
           });
  }

  Texts caseArguments(const format::Job &job,
                      const std::string &file) const override {
    Texts arguments = job.launch.arguments;
    arguments.push_back("--gtest_filter=" + globOf(job.caseName));
    arguments.push_back("--gtest_output=xml:" + file);
    return arguments;
  }

  Expected<Report> readReport(StringRef text) const override {
    Expected<Element> root = parseXml(text, {"testsuites"});
    if (!root)
      return root.takeError();
    Report report;
    for (const Element *suite : root->all("testsuite"))
      for (const Element *test : suite->all("testcase"))
        if (!(*test)["name"].empty())
          report.cases.push_back(
              {fmt::format("{}.{}", (*suite)["name"], (*test)["name"]),
               (*test)["status"] == "notrun" || (*test)["result"] == "skipped",
               test->number("time", 1e6)});
    return report;
  }

  std::string skipArgument(ArrayRef<std::string> cases,
                           const Texts &) const override {
    auto globs = map_range(cases, [&](StringRef name) { return globOf(name); });
    return "--gtest_filter=-" + join(Texts(globs.begin(), globs.end()), ":");
  }

  /// A filter has no escapes.
  std::string globOf(StringRef name) const override {
    std::string glob = name.str();
    std::ranges::replace_if(
        glob, [](char letter) { return StringRef(":*-\n").contains(letter); },
        '?');
    return glob;
  }
};

} // namespace

const Framework &googleTest() {
  static const GoogleTest framework;
  return framework;
}

} // namespace covpath::run
