// Asks a language model for a list in JSON, through an OpenAI-style service.

#include "chat/Client.h"

#include "chat/Http.h"
#include "process/Supervisor.h"
#include "support/DebugLog.h"
#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using covpath::Clock;

namespace covpath::chat {
namespace {

constexpr char keyVariable[] = "COVPATH_MODEL_KEY";
constexpr int maxAttempts = 4, maxBadReplies = 2, cacheVersion = 1;
constexpr int maxItems = 10, maxReplyTokens = 1000;
constexpr size_t maxTakenItems = 100, maxMessageSize = 200, maxDepth = 64;
constexpr double firstWait = 0.5, maxWait = 30;

std::string &theKey() {
  static std::string key;
  return key;
}

/// A service may repeat the key, in a message or even in a reply.
std::string withoutKey(StringRef text) {
  return theKey().empty() ? text.str()
                          : join(split(text, theKey()), "[the key]");
}

/// LLVM's parser has no limit on its depth.
std::optional<json::Value> parseJson(StringRef text) {
  size_t depth = 0;
  bool isInString = false;
  for (size_t at = 0; at < text.size() && depth <= maxDepth; ++at) {
    isInString ^= text[at] == '"';
    if (isInString)
      at += text[at] == '\\' ? 1 : 0;
    else if (text[at] == '[' || text[at] == '{')
      ++depth;
    else if ((text[at] == ']' || text[at] == '}') && depth > 0)
      --depth;
  }
  return depth > maxDepth ? std::nullopt : valueOrLog(json::parse(text));
}

/// Null unless each step of the path is there. "0" is a list's first element.
const json::Value *lookUp(const json::Value *value, ArrayRef<StringRef> path) {
  for (StringRef step : path) {
    const json::Object *object = value ? value->getAsObject() : nullptr;
    const json::Array *list = value ? value->getAsArray() : nullptr;
    value = object                                  ? object->get(step)
            : list && step == "0" && !list->empty() ? &list->front()
                                                    : nullptr;
  }
  return value;
}

StringRef textAt(const std::optional<json::Value> &document,
                 ArrayRef<StringRef> path) {
  const json::Value *value = lookUp(document ? &*document : nullptr, path);
  return value ? value->getAsString().value_or("") : "";
}

/// Some models put a fence or a sentence round the object.
std::optional<json::Array> listIn(StringRef text, StringRef name) {
  std::optional<json::Value> document =
      parseJson(text.slice(text.find('{'), text.rfind('}') + 1));
  const json::Value *list = lookUp(document ? &*document : nullptr, name);
  if (!list || !list->getAsArray())
    return std::nullopt;
  const json::Array &all = *list->getAsArray();
  return json::Array(
      ArrayRef(all.data(), all.size()).take_front(maxTakenItems));
}

std::string printed(const json::Value &value) { return formatv("{0}", value); }

std::string requestFor(const Settings &settings, const Prompt &prompt,
                       int attempt) {
  json::Object list{{"type", "array"},
                    {"items", prompt.itemSchema},
                    {"minItems", 1},
                    {"maxItems", maxItems}};
  json::Value schema =
      objectSchema(json::Object{{prompt.listName, std::move(list)}});
  return printed(json::Object{
      {"model", validUtf8(settings.model)},
      {"messages", json::Array{json::Object{
                       {"role", "user"}, {"content", validUtf8(prompt.text)}}}},
      // At 0, a second try would only repeat a bad reply.
      {"temperature", attempt == 0 ? 0 : 0.7},
      {"seed", attempt},
      {"max_tokens", maxReplyTokens},
      {"response_format",
       json::Object{
           {"type", "json_schema"},
           {"json_schema", json::Object{{"name", prompt.listName},
                                        {"schema", std::move(schema)}}}}}});
}

} // namespace

json::Value objectSchema(json::Object fields) {
  std::vector<std::string> names;
  for (const auto &field : fields)
    names.push_back(field.first.str());
  llvm::sort(names);
  return json::Object{{"type", "object"},
                      {"properties", std::move(fields)},
                      {"required", names},
                      {"additionalProperties", false}};
}

void hideKey() {
  if (const char *key = getenv(keyVariable)) {
    theKey() = StringRef(key).trim();
    // Otherwise a child could still read it in /proc.
    std::fill_n(const_cast<char *>(key), strlen(key), '\0');
    unsetenv(keyVariable);
  }
}

Expected<Client> Client::create(Settings settings) {
  StringRef base = StringRef(settings.url).trim().rtrim('/');
  base.consume_back("/chat/completions");
  settings.url = base.str();
  Client client(std::move(settings));
  if (Error error = checkUrl(client.settings.url).moveInto(client.shownUrl))
    return failure("--model-url: {}", toString(std::move(error)));
  client.shownUrl = withoutKey(client.shownUrl);
  if (!all_of(theKey(), isPrint))
    return failure("{} must be one line of ASCII", keyVariable);
  return client;
}

Expected<Client::Attempt> Client::attempt(const Prompt &prompt, int number) {
  Response response =
      post(settings.url + "/chat/completions", theKey(),
           requestFor(settings, prompt, number),
           std::min(settings.seconds, secondsUntil(settings.deadline)));
  if (response.status == 0)
    return Attempt{.trouble = response.hasTimedOut
                                  ? "it has not answered in time"
                                  : "it cannot be reached: " + response.body,
                   .isOutage = true,
                   .mayRetry = !response.hasTimedOut};
  std::optional<json::Value> document = parseJson(withoutKey(response.body));
  if (response.status == 200) {
    Attempt result{
        listIn(textAt(document, {"choices", "0", "message", "content"}),
               prompt.listName)};
    result.trouble =
        textAt(document, {"choices", "0", "finish_reason"}) == "length"
            ? "its reply is cut off"
            : "its reply is not the JSON that was asked for";
    return result;
  }
  std::string message = textAt(document, {"error", "message"}).str() +
                        textAt(document, {"error"}).str() +
                        textAt(document, {"message"}).str();
  message = printable(withoutKey(message.empty() ? response.body : message)
                          .substr(0, maxMessageSize));
  std::string said = fmt::format("{}{}{}", response.status,
                                 message.empty() ? "" : ": ", message);
  if (response.status == 401 || response.status == 403)
    return failure("{} refuses {} ({}). Put the right one in {}", shownUrl,
                   theKey().empty() ? "a request without a key" : "the key",
                   said, keyVariable);
  static const Regex unknownModel(
      "model.*(not found|not exist|unknown|invalid)|(invalid|unknown|no such) "
      "model",
      Regex::IgnoreCase);
  if (response.status == 404 ||
      (response.status == 400 && unknownModel.match(message)))
    return failure("{} does not know the model '{}' ({}). Check --model, and "
                   "that --model-url ends "
                   "as in /v1",
                   shownUrl, printable(settings.model), said);
  bool isBusy =
      response.status == 408 || response.status == 429 || response.status > 500;
  return Attempt{{},
                 "it answers " + said,
                 isBusy,
                 response.status >= 500 || isBusy,
                 response.retryAfter};
}

std::string Client::cachePath(const Prompt &prompt) const {
  return fmt::format("{}/{:016x}.json", settings.cache,
                     xxHash64(fmt::format("{}\n{}\n{}", shownUrl,
                                          settings.model, prompt.identity)));
}

Expected<json::Array> Client::ask(const Prompt &prompt, Notes &notes) {
  std::string path = cachePath(prompt);
  if (std::optional<json::Array> cached =
          listIn(contentsOf(path), prompt.listName))
    return std::move(*cached);
  if (isDown)
    return json::Array();
  Attempt latest;
  for (int number = 0, badReplies = 0;
       number < maxAttempts && badReplies < maxBadReplies; ++number) {
    latest = COVPATH_TRY(attempt(prompt, badReplies));
    badReplies += latest.isOutage ? 0 : 1;
    double wait =
        latest.isOutage ? std::max(latest.wait, firstWait * (1 << number)) : 0;
    if (latest.list || !latest.mayRetry || number + 1 == maxAttempts ||
        wait > std::min(maxWait, secondsUntil(settings.deadline)))
      break;
    Clock::time_point end =
        Clock::now() + std::chrono::milliseconds(static_cast<int>(wait * 1000));
    while (Clock::now() < end && !process::DeferredStop::isPending())
      process::Supervisor::get().wait(end);
  }
  if (!latest.list) {
    isDown = latest.isOutage;
    notes.push_back(
        fmt::format("warning: going on without the model's inputs, since {}",
                    latest.trouble));
    return json::Array();
  }
  std::error_code error = sys::fs::create_directories(settings.cache);
  if (!error)
    error = writeFile(path, printed(json::Object{
                                {"format_version", cacheVersion},
                                {prompt.listName, json::Array(*latest.list)}}) +
                                "\n");
  if (error)
    notes.push_back(fmt::format("the reply is not kept in {}: {}",
                                settings.cache, error.message()));
  return std::move(*latest.list);
}

} // namespace covpath::chat
