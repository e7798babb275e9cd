// Finds what each recorded program or shared library has become in a new build.

#pragma once

#include "store/Data.h"
#include "support/Filter.h"

namespace covpath::changes {

struct Successor {
  uint64_t image;
  std::vector<MapId> before;
  uint64_t code = 0;    ///< What `store::describeFile` said of the old file.
  store::Binary binary; ///< Without maps, if there is none.
  /// Why all that ran the image must run again, apart from its maps; or empty.
  std::string cause;
  /// Likewise, for a test whose files were not recorded, if it started before
  /// the time given.
  std::vector<std::pair<uint64_t, std::string>> doubts;
};

/// `recorded` holds the files that the tests have used. The changes of files
/// that `trusted` matches do not count.
std::vector<Successor>
findSuccessors(const store::Data &data, ArrayRef<store::Binary> build,
               ArrayRef<format::Dependencies::File> recorded, Filter &trusted);

/// Relative to the current folder, if it lies below that.
std::string shownPath(StringRef path);

/// The names by which a pattern can mean the file.
std::vector<std::string> spellingsOf(StringRef path);

} // namespace covpath::changes
