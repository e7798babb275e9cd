// What all subcommands share.

#include "Command.h"

#include "support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace covpath::tool {
namespace {

Error finish(raw_fd_ostream &out, StringRef name) {
  out.flush();
  std::error_code error = out.error();
  out.clear_error();
  return error ? failure("cannot write {}: {}", name, error.message())
               : Error::success();
}

} // namespace

void note(StringRef text) { errs() << "covpath: " + printable(text) + "\n"; }

void flush(Notes &notes) {
  for (const std::string &text : std::exchange(notes, {}))
    note(text);
}

std::string suggestion(StringRef given, ArrayRef<std::string> known) {
  auto distance = [&](const std::string &name) {
    return given.edit_distance(name);
  };
  const auto *nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > 2)
    return "";
  return fmt::format(" Did you mean {}?", *nearest);
}

Expected<double> parseSeconds(StringRef option, StringRef given) {
  constexpr double most = 1e9;
  double seconds = 0;
  if (given.getAsDouble(seconds) || !(seconds >= 0 && seconds <= most))
    return failure("{} cannot be '{}'. Give a number of seconds", option,
                   given);
  return seconds;
}

Expected<size_t> parseJobs(StringRef given) {
  size_t count = hardware_concurrency().compute_thread_count();
  if (!given.empty() && (given.getAsInteger(10, count) || count == 0))
    return failure("--jobs cannot be '{}'. Give a whole number from 1", given);
  return count;
}

Expected<std::pair<size_t, size_t>> parseShard(StringRef given) {
  auto [first, second] = given.split('/');
  size_t index = 0, count = 0;
  if (first.getAsInteger(10, index) || second.getAsInteger(10, count) ||
      index == 0 || index > count)
    return failure("--shard cannot be '{}'. Give I/N, with I from 1 to N",
                   given);
  return std::pair(index - 1, count);
}

Error writeOutput(const std::string &path,
                  function_ref<void(raw_ostream &)> write) {
  if (path.empty() || path == "-") {
    outs().enable_colors(outs().has_colors() &&
                         sys::Process::GetEnv("NO_COLOR").value_or("").empty());
    write(outs());
    return finish(outs(), "the output");
  }
  // A link, a pipe or a device is written in place.
  sys::fs::file_status status;
  bool inPlace = !sys::fs::status(path, status, /*follow=*/false) &&
                 !sys::fs::is_regular_file(status);
  std::string partial = inPlace ? path
                                : fmt::format("{}.{}.partial", path,
                                              sys::Process::getProcessId());
  std::error_code problem;
  raw_fd_ostream out(partial, problem);
  if (problem)
    return failure("cannot write {}: {}", path, problem.message());
  out.enable_colors(false);
  write(out);
  Error error = finish(out, path);
  if (inPlace)
    return error;
  if (!error && sys::fs::exists(status))
    error = errorCodeToError(
        sys::fs::setPermissions(partial, status.permissions()));
  if (!error)
    error = errorCodeToError(sys::fs::rename(partial, path));
  if (error)
    std::remove(partial.c_str());
  return error;
}

} // namespace covpath::tool
