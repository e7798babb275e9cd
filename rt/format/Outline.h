// An outline file: what the prover must know about one map in order to reason
// across maps, without reading its bitcode again. It is a `SealedHeader` and
// then an `Outline`, stored by Fields.h.
//
// An outline has its own numbers for the values that pass between functions.
// Flows say which can become which, in any order of execution.

#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace covpath::format::outline {

enum class ValueId : uint32_t {
  Any,
  NonZero,
  Escaped, ///< What flows here is lost to sight.
  FirstOwn,
  Last = UINT32_MAX
};

/// A constant that a value can be.
struct Seed {
  ValueId value{};
  bool isAddress = false; ///< Then `number` is a function's symbol.
  uint64_t number = 0;

  static void fields(auto &self, auto &io) {
    io(self.value, self.isAddress, self.number);
  }
};

struct Conversion {
  enum Kind : uint8_t { None, DropZero, Resize, SignExtend, Last = SignExtend };
  Kind kind = None;
  uint8_t fromWidth = 0, toWidth = 0;

  static void fields(auto &self, auto &io) {
    io(self.kind, self.fromWidth, self.toWidth);
  }
};

struct Flow {
  ValueId from{}, to{};
  Conversion conversion;

  static void fields(auto &self, auto &io) {
    io(self.from, self.to, self.conversion);
  }
};

/// Some bytes, at `offset` plus any multiple of `stride`. A size of 0 stands
/// for any bytes of the object.
struct Extent {
  uint64_t offset = 0, stride = 0, size = 0;

  auto operator<=>(const Extent &) const = default;
  static void fields(auto &self, auto &io) {
    io(self.offset, self.stride, self.size);
  }
};

/// A read or a write of a variable by its name. An initial value is a write.
struct Access {
  enum Kind : uint8_t { LoadNumber, LoadPointer, Store, Clear, Last = Clear };
  Kind kind = LoadNumber;
  uint32_t variable = 0;
  Extent extent;
  ValueId value{};

  static void fields(auto &self, auto &io) {
    io(self.kind, self.variable, self.extent, self.value);
  }
};

/// Where a pointer leads, in the terms of a function's callers.
struct Target {
  enum Kind : uint8_t { Local, Parameter, Variable, Other, Last = Other };
  Kind kind = Local;
  uint32_t index = 0; ///< Of the parameter, or the variable's symbol.
  /// It has no stride. For an argument, the size only tells whether the offset
  /// is known.
  Extent extent;

  auto operator<=>(const Target &) const = default;
  static void fields(auto &self, auto &io) {
    io(self.kind, self.index, self.extent);
  }
};

struct Call {
  enum Kind : uint8_t {
    Direct,
    NoBuiltin, ///< Direct, and not to be taken for a standard function.
    Indirect,
    Last = Indirect
  };
  Kind kind = Direct;
  uint32_t callee = 0; ///< A symbol, if it is direct.
  ValueId pointer{};   ///< If it is indirect.
  uint64_t type = 0;   ///< A hash.
  std::vector<ValueId> arguments;
  std::vector<Target> targets; ///< One for each argument.
  ValueId result{};

  static void fields(auto &self, auto &io) {
    io(self.kind, self.callee, self.pointer, self.type, self.arguments,
       self.targets, self.result);
  }
};

/// Who can name a symbol, and whether its definition is the one that counts.
enum class Binding : uint8_t {
  Undefined,   ///< It may still have a body, for the optimiser to inline.
  Replaceable, ///< By the linker or the loader.
  Shared,      ///< One of several equivalent definitions, as of a template.
  Exported,
  Hidden,
  Local,
  Last = Local
};

struct Symbol {
  enum Kind : uint8_t { Function, Variable, Constant, Alias, Last = Alias };
  Kind kind = Function;
  std::string name;
  Binding binding = Binding::Undefined;
  /// It is used in a way that the outline does not follow.
  bool isExposed = false;
  /// It is not what it seems, as with a coroutine, a variable in a section of
  /// its own, or a standard function's name with other parameters.
  bool isOpaque = false;
  /// Of its definition. It changes if code moves within it, but not if it moves
  /// as a whole.
  uint64_t hash = 0;
  std::vector<uint32_t> uses; ///< The symbols that its definition names.

  // The rest is about functions.
  uint64_t type = 0;
  uint32_t size = 0; ///< In instructions.
  std::vector<ValueId> parameters;
  ValueId result{};
  std::vector<Call> calls;
  std::vector<Target> writes;
  bool setsErrno = false;
  bool copies = false; ///< It has operations that become `memcpy` or its kin.
  bool doesAnything = false; ///< As with assembly, or an atomic operation.

  static void fields(auto &self, auto &io) {
    io(self.kind, self.name, self.binding, self.isExposed, self.isOpaque,
       self.hash, self.uses, self.type, self.size, self.parameters, self.result,
       self.calls, self.writes, self.setsErrno, self.copies, self.doesAnything);
  }
};

struct Outline {
  uint64_t revision = 0; ///< A hash of the prover's sources.
  uint64_t map = 0;
  std::vector<Symbol> symbols; ///< In the order of the module's global values.
  uint32_t valueCount = static_cast<uint32_t>(ValueId::FirstOwn);
  std::vector<Seed> seeds;
  std::vector<Flow> flows;
  std::vector<Access> accesses;

  static void fields(auto &self, auto &io) {
    io(self.revision, self.map, self.symbols, self.valueCount, self.seeds,
       self.flows, self.accesses);
  }
};

} // namespace covpath::format::outline
