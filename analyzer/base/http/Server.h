// An HTTP server for one user's browser. Only this folder knows the library.
//
// It listens on loopback. Each path starts with a random token, so that no
// other user of the machine can call it. It checks Host and Origin, so that no
// other site in the browser can.

#pragma once

#include "support/Support.h"

#include <functional>
#include <memory>

namespace covpath::http {

struct Request {
  bool isPost;
  std::string path; ///< What follows the token and its slash.
  std::string body;
};

struct Response {
  int status = 200;
  std::string type, body;
};

class Server {
public:
  /// It runs in threads that take no signals, and on several at once.
  using Handler = std::function<Response(const Request &)>;

  /// Port 0 stands for any that is free.
  static Expected<std::unique_ptr<Server>> start(uint16_t port,
                                                 Handler handler);
  virtual ~Server() = default;

  std::string address; ///< With the token, and a slash at its end.
};

} // namespace covpath::http
