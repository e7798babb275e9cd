// Posts JSON to a service.

#include "chat/Http.h"

#include "process/Supervisor.h"

#include <curl/curl.h>

namespace covpath::chat {
namespace {

constexpr size_t maxBodyBytes = 4 << 20;
constexpr long connectSeconds = 10;

size_t append(char *bytes, size_t, size_t size, void *body) {
  auto &text = *static_cast<std::string *>(body);
  return text.append(bytes, size).size() > maxBodyBytes ? 0 : size;
}

int isInterrupted(void *, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return process::DeferredStop::isPending() ? 1 : 0;
}

} // namespace

Expected<std::string> checkUrl(const std::string &url) {
  std::unique_ptr<CURLU, void (*)(CURLU *)> parts(curl_url(), curl_url_cleanup);
  char *text = nullptr;
  if (!(url.starts_with("http://") || url.starts_with("https://")) ||
      curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl_url_set(parts.get(), CURLUPART_PASSWORD, nullptr, 0) != CURLUE_OK ||
      curl_url_get(parts.get(), CURLUPART_URL, &text, 0) != CURLUE_OK)
    return failure("it is no URL such as http://127.0.0.1:8080/v1");
  std::string shown = text;
  curl_free(text);
  return shown;
}

Response post(const std::string &url, const std::string &key,
              const std::string &body, double seconds) {
  std::unique_ptr<CURL, void (*)(CURL *)> handle(curl_easy_init(),
                                                 curl_easy_cleanup);
  std::unique_ptr<curl_slist, void (*)(curl_slist *)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"),
      curl_slist_free_all);
  // Otherwise it waits for leave to send a long request.
  curl_slist_append(headers.get(), "Expect:");
  if (!key.empty())
    curl_slist_append(headers.get(), ("Authorization: Bearer " + key).c_str());
  Response response;
  CURL *curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response.body);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, isInterrupted);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connectSeconds);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS,
                   static_cast<long>(std::clamp(seconds, 0.001, 1e6) * 1000));
  // A local service must not be reached through a proxy.
  if (!getenv("no_proxy") && !getenv("NO_PROXY"))
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "localhost,127.0.0.1,::1");
  if (CURLcode code = curl_easy_perform(curl); code != CURLE_OK)
    return {0, curl_easy_strerror(code), 0, code == CURLE_OPERATION_TIMEDOUT};
  curl_off_t wait = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &wait);
  response.retryAfter = static_cast<double>(wait);
  return response;
}

} // namespace covpath::chat
