// What a subcommand is, and what all of them share.

#pragma once

#include "support/Support.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <memory>

namespace covpath::tool {

namespace po = boost::program_options;

enum class ExitStatus : uint8_t { Done, Failed, BadInput };

class Command {
public:
  struct Help {
    const char *name;
    const char *summary;
    const char *usage; ///< What follows the name.
    const char *examples;
  };

  virtual ~Command() = default;
  virtual Help help() const = 0;
  /// Binds each option to a member, which is set before `run`.
  virtual void addOptions(po::options_description &options) = 0;
  /// Where the arguments go that are not options; null if it takes none.
  virtual std::vector<std::string> *operands() { return nullptr; }
  virtual Expected<ExitStatus> run() = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

/// In the order of the help.
Commands allCommands();
/// The command's own, and those that every command has.
po::options_description optionsOf(Command &command);

std::unique_ptr<Command> makeAffected();
std::unique_ptr<Command> makeClean();
std::unique_ptr<Command> makeCompare();
std::unique_ptr<Command> makeDoctor();
std::unique_ptr<Command> makeFlags();
std::unique_ptr<Command> makeGenerate();
std::unique_ptr<Command> makeGraph();
std::unique_ptr<Command> makeMergeCheck();
std::unique_ptr<Command> makeMutate();
std::unique_ptr<Command> makeProve();
std::unique_ptr<Command> makePrune();
std::unique_ptr<Command> makeQuery();
std::unique_ptr<Command> makeReport();
std::unique_ptr<Command> makeRun();
std::unique_ptr<Command> makeServe();
std::unique_ptr<Command> makeTrace();

/// An option's value, with the word that stands for it in the help.
template <typename T> po::typed_value<T> *value(T &target, const char *name) {
  return po::value(&target)->value_name(name);
}

/// The words that an option takes.
struct Words {
  std::vector<std::string> words;
  bool isClosed; ///< No other value is allowed.
};

template <typename T> struct WordValue : po::typed_value<T>, Words {
  WordValue(T &target, const char *name, Words words)
      : po::typed_value<T>(&target), Words(std::move(words)) {
    this->value_name(name);
  }
};

/// One of `words`, which the parser checks.
inline po::typed_value<std::string> *
choice(std::string &target, const char *name, std::vector<std::string> words) {
  return new WordValue(target, name, {std::move(words), true});
}
/// Any value, of which `words` are offered for completion.
template <typename T>
po::typed_value<T> *hinted(T &target, const char *name,
                           std::vector<std::string> words) {
  return new WordValue(target, name, {std::move(words), false});
}
inline const Words *wordsOf(const po::option_description &option) {
  return dynamic_cast<const Words *>(option.semantic().get());
}

/// Prints to standard error.
void note(StringRef text);
/// Prints the notes and clears them.
void flush(Notes &notes);

/// " Did you mean ...?" for the nearest of `known`, if one is near.
std::string suggestion(StringRef given, ArrayRef<std::string> known);

Expected<double> parseSeconds(StringRef option, StringRef given);
/// The value of --jobs. If it is empty, the number of cores.
Expected<size_t> parseJobs(StringRef given);
/// The value of --shard: the index from 0, and the count.
Expected<std::pair<size_t, size_t>> parseShard(StringRef given);

/// Writes to standard output if `path` is empty or "-". A file is replaced only
/// once all of it is written.
Error writeOutput(const std::string &path,
                  function_ref<void(raw_ostream &)> write);

} // namespace covpath::tool
