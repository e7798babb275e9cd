// Which recorded tests a new build can make do anything else, and why.

#pragma once

#include "changes/Successors.h"
#include "store/Carrying.h"
#include "suite/Tests.h"

#include "llvm/ADT/SetVector.h"

namespace covpath::changes {

using Reasons = llvm::SetVector<std::string, std::vector<std::string>,
                                std::set<std::string>>;

struct Impact {
  std::unique_ptr<store::Data> data; ///< With the maps of both builds.
  std::vector<format::Dependencies> dependencies;
  std::vector<Successor> successors;
  store::Renumberings renumberings;
  /// What the recordings and the runs show by themselves.
  std::map<const store::Recording *, Reasons> ofRecording;
  std::map<uint64_t, Reasons> ofRun;
  std::set<uint64_t>
      due; ///< The runs that an earlier selection has not repeated.
  /// Those that loaded an image which has changed.
  std::set<const store::Recording *> outdated;
};

struct ImpactRequest {
  std::vector<std::string> folders;
  /// The new build. Without any, it is the files that the tests have used.
  std::vector<std::string> binaries;
  std::vector<std::string> trusted; ///< Globs of files to take as unchanged.
};

Expected<Impact> findImpact(const ImpactRequest &request, Notes &notes);

} // namespace covpath::changes
