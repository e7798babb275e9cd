// The options of `covpath generate` that name a language model.

#include "ModelOptions.h"

#include "support/Clock.h"
#include "support/Lines.h"

using namespace llvm;

namespace covpath::tool {
namespace {

/// Of `--total-budget`. A slow model must leave the search some time.
constexpr double modelShare = 0.8;

} // namespace

void ModelOptions::addTo(po::options_description &options) {
  po::options_description group(
      "Inputs from a language model (off unless --model-url is given)");
  group.add_options()("model-url", value(url, "URL"),
                      "an OpenAI-style service, such as "
                      "http://127.0.0.1:8080/v1, which is sent "
                      "the code. Its key is in COVPATH_MODEL_KEY")(
      "model", value(model, "NAME"), "the model, as the service names it")(
      "statement", value(statement, "FILE"),
      "what the code should do. With --program, its ranges such as 1 <= n <= 9 "
      "are also limits")("topic", value(topic, "TEXT"),
                         "what the exercise is about, such as recursion")(
      "model-timeout", value(timeout, "SECONDS"),
      "for one request (default: 120)")(
      "model-cache", value(cache, "FOLDER"),
      "where replies are kept (default: covpath-replies)");
  options.add(group);
}

Error ModelOptions::applyTo(testgen::Options &options) {
  if (!statement.empty())
    options.statement = COVPATH_TRY(readText(statement));
  if (StringRef(options.statement).contains('\0') ||
      options.statement.starts_with("%PDF"))
    return failure(
        "{} is not text. Save the statement as plain text or Markdown",
        statement);
  if (url.empty()) {
    if (!model.empty() || !topic.empty())
      note("no model is asked, since there is no --model-url");
    return Error::success();
  }
  if (model.empty())
    return failure("--model-url needs the model's name. Give it with --model");
  chat::Settings settings{
      url, model, cache, COVPATH_TRY(parseSeconds("--model-timeout", timeout))};
  if (settings.seconds == 0)
    return failure("--model-timeout must be more than 0");
  if (options.effort.deadline)
    settings.deadline = after(modelShare * options.effort.totalSeconds);
  adviser = {COVPATH_TRY(chat::Client::create(settings)), options.statement,
             topic};
  options.adviser = &*adviser;
  note(fmt::format("asking {} at {}, which is sent the code", model,
                   adviser->client.shownUrl));
  return Error::success();
}

} // namespace covpath::tool
