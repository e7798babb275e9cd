// Works out where the changes of a merge's two sides can meet.

#include "versions/Meeting.h"

#include "graph/Names.h"
#include "source/Language.h"
#include "support/Paths.h"
#include "versions/Footprints.h"
#include "versions/Ripples.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/xxhash.h"

#include <mutex>

using namespace llvm;

namespace covpath::versions {
namespace {

/// All the definitions of one name.
struct Entity {
  ByRole<std::set<uint64_t>> hashes, nodeHashes;
  std::set<std::string> uses;
  bool isExported = false, isMeasured = false, isInline = false;
  Sides changedBy = 0;
};

/// Each file has the initialisers of its own globals.
constexpr StringLiteral startup = "static initialisers";

class MeetingFinder {
public:
  explicit MeetingFinder(const Versions &versions) : versions(versions) {}

  Expected<Meeting> run() {
    COVPATH_TRY(readCode());
    for (Role role : roles)
      addUncompiledCode(role);
    findChanges();
    for (Role role : roles)
      for (const auto &[map, digest] : digests[role])
        findChangedNodes(role, map, digest);
    findInfluence();
    return std::move(meeting);
  }

private:
  bool isBesideProduct(Role role, MapId map, uint32_t file) const {
    const graph::Project &project = *versions[role].project;
    return project.besideProduct.contains(project.files.find(map, file));
  }

  /// A test's map counts only for the product's inline code.
  Error readCode() {
    std::vector<std::pair<Role, MapId>> maps;
    for (Role role : roles)
      for (MapId map : versions[role].data->maps.ids())
        if (!isBesideProduct(role, map, 0) ||
            any_of(versions[role].data->maps[map].module.functions,
                   [&](const format::Function &function) {
                     return !isBesideProduct(role, map, function.place.file);
                   }))
          maps.emplace_back(role, map);
    std::mutex mutex;
    COVPATH_TRY(parallelForEachError(maps, [&](auto one) -> Error {
      Digest digest =
          COVPATH_TRY(digestOf(versions[one.first].data->maps[one.second],
                               [&](const Module &module) {
                                 std::scoped_lock lock(mutex);
                                 footprints.add(module);
                               }));
      std::scoped_lock lock(mutex);
      digests[one.first][one.second] = std::move(digest);
      return Error::success();
    }));
    for (Role role : roles)
      for (const auto &[map, digest] : digests[role])
        addDefinitions(role, map, digest);
    return Error::success();
  }

  static void addUses(const Digest &digest, SymbolId user, Entity &entity) {
    SetVector<SymbolId> reached;
    reached.insert(user);
    for (size_t next = 0; next < reached.size(); ++next) {
      const Symbol &symbol = digest.symbols[reached[next]];
      entity.uses.insert(symbol.name);
      if (next == 0 || symbol.scope == Symbol::Unnamed)
        reached.insert(symbol.uses.begin(), symbol.uses.end());
    }
  }

  void addDefinitions(Role role, MapId map, const Digest &digest) {
    const format::Module &module = versions[role].data->maps[map].module;
    bool isTest = isBesideProduct(role, map, 0);
    for (SymbolId id : digest.symbols.ids()) {
      const Symbol &symbol = digest.symbols[id];
      uint32_t file =
          symbol.function ? module.functions[*symbol.function].place.file : 0;
      if (symbol.hash == 0 || symbol.scope == Symbol::Unnamed ||
          (symbol.function ? isBesideProduct(role, map, file)
                           : isTest && symbol.scope == Symbol::Program))
        continue;
      Entity &entity = entities[symbol.name];
      entity.hashes[role].insert(symbol.hash);
      addUses(digest, id, entity);
      bool isInHeader = !source::isSource(module.files[file].path);
      entity.isInline |= symbol.scope == Symbol::Inline || isInHeader || isTest;
      entity.isMeasured |= symbol.function.has_value();
      // The public symbol of a constructor can be an alias.
      entity.isExported |=
          symbol.function
              ? symbol.scope != Symbol::File || isInHeader
              : symbol.scope == Symbol::Program && !symbol.isVariable;
      if (symbol.function)
        for (const Region &node : digest.functions[*symbol.function].nodes)
          entity.nodeHashes[role].insert(node.hash);
    }
    for (SymbolId id :
         ArrayRef(digest.starters).take_front(isTest ? 0 : SIZE_MAX)) {
      Entity &entity = entities[startup.str()];
      entity.hashes[role].insert(digest.symbols[id].hash);
      addUses(digest, id, entity);
      entity.isExported = true;
    }
  }

