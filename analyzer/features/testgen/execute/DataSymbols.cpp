// Finds data that no map holds.

#include "testgen/execute/DataSymbols.h"

#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::object;

namespace covpath::testgen {
namespace {

/// A program that is loaded at a fixed place does not say where its addresses
/// lie.
bool mayHoldAddress(const ELFObjectFileBase &file, const SectionRef &section,
                    uint64_t start, uint64_t size) {
  if (file.getEType() == ELF::ET_EXEC)
    return true;
  for (ELFSectionRef other : file.sections()) {
    if (other.getType() == ELF::SHT_RELR &&
        (ELFSectionRef(section).getFlags() & ELF::SHF_WRITE) != 0)
      return true;
    bool applies = file.isRelocatableObject()
                       ? expectedToOptional(other.getRelocatedSection()) ==
                             section_iterator(section)
                       : (other.getFlags() & ELF::SHF_ALLOC) != 0;
    if (applies && any_of(other.relocations(), [&](const RelocationRef &one) {
          return one.getOffset() - start < size;
        }))
      return true;
  }
  return false;
}

std::optional<DataSymbol> tableOf(const ELFObjectFileBase &file,
                                  const ELFSymbolRef &symbol) {
  auto section = expectedToOptional(symbol.getSection());
  auto address = expectedToOptional(symbol.getValue());
  if (!section || *section == file.section_end() || !address ||
      symbol.getELFType() != ELF::STT_OBJECT ||
      symbol.getBinding() == ELF::STB_LOCAL ||
      mayHoldAddress(file, **section, *address, symbol.getSize()))
    return std::nullopt;
  ELFSectionRef home = **section;
  std::string bytes =
      home.isBSS() ? std::string(symbol.getSize(), '\0')
                   : expectedToOptional(home.getContents())
                         .value_or("")
                         .substr(*address - home.getAddress(), symbol.getSize())
                         .str();
  if (bytes.size() != symbol.getSize())
    return std::nullopt;
  return DataSymbol{bytes, (home.getFlags() & ELF::SHF_WRITE) == 0, "",
                    file.isRelocatableObject()};
}

void search(const Binary &binary, const std::string &origin,
            const std::set<std::string> &names, DataSymbols &symbols) {
  if (const auto *archive = dyn_cast<Archive>(&binary)) {
    Error listing = Error::success();
    for (const Archive::Child &member : archive->children(listing))
      if (auto inner = expectedToOptional(member.getAsBinary()))
        search(**inner, origin, names, symbols);
    consumeError(std::move(listing));
  }
  const auto *file = dyn_cast<ELFObjectFileBase>(&binary);
  if (!file)
    return;
  for (const ELFSymbolRef &symbol : file->symbols()) {
    std::string name = expectedToOptional(symbol.getName()).value_or("").str();
    auto known = symbols.find(name);
    // The linker and the runtimes supply those with two underscores.
    if (!names.contains(name) || name.starts_with("__") ||
        (known != symbols.end() && known->second.isLinkable))
      continue;
    if (std::optional<DataSymbol> table = tableOf(*file, symbol)) {
      table->origin = origin;
      symbols[name] = std::move(*table);
    }
  }
}

} // namespace

DataSymbols findDataSymbols(ArrayRef<std::string> binaries,
                            const std::set<std::string> &names) {
  std::set<std::string> paths;
  for (const std::string &binary : binaries) {
    paths.insert(binary);
    std::error_code problem;
    for (sys::fs::recursive_directory_iterator entry(binary, problem, false),
         end;
         !problem && entry != end; entry.increment(problem))
      if (entry->type() == sys::fs::file_type::regular_file)
        paths.insert(entry->path());
  }
  DataSymbols symbols;
  for (const std::string &path : paths)
    if (auto binary = expectedToOptional(createBinary(path)))
      search(*binary->getBinary(), path, names, symbols);
  return symbols;
}

} // namespace covpath::testgen
