// Writes the shell command that builds and runs a file of tests.

#include "testgen/emit/BuildCommand.h"

#include "source/Language.h"
#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <dlfcn.h>

using namespace llvm;

namespace covpath::testgen {
namespace {

/// With each path in them as seen from the destination.
Flags flagsFrom(const Destination &destination, ArrayRef<std::string> flags) {
  Flags moved;
  for (StringRef flag : flags) {
    StringRef option;
    for (StringRef known : {"-I", "-L", "-isystem", "-iquote", "-idirafter",
                            "-include", "-imacros"})
      if (flag.starts_with(known))
        option = known;
    std::string path = flag.drop_front(option.size()).str();
    moved.push_back(sys::fs::exists(path)
                        ? option.str() + destination.pathTo(path)
                        : flag.str());
  }
  return moved;
}

/// The program must find its shared libraries when it runs.
Flags withRunPaths(ArrayRef<std::string> flags) {
  Flags all;
  for (StringRef flag : flags) {
    StringRef name = sys::path::filename(flag), folder = flag;
    if (!flag.starts_with("-") &&
        (name.ends_with(".so") || name.contains(".so."))) {
      folder = flag == name ? "." : sys::path::parent_path(flag);
      append_range(all, Flags{"-L" + folder.str(), "-l:" + name.str()});
    } else {
      all.push_back(flag.str());
      if (!folder.consume_front("-L") || folder.empty())
        continue;
    }
    all.push_back(fmt::format(
        "-Wl,-rpath,{}{}", folder.starts_with("/") ? "" : "$ORIGIN/", folder));
  }
  return all;
}

/// The flags of one run of the compiler, which several sources may share.
class SharedFlags {
public:
  explicit SharedFlags(const Context &context) : context(context) {}

  /// Where two sources set one macro, the first wins.
  void add(MapId map) {
    Flags earlier = flags;
    for (const std::string &flag : context.sources.flagsOf(map))
      if (none_of(earlier, [&](StringRef other) {
            return other.split('=').first == StringRef(flag).split('=').first;
          }))
        flags.push_back(flag);
    for (const format::File &header : headersOf(map))
      headers.try_emplace(sys::path::filename(header.path), header.hash);
  }

  /// Whether the source would mean what it does with its own flags.
  bool suit(MapId map) const {
    return settingsIn(flags) == settingsIn(context.sources.flagsOf(map)) &&
           all_of(headersOf(map), [&](const format::File &header) {
             auto other = headers.find(sys::path::filename(header.path));
             return other == headers.end() || other->second == header.hash;
           });
  }

  Flags flags;

private:
  ArrayRef<format::File> headersOf(MapId map) const {
    return ArrayRef(context.data.maps[map].module.files).drop_front();
  }
  static std::set<std::string> settingsIn(Flags some) {
    std::erase_if(some, [](StringRef flag) { return flag.starts_with("-I"); });
    return {some.begin(), some.end()};
  }

