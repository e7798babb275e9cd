// `covpath flags`.

#include "Command.h"
#include "Installation.h"
#include "cpu/Processors.h"
#include "format/Abi.h"
#include "support/Text.h"

#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class FlagsCommand : public Command {
public:
  Help help() const override {
    return {"flags", "Print the compiler flags that turn covpath on",
            "[--mutants] [--static] [--target TRIPLE]",
            "  clang $(covpath flags) prime.c -o prime\n"
            "  cmake -B build -DCMAKE_C_COMPILER=clang "
            "-DCMAKE_C_FLAGS=\"$(covpath flags)\"\n"
            "  clang -static prime.o $(covpath flags --static) -o prime\n"};
  }

  void addOptions(po::options_description &options) override {
    options.add_options()(
        "mutants", po::bool_switch(&addsMutants),
        "also compile in the mutants that `covpath mutate` tries")(
        "static", po::bool_switch(&isStatic),
        "also link the runtime into the program, as -static and musl need")(
        "target", value(target, "TRIPLE"),
        "also build for another processor, as in aarch64-linux-gnu");
  }

  Expected<ExitStatus> run() override {
    std::string flags = COVPATH_TRY(compilerFlags(addsMutants));
    std::string folder;
    if (!target.empty()) {
      folder = COVPATH_TRY(runtimeFolder());
      flags += " " + shellWord("--target=" + target);
    }
    if (isStatic) {
      std::string runtime =
          COVPATH_TRY(findLibrary(folder + "libcovpath_rt_static.a"));
      // Instrumented code refers to it weakly, which pulls in nothing.
      flags +=
          fmt::format(" -Wl,-u,{} {}", abi::attachSymbol, shellWord(runtime));
    }
    COVPATH_TRY(
        writeOutput("", [&](raw_ostream &out) { out << flags << '\n'; }));
    return ExitStatus::Done;
  }

private:
  /// Where the target's runtime lies among the libraries.
  Expected<std::string> runtimeFolder() const {
    Triple triple(Triple::normalize(target));
    const cpu::Processor *processor =
        cpu::findProcessor(Triple::getArchTypeName(triple.getArch()));
    if (!processor || !triple.isOSLinux())
      return failure("--target cannot be '{}'. covpath measures only "
                     "x86_64-linux-gnu and aarch64-linux-gnu, and those with "
                     "musl",
                     target);
    if (processor == &cpu::host)
      return "";
    std::string folder = fmt::format("covpath/{}/", processor->name);
    if (errorToBool(findLibrary(folder + abi::runtimeLibrary).takeError()))
      return failure("this covpath has no runtime for {}. Install the C++ "
                     "library and the linker for that processor, and build "
                     "covpath again with clang",
                     processor->name);
    return folder;
  }

  std::string target;
  bool addsMutants = false, isStatic = false;
};

} // namespace

std::unique_ptr<Command> makeFlags() {
  return std::make_unique<FlagsCommand>();
}

} // namespace covpath::tool
