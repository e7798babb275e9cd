// Puts sequences into a file, and makes sure that it builds and passes.

#include "testgen/sequences/emit/Assembly.h"

#include "support/DebugLog.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "testgen/emit/Trial.h"
#include "testgen/sequences/emit/Section.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr double startSeconds = 10;

/// ASan checks only the functions that ask for it.
Error writeForAsan(StringRef bitcode, const std::string &path) {
  LLVMContext context;
  auto module = COVPATH_TRY(parseBitcodeFile({bitcode, ""}, context));
  for (Function &function : *module)
    function.addFnAttr(Attribute::SanitizeAddress);
  return writeToOutput(path, [&](raw_ostream &out) {
    WriteBitcodeToFile(*module, out);
    return Error::success();
  });
}

/// What a failed check or a sanitizer has said.
std::string causeOf(const process::Completion &run) {
  auto after = [&](StringRef mark) {
    return StringRef(run.output).split(mark).second.split('\n').first.str();
  };
  if (std::string check = after(": CHECK_"); !check.empty())
    return "CHECK_" + check;
  std::string summary = StringRef(after("SUMMARY: ")).split(" (").first.str();
  return summary.empty() ? "it ends with " + run.text() : summary;
}

class Assembler {
public:
  Assembler(const Assembly &assembly, std::vector<NamedTest> &tests)
      : assembly(assembly), tests(tests), recipe(assembly.recipe),
        destination(assembly.packager.destination) {}

  Expected<std::string> run(Notes &notes) {
    COVPATH_TRY(tryStrictly());
    bool wantsGoogleTest = recipe.style.usesGoogleTest;
    if (!tests.empty()) {
      BuiltFile file = COVPATH_TRY(build());
      COVPATH_TRY(dropFailing(
          [&](ArrayRef<NamedTest> some) { return runSome(file, some); }));
    }
    if (wantsGoogleTest && !std::exchange(recipe.style.usesGoogleTest, true))
      notes.emplace_back(
          "warning: GoogleTest is not installed, so the sequences "
          "were built and run without it, and the file itself was not");
    if (dropped != 0)
      notes.push_back(fmt::format("{} passed in the harness, but not in the "
                                  "file, and so left out. One: {}",
                                  counted(dropped, "test"), firstCause));
    return text(assembly.tables);
  }

private:
  Expected<std::string> text(ArrayRef<SubjectTable> tables) const {
    TestFile file =
        COVPATH_TRY(assembly.packager.package(tables, recipe, assembly.needs));
    if (!tests.empty())
      writeSection(assembly.library.interface, tests, file);
    return writeTestFile(std::move(file));
  }

  bool drop(const std::string &name, StringRef cause) {
    size_t count = std::erase_if(
        tests, [&](const NamedTest &test) { return test.name == name; });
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

  /// Builds the sequences alone, as a strict user would: with warnings, ASan
  /// and UBSan. The library's bitcode is at hand, so this is quick.
  Error tryStrictly() {
    const Context &context = assembly.context;
    std::string path = context.scratch.path("sequences"), printed;
    TestFile file{{false, recipe.style.isCxx}};
    writeSection(assembly.library.interface, tests, file);
    std::string text = writeTestFile(std::move(file));
    COVPATH_TRY(errorCodeToError(writeFile(path, text)));
    Flags flags = undefinedBehaviourFlags();
    append_range(flags, assembly.flags);
    append_range(flags, Flags{"-fsanitize=address", "-Wall", "-Wextra",
                              "-ferror-limit=0", "-fno-caret-diagnostics", "-o",
                              path + ".out", path, "-xnone"});
    if (assembly.library.isCxx)
      flags.insert(flags.begin(), "--driver-mode=g++");
    for (auto [index, bitcode] : enumerate(assembly.library.checkedBitcode)) {
      flags.push_back(fmt::format("{}.{}.bc", path, index));
      COVPATH_TRY(writeForAsan(bitcode, flags.back()));
    }
    append_range(flags, context.toolchain.linkWords());
    std::string complaint = COVPATH_TRY(context.toolchain.run(flags, &printed));
    dropBlamed(text, printed, path);
    // The library may need more than its bitcode. The harness has checked it.
    if (!complaint.empty()) {
      logFailure("the sequences cannot be built with ASan: " + complaint);
      return Error::success();
    }
    std::string folder = context.scratch.path("strict");
    COVPATH_TRY(errorCodeToError(sys::fs::create_directory(folder)));
    return dropFailing([&](ArrayRef<NamedTest> some) {
      format::Launch launch{{path + ".out"},
                            folder,
                            {"ASAN_OPTIONS=symbolize=0", "LSAN_OPTIONS"}};
      append_range(launch.arguments,
                   map_range(some, std::mem_fn(&NamedTest::name)));
      return process::run(context.toolchain.confinement.apply(launch, folder),
                          secondsFor(some));
    });
  }

  double secondsFor(ArrayRef<NamedTest> some) const {
    return startSeconds +
           assembly.library.settings.seconds * static_cast<double>(some.size());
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
    return file.run(assembly.context.toolchain.confinement, secondsFor(some),
                    words);
  }

  /// A name on the command line chooses a test, so one build is enough.
  Error
  dropFailing(function_ref<Expected<process::Completion>(ArrayRef<NamedTest>)>
                  runWith) {
    while (!tests.empty()) {
      process::Completion run = COVPATH_TRY(runWith(tests));
      // LeakSanitizer cannot work where a debugger or a sandbox forbids ptrace.
      if (run.succeeded() ||
          StringRef(run.output)
              .contains("LeakSanitizer has encountered a fatal error"))
        break;
      // The first test after which a run fails.
      size_t passing = 0, failing = tests.size();
      while (failing - passing > 1) {
        size_t middle = (passing + failing) / 2;
        process::Completion part =
            COVPATH_TRY(runWith(ArrayRef(tests).take_front(middle)));
        (part.succeeded() ? passing : failing) = middle;
        if (!part.succeeded())
          run = std::move(part);
      }
      drop(std::string(tests[passing].name), causeOf(run));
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
