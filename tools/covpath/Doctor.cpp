// `covpath doctor`.

#include "Compiler.h"
#include "Inputs.h"
#include "Installation.h"
#include "draw/Graphviz.h"
#include "format/Abi.h"
#include "process/Child.h"
#include "process/ScratchFolder.h"
#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace covpath::tool {
namespace {

/// Both C and C++. Of its five edge requirements, a run covers three, and one
/// is infeasible.
constexpr StringLiteral sampleSource = R"(int sign(int n);
int sign(int n) {
  if (n < 0)
    return -1;
  if (n < -1)
    return -2;
  return 1;
}
int main(int count, char **words) { return (void)words, sign(count) - 1; }
)";
constexpr double patienceSeconds = 120;

std::string defaultCompiler() {
  std::string given = sys::Process::GetEnv("CC").value_or("");
  return given.empty() ? installedClang() : given;
}

/// Each step says what it found, or fails with the cause and the remedy.
class Examination {
public:
  Examination(StringRef command, ArrayRef<std::string> flags,
              process::ScratchFolder scratch)
      : flags(flags), scratch(std::move(scratch)) {
    compiler = commandWords(command);
    if (compiler.empty())
      compiler.emplace_back();
    source = this->scratch.path(
        StringRef(compiler.back()).contains("++") ? "sample.cpp" : "sample.c");
  }

  Expected<std::string> installation() {
    COVPATH_TRY(findLibrary(abi::runtimeLibrary).takeError());
    plugin = COVPATH_TRY(findLibrary("covpath.so"));
    return plugin;
  }

  Expected<std::string> version() {
    Expected<std::string> macros = compile({"-dM", "-E", "-xc", "/dev/null"});
    if (!macros)
      return failure("{}. Install clang, or name yours with --cc",
                     toString(macros.takeError()));
    StringRef major = StringRef(*macros)
                          .split("#define __clang_major__ ")
                          .second.split('\n')
                          .first;
    if (major.empty())
      return failure("{} is not clang, and covpath is a plugin for clang. Name "
                     "one with --cc, and build your code with it",
                     join(compiler, " "));
    return fmt::format("{} is clang {}", join(compiler, " "), major);
  }

  Expected<std::string> build() {
    if (std::error_code error = writeFile(source, sampleSource))
      return failure("cannot write {}: {}. Set TMPDIR", source,
                     error.message());
    if (Error error = buildWith({}))
      return failure("it fails even without covpath: {}",
                     toString(std::move(error)));
    bool isFoundBare =
        !errorToBool(compile({"-fpass-plugin=covpath.so", "-c", source, "-o",
                              scratch.path("sample.o")})
                         .takeError());
    COVPATH_TRY(buildWith({"-g", "-fpass-plugin=" + plugin}));
    if (isFoundBare)
      return "-g -fpass-plugin=covpath.so works";
    if (shellWord(plugin) != plugin)
      return "it works, but its path needs quotes: use $(covpath flags) in "
             "CMake or Make, or with eval";
    return "$(covpath flags) works; the bare name covpath.so is not on the "
           "library path";
  }

  Expected<std::string> record() {
    format::Launch launch{{scratch.path("sample")}};
    launch.environment = {"COVPATH_DIR=" + scratch.path("data")};
    Expected<std::string> output = execute(launch);
    if (!output)
      return failure("{}. {}", toString(output.takeError()),
                     sys::fs::can_execute(launch.arguments.front())
                         ? "Try with fewer flags"
                         : "Set TMPDIR to a folder that allows programs");
    if (!sys::fs::exists(scratch.path("data")))
      return failure("the program recorded nothing. {}",
                     output->empty()
                         ? "The compiler ignored the plugin, as it does with "
                           "-flegacy-pass-manager"
                         : StringRef(*output).trim());
    return "the program wrote its trace";
  }

