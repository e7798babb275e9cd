// A test of a library as plain data: some calls, and what was seen of them.

#pragma once

#include "format/Sequence.h"
#include "testgen/sequences/data/Interface.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/IntEqClasses.h"

namespace covpath::testgen::sequences {

namespace wire = format::harness;

/// What one call has made: its result, or what it has put into an argument.
struct Variable {
  uint32_t call = 0;
  uint32_t slot = 0; ///< 0 for the result, or else 1 + the parameter's index.

  static Variable numbered(uint32_t number) {
    return {number / wire::variablesPerCall, number % wire::variablesPerCall};
  }
  uint32_t number() const { return call * wire::variablesPerCall + slot; }
  auto operator<=>(const Variable &) const = default;
  static void fields(auto &self, auto &io) { io(self.call, self.slot); }
};

struct Argument {
  enum Kind : uint8_t {
    Value,
    Whole, ///< A length: all of the other argument.
    Null,
    Existing, ///< `variable`
    New,      ///< A struct of zeros, or a pointer to receive.
    Last = New
  };

  Kind kind = Value;
  /// A number, of which a floating one is a `double`. Or a buffer's size.
  uint64_t bits = 0;
  /// A text, or the elements of an array, or texts that each end in a zero.
  std::string bytes;
  Variable variable;

  bool operator==(const Argument &) const = default;
  static void fields(auto &self, auto &io) {
    io(self.kind, self.bits, self.bytes, self.variable);
  }
};

struct Call {
  uint32_t operation = 0;
  std::vector<Argument> arguments;
  uint32_t failingAllocation = 0; ///< It counts from 1; 0 is none.

  OperationId id() const { return OperationId{operation}; }
  bool operator==(const Call &) const = default;
  static void fields(auto &self, auto &io) {
    io(self.operation, self.arguments, self.failingAllocation);
  }
};

/// The calls that free its variables at the end are no part of it. A run finds
/// out which those are.
using Sequence = std::vector<Call>;

/// The rest of the harness's room is for the calls that free.
inline constexpr size_t maxSequenceLength = 30, maxTextSize = 500;

/// Something that a test can check after a call.
struct Check {
  wire::Note::Kind kind{};
  uint32_t call = 0;
  Variable variable;
  uint64_t bits = 0; ///< For an exception, whether it has a message.
  std::string text;

  /// Whether the rest of the test depends on it, so that it cannot be left out.
  bool isVital() const {
    return kind == wire::Note::Null || kind == wire::Note::NotNull ||
           kind == wire::Note::Threw;
  }
  bool operator==(const Check &) const = default;
  static void fields(auto &self, auto &io) {
    io(self.kind, self.call, self.variable, self.bits, self.text);
  }
};

/// A sequence as it is written.
struct Test {
  Sequence calls; ///< With those that free.
  uint32_t firstFreeing = 0;
  /// The last call that its paths need. Those after it only observe or reset.
  uint32_t decisiveCall = UINT32_MAX;
  bool isRough = false; ///< The time has cut its shrinking short.
  std::vector<Check> checks;
  std::vector<uint32_t> goals; ///< Those that it meets, sorted.

  Sequence body() const {
    return {calls.begin(), calls.begin() + firstFreeing};
  }
  static void fields(auto &self, auto &io) {
    io(self.calls, self.firstFreeing, self.decisiveCall, self.isRough,
       self.checks, self.goals);
  }
};

/// A sequence that crashes, hangs, leaks or has undefined behaviour.
struct Fault {
  std::string what, file;
  uint32_t line = 0;
  Sequence calls;
  /// Why the sequence itself is likely to blame; or empty.
  std::string misuse;
  std::vector<Check> throws; ///< The exceptions on the way to it.
  bool isBlocked = false;    ///< It has only tried what confinement forbids.

  static void fields(auto &self, auto &io) {
    io(self.what, self.file, self.line, self.calls, self.misuse, self.throws,
       self.isBlocked);
  }
};

/// The same for two faults that one mending would cure.
std::string causeOf(const Fault &fault);

/// Its form is `Void` if the call makes no such variable.
Type typeOf(const Interface &interface, const Sequence &sequence,
            Variable variable);

/// The call that frees the variable, if the interface has one.
std::optional<Call> freeing(const Interface &interface,
                            const Sequence &sequence, Variable variable);

/// The objects that the calls before `end` make.
std::vector<Variable> objectsIn(const Interface &interface,
                                const Sequence &sequence, size_t end);

/// Whether a variable of the type can be passed.
bool fits(const Interface &interface, const Type &variable,
          const Parameter &parameter);

/// How many elements an argument leads to, without the zero after a text.
uint64_t elementCount(const Parameter &parameter, const Argument &argument);
/// The value of a number, which may be a length. No length passes the end.
uint64_t numberOf(const Operation &operation, const Call &call, size_t index);
/// What a text, a buffer or an array holds when it is passed.
std::string bytesOf(const Operation &operation, const Call &call, size_t index);
uint64_t elementAt(const Type &type, StringRef bytes, size_t index);
void setElement(const Type &type, std::string &bytes, size_t index,
                uint64_t bits);
/// Cuts an integer to its width and extends it again, or rounds a `float`.
uint64_t normalised(const Scalar &scalar, uint64_t bits);

/// Joins the calls that share a variable, directly or through others.
llvm::IntEqClasses relatedCalls(ArrayRef<Call> calls);

/// Without these calls, and without those that need their variables.
Sequence without(const Sequence &sequence, llvm::BitVector removed);
/// Makes `part`, whose variables count from the sequence's start as they will
/// lie, the calls from `at` on.
void insert(Sequence &sequence, size_t at, const Sequence &part);

/// What it takes a reader to follow it.
uint32_t costOf(const Interface &interface, const Sequence &sequence);

} // namespace covpath::testgen::sequences
