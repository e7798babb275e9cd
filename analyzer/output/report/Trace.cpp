// Shows what one test ran, in order.

#include "report/Trace.h"

#include "graph/Copies.h"
#include "graph/Replay.h"
#include "report/Json.h"
#include "report/Sentences.h"
#include "report/Table.h"

using namespace llvm;
using covpath::graph::Stretch;

namespace covpath::report {
namespace {

/// Deeper calls are shown with a number instead of more indentation.
constexpr uint32_t maxIndent = 24;

/// Replays all recordings of a test, and numbers their threads in one series.
class TestListener : public graph::ReplayListener {
public:
  explicit TestListener(const TraceSource &source) : source(source) {}

  /// Returns whether the trace is complete.
  bool run(Notes &notes) {
    size_t before = notes.size();
    bool droppedRepeats = false, lostData = false;
    append_range(notes, source.data.damage);
    for (const store::Recording *recording : source.test.recordings) {
      firstThread = threadCount;
      onProcess(*recording);
      store::OrderedRead read = graph::replay(source.data, *recording, *this);
      append_range(notes, read.damage);
      droppedRepeats |= read.droppedRepeats;
      lostData |= recording->lostData;
      ++process;
    }
    if (droppedRepeats)
      notes.emplace_back(
          "the order of some steps was not kept, so they are not shown. "
          "COVPATH_ORDER=full keeps it beyond a test's first 1,000,000");
    if (lostData)
      notes.emplace_back("the program could not write all of its trace");
    if (isStale)
      notes.emplace_back(
          "the test is stale: its calls in older versions of the "
          "source are left out. Run it again");
    return notes.size() == before;
  }

protected:
  virtual void onProcess(const store::Recording &recording) = 0;

  /// Null if the function is not selected.
  const graph::Function *functionOf(const Stretch &stretch) {
    const graph::CopyStatus &copy =
        source.project.copies[stretch.map][stretch.function];
    isStale |= copy.outdatedFile.has_value();
    return copy.function ? &source.project.functions[*copy.function] : nullptr;
  }

  uint32_t threadOf(const Stretch &stretch) {
    threadCount = std::max(threadCount, firstThread + stretch.thread + 1);
    return firstThread + stretch.thread;
  }

  const TraceSource &source;
  uint32_t process = 0;

private:
  uint32_t firstThread = 0, threadCount = 0;
  bool isStale = false;
};

class TextListener : public TestListener {
public:
  TextListener(raw_ostream &out, const TraceSource &source)
      : TestListener(source), out(out) {}

private:
  void onProcess(const store::Recording &recording) override {
    if (source.test.recordings.size() > 1)
      heading(fmt::format("process {}: {}", process, recording.info.program));
    shownThread = 0;
    lastRow.reset();
  }

  void onBegin(const Stretch &stretch) override {
    const graph::Function *function = functionOf(stretch);
    if (!function)
      return;
    startRow(stretch, stretch.depth);
    writeStyled(out, printable(function->name), Color::SAVEDCOLOR,
                /*bold=*/true);
    if (stretch.start != Stretch::Entry)
      out << (stretch.start == Stretch::Resumed ? " (resumed)"
                                                : " (already running)");
    out << '\n';
    lastRow.reset();
  }

  /// A node that comes again within one row is another turn of a loop.
  void onNode(const Stretch &stretch, NodeId node) override {
    const graph::Function *function = functionOf(stretch);
    if (function && function->location.line == 0) {
      startRow(stretch, stretch.depth + 1);
      out << "node " << static_cast<uint32_t>(node) << '\n';
    }
    if (!lastRow || lastRow->first != stretch.number)
      nodesInRow.clear();
    else if (is_contained(nodesInRow, node))
      lastRow.reset();
    nodesInRow.push_back(node);
  }

  void onStages(const Stretch &stretch, const format::Node &node,
                uint32_t first, uint32_t last) override {
    if (functionOf(stretch))
      for (const format::Line &line : node.lines)
        if (line.stage >= first && line.stage <= last)
          writeLine(stretch, line);
  }

  void writeLine(const Stretch &stretch, const format::Line &line) {
    const graph::Files &files = source.project.files;
    graph::Location location =
        graph::locate(files, stretch.map, {line.first.file, line.first.line});
    if (lastRow == std::pair(stretch.number, location))
      return;
    lastRow = {stretch.number, location};
    if (!nodesInRow.empty())
      nodesInRow.erase(nodesInRow.begin(), nodesInRow.end() - 1);
    startRow(stretch, stretch.depth + 1);
    writeStyled(out, printable(placeText(files, location)) + ":", Color::CYAN);
    std::string text =
        files[location.file].text->line(location.line).trim().str();
    std::ranges::replace(text, '\t', ' ');
    out << ' ' << printable(text) << '\n';
  }

  void heading(const std::string &text) {
    writeStyled(out, "[" + printable(text) + "]", Color::MAGENTA);
    out << '\n';
  }

  void startRow(const Stretch &stretch, uint32_t depth) {
    uint32_t thread = threadOf(stretch);
    if (stretch.thread != std::exchange(shownThread, stretch.thread))
      heading(fmt::format("thread {}", thread));
    out.indent(2 * std::min(depth, maxIndent));
    if (depth > maxIndent)
      out << '[' << depth << "] ";
  }

  raw_ostream &out;
  uint32_t shownThread = 0;
  std::optional<std::pair<uint64_t, graph::Location>> lastRow;
  std::vector<NodeId> nodesInRow;
};

class JsonListener : public TestListener {
public:
  using TestListener::TestListener;

  void write(json::OStream &json) const {
    writeObjects(json, "calls", calls, [&](const Call &call) {
      json.attribute("function", validUtf8(call.function->name));
      json.attribute("id", call.function->id);
      json.attribute("process", call.process);
      json.attribute("thread", call.thread);
      json.attribute("depth", call.depth);
      writeIds(json, "path", call.path);
      if (call.start != Stretch::Entry)
        json.attribute("resumed", true);
    });
  }

private:
  struct Call {
    const graph::Function *function;
    uint32_t process, thread, depth;
    Stretch::Start start;
    std::vector<NodeId> path;
  };

  void onProcess(const store::Recording &) override { positions.clear(); }

  void onBegin(const Stretch &stretch) override {
    positions.push_back(calls.size());
    if (const graph::Function *function = functionOf(stretch))
      calls.push_back(
          {function, process, threadOf(stretch), stretch.depth, stretch.start});
  }

  void onNode(const Stretch &stretch, NodeId node) override {
    if (functionOf(stretch))
      calls[positions[stretch.number]].path.push_back(node);
  }

  void onStages(const Stretch &, const format::Node &, uint32_t,
                uint32_t) override {}

  std::vector<Call> calls;
  std::vector<size_t> positions; ///< In `calls`, by a stretch's number.
};

} // namespace

void writeTraceText(raw_ostream &out, const TraceSource &source, Notes &notes) {
  TextListener(out, source).run(notes);
}

void writeTraceJson(raw_ostream &out, const TraceSource &source, Notes &notes) {
  JsonListener listener(source);
  bool isComplete = listener.run(notes);
  writeDocument(out, [&](json::OStream &json) {
    json.attribute("test", source.test.name);
    json.attribute("complete", isComplete);
    listener.write(json);
  });
}

} // namespace covpath::report
