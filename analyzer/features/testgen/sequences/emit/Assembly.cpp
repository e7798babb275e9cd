// Puts sequences into a file, and makes sure that it builds and passes.

#include "testgen/sequences/emit/Assembly.h"

#include "support/DebugLog.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "testgen/emit/Trial.h"
#include "testgen/sequences/emit/Section.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr double startSeconds = 10;

class Assembler {
public:
  Assembler(const Assembly &assembly, std::vector<NamedTest> &tests)
      : assembly(assembly), tests(tests), recipe(assembly.recipe),
        destination(assembly.packager.destination) {}

  Expected<std::string> run(Notes &notes) {
    COVPATH_TRY(dropWarnedOf());
    bool wantsGoogleTest = recipe.style.usesGoogleTest;
    if (!tests.empty())
      COVPATH_TRY(dropFailing(COVPATH_TRY(build())));
    if (wantsGoogleTest && !std::exchange(recipe.style.usesGoogleTest, true))
      notes.emplace_back("warning: GoogleTest is not installed, so the sequences "
                         "were built and run without it, and the file itself was not");
    if (dropped != 0)
      notes.push_back(fmt::format(
          "{} passed in the harness, but not in the file, and so left out. One: {}",
          counted(dropped, "test"), firstCause));
    return text(assembly.tables);
  }

private:
  Expected<std::string> text(ArrayRef<SubjectTable> tables) const {
    TestFile file = COVPATH_TRY(assembly.packager.package(tables, recipe, assembly.needs));
    if (!tests.empty())
      writeSection(assembly.library.interface, tests, file);
    return writeTestFile(std::move(file));
  }

  bool drop(const std::string &name, StringRef cause) {
    size_t count =
        std::erase_if(tests, [&](const NamedTest &test) { return test.name == name; });
    if (count == 0)
      return false;
    logFailure(name + ": " + cause.str());
    if (dropped++ == 0)
      firstCause = name + ": " + cause.str();
    return true;
  }

  /// Drops the tests in which a compiler's messages lie.
  bool dropBlamed(StringRef text, StringRef printed, StringRef file) {
    bool hasDropped = false;
    StringRef cause;
    for (StringRef line : split(printed, '\n')) {
      for (StringRef level : {"warning: ", "error: "})
        if (line.contains(level))
          cause = line.split(level).second;
      size_t number = 0;
      line.consume_front("./");
      if (line.consume_front(file) && line.consume_front(":") &&
          !line.consumeInteger(10, number) && !cause.empty())
        hasDropped |= drop(testAtLine(text, number), cause);
    }
    return hasDropped;
  }

  /// This is far quicker than the file's own command, which builds the library.
  Error dropWarnedOf() {
    std::string path = assembly.context.scratch.path("sequences"), printed;
    TestFile file{{false, recipe.style.isCxx}};
    writeSection(assembly.library.interface, tests, file);
    std::string text = writeTestFile(std::move(file));
    COVPATH_TRY(errorCodeToError(writeFile(path, text)));
    Flags flags = assembly.flags;
    append_range(flags, Flags{"-fsyntax-only", "-Wall", "-Wextra", "-ferror-limit=0",
                              "-fno-caret-diagnostics", path});
    COVPATH_TRY(assembly.context.toolchain.run(flags, &printed));
    dropBlamed(text, printed, path);
    return Error::success();
  }

  /// It changes the recipe where that can help.
  Expected<BuiltFile> build() {
    while (true) {
      std::string source = COVPATH_TRY(text(assembly.tables));
      BuiltFile file = COVPATH_TRY(BuiltFile::build(destination, source));
      const Trial &trial = file.trial;
      if (trial.result == Trial::Finished)
        return file;
      bool canHelp =
          trial.result == Trial::LacksFramework
              ? std::exchange(recipe.style.usesGoogleTest, false)
          : trial.result == Trial::Unlinked
              ? !std::exchange(recipe.dropsUnusedCode, true)
              : dropBlamed(source, trial.buildLog, destination.name) ||
                    !std::exchange(recipe.usesClang, true);
      if (!canHelp || tests.empty())
        return failure("the sequences do not build: {}", trial.complaint);
    }
  }

  Expected<process::Completion> runSome(const BuiltFile &file,
                                        ArrayRef<NamedTest> some) const {
    bool isPlain = !recipe.style.usesGoogleTest;
    std::string words = isPlain ? "" : "--gtest_filter=";
    for (const NamedTest &test : some)
      words += isPlain ? test.name + " " : "\\*Calls." + test.name + ":";
    const Server::Settings &settings = assembly.library.settings;
    return file.run(settings.confinement,
                    startSeconds + settings.seconds * static_cast<double>(some.size()),
                    words);
  }

  /// A name on the command line chooses a test, so one build is enough.
  Error dropFailing(const BuiltFile &file) {
    while (!tests.empty()) {
      process::Completion run = COVPATH_TRY(runSome(file, tests));
      if (run.succeeded())
        break;
      // The first test after which a run fails.
      size_t passing = 0, failing = tests.size();
      while (failing - passing > 1) {
        size_t middle = (passing + failing) / 2;
        process::Completion part =
            COVPATH_TRY(runSome(file, ArrayRef(tests).take_front(middle)));
        (part.succeeded() ? passing : failing) = middle;
        if (!part.succeeded())
          run = std::move(part);
      }
      StringRef cause = StringRef(run.output).split(": CHECK_").second.split('\n').first;
      drop(std::string(tests[passing].name),
           cause.empty() ? "it ends with " + run.text() : "CHECK_" + cause.str());
    }
    return Error::success();
  }

  const Assembly &assembly;
  std::vector<NamedTest> &tests;
  Recipe recipe;
  const Destination &destination;
  size_t dropped = 0;
  std::string firstCause;
};

} // namespace

Expected<std::string> assemble(const Assembly &assembly,
                               std::vector<NamedTest> &tests, Notes &notes) {
  return Assembler(assembly, tests).run(notes);
}

} // namespace covpath::testgen::sequences