  Expected<std::string> analyse() {
    InputOptions options{{scratch.path("data")}};
    options.isQuiet = options.selection.keepsTestCode = true;
    Inputs inputs = COVPATH_TRY(readInputs(options));
    Coverage coverage =
        COVPATH_TRY(measureAndNote(inputs, cantFail(parseCriterion("edge"))));
    if (inputs.project.functions.front().location.line == 0)
      return failure(
          "the program has no line information. Take -g0 out of the flags");
    proveAndNote(inputs, {}, coverage);
    const Totals &totals = coverage.totals;
    std::string figures =
        fmt::format("{} covered, {} open, {} infeasible", totals.covered,
                    totals.open, totals.infeasible);
    if (totals.covered != 3 || totals.open != 1 || totals.infeasible != 1)
      return failure("the sample shows {}, where 3, 1 and 1 are right. Try "
                     "without other instrumentation, such as llvm-cov's",
                     figures);
    return figures + ", as expected";
  }

private:
  /// Fails with the first line of its output that tells of an error.
  Expected<std::string> execute(format::Launch launch) {
    launch.directory = absolutePath(".");
    process::Completion completion =
        COVPATH_TRY(process::run(launch, patienceSeconds));
    const std::string &output = completion.output;
    if (completion.succeeded())
      return output;
    auto lines = to_vector(split(StringRef(output).trim(), '\n'));
    auto *error =
        find_if(lines, [](StringRef line) { return line.contains("error"); });
    if (error != lines.end() && error->consume_front("covpath: error: "))
      return failure("{}", *error);
    return failure("{} ended with {}{}{}", launch.arguments.front(),
                   completion.text(), output.empty() ? "" : ": ",
                   output.empty()         ? ""
                   : error == lines.end() ? lines.front()
                                          : *error);
  }

  Expected<std::string> compile(ArrayRef<std::string> arguments) {
    format::Launch launch{compiler};
    append_range(launch.arguments, arguments);
    return execute(launch);
  }

  Error buildWith(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {source, "-o", scratch.path("sample")});
    append_range(arguments, flags);
    return compile(arguments).takeError();
  }

  std::vector<std::string> compiler, flags;
  process::ScratchFolder scratch;
  std::string plugin, source;
};

Expected<std::string> checkGraphviz() {
  if (errorToBool(draw::renderSvg("digraph { a -> b }").takeError()))
    return failure(
        "Graphviz cannot lay out a graph, so reports will have none. "
        "Install its plugins, or register them with `dot -c`");
  return "Graphviz lays out graphs";
}

Expected<std::string> checkDataFolder() {
  std::string folder = sys::Process::GetEnv("COVPATH_DIR").value_or("");
  if (folder.empty())
    folder = format::defaultFolder;
  std::string whole = absolutePath(folder);
  StringRef existing = whole;
  while (!sys::fs::exists(existing) && sys::path::has_parent_path(existing))
    existing = sys::path::parent_path(existing);
  if (!sys::fs::is_directory(existing) || !sys::fs::can_write(existing))
    return failure("a program that starts here cannot write to {}. Set "
                   "COVPATH_DIR to a folder that it may write to",
                   folder);
  return "a program that starts here writes to " + folder;
}

class DoctorCommand : public Command {
public:
  Help help() const override {
    return {"doctor",
            "Measure a tiny program, and say what is wrong, if anything",
            "[--cc COMPILER] [-- FLAGS]",
            "  covpath doctor\n"
            "  covpath doctor --cc clang++-16 -- -O2 -fsanitize=address\n"};
  }

  void addOptions(po::options_description &options) override {
    options.add_options()("cc", value(compiler, "COMPILER"),
                          "the compiler to try (default: CC, else clang)");
  }

  std::vector<std::string> *operands() override { return &flags; }

  Expected<ExitStatus> run() override {
    process::ScratchFolder scratch =
        COVPATH_TRY(process::ScratchFolder::create());
    Examination exam(compiler.empty() ? defaultCompiler() : compiler, flags,
                     std::move(scratch));
    // Each of these needs the one before it.
    bool isWell =
        show("Installation", exam.installation()) &&
        show("Compiler", exam.version()) && show("Plugin", exam.build()) &&
        show("Runtime", exam.record()) && show("Analysis", exam.analyse());
    isWell &= show("Drawing", checkGraphviz());
    isWell &= show("Data folder", checkDataFolder());
    return isWell ? ExitStatus::Done : ExitStatus::Failed;
  }

private:
  static bool show(StringRef step, Expected<std::string> result) {
    bool isWell = static_cast<bool>(result);
    std::string text = isWell ? *result : toString(result.takeError());
    (outs() << fmt::format("{:8}{}: {}\n", isWell ? "ok" : "FAILED", step,
                           printable(text)))
        .flush();
    return isWell;
  }

  std::string compiler;
  std::vector<std::string> flags;
};

} // namespace

std::unique_ptr<Command> makeDoctor() {
  return std::make_unique<DoctorCommand>();
}

} // namespace covpath::tool
