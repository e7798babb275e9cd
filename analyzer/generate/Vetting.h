// Finds the file that holds the most tests and still builds and passes.

#ifndef COVPATH_GENERATE_VETTING_H
#define COVPATH_GENERATE_VETTING_H

#include "generate/Packaging.h"
#include "generate/Trial.h"

namespace covpath::generate {

/// A file passes only if both of its lists are empty.
struct Vetted {
  std::string text;
  testfile::Complaints refusals; ///< Of the tables that it must do without.
  testfile::RowComplaints wrongRows;
};

class Vetter {
public:
  /// One row may take `rowSeconds`.
  Vetter(const Workshop &workshop, const Selection &selection,
         testfile::Style style, const std::string &path, double rowSeconds);

  llvm::Expected<Vetted> vet(llvm::ArrayRef<Entry> entries);

  /// Tries a file whose tables for `entries` have new answers. Returns what is
  /// wrong with it; or nothing.
  llvm::Expected<std::string> vetRenewed(const std::string &text,
                                         llvm::ArrayRef<Entry> entries,
                                         size_t rows, Notes &notes);

  /// GoogleTest is not installed, so the rows were tried without it.
  bool lacksFramework = false;

private:
  llvm::Expected<Trial> tryOnce(llvm::ArrayRef<Entry> entries);
  llvm::Expected<Trial> attempt(llvm::ArrayRef<Entry> entries);
  llvm::Error sift(std::vector<Entry> pending, std::vector<Entry> &accepted,
                   Vetted &vetted);
  llvm::Expected<Vetted> siftAll(llvm::ArrayRef<Entry> entries);

  Packager packager;
  Recipe recipe;
  double rowSeconds;
};

} // namespace covpath::generate

#endif
