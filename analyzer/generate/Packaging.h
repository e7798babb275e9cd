// Says what a file of tests includes, and what it links with.

#ifndef COVPATH_GENERATE_PACKAGING_H
#define COVPATH_GENERATE_PACKAGING_H

#include "generate/BuildCommand.h"
#include "generate/Headers.h"
#include "testfile/FileWriter.h"

namespace covpath::generate {

/// A table, and the function that it tests.
struct Entry {
  const Subject *subject;
  testfile::Table table;
};

class Packager {
public:
  Packager(const Workshop &workshop, const Selection &selection,
           Destination destination)
      : destination(std::move(destination)), workshop(workshop),
        modules(workshop.data, selection.maps, selection.hosts) {}

  llvm::Expected<testfile::TestFile> package(llvm::ArrayRef<Entry> entries,
                                             const Recipe &recipe);

  const Destination destination;

private:
  const Headers &headersOf(const Subject &subject);
  std::string publicHeader(const Subject &subject, const std::string &path);
  bool isProgram(store::MapId map) const;
  void includeSource(const Subject &subject, testfile::TestFile &file);
  void includeDefinition(const Subject &subject, const Recipe &recipe,
                         testfile::TestFile &file);
  bool includeDeclaration(const Subject &subject, testfile::TestFile &file);

  const Workshop &workshop;
  harness::Modules modules;
  std::map<store::MapId, Headers> headers;
};

/// Refuses the functions of C whose source a test in C++ cannot include.
llvm::Error refuseUnfitForCxx(const Workshop &workshop, Selection &selection);

/// Refuses each function that means another type by a name than an earlier one.
void refuseClashingTypes(const Workshop &workshop, Selection &selection);

} // namespace covpath::generate

#endif
