// Posts JSON to a service. Only this file's source knows libcurl.

#pragma once

#include "support/Support.h"

namespace covpath::chat {

struct Response {
  long status = 0;       ///< 0 if no whole response has come.
  std::string body;      ///< Or else why none has.
  double retryAfter = 0; ///< In seconds, if the service says.
  bool hasTimedOut = false;
};

/// Fails unless it is a URL of HTTP or HTTPS. Returns it without any password,
/// so that it can be shown.
Expected<std::string> checkUrl(const std::string &url);

/// `key` may be empty. It follows no redirection, so the key goes nowhere else.
Response post(const std::string &url, const std::string &key,
              const std::string &body, double seconds);

} // namespace covpath::chat
