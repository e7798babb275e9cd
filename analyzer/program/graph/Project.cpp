// Selects and merges the functions of all maps.

#include "graph/Project.h"

#include "graph/Copies.h"
#include "graph/Decisions.h"
#include "graph/Jumps.h"
#include "graph/Unused.h"
#include "source/Operands.h"
#include "source/Statements.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace covpath::graph {
namespace {

Location loadedLocation(Files &files, MapId map, const format::Place &place,
                        Notes &notes) {
  Location location = locate(files, map, place);
  files.loadText(location.file, notes);
  return location;
}

Node makeNode(Files &files, MapId map, const format::Node &stored,
              Notes &notes) {
  auto isExcluded = [&](const format::Place &place) {
    Location location = loadedLocation(files, map, place, notes);
    return files[location.file].exclusions.lines.contains(location.line);
  };
  Node node{loadedLocation(files, map, stored.place, notes),
            loadedLocation(files, map, stored.decision.place, notes)};
  node.isEntry = stored.isEntry;
  node.isExcluded =
      stored.isExcluded || (isExcluded(stored.place) &&
                            all_of(stored.lines, [&](const format::Line &line) {
                              return isExcluded(line.first);
                            }));
  bool excludesEdges = files[node.decision.file].exclusions.branches.contains(
      node.decision.line);
  for (const format::Edge &edge : stored.edges)
    node.edges.push_back({NodeId{edge.to}, "", "", excludesEdges});
  return node;
}

Formula makeFormula(Files &files, MapId map, const format::Formula &stored,
                    Notes &notes) {
  if (!stored.endsUnbranched())
    return {stored};
  Location place = loadedLocation(files, map, stored.lastOperand.place, notes);
  Edge outcome{.isExcluded =
                   files[place.file].exclusions.branches.contains(place.line)};
  return {
      stored,
      Node{.location = place, .decision = place, .edges = {outcome, outcome}}};
}

class Builder {
public:
  Builder(const store::Data &data, const Selection &selection, Notes &notes)
      : data(data), notes(notes), project{Files(data, selection.root)},
        files(project.files), selector(selection, data, files),
        selection(selection) {}

  Expected<Project> build() {
    std::vector<Copy> copies;
    for (MapId map : data.maps.ids()) {
      collectCopies(map, copies);
      collectSkipped(map);
    }
    std::vector<std::pair<std::string, std::vector<Copy>>> groups;
    for (std::vector<Copy> &group : groupCopies(std::move(copies), files))
      if (std::string id = makeId(group.front()); isSelected(id, group))
        groups.emplace_back(id, std::move(group));
    std::vector<Function> functions;
    if (selection.listsUnused)
      functions = listUnused(data, files, selector, notes);
    COVPATH_TRY(selector.check(!groups.empty() || !functions.empty() ||
                                   !project.skipped.empty(),
                               notes));
    if (selection.findChanges)
      COVPATH_TRY(findChanges(functions));
    for (const auto &[id, group] : groups)
      functions.push_back(joinCopies(id, group));
    std::ranges::stable_sort(functions, {}, [&](const Function &function) {
      return std::pair(StringRef(files[function.location.file].shown),
                       function.location.line);
    });
    for (Function &function : functions)
      addFunction(std::move(function));
    std::ranges::sort(project.skipped, {}, [&](const SkippedFunction &skipped) {
      return std::tie(files[skipped.location.file].shown, skipped.location.line,
                      skipped.name);
    });
    project.testFiles = selector.testFiles();
    project.sideFiles = selector.sideFiles();
    project.besideProduct = selector.besideProduct(data);
    project.filteredOut = selector.filteredOut();
    return std::move(project);
  }

private:
  Error findChanges(ArrayRef<Function> unused) {
    std::set<FileId> withUnused;
    for (const Function &function : unused)
      withUnused.insert(function.location.file);
    std::vector<FileId> ids = files.ids();
    std::erase_if(ids, [&](FileId id) {
      return !(files[id].holdsCode || withUnused.contains(id)) ||
             !selector.admits(id);
    });
    project.changes = COVPATH_TRY(selection.findChanges(files, ids, notes));
    // Where a skipped function ends is not known.
    std::erase_if(project.skipped, [&](const SkippedFunction &skipped) {
      return !project.changes->touch(skipped.location.file);
    });
    return Error::success();
  }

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
      if (!selector.admits(map, function))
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

  /// The compiler wrote the body of a function that is `= default`, but for the
  /// decisions of a constructor's default member initialisers.
  bool isSelected(const std::string &id, const std::vector<Copy> &group) {
    if (count_if(group, [&](const Copy &copy) {
          return selector.admits(copy.name, id);
        }) == 0)
      return false;
    const Copy &first = group.front();
    Location location =
        loadedLocation(files, first.map, first.stored->place, notes);
    bool decides = any_of(first.stored->nodes, [](const format::Node &node) {
      return node.edges.size() > 1;
    });
    return (decides && !StringRef(first.name.base).starts_with("operator")) ||
           !source::isDefaulted(*files[location.file].text, location.line,
                                first.name.base);
  }

