// The options of `ctest` that the user gives after `--`.

#include "run/CTestOptions.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace covpath::run {
namespace {

using Names = std::initializer_list<StringRef>;

// clang-format off
const Names choosers{
    "-R", "--tests-regex", "-E", "--exclude-regex", "-L", "--label-regex",
    "-LE", "--label-exclude", "-I", "--tests-information", "-U", "--union",
    "-FA", "--fixture-exclude-any", "-FS", "--fixture-exclude-setup",
    "-FC", "--fixture-exclude-cleanup", "-C", "--build-config",
    "--rerun-failed", "--tests-from-file", "--exclude-from-file"};
/// They change neither what runs nor how it is judged.
const Names harmless{
    "-V", "--verbose", "-VV", "--extra-verbose", "-Q", "--quiet", "--progress",
    "--output-on-failure", "--no-label-summary", "--no-subproject-summary",
    "--no-compress-output", "--force-new-ctest-process", "--no-tests"};
const Names switches{"-U", "--union", "--rerun-failed"};
// clang-format on

/// Splits `--timeout=5`, `-j4` and `-CDebug`. Otherwise the value is empty.
std::pair<StringRef, StringRef> splitOption(StringRef word) {
  if (word.starts_with("--"))
    return word.split('=');
  if (!is_contained(choosers, word) &&
      is_contained({"-j", "-C", "-R", "-E", "-L"}, word.take_front(2)))
    return {word.take_front(2), word.drop_front(2)};
  return {word, ""};
}

} // namespace

Expected<CTestOptions> readCTestOptions(const format::Texts &arguments) {
  CTestOptions options;
  for (size_t at = 0; at < arguments.size(); ++at) {
    auto [name, value] = splitOption(arguments[at]);
    if (is_contained(harmless, name))
      continue;
    bool isParallel = name == "-j" || name == "--parallel";
    if (!isParallel && name != "--timeout" && !is_contained(choosers, name))
      return failure(
          "covpath cannot honour ctest's option {}. It follows those "
          "that choose tests, and -C, -j and --timeout",
          name);
    if (is_contained(switches, name)) {
      options.selection.push_back(name.str());
      continue;
    }
    if (value.empty() && at + 1 < arguments.size() &&
        (!isParallel || all_of(arguments[at + 1], isDigit)))
      value = arguments[++at];
    double seconds = 0;
    if (isParallel ? !value.empty() && value.getAsInteger(10, options.parallel)
                   : name == "--timeout" &&
                         (value.getAsDouble(seconds) || !(seconds >= 0)))
      return failure("ctest's option {} cannot be '{}'. Give a number", name,
                     value);
    if (name == "--timeout")
      options.timeoutMicroseconds = std::ceil(std::min(seconds, 1e9) * 1e6);
    else if (!isParallel)
      append_range(options.selection, format::Texts{name.str(), value.str()});
    if (name == "-C" || name == "--build-config")
      options.configuration = value;
  }
  return options;
}

} // namespace covpath::run
