// Tells which compiled functions are copies of one function of the source.

#include "graph/Copies.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::graph {
namespace {

/// As where a constant in `S ? a : b` leaves each instance another operand.
bool testOtherVariables(const format::Decision &a, const format::Decision &b) {
  auto variableOf = [](StringRef expression) {
    return expression.ltrim("!*&(").take_while(
        [](char letter) { return isAlnum(letter) || letter == '_'; });
  };
  return a.operand.column != b.operand.column && !a.expression.empty() &&
         !b.expression.empty() &&
         variableOf(a.expression) != variableOf(b.expression);
}

bool haveSameShape(const format::Node &a, const format::Node &b) {
  return a.isEntry == b.isEntry && a.isExcluded == b.isExcluded &&
         a.decision.kind == b.decision.kind &&
         a.decision.place.line == b.decision.place.line &&
         !testOtherVariables(a.decision, b.decision) &&
         std::ranges::equal(a.edges, b.edges, {}, &format::Edge::to,
                            &format::Edge::to);
}

/// Whether the code on the first line of `a` overlaps code of `b`. One copy may
/// have more code than another, as where a type needs a constructor, but code
/// from different arms of an `if constexpr` or `#if` has nothing in common.
bool startsWithin(const format::Node &a, const format::Node &b) {
  return a.lines.empty() || any_of(b.lines, [&](const format::Line &line) {
           const format::Line &first = a.lines.front();
           return line.first.line == first.first.line &&
                  line.first.column <= first.lastColumn &&
                  first.first.column <= line.lastColumn;
         });
}

bool haveSameCode(const Copy &a, const Copy &b) {
  return std::ranges::equal(a.stored->nodes, b.stored->nodes,
                            [](const format::Node &x, const format::Node &y) {
                              return haveSameShape(x, y) &&
                                     (startsWithin(x, y) || startsWithin(y, x));
                            });
}

bool areSameFunction(const Copy &a, const Copy &b) {
  // Overloads can share a place, if one macro defines them.
  bool hasLines = a.stored->place.line != 0;
  if ((!a.name.isTemplate || !hasLines) && !a.name.parameters.empty() &&
      !b.name.parameters.empty() && a.name.parameters != b.name.parameters)
    return false;
  // So can lambdas, whose numbers tell them apart only within one file.
  if (!a.name.isTemplate && a.map == b.map && !a.name.parameters.empty() &&
      a.name.full != b.name.full)
    return false;
  return haveSameCode(a, b);
}

/// All the code that one use of a macro writes has the same place.
bool isWrittenOut(const Copy &copy) {
  std::set<std::pair<uint32_t, uint32_t>> places;
  for (const format::Node &node : copy.stored->nodes)
    for (const format::Line &line : node.lines)
      places.insert({{line.first.line, line.first.column},
                     {line.first.line, line.lastColumn}});
  return places.size() > 1;
}

using Group = std::vector<Copy>;

/// A file can be compiled again with a macro that renames its namespace. The
/// functions that are written out show which names stand for each other.
void mergeRenamed(std::vector<Group> &groups, const Files &files) {
  std::map<std::pair<Location, std::string>, std::vector<Group *>> byPlace;
  for (Group &group : groups)
    if (const Copy &copy = group.front(); copy.stored->place.line != 0)
      byPlace[{locate(files, copy.map, copy.stored->place), copy.name.base}]
          .push_back(&group);
  std::set<std::set<std::string>> synonyms;
  auto isRenamed = [&](const Copy &a, const Copy &b) {
    auto outermost = [](const Copy &copy) {
      return StringRef(copy.name.qualified).split("::").first.str();
    };
    if (a.name.stem() == b.name.stem() || !haveSameCode(a, b))
      return false;
    std::set<std::string> scopes{outermost(a), outermost(b)};
    if (isWrittenOut(a) && scopes.size() == 2)
      synonyms.insert(scopes);
    return isWrittenOut(a) || synonyms.contains(scopes);
  };
  // The second round knows all the synonyms.
  for (int round = 0; round < 2; ++round) {
    for (std::vector<Group *> &rivals : make_second_range(byPlace)) {
      // The name from compiling the file by itself is the one that people know.
      std::ranges::stable_partition(rivals, [](const Group *group) {
        return any_of(*group, [](const Copy &copy) {
          return copy.stored->place.file == 0;
        });
      });
      for (auto [index, group] : enumerate(rivals))
        for (Group *other : drop_begin(rivals, index + 1))
          if (!group->empty() && !other->empty() &&
              isRenamed(group->front(), other->front()))
            append_range(*group, std::exchange(*other, {}));
    }
  }
  std::erase_if(groups, [](const Group &group) { return group.empty(); });
}

} // namespace

Location locate(const Files &files, MapId map, const format::Place &place) {
  return {files.find(map, place.file), place.line, place.column};
}

std::vector<std::vector<Copy>> groupCopies(std::vector<Copy> copies,
                                           const Files &files) {
  std::map<std::tuple<StringRef, uint32_t, std::string>, std::vector<Copy *>>
      byPlace;
  for (Copy &copy : copies) {
    Location location = locate(files, copy.map, copy.stored->place);
    byPlace[{files[location.file].shown, location.line,
             location.line != 0 ? copy.name.stem() : copy.name.qualified}]
        .push_back(&copy);
  }
  std::vector<std::vector<Copy>> groups;
  for (auto &entry : byPlace) {
    std::ranges::stable_sort(entry.second, {}, [](const Copy *copy) {
      return std::tuple(StringRef(copy->name.full), copy->stored->nodes.size(),
                        copy->stored->nodes[0].place.line);
    });
    size_t first = groups.size();
    for (Copy *copy : entry.second) {
      auto group = find_if(drop_begin(groups, first), [&](const auto &others) {
        return areSameFunction(others.front(), *copy);
      });
      (group == groups.end() ? groups.emplace_back() : *group)
          .push_back(std::move(*copy));
    }
  }
  mergeRenamed(groups, files);
  return groups;
}

} // namespace covpath::graph
