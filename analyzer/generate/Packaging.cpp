// Says how a file of tests is built.

#include "generate/Packaging.h"

#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>

using namespace llvm;
using covpath::store::MapId;

namespace covpath::generate {
namespace {

/// Relative, unless the two share only the root.
std::string pathFrom(const std::filesystem::path &folder,
                     const std::string &file) {
  std::filesystem::path whole = absolutePath(file);
  auto top = [](const std::filesystem::path &path) {
    return path.has_relative_path() ? *path.relative_path().begin() : path;
  };
  std::string path =
      top(whole) == top(folder) ? whole.lexically_relative(folder) : whole;
  return path.starts_with('-') ? "./" + path : path;
}

/// With each path in them as seen from the folder.
Flags flagsFrom(const std::filesystem::path &folder,
                ArrayRef<std::string> flags) {
  Flags moved;
  for (StringRef flag : flags) {
    StringRef option;
    for (StringRef known : {"-I", "-L", "-isystem", "-iquote", "-include"})
      if (flag.starts_with(known))
        option = known;
    std::string path = flag.drop_front(option.size()).str();
    moved.push_back(sys::fs::exists(path)
                        ? option.str() + pathFrom(folder, path)
                        : flag.str());
  }
  return moved;
}

Flags flagsFor(const Workshop &workshop, testfile::Style style) {
  Flags flags = workshop.sources.allFlags();
  std::erase_if(flags, [&](StringRef flag) {
    return flag.starts_with("-std=") && flag.contains("++") != style.isCxx;
  });
  return flags;
}

void addFilesOf(const signature::DataType &type, std::set<std::string> &files) {
  files.insert(type.file);
  for (const signature::DataType &part : type.parts)
    addFilesOf(part, files);
}

} // namespace

Expected<testfile::TestFile> packageFor(const Workshop &workshop,
                                        ArrayRef<MapId> maps,
                                        ArrayRef<const Subject *> subjects,
                                        testfile::Style style,
                                        const std::string &path) {
  std::filesystem::path own =
      path == "-" ? (style.isCxx ? "tests.cpp" : "tests.c") : path;
  std::filesystem::path folder =
      absolutePath(own.has_parent_path() ? own.parent_path().string() : ".");
  std::string stem =
      own.has_extension() ? own.stem().string() : own.stem().string() + ".out";
  testfile::TestFile file{style};
  for (StringRef word : split(testfile::identifier(stem), '_'))
    file.suite += word.take_front().upper() + word.substr(1).str();
  if (file.suite.empty() || !isAlpha(file.suite.front()))
    file.suite.insert(0, "Generated");

  std::vector<MapId> roots;
  std::set<MapId> included;
  for (const Subject *subject : subjects) {
    const store::Map &map = workshop.data.maps[subject->copy.map];
    roots.push_back(subject->copy.map);
    if (!subject->needsSource())
      continue;
    addFilesOf(subject->signature().arguments, file.includedFiles);
    addFilesOf(subject->signature().result, file.includedFiles);
    if (!included.insert(subject->copy.map).second)
      continue;
    file.sources.push_back({pathFrom(folder, map.module.files.front().path),
                            hasMain(map), !subject->signature().isCxx,
                            subject->whyIncluded});
    for (const format::File &header : map.module.files)
      file.includedFiles.insert(header.path);
  }

  harness::Modules modules(workshop.data, maps.vec());
  Expected<harness::Closure> closure = modules.wholeClosureOf(roots);
  if (!closure)
    return closure.takeError();
  std::string program = pathFrom(folder, folder / stem);
  Flags words{style.isCxx ? "c++" : "cc"};
  append_range(words, flagsFrom(folder, flagsFor(workshop, style)));
  append_range(words,
               Flags{"-o", program, pathFrom(folder, folder / own.filename())});
  for (MapId map : closure->maps) {
    std::string source =
        pathFrom(folder, workshop.data.maps[map].module.files.front().path);
    if (included.contains(map))
      continue;
    if (style.isCxx && source.ends_with(".c")) {
      Flags step{"cc"};
      append_range(step, flagsFrom(folder, flagsFor(workshop,
                                                    {style.framework, false})));
      std::string object = fmt::format("{}.{}.o", program, words.size());
      append_range(step,
                   Flags{"-c", std::exchange(source, object), "-o", object});
      file.command += join(map_range(step, shellWord), " ") + " && ";
    }
    words.push_back(source);
  }
  std::vector<std::string> homeless;
  for (const auto &[name, table] :
       harness::findTables(workshop.binaries, closure->externals))
    if (!table.isLinkable)
      homeless.push_back(name);
    else if (!is_contained(words, pathFrom(folder, table.origin)))
      words.push_back(pathFrom(folder, table.origin));
  append_range(words, flagsFrom(folder, workshop.toolchain.linkFlags));
  if (style.framework == testfile::Framework::GoogleTest)
    append_range(words, Flags{"-lgtest_main", "-lgtest", "-pthread"});
  if (!style.isCxx)
    words.emplace_back("-lm");
  file.command += fmt::format(
      "{} && {}", join(map_range(words, shellWord), " "),
      shellWord(program.starts_with("./") ? program : "./" + program));
  if (!homeless.empty())
    file.command += " # Also link what defines " + shortList(homeless);
  return file;
}

Error refuseUnfitForCxx(const Workshop &workshop, Selection &selection) {
  std::map<MapId, std::string> complaints;
  for (const Subject &subject : selection.subjects)
    if (subject.needsSource() && !subject.signature().isCxx &&
        !complaints.contains(subject.copy.map))
      if (Error error = workshop.sources.checkAsCxx(subject.copy.map)
                            .moveInto(complaints[subject.copy.map]))
        return error;
  selection.refuse(workshop.project, [&](const Subject &subject) {
    const std::string &complaint = complaints[subject.copy.map];
    return complaint.empty()
               ? ""
               : fmt::format("its tests must include its source, which is no "
                             "valid C++ ({}). Write them to a .c file",
                             complaint);
  });
  return Error::success();
}

Expected<std::string> checkSyntax(const Workshop &workshop,
                                  testfile::Style style,
                                  const std::string &path) {
  Flags arguments = flagsFor(workshop, style);
  append_range(arguments, Flags{"-fsyntax-only", "-w", "-x",
                                style.isCxx ? "c++" : "c", absolutePath(path)});
  return workshop.toolchain.run(arguments);
}

} // namespace covpath::generate
