// What trials have shown, and its files in the data folder.
//
// A result names its test by a fingerprint, and lists the other code that ran.
// So it lapses by itself once an edit could have changed it.

#pragma once

#include "format/Kills.h"
#include "store/Data.h"

#include "llvm/ADT/DenseSet.h"

namespace covpath::mutate {

/// As in `format::Fate`, but with the hashes themselves.
struct Fate {
  llvm::DenseSet<uint64_t> killers, spared, functions;
};

class Ledger {
public:
  /// Reads the files that compare output, or those that do not. If that is not
  /// given, the newest file decides. Damaged files go into the notes.
  Error read(const store::Data &data, ArrayRef<std::string> folders,
             std::optional<bool> wantsOutput, Notes &notes);
  /// Each shard has a file of its own, so that their folders merge. Shard 0
  /// stands for the whole, and replaces the others.
  Error write(StringRef folder, uint64_t shard) const;

  bool comparesOutput = false;
  std::map<uint64_t, format::Survey> surveys; ///< By `Target::key`.
  std::map<uint64_t, Fate> fates;             ///< By `Mutant::id`.

private:
  void add(format::Kills file, const store::Data &data,
           const llvm::DenseSet<uint64_t> &functions);

  std::vector<uint64_t> shardsRead;
};

} // namespace covpath::mutate
