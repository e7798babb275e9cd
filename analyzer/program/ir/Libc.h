// The one table of what the functions of the C and C++ libraries do.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace covpath::ir {

struct LibcFunction {
  enum Trait : uint32_t {
    /// It writes no memory. Proofs rely on this one, and on the three below
    /// that say what is written, so they must never be a guess.
    ReadOnly = 1 << 0,
    Harmless = 1 << 1, ///< It only computes, allocates or prints.
    Unsteady =
        1 << 2, ///< Its result depends on time, chance, files or the machine.
    ReadsInput = 1 << 3, ///< It can read standard input.
    Drifts = 1 << 4,     ///< Its result is a time or a process id.
    StopsAtZero = 1 << 5,
    NeedsZero = 1 << 6, ///< It is hardly ever used on text that may lack one.
    Bounded = 1 << 7,   ///< Its third argument is a number of bytes.
    IgnoresCase = 1 << 8,
    FindsLetter = 1 << 9,      ///< People also use it on text that has no zero.
    SignOnly = 1 << 10,        ///< Only the sign of its result is specified.
    Deletes = 1 << 11,         ///< It takes a file away from its name.
    Starts = 1 << 12,          ///< It starts another program.
    TakesDescriptor = 1 << 13, ///< As its first argument.
    Varies = 1 << 14,        ///< Its result depends on the time, or on chance.
    OnlySetsErrno = 1 << 15, ///< Apart from memory that the caller cannot use.
    WritesArguments = 1 << 16, ///< And `errno`. A copy writes only its first.
    /// It writes streams, and whatever pointers lead to.
    UsesStreams = 1 << 17,
    // How it shows a failure.
    FailsWithNull = 1 << 18,
    FailsNegative = 1 << 19,
    FailsNonZero = 1 << 20,
    FailsShort = 1 << 21, ///< Its result is then not its third argument.
    /// If the program defines it, the libraries use that definition too.
    IsHook = 1 << 22,
    OpensFile = 1 << 23 ///< Or looks at one, or at a folder.
  };
  enum Operation : uint8_t {
    Other,
    Length,
    Compare,
    Find,
    Copy,
    Fill,
    ToLower,
    ToUpper,
    Abs,
    FailAssertion,
    Allocate,
    AllocateZeros,
    Classify, ///< As `isdigit` does.
    Locate,   ///< It gives the address of one of libc's variables.
    // Members of libstdc++'s `std::string`.
    StringSize,
    StringEmpty,
    StringData ///< Or the address of a character.
  };

  uint32_t traits = 0;
  Operation operation = Other;

  bool is(Trait trait) const { return (traits & trait) != 0; }
};

/// A symbol that the table does not know has no traits.
LibcFunction libcFunction(llvm::StringRef symbol);

} // namespace covpath::ir
