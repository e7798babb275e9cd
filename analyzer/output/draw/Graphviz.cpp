// Lays graphs out. Only this file knows Graphviz's library.

#include "draw/Graphviz.h"

#include "process/Workers.h"

#include <cmath>
#include <gvc.h>

using namespace llvm;

namespace covpath::draw {
namespace {

constexpr double layoutSeconds = 30, svgSeconds = 300;
/// A child takes graphs until their text is this long.
constexpr size_t batchBytes = 30'000;

/// Throws, which ends the child. Nothing is freed, as the child is short-lived.
Agraph_t *laidOut(GVC_t *context, const std::string &dot) {
  Agraph_t *graph = agmemread(dot.c_str());
  if (!graph || gvLayout(context, graph, "dot") != 0)
    throw std::runtime_error("Graphviz failed");
  return graph;
}

Layout readLayout(Agraph_t *graph) {
  boxf bounds = GD_bb(graph);
  auto whole = [](double points) {
    return static_cast<uint32_t>(std::lround(std::max(points, 0.0)));
  };
  auto x = [&](pointf point) { return whole(point.x - bounds.LL.x); };
  auto y = [&](pointf point) { return whole(bounds.UR.y - point.y); };
  auto numberOf = [](Agnode_t *node) -> uint32_t {
    return std::stoul(agnameof(node));
  };
  Layout layout{x(bounds.UR), y(bounds.LL)};
  for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
    layout.nodes.push_back({x(ND_coord(node)), y(ND_coord(node)),
                            whole(ND_lw(node) + ND_rw(node)),
                            whole(ND_ht(node))});
    for (Agedge_t *edge = agfstout(graph, node); edge;
         edge = agnxtout(graph, edge)) {
      if (!ED_spl(edge))
        throw std::runtime_error("Graphviz lost an edge");
      Layout::Curve curve{numberOf(node), numberOf(aghead(edge))};
      const bezier &spline = ED_spl(edge)->list[0];
      std::vector<pointf> points(spline.list, spline.list + spline.size);
      points.push_back(spline.eflag != 0 ? spline.ep : points.back());
      for (pointf point : points)
        curve.points.insert(curve.points.end(), {x(point), y(point)});
      if (const textlabel_t *label = ED_label(edge))
        std::tie(curve.labelX, curve.labelY) =
            std::pair(x(label->pos), y(label->pos));
      layout.edges.push_back(std::move(curve));
    }
  }
  return layout;
}

std::vector<std::vector<size_t>> inBatches(ArrayRef<size_t> indices,
                                           ArrayRef<std::string> dots) {
  std::vector<std::vector<size_t>> batches;
  size_t bytes = batchBytes;
  for (size_t index : indices) {
    bytes += dots[index].size();
    if (bytes > batchBytes) {
      batches.emplace_back();
      bytes = dots[index].size();
    }
    batches.back().push_back(index);
  }
  return batches;
}

} // namespace

std::vector<std::optional<Layout>> layOut(ArrayRef<std::string> dots,
                                          size_t parallel) {
  std::vector<std::optional<Layout>> layouts(dots.size());
  std::vector<size_t> left;
  for (auto [index, dot] : enumerate(dots))
    if (!dot.empty())
      left.push_back(index);
  // The slowest start first.
  std::ranges::stable_sort(left, std::greater(),
                           [&](size_t index) { return dots[index].size(); });
  while (!left.empty()) {
    std::vector<std::vector<size_t>> batches =
        inBatches(std::exchange(left, {}), dots);
    process::runTasks<Layout>(
        batches.size(), {layoutSeconds, parallel},
        [&](size_t batch, process::Send<Layout> send) {
          GVC_t *context = gvContext();
          for (size_t index : batches[batch])
            send(readLayout(laidOut(context, dots[index])));
          return Error::success();
        },
        [&](size_t batch, process::TaskResult<Layout> result) {
          for (auto [layout, index] : zip_first(result.replies, batches[batch]))
            layouts[index] = std::move(layout);
          auto waiting =
              ArrayRef(batches[batch]).drop_front(result.replies.size());
          // The first graph without an answer gets the blame.
          if (!waiting.empty())
            append_range(left, waiting.drop_front());
          return true;
        });
  }
  return layouts;
}

Expected<std::string> renderSvg(const std::string &dot) {
  auto result = process::runTask<std::string>(svgSeconds, [&] {
    GVC_t *context = gvContext();
    char *text = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream ||
        gvRender(context, laidOut(context, dot), "svg", stream) != 0 ||
        fclose(stream) != 0)
      throw std::runtime_error("Graphviz failed");
    return std::string(text, size);
  });
  if (!result.replies.empty())
    return std::move(result.replies.front());
  return failure("Graphviz {} this graph ({}). --format dot gives it as text",
                 result.hasTimedOut ? "takes too long for" : "failed on",
                 result.failure);
}

} // namespace covpath::draw
