// Logs for whoever debugs covpath.

#include "support/DebugLog.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace covpath {
namespace {

std::string debugFolder() {
  return sys::Process::GetEnv("COVPATH_DEBUG").value_or("");
}

} // namespace

bool isDebugging() { return !debugFolder().empty(); }

Error prepareDebugFolder() {
  std::string folder = debugFolder();
  if (folder.empty())
    return Error::success();
  std::error_code error = sys::fs::create_directories(folder);
  if (!error)
    error = sys::fs::access(folder + "/.", sys::fs::AccessMode::Write);
  return error ? failure("COVPATH_DEBUG must name a folder for logs, but {} "
                         "cannot be written: {}",
                         folder, error.message())
               : Error::success();
}

DebugLog::DebugLog(StringRef topic, StringRef extension) {
  constexpr size_t maxNameSize = 200;
  if (!isDebugging())
    return;
  std::string name = topic.take_front(maxNameSize).str();
  std::ranges::replace_if(name, std::not_fn(isAlnum), '_');
  std::error_code error;
  out = std::make_unique<raw_fd_ostream>(
      fmt::format("{}/{}.{}", debugFolder(), name, extension), error,
      sys::fs::OF_Append);
  if (error)
    out.reset();
  else
    out->SetUnbuffered();
}

void logFailure(StringRef cause) {
  DebugLog("errors", "log").line("{}", cause);
}

} // namespace covpath
