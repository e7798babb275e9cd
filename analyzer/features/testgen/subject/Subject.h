// A function that gets tests.

#pragma once

#include "graph/Function.h"
#include "ir/Libc.h"
#include "ir/Modules.h"
#include "testgen/data/Slot.h"

namespace covpath::testgen {

/// A function that the harness can be asked to call.
struct Entry {
  ir::Symbol symbol;
  Signature signature;
  /// It says which arguments are legal, and lays them out in the same way.
  std::optional<std::pair<ir::Symbol, Signature>> predicate;

  std::vector<ir::Symbol> roots() const {
    return predicate ? std::vector{symbol, predicate->first}
                     : std::vector{symbol};
  }
};

struct Subject : Entry {
  FunctionId function;
  graph::CopyId copy; ///< The one that runs.
  /// Why its test must include its source; or empty, if it can link with it.
  std::string whyIncluded;
  /// The header that defines it, if that can stand in for the source.
  std::string header;
  /// The library functions that it can come to call.
  std::set<std::string> externals;

  bool needsSource() const { return !whyIncluded.empty(); }
  std::vector<std::string>
  externalsThatAre(ir::LibcFunction::Trait trait) const {
    std::vector<std::string> names;
    llvm::copy_if(externals, std::back_inserter(names), [&](StringRef name) {
      return ir::libcFunction(name).is(trait);
    });
    return names;
  }
};

} // namespace covpath::testgen
