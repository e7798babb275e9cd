// Recognises test code.

#include "graph/TestCode.h"

#include "graph/Names.h"

#include "llvm/Support/Path.h"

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

/// The names that the macros of GoogleTest, Boost.Test, Catch2 and doctest give
/// a test's body, and one that `covpath generate` writes.
bool isFrameworkTest(StringRef symbol) {
  return symbol.ends_with("8TestBodyEv") ||
         symbol.ends_with("11test_methodEv") ||
         any_of(std::array{"C_A_T_C_H_T_E", "C_A_T_C_H____T_E",
                           "CATCH2_INTERNAL_TE", "DOCTEST_ANON_FUNC_",
                           "DOCTEST_ANON_TMP_", "DOCTEST_ANON_CLASS_",
                           "covpath_start_row"},
                [&](StringRef part) { return symbol.contains(part); });
}

} // namespace

bool isFrameworkFile(StringRef file) {
  return liesIn(file, {"googletest", "googlemock", "gtest", "gmock", "catch2",
                       "doctest"}) ||
         file.contains("boost/test/") ||
         is_contained({"catch.hpp", "catch_amalgamated.hpp",
                       "catch_amalgamated.cpp", "doctest.h", "unity.c",
                       "unity_fixture.c", "unity_memory.c", "cmocka.c"},
                      path::filename(file));
}

TestCode::TestCode(const store::Data &data, const Files &files) {
  for (const store::Recording &recording : data.recordings)
    if (recording.info.header.caseKind >= format::FunctionCase)
      caseNames.insert(recording.info.test);
  for (FileId id : files.ids()) {
    const SourceFile &file = files[id];
    if (isFrameworkFile(file.shown))
      frameworks.insert(id);
    else if (file.shown != file.path &&
             liesIn(file.shown, {"test", "tests", "testing"}))
      testFiles.insert(id);
  }
  for (store::MapId map : data.maps.ids()) {
    for (const format::Function &function : data.maps[map].module.functions) {
      FileId file = files.find(map, function.place.file);
      if (!holdsTests(file) && isTest(function))
        testFiles.insert(file);
    }
  }
}

bool TestCode::isTest(const format::Function &function) const {
  if (function.runsTests || isFrameworkTest(function.symbol))
    return true;
  return !caseNames.empty() &&
         caseNames.contains(Name(function.symbol).qualified);
}

} // namespace covpath::graph
