// The covpath command: picks a subcommand, parses its options and runs it.

#include "Config.h"
#include "chat/Client.h"
#include "process/Supervisor.h"
#include "support/DebugLog.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

#include <boost/program_options/parsers.hpp>
#include <boost/program_options/variables_map.hpp>
#include <sstream>

using namespace llvm;

namespace covpath::tool {
namespace {

std::string overview(const Commands &commands) {
  std::string text =
      "covpath shows which paths through C and C++ code its tests run.\n\n"
      "Usage: covpath COMMAND [OPTIONS]\n\nCommands:\n";
  for (const std::unique_ptr<Command> &command : commands)
    text += fmt::format("  {:13}{}\n", command->help().name,
                        command->help().summary);
  return text +
         "\nExample:\n"
         "  clang $(covpath flags) prime.c -o prime\n"
         "  COVPATH_TEST=seven ./prime 7\n"
         "  covpath report\n\n"
         "`covpath COMMAND --help` lists a command's options, and `covpath "
         "--version`\nprints the version.\n";
}

Error checkChoices(const po::options_description &options,
                   const po::variables_map &values) {
  for (const auto &option : options.options()) {
    const Words *choices = wordsOf(*option);
    const auto *given =
        boost::any_cast<std::string>(&values[option->long_name()].value());
    if (!choices || !choices->isClosed || !given)
      continue;
    ArrayRef words = choices->words;
    if (!is_contained(words, *given))
      return failure("--{} cannot be '{}'. Use {} or {}", option->long_name(),
                     *given, join(words.drop_back(), ", "), words.back());
  }
  return Error::success();
}

/// Returns whether the user asked for help.
Expected<bool> parse(const std::vector<std::string> &arguments,
                     const po::options_description &options, Command &command) {
  auto end = std::ranges::find(arguments, "--");
  std::string problem;
  try {
    // An abbreviation would stop working once another option shared its start.
    po::parsed_options parsed =
        po::command_line_parser({arguments.begin(), end})
            .options(options)
            .style(po::command_line_style::default_style ^
                   po::command_line_style::allow_guessing)
            .run();
    std::vector<std::string> stray =
        po::collect_unrecognized(parsed.options, po::include_positional);
    if (end != arguments.end())
      stray.insert(stray.end(), end + 1, arguments.end());
    if (stray.empty() || command.operands()) {
      po::variables_map values;
      po::store(parsed, values);
      if (!values.contains("help"))
        COVPATH_TRY(
            applyConfig(allCommands(), command.help().name, options, values));
      COVPATH_TRY(checkChoices(options, values));
      po::notify(values);
      if (command.operands())
        append_range(*command.operands(), stray);
      return values.contains("help");
    }
    problem = fmt::format("unexpected argument '{}'.", stray.front());
  } catch (const po::unknown_option &error) {
    std::vector<std::string> known;
    for (const auto &option : options.options())
      known.push_back("--" + option->long_name());
    problem = fmt::format("{}.{}", error.what(),
                          suggestion(error.get_option_name(), known));
  } catch (const po::error &error) {
    problem = fmt::format("{}.", error.what());
  }
  return failure("{} See `covpath {} --help`", problem, command.help().name);
}

Expected<ExitStatus> print(StringRef text) {
  COVPATH_TRY(writeOutput("", [&](raw_ostream &out) { out << text; }));
  return ExitStatus::Done;
}

Expected<ExitStatus> runCommand(Command &command,
                                const std::vector<std::string> &arguments) {
  Command::Help help = command.help();
  po::options_description options = optionsOf(command);
  bool wantsHelp = COVPATH_TRY(parse(arguments, options, command));
  if (!wantsHelp)
    return command.run();
  std::ostringstream table;
  table << options;
  return print(fmt::format("{}.\n\nUsage: covpath {} {}\n\n{}\nExamples:\n{}",
                           help.summary, help.name, help.usage, table.str(),
                           help.examples));
}

Expected<ExitStatus> dispatch(std::vector<std::string> arguments) {
  COVPATH_TRY(prepareDebugFolder());
  Commands commands = allCommands();
  if (arguments.empty()) {
    errs() << overview(commands);
    return ExitStatus::BadInput;
  }
  if (arguments.size() == 2 && arguments[0] == "help")
    arguments = {arguments[1], "--help"};
  const std::string &first = arguments.front();
  if (first == "--help" || first == "-h" || first == "help")
    return print(overview(commands));
  if (first == "--version")
    return print("covpath " COVPATH_VERSION " (LLVM " LLVM_VERSION_STRING
                 ")\n");
  std::vector<std::string> names;
  for (const std::unique_ptr<Command> &command : commands) {
    if (first == names.emplace_back(command->help().name))
      return runCommand(*command, {arguments.begin() + 1, arguments.end()});
  }
  return failure("there is no command '{}'.{} See `covpath --help`", first,
                 suggestion(first, names));
}

} // namespace
} // namespace covpath::tool

int main(int argc, char **argv) {
  using namespace covpath::tool;
  covpath::chat::hideKey();
  Expected<ExitStatus> status = dispatch({argv + 1, argv + argc});
  if (status)
    return static_cast<int>(*status);
  int code = static_cast<int>(ExitStatus::BadInput);
  handleAllErrors(
      status.takeError(),
      [&](const covpath::process::Interrupted &stop) {
        code = 128 + stop.signal;
      },
      [](const ErrorInfoBase &error) {
        // An excerpt follows on indented lines of its own.
        std::string message = "error: " + error.message();
        for (StringRef line : split(message, "\n    "))
          note(line.data() == message.data() ? line.str()
                                             : "    " + line.str());
      });
  outs().clear_error();
  return code;
}