  /// Without code to look at, it goes by the tokens, and takes such a function
  /// to touch any memory and to call whatever it names.
  void addUncompiledCode(Role role) {
    const graph::Project &project = *versions[role].project;
    std::set<graph::Location> compiled;
    for (const graph::Function &function : project.functions)
      compiled.insert(function.lines.begin(), function.lines.end());
    std::set<std::string> words;
    uint64_t hash = 0;
    for (FileId id : project.files.ids()) {
      const graph::SourceFile &file = project.files[id];
      if (source::isSource(file.path) || file.shown == file.path ||
          project.besideProduct.contains(id))
        continue;
      source::SourceText text(contentsOf(file.path));
      for (ptrdiff_t at = 0; at < text.tokenCount(); ++at) {
        if (text[at].text != "{" ||
            !is_contained({")", "}", "const", "noexcept", "override"},
                          text[at - 1].text))
          continue;
        ptrdiff_t end = text.partner(at).value_or(at);
        auto code = compiled.lower_bound({id, text[at].line});
        if (code == compiled.end() ||
            *code > graph::Location{id, text[end].line})
          for (ptrdiff_t token = at; token <= end; ++token)
            hash = format::mix(
                hash, xxHash64(*words.emplace(text[token].text).first));
        at = end;
      }
    }
    if (words.empty())
      return;
    Entity &entity = entities[uncompiledCode.str()];
    entity.hashes[role].insert(hash);
    entity.isExported = true;
    for (const auto &[name, other] : entities)
      if (!other.hashes[role].empty() && words.contains(graph::Name(name).base))
        entity.uses.insert(name);
    footprints.byFunction[uncompiledCode.str()] = {{anyMemory.str()},
                                                   {anyMemory.str()}};
  }

  void findChanges() {
    for (auto &[name, entity] : entities) {
      const auto &hashes = entity.hashes;
      // Copies of inline code come and go with their uses.
      auto differs = [&](Role role, Role from) {
        return hashes[role] != hashes[from] &&
               !(entity.isInline &&
                 (hashes[role].empty() || hashes[from].empty()));
      };
      for (Role side : sides)
        entity.changedBy |= differs(side, Base) ? bitOf(side) : 0;
      // Whoever made the merge has then edited it.
      if (differs(Merged, Left) && differs(Merged, Right))
        entity.changedBy = bothSides;
      for (Role side : sides)
        if ((entity.changedBy & bitOf(side)) != 0 &&
            (!entity.isInline || entity.isMeasured) &&
            !is_contained(meeting.changed[side], shownName(name)))
          meeting.changed[side].push_back(shownName(name));
      if (entity.isExported && entity.isMeasured && !entity.isInline)
        for (Role side : sides)
          if (hashes[side].empty() != hashes[Base].empty())
            meeting.partial[name] = fmt::format(
                "{} has {} it, or changed its name or its parameters",
                roleNames[side], hashes[side].empty() ? "removed" : "added");
    }
  }

  void findChangedNodes(Role role, MapId map, const Digest &digest) {
    ByRole<Causes> causes;
    for (Role side : sides) {
      for (const Symbol &symbol : digest.symbols) {
        auto entity = entities.find(symbol.name);
        bool isChanged = entity != entities.end() &&
                         !entity->second.isMeasured &&
                         (entity->second.changedBy & bitOf(side)) != 0;
        causes[side].add(isChanged ? symbol.name : "");
      }
      spread(digest, causes[side]);
    }
    for (auto [index, function] : enumerate(digest.functions)) {
      const Entity &entity = entities[digest.symbols[function.symbol].name];
      std::vector<Sides> all;
      for (const Region &node : function.nodes) {
        auto isIn = [&](Role other) {
          return entity.nodeHashes[other].contains(node.hash);
        };
        Sides &own = all.emplace_back();
        for (Role side : sides)
          if ((!isIn(Base) &&
               (isIn(side) || !isIn(side == Left ? Right : Left)) &&
               (entity.changedBy & bitOf(side)) != 0) ||
              any_of(node.uses, [&](SymbolId used) {
                return !causes[side][used].empty();
              }))
            own |= bitOf(side);
      }
      // The same nodes may be joined in another way.
      for (Role side : sides)
        if (none_of(all, [&](Sides own) { return (own & bitOf(side)) != 0; }))
          for (Sides &own : all)
            own |= entity.changedBy & bitOf(side);
      if (role == Left || role == Right)
        addLines(role, map, index, all);
      meeting.nodes[role][{map, index}] = std::move(all);
    }
  }

