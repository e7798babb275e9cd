// Spreads a change through what has no probes: variables, virtual tables, the
// standard library's templates and the functions that the compiler writes.
// It stops at a measured function, since a trace shows whether that ran.

#pragma once

#include "versions/NodeMatch.h"

namespace covpath::versions {

/// Why each symbol that files share no longer does what it did.
using SharedCauses = llvm::StringMap<std::string>;

/// "parse changed".
std::string changedText(const std::string &symbol);

/// Adds the shared symbols that the two lists of modules define differently.
void addRedefinitions(ArrayRef<const Digest *> before,
                      ArrayRef<const Digest *> after, SharedCauses &shared);

/// Gives each symbol that uses one with a cause that cause.
void spread(const Digest &digest, Causes &causes);

/// For code of `before` that now lies in `after`. If it has moved there from
/// another file, `leftBehind` is what that file is now.
Causes causesIn(const Digest &before, const Digest &after,
                const SharedCauses &shared, const Digest *leftBehind = nullptr);

/// Why a program with this module may do anything else from its start; or
/// empty. `file` names the module.
std::string startupCause(const Digest &before, const Digest &after,
                         const Causes &causes, StringRef file);

/// The test functions whose framework now makes or finds them differently, as
/// when a member of their fixture starts with another value.
Causes reregisteredIn(const Digest &before, const Digest &after,
                      const Causes &causes);

} // namespace covpath::versions
