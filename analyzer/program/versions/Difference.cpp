// What has changed between the programs that were recorded and newer ones.

#include "versions/Difference.h"

#include "ir/Libc.h"
#include "support/Paths.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::versions {
namespace {

std::vector<MapId> without(std::vector<MapId> maps, ArrayRef<MapId> others) {
  std::set<MapId> left(others.begin(), others.end());
  std::erase_if(maps, [&](MapId map) { return left.contains(map); });
  return maps;
}

bool opensFiles(StringRef symbol) {
  return ir::libcFunction(symbol).is(ir::LibcFunction::OpensFile);
}

} // namespace

Difference::Difference(const store::Data &data,
                       ArrayRef<Succession> successions)
    : data(data), digests(data) {
  for (const Succession &succession : successions)
    pairMaps(images.emplace_back(succession));
}

/// The sources may lie in another folder now, so the ends of their paths count.
void Difference::pairMaps(Image &image) const {
  for (MapId map : image.before)
    image.partners[map] = map;
  std::vector<MapId> gone = without(image.before, image.after);
  image.added = without(image.after, image.before);
  std::multimap<size_t, std::pair<MapId, MapId>, std::greater<>> byLikeness;
  for (MapId old : gone) {
    image.partners.erase(old);
    for (MapId now : image.added)
      if (size_t likeness =
              commonEnding(data.maps[old].source(), data.maps[now].source()))
        byLikeness.insert({likeness, {old, now}});
  }
  for (auto [old, now] : make_second_range(byLikeness))
    if (!image.partners.contains(old) && std::erase(image.added, now) != 0)
      image.partners[old] = now;
}

Error Difference::analyse() {
  std::vector<MapId> changed;
  for (const Image &image : images) {
    append_range(changed, without(image.before, image.after));
    append_range(changed, without(image.after, image.before));
  }
  COVPATH_TRY(digests.prepare(changed));
  for (const Image &image : images)
    addRedefinitionsOf(image);
  COVPATH_TRY(spreadAcrossFiles());
  for (Image &image : images)
    image.cause = causeAtStart(image);
  return Error::success();
}

void Difference::addRedefinitionsOf(const Image &image) {
  std::vector<const Digest *> before, after;
  for (MapId map : without(image.before, image.after))
    before.push_back(&digests[map]);
  for (MapId map : without(image.after, image.before))
    after.push_back(&digests[map]);
  addRedefinitions(before, after, shared);
}

Error Difference::spreadAcrossFiles() {
  std::set<MapId> older;
  for (const Image &image : images)
    older.insert(image.before.begin(), image.before.end());
  for (size_t known = SIZE_MAX;
       std::exchange(known, shared.size()) != shared.size();) {
    if (!shared.empty()) {
      std::vector<MapId> users = digests.mentioning(
          std::vector(older.begin(), older.end()),
          [&](StringRef name) { return shared.contains(name); });
      COVPATH_TRY(digests.prepare(users));
      rippled.insert(users.begin(), users.end());
    }
    passages.clear();
    for (const Image &image : images) {
      for (auto [map, partner] : image.partners) {
        if (map == partner && !rippled.contains(map))
          continue;
        for (auto [symbol, cause] :
             zip(digests[map].symbols, passageOf(image, map, partner).causes))
          if (!cause.empty() && symbol.hash != 0 &&
              symbol.scope >= Symbol::Inline)
            shared.try_emplace(symbol.name, cause);
      }
    }
  }
  return Error::success();
}

std::string Difference::causeAtStart(const Image &image) {
  auto nameOf = [&](MapId map) {
    return sys::path::filename(data.maps[map].source());
  };
  std::vector<std::string> causes;
  for (MapId map : image.before)
    if (touches(&image - images.data(), map))
      causes.push_back(startupCause(
          digests[map], partnerOf(image, map),
          causesIn(digests[map], partnerOf(image, map), shared), nameOf(map)));
  for (MapId map : image.added)
    causes.push_back(startupCause(nothing, digests[map], {}, nameOf(map)));
  if (startsInOtherOrder(image))
    causes.emplace_back("its static initialisers are linked in another order");
  // Code without probes calls these by name.
  for (MapId map : concat<const MapId>(image.before, image.after))
    if (digests.has(map))
      for (const Symbol &symbol : digests[map].symbols)
        if (symbol.hash != 0 && shared.contains(symbol.name) &&
            (symbol.name == "main" ||
             ir::libcFunction(symbol.name).is(ir::LibcFunction::IsHook)))
          causes.push_back(shared.lookup(symbol.name));
  std::erase(causes, "");
  return causes.empty() ? "" : causes.front();
}

