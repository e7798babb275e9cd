// Writes the man page or the bash completion, from the commands' own options.
//
// Usage: describe_commands man|bash TEMPLATE OUTPUT

#include "Command.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace covpath;
using namespace covpath::tool;

namespace {

/// "--output", and then "-o" if it has one.
std::vector<std::string> spellingsOf(const po::option_description &option) {
  std::vector<std::string> names{"--" + option.long_name()};
  if (std::string both = option.format_name(); !both.starts_with("--"))
    names.push_back(both.substr(0, 2));
  return names;
}

std::string roff(StringRef text) {
  std::string result;
  for (char letter : text) {
    if (result.empty() || result.back() == '\n')
      result += "\\&";
    if (letter == '\\')
      result += "\\e";
    else if (letter == '-')
      result += "\\-";
    else if (letter == '\'')
      result += "\\(aq";
    else if (letter == '`')
      result += "\\(ga";
    else
      result += letter;
  }
  return result;
}

std::string manualOf(Command &command) {
  Command::Help help = command.help();
  std::string text = fmt::format(
      ".SS covpath {}\n{}.\n.PP\n.EX\n{}\n.EE\n", help.name, roff(help.summary),
      roff(fmt::format("Usage: covpath {} {}", help.name, help.usage)));
  po::options_description options;
  command.addOptions(options);
  for (const auto &option : options.options())
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                        roff(join(spellingsOf(*option), ", ")),
                        roff(option->format_parameter()),
                        roff(option->description()));
  return text +
         fmt::format(".PP\nExamples:\n.PP\n.EX\n{}.EE\n", roff(help.examples));
}

/// Arms of a `case` on the command and the word before the cursor.
std::string completionOf(Command &command) {
  StringRef name = command.help().name;
  std::string arms;
  std::vector<std::string> all;
  po::options_description options = optionsOf(command);
  for (const auto &option : options.options()) {
    all.push_back("--" + option->long_name());
    if (option->semantic()->max_tokens() == 0)
      continue;
    std::vector<std::string> patterns;
    for (const std::string &spelling : spellingsOf(*option))
      patterns.push_back(fmt::format("'{} {}'", name, spelling));
    const Words *words = wordsOf(*option);
    arms += fmt::format("  {}) words='{}' ;;\n", join(patterns, " | "),
                        words ? join(words->words, " ") : "");
  }
  return arms +
         fmt::format("  '{} '*) options='{}' ;;\n", name, join(all, " "));
}

void fill(std::string &text, StringRef field, StringRef value) {
  text = join(split(text, field), value);
}

} // namespace

int main(int argc, char **argv) {
  std::string text = argc == 4 ? contentsOf(argv[2]) : "";
  if (text.empty()) {
    errs() << "Usage: describe_commands man|bash TEMPLATE OUTPUT\n";
    return 2;
  }
  std::string parts;
  std::vector<std::string> names;
  for (const std::unique_ptr<Command> &command : allCommands()) {
    parts += StringRef(argv[1]) == "man" ? manualOf(*command)
                                         : completionOf(*command);
    names.emplace_back(command->help().name);
  }
  fill(text, "@COMMANDS@\n", parts);
  fill(text, "@NAMES@", join(names, " "));
  fill(text, "@VERSION@", COVPATH_VERSION);
  std::error_code error = writeFile(argv[3], text);
  if (error)
    errs() << "cannot write " << argv[3] << ": " << error.message() << '\n';
  return error ? 1 : 0;
}
