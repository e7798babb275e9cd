// What a map's code does, as hashes that two versions can be compared by.
// Line numbers, the names of locals and the order of definitions play no part.

#pragma once

#include "store/Data.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

namespace covpath::versions {

/// An index into `Digest::symbols`.
enum class SymbolId : uint32_t {};

/// A function or a variable that the module defines or declares.
struct Symbol {
  enum Scope : uint8_t {
    Unnamed, ///< Such as a literal. Its hash is a part of its users' hashes.
    File,
    Inline, ///< Each file that uses it has a copy.
    Program
  };

  std::string name;
  Scope scope = Program;
  uint64_t hash = 0; ///< 0 if it is only declared. Its uses count by name.
  std::vector<SymbolId> uses;
  /// Its index among the map's functions, if it has probes.
  std::optional<uint32_t> function;
  bool isVariable = false;
};

/// All the code that can run from the start of a node to the start of the next,
/// with what the compiler has added.
struct Region {
  uint64_t hash = 0;
  /// The values that it shares with other regions, in order of first use.
  std::vector<uint32_t> locals;
  std::vector<SymbolId> uses;
  std::vector<uint32_t> exits; ///< The nodes that it leads to, in order.
};

struct FunctionDigest {
  SymbolId symbol{};
  Region prologue; ///< What comes before the first node.
  std::vector<Region> nodes;
};

struct Digest {
  IdVector<SymbolId, Symbol> symbols;
  llvm::StringMap<SymbolId> byName;      ///< But for the unnamed.
  std::vector<FunctionDigest> functions; ///< As the map lists them.
  /// What acts without being named: static initialisers, in order, and what
  /// lies in a section of its own.
  std::vector<SymbolId> starters;
  std::vector<uint64_t> priorities; ///< Of the initialisers among those.
  /// The initialisers that only make a test known to its framework.
  std::vector<SymbolId> registrations;
  uint64_t assembly = 0; ///< A hash of that outside functions.
  /// The compiler, and the flags that the IR does not show; or empty.
  std::string compiler, flags;

  /// Null if the module does not define it.
  const Symbol *definition(StringRef name) const;
};

/// `inspect` sees the module with all its bodies read.
Expected<Digest>
digestOf(const store::Map &map,
         function_ref<void(const llvm::Module &)> inspect = nullptr);

/// Whether a symbol is one of GoogleTest, Catch2, doctest, Unity or cmocka.
bool isFrameworkSymbol(StringRef name);

/// A symbol as its author would write it.
std::string shownName(const std::string &symbol);

} // namespace covpath::versions
