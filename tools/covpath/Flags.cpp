// `covpath flags`.

#include "Command.h"
#include "Installation.h"
#include "format/Abi.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class FlagsCommand : public Command {
public:
  Help help() const override {
    return {"flags", "Print the compiler flags that turn covpath on",
            "[--mutants] [--static]",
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
        "also link the runtime into the program, as -static needs");
  }

  Expected<ExitStatus> run() override {
    std::string flags = COVPATH_TRY(compilerFlags(addsMutants));
    if (isStatic) {
      std::string runtime = COVPATH_TRY(findLibrary("libcovpath_rt_static.a"));
      // Instrumented code refers to it weakly, which pulls in nothing.
      flags +=
          fmt::format(" -Wl,-u,{} {}", abi::attachSymbol, shellWord(runtime));
    }
    COVPATH_TRY(
        writeOutput("", [&](raw_ostream &out) { out << flags << '\n'; }));
    return ExitStatus::Done;
  }

private:
  bool addsMutants = false, isStatic = false;
};

} // namespace

std::unique_ptr<Command> makeFlags() {
  return std::make_unique<FlagsCommand>();
}

} // namespace covpath::tool
