// Serves the HTML report, and answers the queries that its page sends.
// assets/live.js is the other side.

#include "query/Live.h"

#include "http/Server.h"
#include "query/QueryReport.h"
#include "report/Json.h"
#include "scenario/Outcomes.h"
#include "scenario/Points.h"
#include "support/Paths.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <pthread.h>

using namespace llvm;

namespace covpath::query {
namespace {

/// How much longer the page's "search longer" is.
constexpr double longerFactor = 10;
constexpr std::chrono::seconds maxPollTime(20);

/// Held while a thread of the server is at work, so that a forked worker finds
/// no lock taken.
std::mutex busy;

struct Job {
  uint64_t serial = 0;
  Answer answer;
  double seconds = 0;
  std::string stage; ///< Empty once it is settled.
  uint64_t version = 0;
  bool isStarted = true, wantsTests = false;
  std::optional<json::Value> tests;
};

json::Value errorReply(Error error) {
  return json::Object{{"error", validUtf8(toString(std::move(error)))}};
}

class Service {
public:
  Service(const Subject &subject, const Engines &engines,
          const LiveSettings &settings)
      : subject(subject), engines(engines), settings(settings) {
    std::error_code error;
    for (sys::fs::recursive_directory_iterator entry(settings.site, error), end;
         !error && entry != end; entry.increment(error))
      if (entry->type() == sys::fs::file_type::regular_file)
        files[entry->path().substr(settings.site.size() + 1)] =
            contentsOf(entry->path());
  }

  http::Response handle(const http::Request &request) {
    if (!request.isPost) {
      auto file =
          files.find(request.path.empty() ? "index.html" : request.path);
      if (file == files.end())
        return {404, "text/plain", "The report has no such file.\n"};
      return {200,
              StringSwitch<const char *>(sys::path::extension(file->first))
                  .Case(".html", "text/html")
                  .Case(".css", "text/css")
                  .Default("text/javascript"),
              file->second};
    }
    std::unique_lock lock(busy);
    Expected<json::Value> body = json::parse(request.body);
    Expected<std::string> reply =
        !body ? body.takeError()
        : body->getAsObject()
            ? dispatch(request.path, *body->getAsObject(), lock)
            : failure("a request must be an object");
    return {200, "application/json",
            reply ? *reply
                  : formatv("{0}", errorReply(reply.takeError())).str()};
  }

  [[noreturn]] void work() {
    for (bool hasIdleWork = true;;) {
      std::unique_lock lock(busy);
      auto hasTask = [&] { return !job.isStarted || job.wantsTests; };
      changed.wait(lock, [&] { return hasTask() || hasIdleWork; });
      Job own = job;
      job.isStarted = true;
      job.wantsTests = isWanted = false;
      lock.unlock();
      if (own.isStarted && !own.wantsTests) {
        hasIdleWork = settings.whileIdle([&] { return isWanted.load(); });
        continue;
      }
      perform(own);
      hasIdleWork = true;
    }
  }

private:
  void perform(Job &own) {
    auto update = [&](function_ref<void()> change) {
      std::lock_guard lock(busy);
      if (job.serial == own.serial)
        change();
      changed.notify_all();
    };
    auto publish = [&](const Answer &answer, StringRef stage) {
      update([&] {
        job.answer = answer;
        job.stage = stage;
        ++job.version;
      });
    };
    auto isCancelled = [&] { return latest != own.serial; };
    Effort effort{own.seconds, isCancelled, publish};
    if (!own.isStarted)
      resolve(subject, engines, effort, own.answer);
    if (own.wantsTests && !isCancelled()) {
      Expected<scenario::Finder::Tests> tests =
          writeTests(subject, engines, effort, std::nullopt, own.answer);
      json::Value reply =
          !tests ? errorReply(tests.takeError())
          : tests->count == 0
              ? errorReply(failure("there is no input to make a test of"))
              : json::Object{{"name", validUtf8(settings.testsName)},
                             {"text", validUtf8(tests->text)},
                             {"count", tests->count}};
      update([&] { job.tests = reply; });
    }
    publish(own.answer, "");
  }

  std::string state() const {
    std::string text;
    raw_string_ostream out(text);
    report::writeDocument(out, [&](json::OStream &json) {
      json.attribute("serial", job.serial);
      json.attribute("version", job.version);
      json.attribute("stage", job.stage);
      writeFields(json, subject, job.answer);
    });
    return text;
  }

