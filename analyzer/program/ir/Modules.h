// The bitcode of some maps, as a linker would see it.

#pragma once

#include "ir/Bitcode.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

#include <set>

namespace covpath::ir {

struct Symbol {
  MapId map;
  std::string name;
};

/// All that some functions can come to use.
struct Closure {
  llvm::SetVector<llvm::GlobalValue *> values;
  llvm::SetVector<MapId> maps;
  std::set<std::string> externals; ///< What no map defines.
};

class Modules {
public:
  /// A symbol comes from the first of `maps` that defines it. `replacements`
  /// holds bitcode to read in place of a map's own. Of `hosts`, only the
  /// headers' code is wanted, so their sources' own globals are not
  /// initialised.
  Modules(const store::Data &data, std::vector<MapId> maps,
          std::set<MapId> hosts = {},
          std::map<MapId, std::string> replacements = {});

  /// Adds a module that no map holds, and returns an id for it. Where a map has
  /// the same inline function, that one is used.
  Expected<MapId> add(StringRef bitcode);

  /// Null if the map has no such function. Its body may be unread.
  llvm::Function *declaration(const Symbol &symbol);
  /// With its body read.
  Expected<llvm::Function *> function(const Symbol &symbol);
  /// A module's static initialisers count as used once any of it is.
  Expected<Closure> closureOf(ArrayRef<Symbol> roots);
  /// These, and those that a linker would need with the whole of each.
  Expected<Closure> wholeClosureOf(ArrayRef<MapId> roots);
  MapId mapOf(const llvm::GlobalValue &value) const {
    return owners.lookup(value.getParent());
  }

  /// Changes each map's module once it has been read. Set it before any is.
  std::function<Error(MapId, llvm::Module &)> edit;

  struct Linked {
    std::unique_ptr<llvm::LLVMContext> context;
    std::unique_ptr<llvm::Module> module;
    std::vector<llvm::Function *> roots;
  };
  /// Joins the roots' closure into one module.
  Expected<Linked> link(ArrayRef<Symbol> roots) &&;

private:
  Expected<llvm::Module *> moduleOf(MapId map);
  bool defines(MapId map, StringRef name);
  llvm::GlobalValue *definitionOf(StringRef name);

  const store::Data &data;
  std::vector<MapId> maps;
  std::set<MapId> hosts;
  std::map<MapId, std::string> replacements;
  std::unique_ptr<llvm::LLVMContext> context;
  std::map<MapId, std::unique_ptr<llvm::Module>> modules;
  llvm::DenseMap<const llvm::Module *, MapId> owners;
};

} // namespace covpath::ir
