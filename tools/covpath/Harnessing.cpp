// The options of the commands that build a harness and run the user's code in
// it.

#include "Harnessing.h"

#include "Compiler.h"
#include "Installation.h"
#include "support/Text.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::tool {
namespace {

/// Split as a shell would.
std::vector<std::string> flagWords(ArrayRef<std::string> texts) {
  std::vector<std::string> words;
  for (const std::string &text : texts)
    append_range(words, shellWords(text));
  return words;
}

} // namespace

void HarnessOptions::addTo(po::options_description &all,
                           testgen::Options &options) {
  testgen::Request &request = options.request;
  all.add_options()(
      "framework", choice(framework, "NAME", {"gtest", "c"}),
      "gtest, or c for none (default: c for a .c file, else gtest)")(
      "header", value(options.headers, "FILE"),
      "the library's interface: tests are sequences of calls to what it "
      "declares")(
      "param", value(request.shapes, "FUNCTION:NAME=SHAPE"),
      "what a pointer leads to: one, string, string[N], [N] or [PARAMETER], "
      "with out in front if it is no input")(
      "assume", value(request.assumptions, "FUNCTION=PREDICATE"),
      "a function of the same parameters that says which inputs are legal")(
      "unconfined", po::bool_switch(&isUnconfined),
      "let the code reach your files, the network and other processes")(

      "seed", value(seed, "N"), "for the random choices (default: 1)")(
      "timeout", value(timeout, "SECONDS"),
      "a call that takes longer counts as hanging (default: 1)")(
      "jobs,j", value(jobs, "N"),
      "how many searches to run at once (default: one for each core)")(
      "cc", value(compiler, "COMMAND"),
      "the clang to link with (default: the one that compiled the code)")(
      "cflags", value(compileFlags, "FLAGS"),
      "what the sources need, as in --cflags='-Iinclude -DFAST'")(
      "link", value(linkFlags, "FLAGS"),
      "code that is not instrumented, as in --link=-lz");
}

Error HarnessOptions::applyTo(testgen::Options &options,
                              bool needsConfinement) const {
  testgen::Request &request = options.request;
  testgen::Effort &effort = options.effort;
  request.isForC = sys::path::extension(options.path) == ".c";
  if (request.isForC && framework == "gtest")
    return failure(
        "GoogleTest is C++, but {} is a file of C. End its name in .cpp",
        options.path);
  if (StringRef(seed).getAsInteger(10, effort.seed))
    return failure("--seed cannot be '{}'. Give a whole number", seed);
  options.callSeconds = COVPATH_TRY(parseSeconds("--timeout", timeout));
  if (options.callSeconds == 0)
    return failure("--timeout must be more than 0");
  effort.parallel = COVPATH_TRY(parseJobs(jobs));
  request.wantsTables = options.headers.empty();
  if (!request.wantsTables &&
      !(request.shapes.empty() && request.assumptions.empty()))
    return failure(
        "--param and --assume are for tables, and --header writes none");
  options.prefersGoogleTest = framework != "c";
  options.toolchain = {commandWords(compiler), flagWords(compileFlags),
                       flagWords(linkFlags)};
  options.spareClang = installedClang();
  options.toolchain.library = COVPATH_TRY(findLibrary("covpath/libharness.a"));
  return isUnconfined ? Error::success() : confine(options, needsConfinement);
}

/// Tables were written before there was confinement, so they go on without.
Error HarnessOptions::confine(testgen::Options &options, bool isNeeded) {
  process::Confinement confinement{COVPATH_TRY(findLibrary("covpath/confine"))};
  Error error = confinement.check();
  if (!error) {
    options.toolchain.confinement = confinement;
    return Error::success();
  }
  std::string cause = fmt::format("this system cannot keep the code from "
                                  "your files, the network and other "
                                  "processes ({})",
                                  toString(std::move(error)));
  if (isNeeded)
    return failure("{}. To run it all the same, add --unconfined", cause);
  note(fmt::format("warning: {}. So the functions run with your rights, and no "
                   "sequences of calls are written unless you add --unconfined",
                   cause));
  options.maySequence = false;
  return Error::success();
}

} // namespace covpath::tool
