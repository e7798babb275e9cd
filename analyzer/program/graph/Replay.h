// Rebuilds the calls of a recording, and the path that each one took.

#pragma once

#include "graph/Function.h"
#include "store/Events.h"

namespace covpath::graph {

/// One unbroken stretch of one call.
struct Stretch {
  enum Start : uint8_t {
    Entry,
    Resumed, ///< In a catch handler, or after a second return from `setjmp`.
    Unknown  ///< What came before is not in this recording, as after `fork`.
  };
  uint64_t number; ///< From 0, in order of beginning.
  MapId map;
  uint32_t function; ///< An index into the map's functions.
  uint32_t thread;   ///< From 0, in order of first event.
  uint32_t depth;    ///< How many measured calls are under way round it.
  Start start;
  /// A small number that no other call has while this one may still go on.
  uint32_t slot;
  /// It may be the callee of a tail call through a pointer, and then lie
  /// deeper.
  bool mayBeTailCalled;
};

class ReplayListener {
public:
  virtual ~ReplayListener() = default;
  /// What runs while no call of a wanted function is under way is passed over,
  /// such as a framework's start-up. No wanted call's path depends on it.
  virtual bool wants(CopyId /*function*/) const { return true; }
  virtual void onBegin(const Stretch &stretch) = 0;
  virtual void onNode(const Stretch &stretch, NodeId node) = 0;
  /// What has the stages `first` to `last` in the latest node has now run.
  virtual void onStages(const Stretch &stretch, const format::Node &node,
                        uint32_t first, uint32_t last) = 0;
};

store::OrderedRead replay(const store::Data &data,
                          const store::Recording &recording,
                          ReplayListener &listener);

} // namespace covpath::graph
