// A function that gets tests.

#ifndef COVPATH_GENERATE_SUBJECT_H
#define COVPATH_GENERATE_SUBJECT_H

#include "graph/Function.h"
#include "harness/Code.h"
#include "signature/Guesses.h"

namespace covpath::generate {

struct Subject {
  graph::FunctionId function;
  graph::CopyId copy; ///< The one that runs.
  harness::Entry entry;
  std::vector<signature::Basis> bases; ///< One for each parameter.
  /// Why its test must include its source; or empty, if it can link with it.
  std::string whyIncluded;
  /// The header that defines it, if that can stand in for the source.
  std::string header;
  /// The library functions that it can come to call.
  std::set<std::string> externals;

  bool needsSource() const { return !whyIncluded.empty(); }
  signature::Signature &signature() { return entry.signature; }
  const signature::Signature &signature() const { return entry.signature; }
};

struct Refusal {
  std::string function, reason;
};

} // namespace covpath::generate

#endif
