// Lists the mutants of a project's selected code.

#include "mutants/Listing.h"

#include "format/Fields.h"
#include "graph/Copies.h"
#include "mutants/Edits.h"
#include "support/Text.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using covpath::format::Site;
using covpath::format::SiteKind;

namespace covpath::mutants {
namespace {

bool isOfDecision(const Site &site) {
  return site.kind == SiteKind::Condition || site.kind == SiteKind::Connective;
}

/// Two sites with one key would make the same edit, so neither can be told to
/// be the one that the source spells out.
auto keyOf(const Site &site) {
  return std::tuple(site.kind, site.place, StringRef(site.sign), site.position,
                    isOfDecision(site) ? site.node : 0);
}

class Lister {
public:
  Lister(const store::Data &data, const graph::Project &project)
      : data(data), project(project) {}

  void addFunction(FunctionId id) {
    const graph::Function &function = project.functions[id];
    std::map<MutantId, size_t> copiesWith;
    // Most copies have the same sites, and their edits are then known.
    Choices choices;
    std::string chosenFor;
    for (graph::CopyId copy : function.copies) {
      const std::vector<Site> &sites =
          data.maps[copy.map].schema->functions[copy.index].sites;
      if (std::string shape = shapeOf(copy.map, sites); shape != chosenFor) {
        choices = choose(id, copy.map, sites);
        chosenFor = std::move(shape);
      }
      for (auto [mutant, choice] : choices) {
        mutants[mutant].switches.push_back({copy, choice.first, choice.second});
        ++copiesWith[mutant];
      }
    }
    for (auto [mutant, count] : copiesWith)
      mutants[mutant].isInEveryCopy &= count == function.copies.size();
  }

  Mutants finish() {
    std::ranges::stable_sort(mutants, {}, [&](const Mutant &mutant) {
      return std::tuple(StringRef(project.files[mutant.location.file].shown),
                        mutant.location.line, mutant.location.column);
    });
    return std::move(mutants);
  }

private:
  /// For each mutant, the indexes of its site and its mutation in one copy.
  using Choices = std::map<MutantId, std::pair<uint32_t, uint32_t>>;

  std::string shapeOf(MapId map, std::vector<Site> sites) const {
    for (Site &site : sites)
      site.place.file =
          static_cast<uint32_t>(project.files.find(map, site.place.file));
    std::string bytes;
    format::FieldWriter{bytes}(sites);
    return bytes;
  }

  Choices choose(FunctionId id, MapId map, ArrayRef<Site> sites) {
    const graph::Function &function = project.functions[id];
    std::map<decltype(keyOf(Site())), unsigned> rivals;
    for (const Site &site : sites)
      ++rivals[keyOf(site)];
    Choices choices;
    for (auto [index, site] : enumerate(sites)) {
      const graph::Node &node = function.nodes[NodeId{site.node}];
      graph::Location place = graph::locate(project.files, map, site.place);
      const graph::SourceFile &file = project.files[place.file];
      if (rivals[keyOf(site)] != 1 || node.isExcluded || !file.text ||
          (isOfDecision(site) &&
           (place.file != node.decision.file ||
            file.exclusions.branches.contains(node.decision.line))))
        continue;
      for (auto [number, mutation] : enumerate(site.mutations))
        if (std::optional<Edit> edit = editFor(site, mutation, function, file))
          if (std::optional<MutantId> mutant = add(id, place.file, *edit))
            choices.try_emplace(*mutant, index, number);
    }
    return choices;
  }

  std::optional<MutantId> add(FunctionId function, FileId fileId, Edit &edit) {
    const graph::SourceFile &file = project.files[fileId];
    const source::Token &first = (*file.text)[edit.span.first],
                        &last = (*file.text)[edit.span.last];
    graph::Location location{fileId, first.line, first.column};
    bool isSelected = false;
    for (uint32_t line = first.line; line <= last.line; ++line) {
      if (file.exclusions.lines.contains(line))
        return std::nullopt;
      isSelected |= project.keeps(graph::Location{fileId, line});
    }
    if (!isSelected)
      return std::nullopt;
    auto [known, isNew] =
        byEdit.try_emplace({location, edit.span.last, edit.replacement});
    if (!isNew)
      return known->second;
    auto endColumn = static_cast<uint32_t>(last.column + last.text.size());
    return known->second = mutants.add({makeId(function, file, edit),
                                        function,
                                        location,
                                        {fileId, last.line, endColumn},
                                        (*file.text)[edit.span].str(),
                                        std::move(edit.replacement),
                                        std::move(edit.description),
                                        edit.category});
  }

  /// The place counts from the function's start, in tokens.
  uint64_t makeId(FunctionId id, const graph::SourceFile &file,
                  const Edit &edit) {
    const graph::Function &function = project.functions[id];
    uint64_t hash = format::mix(
        xxHash64(fmt::format("{}\n{}\n{}", sys::path::filename(file.path),
                             function.name, edit.description)),
        edit.span.first - file.text->tokenFrom(function.location.line, 0));
    while (!usedIds.insert(hash).second)
      hash = format::mix(hash, 1);
    return hash;
  }

  const store::Data &data;
  const graph::Project &project;
  Mutants mutants;
  std::map<std::tuple<graph::Location, ptrdiff_t, std::string>, MutantId>
      byEdit;
  std::set<uint64_t> usedIds;
};

} // namespace

Analysis listMutants(const store::Data &data, const graph::Project &project) {
  Lister lister(data, project);
  std::vector<std::string> plain, lineless;
  for (FunctionId id : project.functions.ids()) {
    const graph::Function &function = project.functions[id];
    // The linker may have chosen the copy that has no mutants.
    if (any_of(function.copies,
               [&](graph::CopyId copy) { return !data.maps[copy.map].schema; }))
      plain.push_back(function.name);
    else if (function.location.line == 0)
      lineless.push_back(function.name);
    else
      lister.addFunction(id);
  }
  Analysis analysis{lister.finish()};
  analysis.functionsWithout = plain.size() + lineless.size();
  auto addNote = [&](ArrayRef<std::string> names, StringRef cause) {
    if (!names.empty())
      analysis.caveats.push_back(fmt::format(
          "There are no mutants of {} ({}): {}.",
          counted(names.size(), "function"), shortList(names), cause));
  };
  addNote(plain, "some file compiled such a function without `covpath flags "
                 "--mutants`");
  addNote(lineless, "mutants need line information, which -g gives");
  std::vector<std::string> skipped;
  skipped.reserve(project.skipped.size());
  for (const graph::SkippedFunction &function : project.skipped)
    skipped.push_back(function.name);
  addNote(skipped, "covpath cannot measure such a function");
  return analysis;
}

bool hasMutants(const store::Data &data) {
  return any_of(data.maps,
                [](const store::Map &map) { return map.schema.has_value(); });
}

} // namespace covpath::mutants
