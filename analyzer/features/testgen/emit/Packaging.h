// Says what a file of tests includes, and what it links with.

#pragma once

#include "testgen/emit/BuildCommand.h"
#include "testgen/emit/FileWriter.h"
#include "testgen/emit/Headers.h"

namespace covpath::testgen {

/// A table, and the function that it tests.
struct SubjectTable {
  const Subject *subject;
  Table table;
};

class Packager {
public:
  Packager(const Context &context, const Subjects &subjects,
           Destination destination)
      : destination(std::move(destination)), context(context),
        modules(context.data, subjects.maps, subjects.hosts) {}

  /// `needs` are those of any sequences that the file will hold too.
  Expected<TestFile> package(ArrayRef<SubjectTable> entries,
                             const Recipe &recipe, Needs needs = {});

  const Destination destination;

private:
  const Headers &headersOf(const Subject &subject);
  std::string publicHeader(const Subject &subject, const std::string &path);
  bool isProgram(MapId map) const;
  void includeSource(const Subject &subject, TestFile &file);
  void includeDefinition(const Subject &subject, const Recipe &recipe,
                         TestFile &file);
  bool includeDeclaration(const Subject &subject, TestFile &file);

  const Context &context;
  ir::Modules modules;
  std::map<MapId, Headers> headers;
};

/// Refuses the functions of C whose source a test in C++ cannot include.
Error refuseUnfitForCxx(const Context &context, Subjects &subjects);

/// Refuses each function that means another type by a name than an earlier one.
void refuseClashingTypes(const Context &context, Subjects &subjects);

} // namespace covpath::testgen
