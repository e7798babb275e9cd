// Compiles sources again, with the flags that their maps have recorded.

#include "testgen/execute/Sources.h"

#include "ir/Bitcode.h"
#include "process/ScratchFolder.h"
#include "process/Workers.h"
#include "support/DebugLog.h"
#include "support/Paths.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// An older plugin's map has no flags, but it says where its headers lay.
Flags includeFolders(const format::Module &module, const std::string &root) {
  SetVector<std::string, Flags, std::set<std::string>> flags;
  for (const format::File &header : drop_begin(module.files)) {
    StringRef folder = sys::path::parent_path(header.path);
    flags.insert("-I" + folder.str());
    if (auto [above, below] = folder.rsplit("/include/"); !below.empty())
      flags.insert("-I" + above.str() + "/include");
  }
  flags.insert("-I" + root);
  return flags.takeVector();
}

} // namespace

Flags undefinedBehaviourFlags() {
  return {"-fsanitize=undefined", "-fno-sanitize-recover=all"};
}

std::string uncheckedNote(const std::string &what, const std::string &why) {
  return fmt::format("UBSan does not watch {}, so less undefined behaviour is "
                     "found there: {}. If it needs flags, give them with "
                     "--cflags",
                     what, why);
}

const Flags &Sources::flagsOf(MapId map) {
  auto [known, isNew] = flags.try_emplace(map);
  Flags &own = known->second;
  if (!isNew)
    return own;
  LLVMContext context;
  auto module = valueOrLog(ir::readModule(data.maps[map], context));
  auto recorded = module ? ir::compileFlagsOf(**module) : std::nullopt;
  own = recorded ? *recorded
                 : includeFolders(data.maps[map].module, project.files.root());
  std::erase_if(own, [&](const std::string &flag) {
    return is_contained(toolchain.compileFlags, flag);
  });
  return own;
}

Expected<const Sources::Compiled *> Sources::compile(MapId map, bool isCxx) {
  auto [known, isNew] = results.try_emplace(map);
  Compiled &result = known->second;
  if (!isNew)
    return &result;
  const std::string &path = data.maps[map].module.files.front().path;
  if (!sys::fs::exists(path) ||
      project.files.differsOnDisk(project.files.find(map, 0))) {
    result.complaint = "it has changed or moved since it was compiled";
    return &result;
  }
  process::ScratchFolder scratch =
      COVPATH_TRY(process::ScratchFolder::create());
  Flags arguments = flagsOf(map);
  // The user's flags come later, so that they can turn a check off.
  append_range(arguments, undefinedBehaviourFlags());
  append_range(arguments, toolchain.compileFlags);
  append_range(arguments, Flags{"-c", "-emit-llvm", "-w", "-O0",
                                "-gline-tables-only", "-x", isCxx ? "c++" : "c",
                                path, "-o", scratch.path("checked.bc")});
  result.complaint = COVPATH_TRY(toolchain.run(arguments));
  if (result.complaint.empty())
    result.bitcode = contentsOf(scratch.path("checked.bc"));
  return &result;
}

void Sources::compileAll(const std::map<MapId, bool> &maps, size_t parallel) {
  std::vector<std::pair<MapId, bool>> list(maps.begin(), maps.end());
  std::erase_if(list, [&](auto one) { return results.contains(one.first); });
  process::runTasks<Compiled>(
      list.size(), {0, parallel},
      [&](size_t index, process::Send<Compiled> send) -> Error {
        send(*COVPATH_TRY(compile(list[index].first, list[index].second)));
        return Error::success();
      },
      [&](size_t index, process::TaskResult<Compiled> task) {
        // A failure comes again, with its cause, when the result is needed.
        if (!task.replies.empty())
          results[list[index].first] = std::move(task.replies.front());
        return true;
      });
}

Expected<std::string> Sources::checkAsCxx(MapId map) {
  if (COVPATH_TRY(compile(map, /*isCxx=*/false))->bitcode.empty())
    return "";
  Flags arguments = flagsOf(map);
  append_range(arguments, toolchain.compileFlags);
  std::erase_if(arguments,
                [](StringRef flag) { return flag.starts_with("-std="); });
  append_range(arguments, Flags{"-fsyntax-only", "-w", "-x", "c++",
                                data.maps[map].module.files.front().path});
  return toolchain.run(arguments);
}

} // namespace covpath::testgen
