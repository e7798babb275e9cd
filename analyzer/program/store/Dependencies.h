// Reads and writes the lists of the files that tests have used.

#pragma once

#include "store/Data.h"

namespace covpath::store {

/// What the file or folder is now.
format::Dependencies::File describeFile(const std::string &path);

/// Does nothing if it lists no run.
Error writeDependencies(StringRef folder, format::Dependencies list);

Expected<std::vector<format::Dependencies>>
readDependencies(ArrayRef<std::string> folders, Notes &damage);

/// False once its runs have all been replaced.
bool isInUse(const format::Dependencies &list, const Data &data);
Error removeUnusedDependencies(const std::string &folder, const Data &data);

} // namespace covpath::store
