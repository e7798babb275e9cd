// Lists, selects and skips the cases of GoogleTest.

#include "process/Child.h"
#include "run/Frameworks.h"
#include "run/Xml.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>

using namespace llvm;
using covpath::format::Texts;

namespace covpath::run {
namespace {

/// Of two flags with one name, the later counts. A switch has the value "1".
std::optional<std::string> lastFlag(ArrayRef<std::string> words, StringRef name,
                                    const std::string &directory) {
  for (StringRef word : reverse(words)) {
    StringRef flag = word.ltrim("-/");
    if (flag.size() == word.size() ||
        !(flag.consume_front("gtest_") || flag.consume_front("gtest-")))
      continue;
    auto [key, value] = flag.split('=');
    if (key == name)
      return flag.contains('=') ? value.str() : "1";
    if (key != "flagfile" || directory.empty())
      continue;
    std::string text =
        contentsOf(std::filesystem::path(directory) / value.str());
    auto lines = split(text, '\n');
    Texts flags;
    for (StringRef line : lines)
      flags.push_back(line.str());
    if (std::optional<std::string> found = lastFlag(flags, name, ""))
      return found;
  }
  return std::nullopt;
}

/// A flag on the command line overrules its variable.
std::string flagOf(const format::Launch &launch, StringRef name) {
  return lastFlag(launch.arguments, name, launch.directory)
      .value_or(
          process::variableOf(launch, "GTEST_" + name.upper()).value_or(""));
}

bool isOn(StringRef value) {
  return !value.empty() && !StringRef("0fF").contains(value[0]);
}

/// The XML is used because the JSON garbles names that are not ASCII.
class GoogleTest : public Framework {
public:
  StringRef name() const override { return "GoogleTest"; }
  std::vector<StringRef> marks() const override {
    return {"GTEST_TOTAL_SHARDS", "_ZN7testing8internal23MakeAndRegisterTest"};
  }

  std::string optionAgainstSplit(const format::Launch &launch) const override {
    if (isOn(lastFlag(launch.arguments, "list_tests", launch.directory)
                 .value_or("")))
      return "--gtest_list_tests";
    if (!flagOf(launch, "output").empty())
      return "--gtest_output";
    return process::variableOf(launch, "XML_OUTPUT_FILE") ? "XML_OUTPUT_FILE"
                                                          : "";
  }

  Texts idleOptions(const format::Launch &launch) const override {
    Texts idle;
    for (const char *name : {"GTEST_TOTAL_SHARDS", "TEST_TOTAL_SHARDS"})
      if (process::variableOf(launch, name))
        idle.emplace_back(name);
    for (StringRef name : {"shuffle", "fail_fast"})
      if (isOn(flagOf(launch, name)))
        idle.push_back("--gtest_" + name.str());
    return idle;
  }

  Texts withFilter(const format::Launch &launch) const override {
    Texts arguments = launch.arguments;
    if (std::string filter = flagOf(launch, "filter");
        filter != lastFlag(arguments, "filter", "").value_or(""))
      arguments.push_back("--gtest_filter=" + filter);
    return arguments;
  }

  Expected<Texts> listArguments(Texts arguments,
                                const std::string &file) const override {
    append_range(arguments,
                 Texts{"--gtest_list_tests", "--gtest_output=xml:" + file});
    return arguments;
  }

  Expected<Texts> readList(StringRef text) const override {
    Report report = COVPATH_TRY(readReport(text));
    Texts names;
    for (ReportedCase &entry : report.cases)
      names.push_back(std::move(entry.name));
    return names;
  }

  bool isDisabled(StringRef name, const format::Launch &launch) const override {
    return (name.starts_with("DISABLED_") || name.contains(".DISABLED_") ||
            name.contains("/DISABLED_")) &&
           !isOn(flagOf(launch, "also_run_disabled_tests"));
  }

  Texts caseArguments(const format::Job &job,
                      const std::string &file) const override {
    Texts arguments = job.launch.arguments;
    arguments.push_back("--gtest_filter=" + globOf(job.caseName));
    return wholeArguments(std::move(arguments), file);
  }

  Texts wholeArguments(Texts arguments,
                       const std::string &file) const override {
    arguments.push_back("--gtest_output=xml:" + file);
    return arguments;
  }

  Expected<Report> readReport(StringRef text) const override {
    Element root = COVPATH_TRY(parseXml(text, {"testsuites"}));
    Report report;
    for (const Element *suite : root.all("testsuite"))
      for (const Element *test : suite->all("testcase"))
        if (!(*test)["name"].empty())
          report.cases.push_back(
              {fmt::format("{}.{}", (*suite)["name"], (*test)["name"]),
               (*test)["status"] == "notrun" || (*test)["result"] == "skipped",
               test->number("time", 1e6), !test->all("failure").empty()});
    return report;
  }

  std::string skipArgument(ArrayRef<std::string> cases,
                           const Texts &arguments) const override {
    // This filter takes the place of the user's, so it must hold that one.
    std::string own = lastFlag(arguments, "filter", "").value_or("");
    auto [wanted, unwanted] = StringRef(own).split('-');
    Texts globs;
    if (!unwanted.empty())
      globs.push_back(unwanted.str());
    for (StringRef name : cases)
      globs.push_back(globOf(name));
    return fmt::format("--gtest_filter={}-{}", wanted, join(globs, ":"));
  }

  Texts selecting(Texts arguments, ArrayRef<std::string> wanted,
                  ArrayRef<std::string>) const override {
    std::erase_if(arguments, [](StringRef argument) {
      return argument.starts_with("--gtest_filter=");
    });
    auto globs =
        map_range(wanted, [&](StringRef name) { return globOf(name); });
    arguments.push_back("--gtest_filter=" +
                        join(Texts(globs.begin(), globs.end()), ":"));
    return arguments;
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