  const Context &context;
  std::map<StringRef, StringRef> headers; ///< Each one's hash, by its name.
};

/// The compiler and its flags.
Flags compilerFor(const Context &context, const Recipe &recipe,
                  const Destination &destination, bool isCxx, Flags flags) {
  Flags words = recipe.usesClang ? context.toolchain.compiler
                                 : Flags{isCxx ? "c++" : "cc"};
  if (recipe.usesClang && isCxx)
    words.emplace_back("--driver-mode=g++");
  append_range(flags, context.toolchain.compileFlags);
  dropUnfitStandards(flags, isCxx);
  append_range(words, flagsFrom(destination, flags));
  if (recipe.dropsUnusedCode)
    append_range(words, Flags{"-ffunction-sections", "-fdata-sections"});
  return words;
}

/// So that no command takes it for an option.
std::string operand(const std::string &path) {
  return path.starts_with('-') ? "./" + path : path;
}

std::string shellLine(const Flags &words) {
  return join(map_range(words, shellWord), " ");
}

} // namespace

Destination::Destination(const std::string &path, bool isCxx) {
  std::filesystem::path own =
      path == "-" ? (isCxx ? "tests.cpp" : "tests.c") : path;
  folder =
      absolutePath(own.has_parent_path() ? own.parent_path().string() : ".");
  name = own.filename();
  program = own.stem();
  if (program == name || sys::fs::is_directory((folder / program).string()))
    program += ".out";
}

std::string Destination::pathTo(const std::string &file) const {
  std::filesystem::path whole = absolutePath(file);
  auto top = [](const std::filesystem::path &path) {
    return path.has_relative_path() ? *path.relative_path().begin() : path;
  };
  return operand(top(whole) == top(folder) ? whole.lexically_relative(folder)
                                           : whole);
}

bool Destination::isProduct(StringRef file) const {
  return file == program || (file.consume_front(program + ".") &&
                             file.consume_back(".o") && all_of(file, isDigit));
}

Recipe firstRecipe(Style style) {
  return {.style = style,
          .usesClang = !sys::findProgramByName("cc") ||
                       (style.isCxx && !sys::findProgramByName("c++"))};
}

Expected<std::string> buildCommand(const Context &context, const Recipe &recipe,
                                   const Destination &destination,
                                   const Needs &needs) {
  bool isCxx = recipe.style.isCxx;
  SharedFlags shared(context);
  for (MapId map : needs.tested)
    shared.add(map);
  for (const std::string &flag : needs.includeFolders)
    if (!is_contained(shared.flags, flag))
      shared.flags.push_back(flag);
  std::string command;
  Flags inputs, libraries;
  for (MapId id : needs.linked) {
    const store::Map &map = context.data.maps[id];
    std::string source = destination.pathTo(map.module.files.front().path);
    bool isInCxx = !source.ends_with(".c");
    const auto *compiled = COVPATH_TRY(context.sources.compile(id, isInCxx));
    if (compiled->bitcode.empty() && !map.linkable.empty()) {
      if (!is_contained(libraries, map.linkable))
        libraries.push_back(map.linkable);
    } else if ((isInCxx || !isCxx) && shared.suit(id)) {
      shared.add(id);
      inputs.push_back(source);
    } else {
      Flags step = compilerFor(context, recipe, destination, isInCxx,
                               context.sources.flagsOf(id));
      inputs.push_back(fmt::format("{}.{}.o", operand(destination.program),
                                   inputs.size() + 1));
      append_range(step, Flags{"-c", source, "-o", inputs.back()});
      command += shellLine(step) + " && ";
    }
  }

  Flags words = compilerFor(context, recipe, destination, isCxx, shared.flags);
  // A compiler would work out a call of the user's own `abs` as the library's.
  for (const std::string &name : needs.functions)
    if (!name.starts_with("_Z") && dlsym(RTLD_DEFAULT, name.c_str()))
      words.push_back("-fno-builtin-" + name);
  append_range(words, Flags{"-o", operand(destination.program)});
  if (source::isSource(destination.name))
    words.push_back(operand(destination.name));
  else
    append_range(words, Flags{isCxx ? "-xc++" : "-xc",
                              operand(destination.name), "-xnone"});
  append_range(words, inputs);
  for (const auto &[name, table] :
       findDataSymbols(context.binaries, needs.externals))
    if (table.isLinkable && !is_contained(libraries, table.origin))
      libraries.push_back(table.origin);
  append_range(libraries, context.toolchain.linkFlags);
  append_range(words, withRunPaths(flagsFrom(destination, libraries)));
  if (recipe.dropsUnusedCode)
    words.emplace_back("-Wl,--gc-sections");
  if (recipe.style.usesGoogleTest)
    append_range(words, Flags{"-lgtest_main", "-lgtest", "-pthread"});
  if (!isCxx)
    words.emplace_back("-lm");
  return fmt::format("{}{} && {}", command, shellLine(words),
                     shellWord("./" + destination.program));
}

} // namespace covpath::testgen
