// Lists, selects and skips the cases of Catch2, versions 2 and 3.

#include "run/Frameworks.h"
#include "run/Xml.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using covpath::format::Texts;

namespace covpath::run {
namespace {

using Names = std::initializer_list<StringRef>;

/// Any other option, also one that the program added, takes a value.
bool isSwitch(StringRef option) {
  if (!option.starts_with("--"))
    return option.drop_front().find_first_not_of("abeis#") == StringRef::npos;
  return is_contained({"--abort", "--allow-running-no-tests",
                       "--benchmark-no-analysis", "--break",
                       "--filenames-as-tags", "--invisibles", "--nothrow",
                       "--skip-benchmarks", "--success"},
                      option);
}

/// Removes the named options with their values. An empty name stands for the
/// arguments that select tests.
Texts without(const Texts &arguments, Names unwanted) {
  Texts kept{arguments.front()};
  for (ArrayRef rest = ArrayRef(arguments).drop_front(); !rest.empty();) {
    StringRef word = rest.front();
    StringRef option =
        word.starts_with("-") ? word.substr(0, word.find_first_of("=:")) : "";
    size_t size = option == word && !word.empty() && !isSwitch(option) &&
                          rest.size() > 1 && !rest[1].starts_with("-")
                      ? 2
                      : 1;
    if (!is_contained(unwanted, option))
      append_range(kept, rest.take_front(size));
    rest = rest.drop_front(size);
  }
  return kept;
}

/// An option may be given only once, so the user's make way.
Texts withoutOutput(const Texts &arguments) {
  return without(arguments, {"-r", "--reporter", "-o", "--out", "-d",
                             "--durations", "-v", "--verbosity", "--order"});
}

Texts withoutSelection(const Texts &arguments) {
  return without(arguments,
                 {"", "-f", "--input-file", "--shard-count", "--shard-index"});
}

/// Those of the options that the arguments hold.
Texts setOptions(const Texts &arguments, Names options) {
  Texts found;
  for (StringRef option : options)
    if (without(arguments, {option}) != arguments)
      found.push_back(option.str());
  return found;
}

class Catch2 : public Framework {
public:
  std::string optionAgainstSplit(const format::Launch &launch) const override {
    if (any_of(launch.arguments,
               [](StringRef word) { return word.contains("::out="); }))
      return "--reporter with a file";
    Texts found = setOptions(launch.arguments, {"-o", "--out"});
    return found.empty() ? "" : found.front();
  }

  Texts idleOptions(const format::Launch &launch) const override {
    return setOptions(launch.arguments,
                      {"-r", "--reporter", "-d", "--durations", "-v",
                       "--verbosity", "--order"});
  }

  Texts caseArguments(const format::Job &job,
                      const std::string &file) const override {
    Texts arguments = withoutSelection(job.launch.arguments);
    arguments.insert(arguments.begin() + 1, specOf(job.caseName));
    return wholeArguments(std::move(arguments), file);
  }

  Texts wholeArguments(Texts arguments,
                       const std::string &file) const override {
    arguments = without(arguments, {"-r", "--reporter", "-o", "--out", "-d",
                                    "--durations", "-v", "--verbosity"});
    arguments.insert(arguments.begin() + 1, {"--reporter", "xml", "--out", file,
                                             "--durations", "yes"});
    return arguments;
  }

  Expected<Report> readReport(StringRef text) const override {
    Element root = COVPATH_TRY(parseXml(text, {"Catch", "Catch2TestRun"}));
    Report report{{}, failedAssertions(root)};
    for (const Element *test : root.all("TestCase")) {
      const Element &result = test->first("OverallResult");
      report.cases.push_back(
          {(*test)["name"].trim().str(),
           result["success"] == "true" && result.number("skips", 1) != 0,
           result.number("durationInSeconds", 1e6),
           result["success"] != "true"});
    }
    return report;
  }

  int skipExitCode() const override { return 4; }
  bool hidesOutput() const override { return true; }
  bool ignoresCase() const override { return true; }

  /// In version 2, a filter that only excludes brings in the hidden cases.
  std::string skipArgument(ArrayRef<std::string> cases,
                           const Texts &arguments) const override {
    Texts specs;
    if (withoutSelection(arguments) == arguments)
      specs.emplace_back("~[.]");
    for (const std::string &name : cases)
      specs.push_back("~\"" + specOf(name) + "\"");
    return specs.empty() ? "*" : join(specs, " ");
  }

  /// No escape disarms `exclude:` at the start, or `*` at either end.
  std::string globOf(StringRef name) const override {
    return name.starts_with("exclude:") ? "*" + name.drop_front().str()
                                        : name.str();
  }

  bool fits(StringRef glob, StringRef name) const override {
    bool anyStart = glob.consume_front("*"), anyEnd = glob.consume_back("*");
    if (anyStart)
      return anyEnd ? name.contains(glob) : name.ends_with(glob);
    return anyEnd ? name.starts_with(glob) : name == glob;
  }

protected:
  /// Cases that differ only in their tags run as one.
  static Texts distinct(ArrayRef<StringRef> names) {
    StringSet<> seen;
    Texts result;
    for (StringRef name : names)
      if (seen.insert(name.trim()).second)
        result.push_back(name.trim().str());
    return result;
  }

private:
  std::string specOf(StringRef name) const {
    std::string spec;
    for (char letter : globOf(name)) {
      if (StringRef("\\,[]\"~").contains(letter) ||
          (spec.empty() && letter == '-'))
        spec += '\\';
      spec += letter;
    }
    return spec;
  }
};

class Version2 : public Catch2 {
public:
  StringRef name() const override { return "Catch2 v2"; }
  std::vector<StringRef> marks() const override {
    return {"--list-test-names-only"};
  }

  Expected<Texts> listArguments(Texts arguments,
                                const std::string &) const override {
    arguments = withoutOutput(arguments);
    append_range(arguments,
                 Texts{"--list-test-names-only", "--verbosity", "high"});
    return arguments;
  }

  /// The place after each name tells it from what else the program prints.
  Expected<Texts> readList(StringRef text) const override {
    std::vector<StringRef> names;
    for (StringRef line : split(text, '\n')) {
      auto [name, place] = line.rsplit("\t@");
      if (name.starts_with("\"#") && name.ends_with("\""))
        name = name.drop_front().drop_back();
      if (!place.empty())
        names.push_back(name);
    }
    return distinct(names);
  }
};

class Version3 : public Catch2 {
public:
  StringRef name() const override { return "Catch2 v3"; }
  std::vector<StringRef> marks() const override {
    return {"--list-listeners", "_ZN5Catch7AutoRegC1ENS_6Detail10unique_ptr"};
  }

  Expected<Texts> listArguments(Texts arguments,
                                const std::string &file) const override {
    arguments = withoutOutput(arguments);
    append_range(arguments, Texts{"--list-tests", "--reporter", "xml", "--out",
                                  file, "--order", "decl"});
    return arguments;
  }

  Expected<Texts> readList(StringRef text) const override {
    Element root = COVPATH_TRY(parseXml(text, {"MatchingTests"}));
    std::vector<StringRef> names;
    for (const Element *test : root.all("TestCase"))
      names.emplace_back(test->first("Name").text);
    return distinct(names);
  }
};

} // namespace

const Framework &catch2v2() {
  static const Version2 framework;
  return framework;
}

const Framework &catch2v3() {
  static const Version3 framework;
  return framework;
}

} // namespace covpath::run
