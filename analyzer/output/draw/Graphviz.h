// Lays graphs out. Graphviz runs in child processes, since it can crash or take
// very long on an odd graph.

#pragma once

#include "support/Support.h"

namespace covpath::draw {

/// In points, from the top left.
struct Layout {
  struct Box {
    uint32_t x = 0, y = 0; ///< Of the centre.
    uint32_t width = 0, height = 0;

    static void fields(auto &self, auto &io) {
      io(self.x, self.y, self.width, self.height);
    }
  };
  struct Curve {
    uint32_t from = 0, to = 0;
    /// x and y of the start, of three points for each cubic piece, and of the
    /// arrow's tip.
    std::vector<uint32_t> points;
    uint32_t labelX = 0, labelY = 0;

    static void fields(auto &self, auto &io) {
      io(self.from, self.to, self.points, self.labelX, self.labelY);
    }
  };
  uint32_t width = 0, height = 0;
  std::vector<Box> nodes;
  std::vector<Curve> edges;

  static void fields(auto &self, auto &io) {
    io(self.width, self.height, self.nodes, self.edges);
  }
};

/// Each graph must declare its nodes as 0, 1 and so on. An empty text, or one
/// that Graphviz fails on, gets no layout.
std::vector<std::optional<Layout>> layOut(ArrayRef<std::string> dots,
                                          size_t parallel);

Expected<std::string> renderSvg(const std::string &dot);

} // namespace covpath::draw
