// Selects and merges the functions of all maps.

#include "graph/Project.h"

#include "graph/Copies.h"
#include "graph/Decisions.h"
#include "source/Operands.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;
using covpath::store::MapId;

namespace covpath::graph {
namespace {

class Builder {
public:
  Builder(const store::Data &data, const Selection &selection, Notes &notes)
      : data(data), notes(notes), project{Files(data, selection.root)},
        files(project.files), selector(selection, data, files) {}

  Expected<Project> build() {
    std::vector<Copy> copies;
    for (MapId map : data.maps.ids()) {
      collectCopies(map, copies);
      collectSkipped(map);
    }
    for (const std::vector<Copy> &group : groupCopies(std::move(copies), files))
      if (isSelected(group))
        addFunction(group);
    std::ranges::sort(project.skipped, {}, [&](const SkippedFunction &skipped) {
      return std::tie(files[skipped.location.file].shown, skipped.location.line,
                      skipped.name);
    });
    if (Error error = selector.check(
            !project.functions.empty() || !project.skipped.empty(), notes))
      return error;
    project.testFiles = selector.leftOut();
    return std::move(project);
  }

private:
  /// Code from another file can lie within a function, as a default member
  /// initialiser does.
  std::optional<FileId> outdatedFile(MapId map,
                                     const format::Function &function) const {
    if (files.isOutdated(map, function.place.file))
      return files.find(map, function.place.file);
    for (const format::Node &node : function.nodes)
      for (const format::Line &line : node.lines)
        if (files.isOutdated(map, line.first.file))
          return files.find(map, line.first.file);
    return std::nullopt;
  }

  void collectCopies(MapId map, std::vector<Copy> &copies) {
    const std::vector<format::Function> &functions =
        data.maps[map].module.functions;
    std::vector<CopyStatus> &statuses =
        project.copies.emplace_back(functions.size());
    std::optional<FileId> header = files.outdatedHeader(map);
    for (uint32_t index = 0; index < functions.size(); ++index) {
      const format::Function &function = functions[index];
      if (!selector.admits(files.find(map, function.place.file)) ||
          !selector.admits(function))
        continue;
      statuses[index].outdatedFile =
          header ? header : outdatedFile(map, function);
      if (!statuses[index].outdatedFile)
        copies.push_back({map, index, &function, Name(function.symbol)});
    }
  }

  void collectSkipped(MapId map) {
    for (const format::Skipped &skipped : data.maps[map].module.skipped) {
      Location location = locate(files, map, skipped.place);
      Name name(skipped.symbol);
      if (!files.isOutdated(map, skipped.place.file) &&
          selector.admits(location.file) && selector.admits(name) &&
          listedSkips.emplace(location, name.full).second)
        project.skipped.push_back({name.full, location, skipped.reason});
    }
  }

  Location loadedLocation(MapId map, const format::Place &place) {
    Location location = locate(files, map, place);
    files.loadText(location.file, notes);
    return location;
  }

  /// The compiler wrote the body of a function that is `= default`.
  bool isSelected(const std::vector<Copy> &group) {
    if (count_if(group, [&](const Copy &copy) {
          return selector.admits(copy.name);
        }) == 0)
      return false;
    const Copy &first = group.front();
    Location location = loadedLocation(first.map, first.stored->place);
    return !source::isDefaulted(*files[location.file].text, location.line,
                                first.name.base);
  }

  bool isExcluded(const Location &location) const {
    return files[location.file].exclusions.lines.contains(location.line);
  }

  Node makeNode(MapId map, const format::Node &stored) {
    Node node{loadedLocation(map, stored.place),
              loadedLocation(map, stored.decision.place)};
    node.isEntry = stored.isEntry;
    node.isExcluded = stored.isExcluded ||
                      (isExcluded(node.location) &&
                       all_of(stored.lines, [&](const format::Line &line) {
                         return isExcluded(loadedLocation(map, line.first));
                       }));
    bool excludesEdges = files[node.decision.file].exclusions.branches.contains(
        node.decision.line);
    for (const format::Edge &edge : stored.edges)
      node.edges.push_back({NodeId{edge.to}, "", "", excludesEdges});
    return node;
  }

  /// Depends on the source alone, and not on where or how it was compiled.
  std::string makeId(const Function &function, const Copy &copy) {
    uint64_t id =
        xxHash64(files[function.location.file].hash + copy.name.stem());
    id = format::mix(id, function.location.line);
    for (const Node &node : function.nodes) {
      id = format::mix(id, node.edges.size());
      for (const Edge &edge : node.edges)
        id = format::mix(id, static_cast<uint64_t>(edge.to));
    }
    while (!usedIds.insert(id).second)
      id = format::mix(id, 1);
    return fmt::format("{:016x}", id);
  }

  void addFunction(const std::vector<Copy> &group) {
    const Copy &first = group.front();
    Function function{
        "", first.name.full, {}, locate(files, first.map, first.stored->place)};
    for (const format::Node &node : first.stored->nodes)
      function.nodes.add(makeNode(first.map, node));
    describeDecisions(function, *first.stored, files);
    function.id = makeId(function, first);
    std::set<Location> lines;
    for (const Copy &copy : group) {
      if (function.instances.empty() ||
          function.instances.back() != copy.name.full)
        function.instances.push_back(copy.name.full);
      for (const format::Node &node : copy.stored->nodes)
        for (const format::Line &line : node.lines)
          lines.insert(
              loadedLocation(copy.map, {line.first.file, line.first.line}));
    }
    function.lines.assign(lines.begin(), lines.end());
    FunctionId id = project.functions.add(std::move(function));
    for (const Copy &copy : group)
      project.copies[copy.map][copy.index].function = id;
  }

  const store::Data &data;
  Notes &notes;
  Project project;
  Files &files;
  Selector selector;
  std::set<uint64_t> usedIds;
  std::set<std::pair<Location, std::string>> listedSkips;
};

} // namespace

Expected<Project> buildProject(const store::Data &data,
                               const Selection &selection, Notes &notes) {
  return Builder(data, selection, notes).build();
}

} // namespace covpath::graph
