// The bitcode of some maps, as a linker would see it.

#pragma once

#include "ir/Bitcode.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

#include <set>

namespace covpath::ir {

struct Symbol {
  store::MapId map;
  std::string name;
};

/// All that some functions can come to use.
struct Closure {
  llvm::SetVector<llvm::GlobalValue *> values;
  llvm::SetVector<store::MapId> maps;
  std::set<std::string> externals; ///< What no map defines.
};

class Modules {
public:
  /// A symbol comes from the first of `maps` that defines it. `replacements`
  /// holds bitcode to read in place of a map's own. Of `hosts`, only the
  /// headers' code is wanted, so their sources' own globals are not
  /// initialised.
  Modules(const store::Data &data, std::vector<store::MapId> maps,
          std::set<store::MapId> hosts = {},
          std::map<store::MapId, std::string> replacements = {});

  llvm::Expected<llvm::Module &> moduleOf(store::MapId map);
  /// With its body read.
  llvm::Expected<llvm::Function &> function(const Symbol &symbol);
  /// A module's static initialisers count as used once any of it is.
  llvm::Expected<Closure> closureOf(llvm::ArrayRef<Symbol> roots);
  /// These, and those that a linker would need with the whole of each.
  llvm::Expected<Closure> wholeClosureOf(llvm::ArrayRef<store::MapId> roots);
  store::MapId mapOf(const llvm::GlobalValue &value) const {
    return owners.lookup(value.getParent());
  }

  struct Linked {
    std::unique_ptr<llvm::LLVMContext> context;
    std::unique_ptr<llvm::Module> module;
    std::vector<llvm::Function *> roots;
  };
  /// Joins the roots' closure into one module.
  llvm::Expected<Linked> link(llvm::ArrayRef<Symbol> roots) &&;

private:
  bool defines(store::MapId map, llvm::StringRef name);
  llvm::GlobalValue *definitionOf(llvm::StringRef name);

  const store::Data &data;
  std::vector<store::MapId> maps;
  std::set<store::MapId> hosts;
  std::map<store::MapId, std::string> replacements;
  std::unique_ptr<llvm::LLVMContext> context;
  std::map<store::MapId, std::unique_ptr<llvm::Module>> modules;
  llvm::DenseMap<const llvm::Module *, store::MapId> owners;
};

} // namespace covpath::ir
