// What covpath knows of the test frameworks whose programs can select a case.

#pragma once

#include "format/Run.h"
#include "support/Support.h"

namespace covpath::run {

/// What a framework's report says about one case.
struct ReportedCase {
  std::string name;
  bool wasSkipped = false;
  uint64_t microseconds = 0;
  bool hasFailed = false;
};

struct Report {
  std::vector<ReportedCase> cases;
  /// The failed assertions, where the framework prints them nowhere else.
  std::string failures;
};

/// The operations on one framework. `file` is where the program writes its list
/// or its report. Arguments include the program's name.
class Framework {
public:
  virtual ~Framework() = default;

  virtual StringRef name() const = 0;
  /// Texts of which a program that uses the framework holds at least one.
  virtual std::vector<StringRef> marks() const = 0;

  /// An option or variable that only a run of the whole program can honour,
  /// such as one that names a file for the results; or "".
  virtual std::string
  optionAgainstSplit(const format::Launch &launch) const = 0;
  /// Those that have no effect on a case's run, nor on its verdict.
  virtual format::Texts idleOptions(const format::Launch &launch) const = 0;

  /// The arguments, with any filter that a variable or a file gives. A skip
  /// list is made later, when those may be gone.
  virtual format::Texts withFilter(const format::Launch &launch) const {
    return launch.arguments;
  }

  /// Fails if these arguments do not let the cases be run one by one.
  virtual Expected<format::Texts>
  listArguments(format::Texts arguments, const std::string &file) const = 0;
  /// The cases that the program would run. `text` is the file or, if there is
  /// none, the program's output.
  virtual Expected<format::Texts> readList(StringRef text) const = 0;

  /// Whether a listed case would still not run.
  virtual bool isDisabled(StringRef /*name*/,
                          const format::Launch & /*launch*/) const {
    return false;
  }

  virtual format::Texts caseArguments(const format::Job &job,
                                      const std::string &file) const = 0;
  /// Runs all that the arguments select, in one process.
  virtual format::Texts wholeArguments(format::Texts arguments,
                                       const std::string &file) const = 0;
  virtual Expected<Report> readReport(StringRef text) const = 0;
  /// The exit code of a program that skips every case that it was given.
  virtual int skipExitCode() const { return 0; }
  /// Whether the report takes the place of the program's usual output.
  virtual bool hidesOutput() const { return false; }

  /// One argument that skips these cases and no others. It is for use beside
  /// `arguments`.
  virtual std::string skipArgument(ArrayRef<std::string> cases,
                                   const format::Texts &arguments) const = 0;
  /// Changes `arguments` to run the cases `wanted`. `others` are the rest of
  /// those that they select.
  virtual format::Texts selecting(format::Texts arguments,
                                  ArrayRef<std::string> /*wanted*/,
                                  ArrayRef<std::string> others) const {
    std::string skip = skipArgument(others, arguments);
    arguments.insert(std::ranges::find(arguments, "--"), skip);
    return arguments;
  }
  /// The glob that naming a case amounts to. Other cases may fit it too.
  virtual std::string globOf(StringRef name) const { return name.str(); }
  /// Unless this is overridden, `?` is the only wildcard.
  virtual bool fits(StringRef glob, StringRef name) const {
    return std::ranges::equal(glob, name, [](char wanted, char letter) {
      return wanted == '?' || wanted == letter;
    });
  }
  virtual bool ignoresCase() const { return false; }
};

/// `kind` must not be `None`.
const Framework &frameworkOf(format::FrameworkId kind);

/// The frameworks whose marks the file holds.
std::vector<format::FrameworkId> frameworksIn(const std::string &program);

const Framework &googleTest();
const Framework &catch2v2();
const Framework &catch2v3();
const Framework &doctest();
const Framework &boostTest();

} // namespace covpath::run
