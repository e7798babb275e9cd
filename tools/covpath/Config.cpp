// covpath.ini, which holds a project's options.
//
// A key is an option's long name. Under `[command]` it is for that command, and
// above all headings for each command that has the option.

#include "Config.h"

#include "IniFile.h"
#include "support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <boost/program_options/parsers.hpp>
#include <map>

using namespace llvm;

namespace covpath::tool {
namespace {

constexpr StringLiteral configName = "covpath.ini";

enum class Arity : uint8_t { Switch, One, Many };
using Keys = std::map<std::string, Arity>;

/// The nearest at or above this directory, within its repository; or empty.
std::string findConfig() {
  std::string here = absolutePath("."), way;
  for (StringRef folder = here; !folder.empty();
       folder = sys::path::parent_path(folder), way += "../") {
    if (sys::fs::exists(way + configName))
      return way + configName.str();
    if (sys::fs::exists(way + ".git"))
      break;
  }
  return "";
}

/// By section, where "" has the keys of all commands.
std::map<std::string, Keys> keysOf(const Commands &commands) {
  std::map<std::string, Keys> sections;
  for (const std::unique_ptr<Command> &command : commands) {
    po::options_description options;
    command->addOptions(options);
    for (const auto &option : options.options()) {
      const po::value_semantic *semantic = option->semantic().get();
      Arity arity = semantic->max_tokens() == 0 ? Arity::Switch : Arity::One;
      if (dynamic_cast<const po::typed_value<std::vector<std::string>> *>(
              semantic))
        arity = Arity::Many;
      sections[command->help().name][option->long_name()] = arity;
      Arity &shared = sections[""][option->long_name()];
      shared = std::max(shared, arity);
    }
  }
  return sections;
}

template <typename T>
std::vector<std::string> keyNames(const std::map<std::string, T> &table) {
  auto names = make_first_range(table);
  return {names.begin(), names.end()};
}

/// Returns what is wrong with the entry; or nothing.
std::string faultOf(const IniEntry &entry,
                    const std::map<std::string, Keys> &sections) {
  auto keys = sections.find(entry.section);
  if (keys == sections.end())
    return fmt::format("there is no command '{}'.{}", entry.section,
                       suggestion(entry.section, keyNames(sections)));
  if (entry.key.empty())
    return "";
  auto arity = keys->second.find(entry.key);
  if (arity == keys->second.end()) {
    std::string hint =
        suggestion(StringRef(entry.key).lower(), keyNames(keys->second));
    return fmt::format("there is no key '{}'{}.{}", entry.key,
                       entry.section.empty() ? "" : " for " + entry.section,
                       hint.empty()
                           ? " The keys are the long options that --help lists"
                           : hint);
  }
  if (entry.value.empty())
    return fmt::format("'{}' has no value", entry.key);
  if (arity->second == Arity::Switch &&
      !is_contained({"true", "false", "yes", "no", "on", "off", "1", "0"},
                    StringRef(entry.value).lower()))
    return fmt::format("'{}' cannot be '{}'. Use true or false", entry.key,
                       entry.value);
  return "";
}

Error check(const std::string &path, ArrayRef<IniEntry> entries,
            const std::map<std::string, Keys> &sections) {
  std::map<std::pair<StringRef, StringRef>, size_t> firstLines;
  for (const IniEntry &entry : entries) {
    if (std::string fault = faultOf(entry, sections); !fault.empty())
      return failure("{}:{}: {}", path, entry.line, fault);
    auto [first, isNew] =
        firstLines.try_emplace({entry.section, entry.key}, entry.line);
    if (!isNew && !entry.key.empty() &&
        sections.at(entry.section).at(entry.key) != Arity::Many)
      return failure("{}:{}: '{}' is already set on line {}", path, entry.line,
                     entry.key, first->second);
  }
  return Error::success();
}

bool appliesTo(const IniEntry &entry, StringRef command) {
  // The variable is nearer to the run, and `compare` has folders of its own.
  if (entry.key == "dir" &&
      (command == "compare" ||
       !sys::Process::GetEnv("COVPATH_DIR").value_or("").empty()))
    return false;
  if (!entry.section.empty())
    return entry.section == command;
  // No format or file suits all commands.
  return command == "report" ||
         (entry.key != "format" && entry.key != "output");
}

/// A path in the file is relative to the file.
std::string valueOf(const IniEntry &entry, StringRef path) {
  bool isPath =
      is_contained({"binary", "commands", "ctest", "dir", "examples", "inputs",
                    "justifications", "model-cache", "output", "program",
                    "queries", "root", "statement"},
                   entry.key) ||
      (entry.key == "cost" && entry.value != "count" && entry.value != "time");
  if (!isPath || entry.value == "-" || sys::path::is_absolute(entry.value))
    return entry.value;
  SmallString<256> whole = sys::path::parent_path(path);
  sys::path::append(whole, entry.value);
  return std::string(whole);
}

} // namespace

void addConfigOptions(po::options_description &options) {
  options.add_options()("config", po::value<std::string>()->value_name("FILE"),
                        "read options from this file (default: the nearest "
                        "covpath.ini)")("no-config", "read no such file");
}

Error applyConfig(const Commands &commands, StringRef command,
                  const po::options_description &options,
                  po::variables_map &values) {
  std::map<std::string, Keys> sections = keysOf(commands);
  bool isNamed = values.contains("config");
  std::string path =
      isNamed ? values["config"].as<std::string>() : findConfig();
  // A fault in the file must not empty a build's `$(covpath flags)`.
  if (values.contains("no-config") || command == "flags" ||
      (path.empty() && !isNamed))
    return Error::success();
  std::vector<IniEntry> entries = COVPATH_TRY(readIni(path));
  COVPATH_TRY(check(path, entries, sections));
  // The file's output is for the file's format.
  bool choosesFormat = values.contains("format");
  // Boost keeps the values of the first source that has a key.
  bool isUsed = false;
  for (bool ofSection : {true, false}) {
    po::parsed_options parsed(&options);
    for (const IniEntry &entry : entries)
      if (entry.section.empty() != ofSection && appliesTo(entry, command) &&
          (entry.key != "output" || !choosesFormat) &&
          sections[command.str()].contains(entry.key))
        parsed.options.emplace_back(entry.key,
                                    std::vector{valueOf(entry, path)});
    isUsed |= !parsed.options.empty();
    try {
      po::store(parsed, values);
    } catch (const po::error &error) {
      return failure("{}: {}", path, error.what());
    }
  }
  if (isUsed)
    note("taking options from " + path);
  return Error::success();
}

} // namespace covpath::tool
