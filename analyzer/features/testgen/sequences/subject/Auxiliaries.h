// Adds the operations that no header declares, but that a user of the library
// would write: those on callbacks, files, structs and the standard library.

#pragma once

#include "testgen/sequences/subject/TypeReader.h"

namespace covpath::testgen::sequences {

/// `isPublic` says whether a declaration lies in the library's headers.
void addAuxiliaries(TypeReader &types, function_ref<bool(CXCursor)> isPublic);

void addDefaultConstructor(TypeReader &types, ClassId id);

// The parts of `addAuxiliaries`, each for one class.

/// A container, a stream or the like.
void addStandardOperations(TypeReader &types, ClassId id);
/// `FILE`.
void addFileOperations(TypeReader &types, ClassId id);
/// Lets each parameter that names a file take only a temporary one.
void addPaths(TypeReader &types);

/// Notes that `base` is a base of `derived`, unless that is known.
void addBase(TypeReader &types, ClassId derived, ClassId base);

/// Adds an operation that is not public. The reference is soon invalid.
Operation &addAuxiliary(Interface &interface, std::string name,
                        std::string pattern, std::vector<Type> parameters,
                        Type result,
                        Operation::Kind kind = Operation::Expression);

} // namespace covpath::testgen::sequences
