// The part of `covpath generate` that is about a whole program.

#include "ProgramOptions.h"

#include "support/Paths.h"
#include "support/Text.h"
#include "testgen/programs/emit/Folder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace covpath::tool {
namespace {

/// It will run in another folder. A file in this one needs no `./`.
Expected<std::string> locate(StringRef option, const std::string &program) {
  Expected<std::string> path = process::findProgram(
      {{sys::fs::is_regular_file(program) ? absolutePath(program) : program}});
  if (!path)
    return failure("{} {}: {}", option, shellWord(program),
                   toString(path.takeError()));
  return absolutePath(*path);
}

} // namespace

void ProgramOptions::addTo(po::options_description &options) {
  po::options_description group(
      "Tests for a whole program, which go into the folder of -o");
  group.add_options()("program", value(program, "PROGRAM"),
                      "write inputs for it, with its answers. Each run gets "
                      "the arguments after --")(
      "examples", value(request.examples, "FOLDER"),
      "some legal inputs, each named NAME.in")(
      "validator", value(validator, "COMMAND"),
      "reads an input, and exits with 0 if it is legal")(
      "limit", value(request.limits, "NAME=LOW..HIGH"),
      "the values of a number, or the lengths of a text")(
      "alphabet", value(request.alphabets, "NAME=CHARACTERS"),
      "those of a text, as in word=a-z0-9")(
      "any-input", po::bool_switch(&request.takesAnyInput),
      "the program checks its input itself, so any bytes are legal")(
      "against", value(request.rivals, "PROGRAM")->multitoken(),
      "other solutions; keep the fewest inputs that tell them apart")(
      "max-tests", value(maxTests, "N"),
      "(default: 25, or no limit if any input is legal)");
  options.add(group);
}

Error ProgramOptions::check(ArrayRef<std::string> arguments,
                            const std::string &folder) {
  for (auto [name, isUsed] : {std::pair{"examples", !request.examples.empty()},
                              {"validator", !validator.empty()},
                              {"limit", !request.limits.empty()},
                              {"alphabet", !request.alphabets.empty()},
                              {"any-input", request.takesAnyInput},
                              {"against", !request.rivals.empty()},
                              {"max-tests", !maxTests.empty()}})
    if (isUsed && !isGiven())
      return failure("--{} is for a whole program. Name that with --program",
                     name);
  if (!isGiven())
    return Error::success();
  if (folder.empty() || folder == "-" || sys::fs::is_regular_file(folder))
    return failure("name a folder for the tests with -o");
  if (size_t most = 0; to_integer(maxTests, most, 10) && most != 0)
    request.maxTests = most;
  else if (!maxTests.empty())
    return failure("--max-tests cannot be '{}'. Give a whole number from 1",
                   maxTests);
  if (is_contained(arguments, "@@"))
    return failure("generated inputs come on standard input. Write /dev/stdin "
                   "in the place of @@");
  request.command = {program = COVPATH_TRY(locate("--program", program))};
  append_range(request.command, arguments);
  for (std::string &rival : request.rivals)
    rival = COVPATH_TRY(locate("--against", rival));
  request.validator = sys::fs::exists(validator) ? std::vector{validator}
                                                 : shellWords(validator);
  for (auto [index, word] : enumerate(request.validator))
    if (index == 0)
      word = COVPATH_TRY(locate("--validator", word));
    else if (sys::fs::is_regular_file(word))
      word = absolutePath(word);
  return Error::success();
}

Expected<ExitStatus> ProgramOptions::deliver(testgen::programs::Result &result,
                                             const std::string &folder,
                                             StringRef format) const {
  Notes notes;
  if (!result.tests.empty())
    result.names = COVPATH_TRY(writeFolder(folder, result.tests, notes));
  flush(notes);
  std::string here = absolutePath(".") + "/";
  for (std::string &rival : make_first_range(result.rivals))
    rival.erase(0, rival.starts_with(here) ? here.size() : 0);
  COVPATH_TRY(writeOutput("", [&](raw_ostream &out) {
    if (format == "sarif")
      return writeSummarySarif(out, result);
    if (format == "json")
      return writeSummaryJson(out, result);
    writeSummary(out, result);
    if (!result.tests.empty())
      out << printable(fmt::format("Wrote {} to {}.",
                                   counted(result.tests.size(), "test"),
                                   folder))
          << "\n";
  }));
  if (!result.tests.empty())
    return ExitStatus::Done;
  note(fmt::format("no legal input was found, so {} was not written", folder));
  return ExitStatus::Failed;
}

} // namespace covpath::tool
