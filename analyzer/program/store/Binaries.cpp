// Reads the maps that the plugin embedded in programs, libraries and objects.

#include "store/Binaries.h"

#include "format/Abi.h"
#include "support/DebugLog.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace covpath::store {
namespace {

using SectionSink = function_ref<Error(StringRef)>;

Error visitSections(MemoryBufferRef buffer, SectionSink sink);

Error visitObject(MemoryBufferRef buffer, SectionSink sink) {
  auto object = COVPATH_TRY(object::ObjectFile::createObjectFile(buffer));
  for (const object::SectionRef &section : object->sections()) {
    if (expectedToOptional(section.getName()) != abi::mapSection)
      continue;
    Expected<StringRef> contents = section.getContents();
    COVPATH_TRY(contents ? sink(*contents) : contents.takeError());
  }
  return Error::success();
}

/// An object of a build with link-time optimisation.
Error visitBitcode(MemoryBufferRef buffer, SectionSink sink) {
  LLVMContext context;
  auto module = COVPATH_TRY(
      getLazyBitcodeModule(buffer, context, /*ShouldLazyLoadMetadata=*/true));
  for (const GlobalVariable &global : module->globals())
    if (global.getSection() == abi::mapSection && global.hasInitializer())
      if (const auto *bytes =
              dyn_cast<ConstantDataArray>(global.getInitializer()))
        COVPATH_TRY(sink(bytes->getRawDataValues()));
  return Error::success();
}

Error visitArchive(MemoryBufferRef buffer, SectionSink sink) {
  auto archive = COVPATH_TRY(object::Archive::create(buffer));
  Error listing = Error::success();
  for (const object::Archive::Child &member : archive->children(listing)) {
    Expected<MemoryBufferRef> bytes = member.getMemoryBufferRef();
    if (Error error = bytes ? visitSections(*bytes, sink) : bytes.takeError())
      return joinErrors(std::move(error), std::move(listing));
  }
  return listing;
}

Error visitSections(MemoryBufferRef buffer, SectionSink sink) {
  switch (identify_magic(buffer.getBuffer())) {
  case file_magic::archive:
    return visitArchive(buffer, sink);
  case file_magic::bitcode:
    return visitBitcode(buffer, sink);
  case file_magic::elf_relocatable:
  case file_magic::elf_executable:
  case file_magic::elf_shared_object:
    return visitObject(buffer, sink);
  default:
    return Error::success();
  }
}

Error readFile(const std::string &path, StringRef build, MapSink sink) {
  fs::file_status status;
  auto buffer =
      MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
  if (std::error_code error =
          buffer ? fs::status(path, status) : buffer.getError())
    return failure("cannot read {}: {}", path, error.message());
  uint64_t written =
      status.getLastModificationTime().time_since_epoch().count();
  Error error = visitSections(**buffer, [&](StringRef section) -> Error {
    while (!(section = section.ltrim('\0')).empty()) {
      auto [id, size] = COVPATH_TRY(measureMap(section));
      COVPATH_TRY(sink({path, written, id, section.take_front(size), build}));
      section = section.substr(size);
    }
    return Error::success();
  });
  if (error)
    return failure("cannot read a map in {}: {}", path,
                   toString(std::move(error)));
  return error;
}

/// What CMake, Meson and Autoconf leave behind from trying the compiler.
bool isConfigureDebris(StringRef path) {
  StringRef name = sys::path::filename(path);
  // CMake keeps a target's objects in CMakeFiles/TARGET.dir.
  return name == "meson-private" || sys::path::stem(name) == "conftest" ||
         (sys::path::filename(sys::path::parent_path(path)) == "CMakeFiles" &&
          !name.ends_with(".dir"));
}

/// A probe's program can be copied out of its folder.
bool isProbe(const Map &map, StringRef folder) {
  std::string top = absolutePath(folder);
  for (StringRef path = map.module.files.front().path;
       path.size() > top.size() && path.starts_with(top);
       path = sys::path::parent_path(path))
    if (sys::path::has_parent_path(path) && isConfigureDebris(path))
      return true;
  return false;
}

Error readFolder(StringRef folder, StringRef configuration, MapSink sink) {
  std::string objects = ".dir/" + configuration.str() + "/";
  std::error_code problem;
  for (fs::recursive_directory_iterator entry(folder, problem, false), end;
       !problem && entry != end; entry.increment(problem)) {
    if (isConfigureDebris(entry->path()))
      entry.no_push();
    else if (entry->type() == fs::file_type::regular_file &&
             (configuration.empty() ||
              StringRef(entry->path()).contains_insensitive(objects)))
      COVPATH_TRY(readFile(entry->path(), folder, sink));
  }
  if (problem)
    return failure("cannot read all of {}: {}", folder, problem.message());
  return Error::success();
}

} // namespace

Expected<std::optional<Map>> EmbeddedMap::read() const {
  Map map = COVPATH_TRY(readMap(bytes));
  if (!build.empty() && isProbe(map, build))
    return std::nullopt;
  return map;
}

Error readEmbeddedMaps(StringRef path, MapSink sink, StringRef configuration) {
  bool found = false;
  auto counting = [&](const EmbeddedMap &map) -> Error {
    found = found || COVPATH_TRY(map.read());
    return sink(map);
  };
  COVPATH_TRY(fs::is_directory(path) ? readFolder(path, configuration, counting)
                                     : readFile(path.str(), "", counting));
  if (!found)
    return failure("{} holds no instrumented code. Compile it with the "
                   "flags that `covpath flags` prints",
                   path);
  return Error::success();
}

bool isInstrumentedElf(StringRef bytes) {
  return bytes.starts_with("\177ELF") && bytes.contains(abi::moduleSection);
}

bool isLinked(const std::string &file) {
  file_magic kind;
  return !identify_magic(file, kind) && (kind == file_magic::elf_executable ||
                                         kind == file_magic::elf_shared_object);
}

LinkedParts partsOf(const std::string &file) {
  LinkedParts parts;
  auto opened = valueOrLog(object::ObjectFile::createObjectFile(file));
  const auto *elf =
      opened ? dyn_cast<object::ELF64LEObjectFile>(opened->getBinary())
             : nullptr;
  if (!elf)
    return parts;
  for (const object::ELFSymbolRef &symbol : elf->symbols()) {
    parts.isStripped = false;
    StringRef name = expectedToOptional(symbol.getName()).value_or("");
    auto section =
        expectedToOptional(symbol.getSection()).value_or(elf->section_end());
    if (symbol.getELFType() == ELF::STT_FILE)
      parts.sources.emplace_back(sys::path::filename(name));
    else if (symbol.getBinding() == ELF::STB_GLOBAL &&
             section != elf->section_end() && section->isText())
      parts.functions.emplace(
          expectedToOptional(symbol.getAddress()).value_or(0), name);
  }
  StringRef names;
  for (const object::SectionRef &section : elf->sections())
    if (expectedToOptional(section.getName()) == ".dynstr")
      names = expectedToOptional(section.getContents()).value_or("");
  if (auto entries = valueOrLog(elf->getELFFile().dynamicEntries()))
    for (const auto &entry : *entries)
      if (entry.getTag() == ELF::DT_NEEDED)
        parts.libraries = format::mix(
            parts.libraries,
            xxHash64(names.substr(entry.getVal()).split('\0').first));
  return parts;
}

} // namespace covpath::store
