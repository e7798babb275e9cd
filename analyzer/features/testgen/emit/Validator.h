// Finds the file that holds the most tests and still builds and passes.

#pragma once

#include "testgen/emit/Packaging.h"
#include "testgen/emit/Trial.h"

namespace covpath::testgen {

/// A file passes only if both of its lists are empty.
struct Validated {
  std::string text;
  Complaints refusals; ///< Of the tables that it must do without.
  RowComplaints wrongRows;
};

class Validator {
public:
  /// One row may take `rowSeconds`.
  Validator(const Context &context, const Subjects &subjects, Style style,
            const std::string &path, double rowSeconds);

  Expected<Validated> validate(ArrayRef<SubjectTable> entries);

  /// The command that builds and runs a file that exists: its own, unless the
  /// file has been renamed. `entries` are some of its tables.
  Expected<std::string> commandFor(const std::string &text,
                                   ArrayRef<SubjectTable> entries,
                                   Notes &notes);

  /// Tries a file whose tables for `entries` have new answers. Returns what is
  /// wrong with it; or nothing.
  Expected<std::string> validateUpdate(const std::string &text,
                                       StringRef command,
                                       ArrayRef<SubjectTable> entries,
                                       size_t rows);

  const Destination &destination() const { return packager.destination; }

  /// That with which the latest file has passed.
  const Recipe &finalRecipe() const { return recipe; }

  /// GoogleTest is not installed, so the rows were tried without it.
  bool lacksFramework = false;

private:
  Expected<Trial> tryOnce(ArrayRef<SubjectTable> entries);
  Expected<Trial> attempt(ArrayRef<SubjectTable> entries);
  Error sift(std::vector<SubjectTable> pending,
             std::vector<SubjectTable> &accepted, Validated &validated);
  Expected<Validated> siftAll(ArrayRef<SubjectTable> entries);

  Packager packager;
  Recipe recipe;
  const process::Confinement &confinement;
  double rowSeconds;
};

} // namespace covpath::testgen