  void addLines(Node &node, MapId map, const format::Node &stored) {
    size_t known = node.lines.size();
    for (auto [index, line] : enumerate(stored.lines)) {
      Location place =
          loadedLocation(files, map, {line.first.file, line.first.line}, notes);
      // Copies nearly always have the same lines in the same order.
      if ((index >= known || node.lines[index] != place) &&
          !is_contained(ArrayRef(node.lines).take_front(known), place))
        node.lines.push_back(place);
    }
  }

  /// Depends on the source alone, and not on where or how it was compiled.
  std::string makeId(const Copy &copy) {
    const format::Function &function = *copy.stored;
    uint64_t id =
        xxHash64(files[files.find(copy.map, function.place.file)].hash +
                 copy.name.stem());
    id = format::mix(id, function.place.line);
    for (const format::Node &node : function.nodes) {
      id = format::mix(id, node.edges.size());
      for (const format::Edge &edge : node.edges)
        id = format::mix(id, edge.to);
    }
    while (!usedIds.insert(id).second)
      id = format::mix(id, 1);
    return fmt::format("{:016x}", id);
  }

  /// A constant in a template can give one copy another formula than the rest.
  void addFormulas(Function &function, const Copy &copy) {
    if (&data.maps[function.copies.front().map]
             .module.functions[function.copies.front().index] == copy.stored)
      return;
    for (auto [index, stored] : enumerate(copy.stored->formulas))
      if (none_of(function.formulas,
                  [&, &stored = stored](const Formula &known) {
                    return known.shape.conditions == stored.conditions;
                  }))
        function.formulas.push_back(
            describeCopy(files, copy.map, *copy.stored, notes).formulas[index]);
  }

  Function joinCopies(const std::string &id, const std::vector<Copy> &group) {
    const Copy &first = group.front();
    Function function = describeCopy(files, first.map, *first.stored, notes);
    function.id = id;
    function.name = first.name.full;
    std::set<Location> lines;
    for (const Copy &copy : group) {
      if (function.instances.empty() ||
          function.instances.back() != copy.name.full)
        function.instances.push_back(copy.name.full);
      function.copies.push_back({copy.map, copy.index});
      addFormulas(function, copy);
      for (auto [number, node, stored] :
           enumerate(function.nodes, copy.stored->nodes)) {
        addLines(node, copy.map, stored);
        node.resumes |= stored.returnsTwice || (stored.isEntry && number != 0);
      }
    }
    for (const Node &node : function.nodes)
      lines.insert(node.lines.begin(), node.lines.end());
    function.lines.assign(lines.begin(), lines.end());
    if (any_of(lines, [&](const Location &line) {
          return line.file != function.location.file;
        }))
      for (const Location &line : lines)
        function.fileNames.try_emplace(line.file, files[line.file].shown);
    function.symbol = first.stored->symbol;
    addJumps(function, group, files, notes);
    return function;
  }

  void addFunction(Function function) {
    if (project.changes) {
      project.changes->extendOver(function,
                                  *files[function.location.file].text);
      if (!project.changes->touch(function))
        return;
    }
    FunctionId added = project.functions.add(std::move(function));
    for (CopyId copy : project.functions[added].copies)
      project.copies[copy.map][copy.index].function = added;
  }

  const store::Data &data;
  Notes &notes;
  Project project;
  Files &files;
  Selector selector;
  const Selection &selection;
  std::set<uint64_t> usedIds;
  std::set<std::pair<Location, std::string>> listedSkips;
};

} // namespace

Function describeCopy(Files &files, MapId map, const format::Function &copy,
                      Notes &notes) {
  Function function{.location = loadedLocation(files, map, copy.place, notes)};
  for (const format::Node &node : copy.nodes)
    function.nodes.add(makeNode(files, map, node, notes));
  for (const format::Formula &formula : copy.formulas)
    function.formulas.push_back(makeFormula(files, map, formula, notes));
  describeDecisions(function, copy, files);
  for (auto [node, stored] : zip(function.nodes, copy.nodes))
    if (const auto &[file, line, column] = node.location;
        node.condition.empty() && !stored.lines.empty())
      node.code = source::statementAt(*files[file].text, line, column);
  return function;
}

bool Project::keeps(const Location &line) const {
  return !filteredOut.contains(line.file) && (!changes || changes->touch(line));
}

bool Project::keeps(const Node &node) const {
  auto passes = [&](const Location &line) {
    return !filteredOut.contains(line.file);
  };
  return (passes(node.location) || any_of(node.lines, passes)) &&
         (!changes || changes->touch(node));
}

Expected<Project> buildProject(const store::Data &data,
                               const Selection &selection, Notes &notes) {
  return Builder(data, selection, notes).build();
}

} // namespace covpath::graph
