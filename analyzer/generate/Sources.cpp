// Compiles sources again.

#include "generate/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using covpath::store::MapId;

namespace covpath::generate {
namespace {

std::string resolved(StringRef folder, StringRef path) {
  return absolutePath(
      sys::path::is_absolute(path) ? path.str() : (folder + "/" + path).str());
}

/// Those that change what the source means, each as one word.
Flags meaningfulFlags(ArrayRef<const char *> words, StringRef folder) {
  Flags flags;
  for (size_t at = 0; at < words.size(); ++at) {
    StringRef word = words[at];
    if (word.starts_with("-std=") ||
        is_contained({"-fshort-enums", "-funsigned-char", "-fwrapv"}, word))
      flags.push_back(word.str());
    for (StringRef option :
         {"-D", "-U", "-I", "-isystem", "-iquote", "-include"}) {
      if (word == "-include-pch" || !word.consume_front(option))
        continue;
      std::string value =
          word.empty() && at + 1 < words.size() ? words[++at] : word.str();
      flags.push_back(option.str() + (option == "-D" || option == "-U"
                                          ? value
                                          : resolved(folder, value)));
      break;
    }
  }
  return flags;
}

void readDatabase(const std::string &path,
                  std::map<std::string, Flags> &recorded) {
  std::optional<json::Value> database =
      expectedToOptional(json::parse(contentsOf(path)));
  if (!database || !database->getAsArray())
    return;
  for (const json::Value &value : *database->getAsArray()) {
    const json::Object *entry = value.getAsObject();
    if (!entry)
      continue;
    BumpPtrAllocator memory;
    StringSaver saver(memory);
    SmallVector<const char *> words;
    cl::TokenizeGNUCommandLine(entry->getString("command").value_or(""), saver,
                               words);
    if (const json::Array *arguments = entry->getArray("arguments"))
      for (const json::Value &word : *arguments)
        words.push_back(saver.save(word.getAsString().value_or("")).begin());
    StringRef folder = entry->getString("directory").value_or(".");
    recorded.try_emplace(
        resolved(folder, entry->getString("file").value_or("")),
        meaningfulFlags(words, folder));
  }
}

void addOnce(Flags &flags, const std::string &flag) {
  if (!is_contained(flags, flag))
    flags.push_back(flag);
}

} // namespace

Sources::Sources(const store::Data &data, const graph::Project &project,
                 const harness::Toolchain &toolchain,
                 ArrayRef<std::string> binaries)
    : data(data), project(project), toolchain(toolchain) {
  std::set<std::string> read;
  for (const std::string &binary : binaries) {
    std::string start = absolutePath(binary);
    for (StringRef folder = start; !folder.empty();
         folder = sys::path::parent_path(folder))
      if (std::string path = (folder + "/compile_commands.json").str();
          read.insert(path).second)
        readDatabase(path, recorded);
  }
}

std::vector<Flags> Sources::guesses(MapId map, bool isCxx) const {
  const std::vector<format::File> &files = data.maps[map].module.files;
  if (auto known = recorded.find(files.front().path); known != recorded.end())
    return {known->second};
  Flags folders;
  for (const format::File &file : drop_begin(files)) {
    StringRef folder = sys::path::parent_path(file.path);
    addOnce(folders, "-I" + folder.str());
    if (size_t at = folder.rfind("/include/"); at != StringRef::npos)
      addOnce(folders, "-I" + folder.take_front(at).str() + "/include");
  }
  if (std::string usual = project.files.root() + "/include";
      sys::fs::is_directory(usual))
    addOnce(folders, "-I" + usual);
  addOnce(folders, "-I" + project.files.root());
  std::vector<Flags> all{{}, folders};
  // By Autoconf's custom, which other builds follow, this brings the header in.
  if (any_of(files,
             [](const format::File &file) {
               return file.path.ends_with("config.h");
             }) &&
      any_of(files, [](const format::File &file) {
        return StringRef(contentsOf(file.path)).contains("HAVE_CONFIG_H");
      }))
    for (Flags &flags : all)
      flags.emplace_back("-DHAVE_CONFIG_H");
  for (size_t index = 0; isCxx && index < 2; ++index)
    all.emplace_back(Flags(all[index])).emplace_back("-std=gnu++20");
  return all;
}

Expected<const Sources::Compiled &> Sources::compile(MapId map, bool isCxx) {
  auto [known, isNew] = results.try_emplace(map);
  Compiled &result = known->second;
  if (!isNew)
    return result;
  const std::string &path = data.maps[map].module.files.front().path;
  if (!sys::fs::exists(path) ||
      project.files.differsOnDisk(project.files.find(map, 0))) {
    result.complaint = "it has changed or moved since it was compiled";
    return result;
  }
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  for (const Flags &guess : guesses(map, isCxx)) {
    Flags arguments = guess;
    append_range(arguments, toolchain.compileFlags);
    append_range(arguments,
                 Flags{"-c", "-emit-llvm", "-w", "-O0", "-gline-tables-only",
                       "-fsanitize=undefined", "-fno-sanitize=vptr,function",
                       "-fno-sanitize-recover=all", "-x", isCxx ? "c++" : "c",
                       path, "-o", scratch->path("checked.bc")});
    if (Error error = toolchain.run(arguments).moveInto(result.complaint))
      return error;
    if (result.complaint.empty()) {
      result.flags = guess;
      result.bitcode = contentsOf(scratch->path("checked.bc"));
      break;
    }
  }
  return result;
}

Expected<std::string> Sources::checkAsCxx(MapId map) {
  Expected<const Compiled &> compiled = compile(map, /*isCxx=*/false);
  if (!compiled)
    return compiled.takeError();
  if (compiled->bitcode.empty())
    return "";
  Flags arguments = compiled->flags;
  append_range(arguments, toolchain.compileFlags);
  std::erase_if(arguments,
                [](StringRef flag) { return flag.starts_with("-std="); });
  append_range(arguments, Flags{"-fsyntax-only", "-w", "-x", "c++",
                                data.maps[map].module.files.front().path});
  return toolchain.run(arguments);
}

Flags Sources::flagsOf(MapId map) const {
  auto found = results.find(map);
  return found == results.end() ? Flags() : found->second.flags;
}

std::string compilerOf(const Module &module) {
  for (const DICompileUnit *unit : module.debug_compile_units()) {
    std::string name = "clang-" + unit->getProducer()
                                      .split("clang version ")
                                      .second.take_while(isDigit)
                                      .str();
    if (sys::findProgramByName(name))
      return name;
  }
  return "";
}

} // namespace covpath::generate