  /// Those that git calls changed; or where it knows of none, all.
  void addLines(Role side, MapId map, size_t function, ArrayRef<Sides> nodes) {
    const Version &version = versions[side];
    std::set<Line> all, edited;
    for (auto [node, own] :
         zip(version.data->maps[map].module.functions[function].nodes, nodes)) {
      for (const format::Line &stored : node.lines) {
        Line line = version.lineOf(map, stored.first);
        if ((own & bitOf(side)) != 0)
          all.insert(line);
        if (auto edits = version.edits.find(line.first);
            edits != version.edits.end() &&
            any_of(edits->second, [&](auto range) {
              return range.first <= line.second && line.second <= range.second;
            }))
          edited.insert(line);
      }
    }
    if (!all.empty())
      meeting.lines[side].merge(edited.empty() ? all : edited);
  }

  /// What a call of it can touch, and which sides' changes it can reach.
  std::pair<Footprint, Sides> reachOf(StringRef entry) {
    std::pair<Footprint, Sides> reach;
    Footprint &all = reach.first;
    SetVector<StringRef> names;
    names.insert(entry);
    for (size_t next = 0; next < names.size(); ++next) {
      if (auto entity = entities.find(names[next]); entity != entities.end()) {
        reach.second |= entity->second.changedBy;
        names.insert(entity->second.uses.begin(), entity->second.uses.end());
      }
      const Footprint &own = footprints.byFunction[names[next].str()];
      all.reads.insert(own.reads.begin(), own.reads.end());
      all.writes.insert(own.writes.begin(), own.writes.end());
      if (own.callsPointer && !std::exchange(all.callsPointer, true))
        names.insert(footprints.addressTaken.begin(),
                     footprints.addressTaken.end());
    }
    return reach;
  }

  void findInfluence() {
    std::map<std::string, Footprint> reaches;
    for (const auto &[name, entity] : entities)
      if (entity.isExported)
        std::tie(reaches[name], meeting.influence[name]) = reachOf(name);
    ByRole<std::set<std::string>> written;
    for (Role side : sides) {
      for (size_t known = SIZE_MAX;
           std::exchange(known, written[side].size()) !=
           written[side].size();) {
        for (const auto &[name, reach] : reaches) {
          Sides &influence = meeting.influence[name];
          influence |= overlap(reach.reads, written[side]) ? bitOf(side) : 0;
          if ((influence & bitOf(side)) != 0)
            written[side].insert(reach.writes.begin(), reach.writes.end());
        }
      }
    }
    for (const auto &[name, reach] : reaches)
      for (Role side : sides)
        if (meeting.influence[name] == bitOf(side) &&
            overlap(reach.writes, written[side == Left ? Right : Left]))
          meeting.influence[name] = bothSides;
  }

  const Versions &versions;
  ByRole<std::map<MapId, Digest>> digests;
  Footprints footprints;
  std::map<std::string, Entity, std::less<>> entities;
  Meeting meeting;
};

} // namespace

Sides Meeting::influenceOn(StringRef symbol) const {
  auto found = influence.find(symbol);
  if (found == influence.end())
    found = influence.find(uncompiledCode);
  return found == influence.end() ? 0 : found->second;
}

bool Meeting::isPossible() const {
  return is_contained(make_second_range(influence), bothSides);
}

Expected<Meeting> findMeeting(const Versions &versions) {
  return MeetingFinder(versions).run();
}

} // namespace covpath::versions
