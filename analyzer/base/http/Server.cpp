// An HTTP server for one user's browser, on cpp-httplib.

#include "http/Server.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/RandomNumberGenerator.h"
#include "llvm/Support/SHA256.h"

#include <csignal>
#include <httplib.h>

using namespace llvm;

namespace covpath::http {
namespace {

constexpr size_t maxBodyBytes = 1 << 20, threadCount = 16;
constexpr const char *loopback = "127.0.0.1";

class Listener : public Server {
public:
  Listener() = default;
  Listener(const Listener &) = delete;
  ~Listener() override {
    server.stop();
    if (thread.joinable())
      thread.join();
  }

  Error listen(uint16_t wanted, Handler handler) {
    std::array<uint8_t, 16> bytes{};
    if (std::error_code error = getRandomBytes(bytes.data(), bytes.size()))
      return failure("cannot make a token: {}", error.message());
    prefix = "/" + toHex(bytes, /*LowerCase=*/true) + "/";
    configure(std::move(handler));
    port = wanted == 0 ? server.bind_to_any_port(loopback)
           : server.bind_to_port(loopback, wanted) ? wanted
                                                   : -1;
    if (port < 0)
      return failure("cannot listen on port {}. It may be in use; leave --port "
                     "out for a free one",
                     wanted);
    address = fmt::format("http://{}:{}{}", loopback, port, prefix);
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &old);
    thread = std::thread([this] { server.listen_after_bind(); });
    pthread_sigmask(SIG_SETMASK, &old, nullptr);
    return Error::success();
  }

private:
  bool admits(const httplib::Request &request) const {
    std::string host = request.get_header_value("Host");
    // Hashes, so that the time taken tells nothing of the token.
    auto hashOf = [](StringRef text) {
      return SHA256::hash(arrayRefFromStringRef(text));
    };
    return (host == fmt::format("{}:{}", loopback, port) ||
            host == fmt::format("localhost:{}", port)) &&
           (!request.has_header("Origin") ||
            request.get_header_value("Origin") == "http://" + host) &&
           hashOf(StringRef(request.path).take_front(prefix.size())) ==
               hashOf(prefix);
  }

  void configure(Handler handler) {
    // The library's own options would let a second server share the port.
    server.set_socket_options([](int socket) {
      int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
    });
    server.set_tcp_nodelay(true);
    server.set_payload_max_length(maxBodyBytes);
    server.new_task_queue = [] { return new httplib::ThreadPool(threadCount); };
    server.set_default_headers(
        {{"Cache-Control", "no-store"},
         {"X-Content-Type-Options", "nosniff"},
         {"Referrer-Policy", "same-origin"},
         {"Content-Security-Policy",
          "default-src 'self'; img-src data:; style-src 'self' "
          "'unsafe-inline'; frame-ancestors 'none'"}});
    auto route = [this,
                  handler = std::move(handler)](const httplib::Request &request,
                                                httplib::Response &reply) {
      Response response =
          admits(request)
              ? handler({request.method == "POST",
                         request.path.substr(prefix.size()), request.body})
              : Response{
                    403, "text/plain",
                    "Open the whole address that covpath serve has printed.\n"};
      reply.status = response.status;
      reply.set_content(response.body, response.type + "; charset=utf-8");
    };
    server.Get(".*", route).Post(".*", route);
  }

  httplib::Server server;
  std::thread thread;
  std::string prefix;
  int port = 0;
};

} // namespace

Expected<std::unique_ptr<Server>> Server::start(uint16_t port,
                                                Handler handler) {
  auto listener = std::make_unique<Listener>();
  COVPATH_TRY(listener->listen(port, std::move(handler)));
  return listener;
}

} // namespace covpath::http
