// Pairs the requirements of two versions of the source.

#include "changes/Counterparts.h"

#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace covpath::changes {
namespace {

/// With more pairs of nodes in a changed stretch, none of them is paired.
constexpr size_t maxTableSize = size_t{1} << 24;

using NodePairs = std::map<NodeId, NodeId>;

/// A function's nodes in source order.
struct Outline {
  Outline(const graph::Project &project, const graph::Function &function)
      : ids(function.nodes.ids()) {
    std::ranges::stable_sort(
        ids, {}, [&](NodeId id) { return function.nodes[id].location; });
    for (NodeId id : ids) {
      const graph::Node &node = function.nodes[id];
      // A statement more or less before a condition leaves it the same.
      std::string text = node.condition;
      for (const graph::Location &line : node.lines)
        if (node.condition.empty())
          text += singleSpaced(project.files[line.file].text->line(line.line));
      keys.push_back(xxHash64(text));
    }
  }

  std::vector<NodeId> ids;
  std::vector<uint64_t> keys;
};

/// The indexes of a longest common subsequence.
std::vector<std::pair<size_t, size_t>> align(ArrayRef<uint64_t> a,
                                             ArrayRef<uint64_t> b) {
  size_t head = std::ranges::mismatch(a, b).in1 - a.begin(), tail = 0;
  while (head + tail < std::min(a.size(), b.size()) &&
         a.rbegin()[tail] == b.rbegin()[tail])
    ++tail;
  std::vector<std::pair<size_t, size_t>> pairs;
  pairs.reserve(a.size());
  for (size_t index = 0; index < head; ++index)
    pairs.emplace_back(index, index);
  size_t rows = a.size() - head - tail, columns = b.size() - head - tail;
  if (rows * columns <= maxTableSize) {
    std::vector longest(rows + 1, std::vector<uint16_t>(columns + 1));
    for (size_t i = rows; i-- > 0;)
      for (size_t j = columns; j-- > 0;)
        longest[i][j] = a[head + i] == b[head + j]
                            ? longest[i + 1][j + 1] + 1
                            : std::max(longest[i + 1][j], longest[i][j + 1]);
    for (size_t i = 0, j = 0; i < rows && j < columns;)
      if (a[head + i] == b[head + j])
        pairs.emplace_back(head + i++, head + j++);
      else
        ++(longest[i + 1][j] >= longest[i][j + 1] ? i : j);
  }
  for (; tail > 0; --tail)
    pairs.emplace_back(a.size() - tail, b.size() - tail);
  return pairs;
}

/// Between equal nodes, stretches of one length count as edited in place.
NodePairs pairNodes(const Outline &a, const Outline &b) {
  NodePairs partners;
  std::vector<std::pair<size_t, size_t>> anchors = align(a.keys, b.keys);
  anchors.emplace_back(a.ids.size(), b.ids.size());
  size_t nextA = 0, nextB = 0;
  for (auto [atA, atB] : anchors) {
    for (size_t step = 0; atA - nextA == atB - nextB && nextA + step < atA;
         ++step)
      partners[a.ids[nextA + step]] = b.ids[nextB + step];
    if (atA < a.ids.size())
      partners[a.ids[atA]] = b.ids[atB];
    nextA = atA + 1;
    nextB = atB + 1;
  }
  return partners;
}

/// By name, and among those of one name by their files.
std::map<FunctionId, FunctionId> pairFunctions(const graph::Project &a,
                                               const graph::Project &b) {
  std::map<StringRef, std::vector<FunctionId>> byName;
  for (FunctionId id : b.functions.ids())
    byName[b.functions[id].name].push_back(id);
  std::map<FunctionId, FunctionId> partners;
  for (bool needsSameFile : {true, false}) {
    for (FunctionId id : a.functions.ids()) {
      std::vector<FunctionId> &others = byName[a.functions[id].name];
      auto likeness = [&](FunctionId other) {
        return commonEnding(a.files[a.functions[id].location.file].path,
                            b.files[b.functions[other].location.file].path);
      };
      auto best = std::ranges::max_element(others, {}, likeness);
      if (best == others.end() || partners.contains(id) ||
          (needsSameFile && likeness(*best) == 0))
        continue;
      partners[id] = *best;
      others.erase(best);
    }
  }
  return partners;
}

/// What tells it from others with the same path.
std::string detailOf(const Requirement &requirement) {
  if (const DecisionPart *part = requirement.part.get())
    return part->vector
               ? part->decision->pattern(*part->vector)
               : fmt::format(
                     "{} {}",
                     part->decision->conditions[*part->condition].isBranched,
                     part->outcome.value_or(0));
  return requirement.pair ? requirement.pair->variable : "";
}

void pairRequirements(std::array<report::Comparison::Side, 2> &sides,
                      FunctionId first, FunctionId second,
                      const NodePairs &nodes) {
  std::multimap<std::pair<Path, std::string>, RequirementId> others;
  for (const Requirement &other : sides[1].coverage.requirementsOf(second))
    others.insert(
        {{other.path, detailOf(other)}, sides[1].coverage.idOf(other)});
  for (const Requirement &own : sides[0].coverage.requirementsOf(first)) {
    Path path;
    for (NodeId node : own.path)
      if (nodes.contains(node))
        path.push_back(nodes.at(node));
    auto [other, end] = others.equal_range({path, detailOf(own)});
    if (path.size() != own.path.size() || other == end)
      continue;
    sides[0].counterparts[sides[0].coverage.idOf(own)] = other->second;
    sides[1].counterparts[other->second] = sides[0].coverage.idOf(own);
    others.erase(other);
  }
}

} // namespace

bool mayHoldTwoVersions(const store::Data &data) {
  std::map<StringRef, StringRef> hashes;
  for (const store::Map &map : data.maps)
    for (const format::File &file : map.module.files)
      if (hashes.emplace(sys::path::filename(file.path), file.hash)
              .first->second != file.hash)
        return true;
  return false;
}

bool differInSource(const graph::Project &a, const graph::Project &b) {
  std::map<StringRef, StringRef> hashes;
  for (FileId id : a.files.ids())
    hashes[a.files[id].shown] = a.files[id].hash;
  return any_of(b.files.ids(), [&](FileId id) {
    auto other = hashes.find(b.files[id].shown);
    return other != hashes.end() && other->second != b.files[id].hash;
  });
}

void findCounterparts(report::Comparison &comparison) {
  for (auto &sides : comparison.criteria)
    for (report::Comparison::Side &side : sides)
      side.counterparts.resize(side.coverage.requirements.size());
  const graph::Project &a = *comparison.projects[0],
                       &b = *comparison.projects[1];
  for (auto [first, second] : pairFunctions(a, b)) {
    NodePairs nodes =
        pairNodes({a, a.functions[first]}, {b, b.functions[second]});
    for (auto &sides : comparison.criteria)
      pairRequirements(sides, first, second, nodes);
  }
}

} // namespace covpath::changes