  /// For each edge of a decision, the point that stands for just that edge.
  std::string choicesOf(FunctionId id) const {
    const graph::Function &function = subject.project.functions[id];
    json::Object points;
    for (NodeId from : function.nodes.ids()) {
      const graph::Node &node = function.nodes[from];
      if (node.edges.size() < 2)
        continue;
      std::vector<NodeId> all = scenario::decisionsOn(function, node.decision);
      std::string line = fmt::format(
          "{}{}{}",
          node.decision.file == function.location.file
              ? ""
              : subject.project.files[node.decision.file].shown + ":",
          node.decision.line,
          fmt::format(".{}", find(all, from) - all.begin() + 1));
      for (const graph::Edge &edge : node.edges) {
        scenario::Probe whole{id, {node.decision.file, node.decision.line}};
        bool isWhole =
            !errorToBool(setOutcome(subject.project, 0, edge.outcome, whole)
                             .takeError()) &&
            whole.arcs == Arcs{{from, edge.to}} && all.size() == 1;
        points[fmt::format("{}-{}", static_cast<uint32_t>(from),
                           static_cast<uint32_t>(edge.to))] =
            validUtf8(fmt::format("{} {}",
                                  isWhole ? StringRef(line).rsplit('.').first
                                          : StringRef(line),
                                  edge.outcome));
      }
    }
    return formatv("{0}", json::Value(std::move(points)));
  }

  Expected<std::string> dispatch(StringRef path, const json::Object &body,
                                 std::unique_lock<std::mutex> &lock) {
    if (path == "choices" || path == "query") {
      FunctionId function = COVPATH_TRY(scenario::findFunction(
          subject.project, body.getString("function").value_or("")));
      return path == "choices" ? choicesOf(function) : startJob(function, body);
    }
    auto serial = static_cast<uint64_t>(body.getInteger("serial").value_or(0));
    auto isReplaced = [&] { return serial == 0 || job.serial != serial; };
    if (path == "answer")
      changed.wait_for(lock, maxPollTime, [&] {
        return isReplaced() ||
               std::cmp_not_equal(job.version,
                                  body.getInteger("version").value_or(0));
      });
    if (path == "tests" && !isReplaced() && !job.tests) {
      job.wantsTests = isWanted = true;
      changed.notify_all();
      changed.wait(lock, [&] { return isReplaced() || job.tests; });
    }
    if (isReplaced())
      return failure("a later query, perhaps from another tab, has taken the "
                     "place of this one");
    if (path == "answer")
      return state();
    if (path == "tests")
      return formatv("{0}", *job.tests).str();
    if (path != "save")
      return failure("there is no such request");
    COVPATH_TRY(saveQuery(subject.project, settings.queriesFile,
                          body.getString("name").value_or(""),
                          job.answer.query));
    return formatv("{0}", json::Value(json::Object{
                              {"file", validUtf8(settings.queriesFile)}}))
        .str();
  }

  Expected<std::string> startJob(FunctionId function,
                                 const json::Object &body) {
    std::vector<std::string> points;
    json::Path::Root root;
    if (const json::Value *given = body.get("points");
        !given || !fromJSON(*given, points, root))
      return failure("a query needs a list of points");
    Query query = COVPATH_TRY(
        scenario::makeQuery(subject.data, subject.project, function, points,
                            body.getBoolean("ordered").value_or(false)));
    job = {++latest,
           firstAnswer(subject.project, std::move(query)),
           settings.seconds *
               (body.getBoolean("longer").value_or(false) ? longerFactor : 1),
           "reading the traces",
           0,
           /*isStarted=*/false};
    isWanted = true;
    changed.notify_all();
    return state();
  }

  const Subject &subject;
  const Engines &engines;
  const LiveSettings &settings;
  std::map<std::string, std::string> files;
  Job job; ///< `busy` guards it.
  std::condition_variable changed;
  std::atomic<uint64_t> latest = 0;   ///< The job's serial.
  std::atomic<bool> isWanted = false; ///< The job has work for the main thread.
};

} // namespace

Error serve(const Subject &subject, const Engines &engines,
            const LiveSettings &settings) {
  Service service(subject, engines, settings);
  auto unlock = [] { busy.unlock(); };
  pthread_atfork([] { busy.lock(); }, unlock, unlock);
  std::unique_ptr<http::Server> server = COVPATH_TRY(http::Server::start(
      settings.port, std::bind_front(&Service::handle, &service)));
  settings.onReady(server->address);
  service.work();
}

} // namespace covpath::query