bool Difference::startsInOtherOrder(const Image &image) {
  std::vector<MapId> partners;
  for (MapId map : image.before)
    if (image.partners.contains(map))
      partners.push_back(image.partners.at(map));
  std::vector<MapId> linked = without(image.after, image.added);
  auto starting = [&](ArrayRef<MapId> maps) {
    return digests.mentioning(
        maps, [](StringRef name) { return name == "llvm.global_ctors"; });
  };
  return partners != linked && starting(partners) != starting(linked);
}

bool Difference::touches(size_t image, MapId map) const {
  auto partner = images[image].partners.find(map);
  return partner == images[image].partners.end() || partner->second != map ||
         rippled.contains(map);
}

const Digest &Difference::partnerOf(const Image &image, MapId map) const {
  auto partner = image.partners.find(map);
  return partner == image.partners.end() ? nothing : digests[partner->second];
}

Difference::Passage &Difference::passageOf(const Image &image, MapId from,
                                           MapId to) {
  auto [entry, isNew] = passages.try_emplace({from, to});
  Passage &passage = entry->second;
  if (isNew) {
    const Digest &partner = partnerOf(image, from), &after = digests[to];
    passage.causes = causesIn(digests[from], after, shared,
                              &partner == &after ? nullptr : &partner);
    passage.reregistered = reregisteredIn(digests[from], after, passage.causes);
  }
  return passage;
}

/// The newer map that has the function, which may have moved to another file.
std::optional<MapId> Difference::homeOf(const Image &image, MapId map,
                                        const Symbol &function) const {
  if (partnerOf(image, map).definition(function.name))
    return image.partners.at(map);
  std::vector<MapId> homes;
  for (MapId other : function.scope == Symbol::File
                         ? without(image.after, image.before)
                         : image.after)
    if (is_contained(map_range(data.maps[other].module.functions,
                               std::mem_fn(&format::Function::symbol)),
                     function.name))
      homes.push_back(other);
  if (homes.empty() || (homes.size() > 1 && function.scope != Symbol::Inline))
    return std::nullopt;
  return homes.front();
}

Expected<Difference::Fate> Difference::follow(size_t image,
                                              store::EventId event) {
  const store::Map &old = data.maps[event.map];
  const Digest &digest = digests[event.map];
  uint32_t index = old.functionOf(event.id);
  const FunctionDigest &code = digest.functions[index];
  const Symbol &symbol = digest.symbols[code.symbol];
  std::optional<MapId> home = homeOf(images[image], event.map, symbol);
  COVPATH_TRY(home ? digests.prepare(*home) : Error::success());
  const Symbol *successor =
      home ? digests[*home].definition(symbol.name) : nullptr;
  if (!successor || !successor->function)
    return Fate{shownName(symbol.name) + " is gone"};
  Passage &passage = passageOf(images[image], event.map, *home);
  for (const Causes *causes : {&passage.reregistered, &passage.causes})
    if (const std::string &cause = (*causes)[code.symbol]; !cause.empty())
      return Fate{cause};
  const store::Map &now = data.maps[*home];
  const format::Function &before = old.module.functions[index],
                         &after = now.module.functions[*successor->function];
  if (!passage.functions.contains(index))
    passage.functions.try_emplace(
        index, NodeMatch::Side{before, code},
        NodeMatch::Side{after, digests[*home].functions[*successor->function]},
        passage.causes, changedText(symbol.name));
  format::Event decoded =
      old.numberings[index].decode(event.id - before.firstId);
  if (std::string cause = passage.functions.at(index).carry(decoded);
      !cause.empty())
    return Fate{cause};
  return Fate{
      "",
      {*home,
       after.firstId + now.numberings[*successor->function].encode(decoded)}};
}

Expected<bool> Difference::opensFile(store::EventId event) {
  auto [entry, isNew] = openers.try_emplace(event.map);
  Causes &causes = entry->second;
  if (isNew && !digests.mentioning(event.map, opensFiles).empty()) {
    COVPATH_TRY(digests.prepare(event.map));
    for (const Symbol &symbol : digests[event.map].symbols)
      causes.add(opensFiles(symbol.name) ? symbol.name : "");
    spread(digests[event.map], causes);
  }
  if (causes.empty())
    return false;
  const store::Map &map = data.maps[event.map];
  size_t index = map.functionOf(event.id);
  const format::Function &function = map.module.functions[index];
  return !isFrameworkSymbol(function.symbol) &&
         any_of(map.numberings[index].decode(event.id - function.firstId).path,
                [&](uint32_t node) {
                  return any_of(
                      digests[event.map].functions[index].nodes[node].uses,
                      [&](SymbolId used) { return !causes[used].empty(); });
                });
}

} // namespace covpath::versions
