// Tells a project's product from the code that comes with it.

#include "graph/TestCode.h"

#include "graph/Names.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace covpath::graph {
namespace {

bool liesIn(StringRef file, std::initializer_list<StringRef> folders) {
  StringRef parent = path::parent_path(file);
  return std::any_of(
      path::begin(parent), path::end(parent),
      [&](StringRef folder) { return is_contained(folders, folder.lower()); });
}

/// The names that the macros of GoogleTest, Catch2 and doctest give
/// a test's body, and one that `covpath generate` writes.
bool isFrameworkTest(const std::string &symbol) {
  auto hasMark = [](StringRef name) {
    return any_of(std::array{"C_A_T_C_H_T_E", "C_A_T_C_H____T_E",
                             "CATCH2_INTERNAL_TE", "DOCTEST_ANON_FUNC_",
                             "DOCTEST_ANON_TMP_", "DOCTEST_ANON_CLASS_",
                             "covpath_start_row"},
                  [&](StringRef part) { return name.contains(part); });
  };
  if (!hasMark(symbol))
    return StringRef(symbol).ends_with("8TestBodyEv");
  // A template of the product that is given a test's lambda has that test's
  // name among its arguments.
  std::string scopes = Name(symbol).scopes();
  return hasMark(scopes) && !StringRef(scopes).starts_with("_Z");
}

/// As `test.c`, `parse_test.c` or `TestParser.cpp` is.
bool isNamedForTests(StringRef file) {
  static const Regex name("(^|[-_.])(unit)?[Tt]ests?($|[-_.0-9A-Z])|Tests?$");
  return name.match(path::stem(file));
}

Purpose purposeByPath(const SourceFile &file) {
  if (isFrameworkFile(file.shown))
    return Purpose::Framework;
  // The names of the folders above the root say nothing about a project.
  if (file.shown == file.path)
    return liesIn(file.path, {"_deps"}) ? Purpose::Side : Purpose::Product;
  if (liesIn(file.shown, {"test", "tests", "testing", "testsuite", "unittest",
                          "unittests", "unit_tests", "unit-tests"}))
    return Purpose::Tests;
  // Further down, most of these words could as well name a part of the product.
  auto [top, rest] = StringRef(file.shown).split('/');
  bool isSide =
      liesIn(file.shown, {"_deps", "third_party", "third-party", "thirdparty",
                          "3rdparty"}) ||
      (!rest.empty() &&
       is_contained({"example", "examples", "sample", "samples", "demo",
                     "demos", "bench", "benchmark", "benchmarks", "fuzz",
                     "fuzzers", "fuzzing", "doc", "docs", "vendor", "external",
                     "extern", "subprojects"},
                    top.lower()));
  return isSide ? Purpose::Side : Purpose::Product;
}

} // namespace

bool isFrameworkFile(StringRef file) {
  return liesIn(file, {"googletest", "googlemock", "gtest", "gmock", "catch2",
                       "doctest"}) ||
         file.contains("boost/test/") ||
         is_contained({"catch.hpp", "catch_amalgamated.hpp",
                       "catch_amalgamated.cpp", "doctest.h", "doctest.hpp",
                       "unity.c", "unity_fixture.c", "unity_memory.c",
                       "cmocka.c", "covpath.h"},
                      path::filename(file));
}

TestCode::TestCode(const store::Data &data, const Files &files) {
  for (const store::Recording &recording : data.recordings)
    if (format::isNamedForFunction(recording.info.header.caseKind))
      caseNames.insert(recording.info.test);
  for (FileId id : files.ids())
    purposes.add(purposeByPath(files[id]));
  for (const store::Map &map : data.maps)
    for (const format::Function &function : map.module.functions)
      usesBoostTest |= StringRef(function.symbol).contains("_invoker") ||
                       StringRef(function.symbol).contains("5boost9unit_test");
  for (MapId map : data.maps.ids()) {
    for (const format::Function &function : data.maps[map].module.functions) {
      FileId file = files.find(map, function.place.file);
      Purpose &purpose = purposes[file];
      if (purpose < Purpose::Tests &&
          (isTest(function) ||
           (function.symbol == "main" && isNamedForTests(files[file].path))))
        purpose = Purpose::Tests;
    }
  }
}

bool TestCode::isTest(const format::Function &function) const {
  if (function.runsTests || isFrameworkTest(function.symbol) ||
      (usesBoostTest && function.symbol.ends_with("11test_methodEv")))
    return true;
  return !caseNames.empty() &&
         caseNames.contains(Name(function.symbol).qualified);
}

} // namespace covpath::graph
