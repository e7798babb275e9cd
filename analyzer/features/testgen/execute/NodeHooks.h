// Adds to linked code the hooks that tell the harness which nodes run.
// Sequences of calls and whole programs are watched in this way.

#pragma once

#include "format/Harness.h"
#include "graph/Function.h"
#include "ir/Modules.h"

#include "llvm/IR/Module.h"

namespace covpath::testgen {

/// What the driver of a library's sequences calls its own source.
inline constexpr llvm::StringLiteral driverFile = "covpath-driver";

/// Marks the maps' functions, so that they are still known once they are
/// linked.
void markCopies(const store::Data &data, ir::Modules &modules,
                ArrayRef<MapId> maps);
std::optional<graph::CopyId> copyOf(const llvm::Function &function);

/// What the hooks' numbers stand for.
struct Hooks {
  struct Function {
    std::string symbol;
    /// With one, its visits are of its graph's nodes. Otherwise they are of
    /// blocks, as in a template that only the driver has instantiated.
    std::optional<graph::CopyId> copy;
  };
  struct Place {
    std::string file;
    uint32_t line = 0;

    static void fields(auto &self, auto &io) { io(self.file, self.line); }
  };

  std::vector<Function> functions;
  std::vector<Place> places{1};

  /// Where the latest run has stopped.
  Place placeOfFault(const format::harness::Shared &shared) const;
};

/// What the hooks have noted of the latest run. The code may have overwritten
/// it, so these give only what is in range.
ArrayRef<uint32_t> touchedFeatures(const format::harness::Shared &shared);
ArrayRef<uint32_t> infectedMutants(const format::harness::Shared &shared);
/// Forgets all that, before the next run.
void clearRun(format::harness::Shared &shared);

/// Whether it is the user's code, and not the driver's or the system's.
bool isOwnCode(const llvm::Function &function);

/// What the visits are of. All but `Blocks` also add the checks of arithmetic.
enum class Watched : uint8_t { Blocks, Nodes, NodesAndOperands };

Hooks addNodeHooks(llvm::Module &module, Watched watched);

/// Defines a list of addresses for the harness. It ends with null pointers.
void addList(llvm::Module &module, StringRef name,
             std::vector<llvm::Constant *> words);

/// Inlines, which makes the standard library's code several times as fast.
void speedUp(llvm::Module &module);

} // namespace covpath::testgen
