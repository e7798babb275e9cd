// Logs for whoever debugs covpath. They are written only if the variable
// COVPATH_DEBUG names a folder for them.

#pragma once

#include "support/Support.h"

namespace covpath {

bool isDebugging();

/// Makes the folder, if debugging.
Error prepareDebugFolder();

/// One file of the folder. Several processes can append to it at once.
class DebugLog {
public:
  DebugLog() = default;
  /// `topic` can be any text, such as a function's symbol.
  DebugLog(StringRef topic, StringRef extension);

  /// False unless debugging. Test it first where the text is costly to make.
  explicit operator bool() const { return out != nullptr; }

  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> text, Arguments &&...arguments) {
    if (out)
      *out << fmt::format(text, std::forward<Arguments>(arguments)...) + "\n";
  }

private:
  std::unique_ptr<llvm::raw_fd_ostream> out;
};

/// For a failure that covpath can do without: its cause goes to `errors.log`.
void logFailure(StringRef cause);

template <typename T> std::optional<T> valueOrLog(Expected<T> result) {
  if (result)
    return std::move(*result);
  logFailure(toString(result.takeError()));
  return std::nullopt;
}

} // namespace covpath
