// Asks a language model for a list in JSON, through an OpenAI-style service.

#pragma once

#include "support/Clock.h"
#include "support/Support.h"

#include "llvm/Support/JSON.h"

namespace covpath::chat {

/// Takes the key out of the environment, so that no child sees it. Call this
/// before any starts.
void hideKey();

struct Settings {
  std::string url, model;
  std::string cache; ///< The folder of the replies.
  double seconds;    ///< For one request.
  /// It neither waits nor tries again after this.
  Clock::time_point deadline = Clock::time_point::max();
};

/// The schema of an object that has just these fields, each with its schema.
llvm::json::Value objectSchema(llvm::json::Object fields);

struct Prompt {
  std::string text;
  std::string listName; ///< The reply is an object with this one field.
  llvm::json::Value itemSchema = nullptr;
  /// Two prompts with the same identity share their reply.
  std::string identity;
};

class Client {
public:
  /// Fails if the URL or the key is malformed.
  static Expected<Client> create(Settings settings);

  /// Fails only if the service refuses the key or does not know the model. Any
  /// other trouble gives a note and an empty list.
  Expected<llvm::json::Array> ask(const Prompt &prompt, Notes &notes);

  std::string shownUrl;

private:
  explicit Client(Settings settings) : settings(std::move(settings)) {}

  struct Attempt {
    std::optional<llvm::json::Array> list;
    std::string trouble;
    bool isOutage = false, mayRetry = true;
    double wait = 0;
  };
  Expected<Attempt> attempt(const Prompt &prompt, int number);
  std::string cachePath(const Prompt &prompt) const;

  Settings settings;
  bool isDown = false; ///< So it is not asked again.
};

} // namespace covpath::chat
