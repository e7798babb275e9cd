// What has changed between the programs that were recorded and newer ones, in
// the terms of a trace: whether each event would still happen, and as which.

#pragma once

#include "store/Events.h"
#include "versions/Digests.h"
#include "versions/Ripples.h"

namespace covpath::versions {

/// The modules of one program or shared library, then and now.
struct Succession {
  std::vector<MapId> before, after;
};

class Difference {
public:
  Difference(const store::Data &data, ArrayRef<Succession> successions);
  /// Call it first.
  Error analyse();

  /// Why any run of the image with this index may now differ; or empty.
  const std::string &causeOf(size_t image) const { return images[image].cause; }
  /// If not, each of the map's events stays as it is.
  bool touches(size_t image, MapId map) const;

  struct Fate {
    std::string cause;        ///< Why it may not happen again; or empty.
    store::EventId successor; ///< If there is no cause.
  };
  Expected<Fate> follow(size_t image, store::EventId event);

  /// Whether the event ran code that opens a file.
  Expected<bool> opensFile(store::EventId event);

private:
  struct Image : Succession {
    /// What each older map has become, if its file is still there.
    std::map<MapId, MapId> partners;
    std::vector<MapId> added; ///< The newer maps that are no one's partner.
    std::string cause;
  };
  /// How the code of one map fares in another.
  struct Passage {
    Causes causes, reregistered;
    std::map<uint32_t, NodeMatch> functions;
  };

  void pairMaps(Image &image) const;
  void addRedefinitionsOf(const Image &image);
  Error spreadAcrossFiles();
  std::string causeAtStart(const Image &image);
  bool startsInOtherOrder(const Image &image);
  const Digest &partnerOf(const Image &image, MapId map) const;
  Passage &passageOf(const Image &image, MapId from, MapId to);
  std::optional<MapId> homeOf(const Image &image, MapId map,
                              const Symbol &function) const;

  const store::Data &data;
  Digests digests;
  std::vector<Image> images;
  SharedCauses shared;
  const Digest nothing;
  std::map<std::pair<MapId, MapId>, Passage> passages;
  std::map<MapId, Causes> openers;
  std::set<MapId> rippled; ///< They use a symbol that is `shared`.
};

} // namespace covpath::versions
