// What the library functions that some code calls say about it.

#ifndef COVPATH_GENERATE_LIBRARIES_H
#define COVPATH_GENERATE_LIBRARIES_H

#include <set>
#include <string>
#include <vector>

namespace covpath::generate {

/// Whether all of them only compute, allocate or print. Only such code is ever
/// run with a comparison turned round, since that may be a guard.
bool hasNoEffects(const std::set<std::string> &externals);

/// Those whose results depend on the time, on chance, on files or on the
/// machine.
std::vector<std::string> unsteadyAmong(const std::set<std::string> &externals);

/// Whether one of them can read standard input.
bool readsInput(const std::set<std::string> &externals);

} // namespace covpath::generate

#endif
