// Says what a file of tests includes, and what it links with.

#include "testgen/emit/Packaging.h"

#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// Calls `visit` for each struct and enum that the function takes or returns.
void forEachDefined(const Subject &subject,
                    function_ref<void(const DataType &)> visit) {
  subject.signature.holds([&](const DataType &type) {
    if (type.definition())
      visit(type);
    return false;
  });
}

bool isSameDefinition(const DataType &a, const DataType &b) {
  auto spell = [](const Field &field) {
    return declare(field.type, field.name, false);
  };
  return a.size == b.size && a.enumerators() == b.enumerators() &&
         std::ranges::equal(a.fields(), b.fields(), {}, spell, spell);
}

std::string suiteName(const Destination &destination) {
  std::string suite, words = identifier(sys::path::stem(destination.name));
  for (StringRef word : split(words, '_'))
    suite += word.take_front().upper() + word.substr(1).str();
  return suite.empty() || !isAlpha(suite.front()) ? "Generated" + suite : suite;
}

/// Whether it lies in the project's tests, examples and the like.
bool isBesideProduct(const graph::Project &project, StringRef path) {
  return any_of(project.besideProduct,
                [&](FileId file) { return project.files[file].path == path; });
}

} // namespace

const Headers &Packager::headersOf(const Subject &subject) {
  return headers
      .try_emplace(subject.copy.map, context.data.maps[subject.copy.map])
      .first->second;
}

bool Packager::isProgram(MapId map) const {
  const store::Map &stored = context.data.maps[map];
  return hasMain(stored) ||
         isBesideProduct(context.project, stored.module.files.front().path);
}

/// A library may let only its main header include the others. The headers
/// beside a test are the test's own.
std::string Packager::publicHeader(const Subject &subject,
                                   const std::string &path) {
  StringRef source =
      context.data.maps[subject.copy.map].module.files.front().path;
  StringRef own = sys::path::parent_path(source);
  return headersOf(subject).outermost(path, [&](const std::string &header) {
    return !isBesideProduct(context.project, header) &&
           (sys::path::parent_path(header) != own ||
            sys::path::parent_path(path) == own);
  });
}

void Packager::includeSource(const Subject &subject, TestFile &file) {
  const store::Map &map = context.data.maps[subject.copy.map];
  const std::string &path = map.module.files.front().path;
  if (!file.includedFiles.contains(path))
    file.sources.push_back({destination.pathTo(path), hasMain(map),
                            !subject.signature.isCxx, subject.whyIncluded});
  for (const format::File &header : map.module.files)
    file.includedFiles.insert(header.path);
}

void Packager::includeDefinition(const Subject &subject, const Recipe &recipe,
                                 TestFile &file) {
  if (file.includedFiles.contains(subject.header))
    return;
  std::string path = recipe.usesHeaders ? publicHeader(subject, subject.header)
                                        : subject.header;
  file.sources.push_back({destination.pathTo(path), /*hasMain=*/false,
                          !subject.signature.isCxx, /*reason=*/"",
                          headersOf(subject).settingsFor(path)});
  file.includedFiles.merge(headersOf(subject).reachedFrom(path));
}

/// Returns whether the project has a header for it.
bool Packager::includeDeclaration(const Subject &subject, TestFile &file) {
  StringRef name = subject.signature.name;
  std::string path =
      headersOf(subject).declaring(name.substr(name.rfind(':') + 1));
  if (path.empty() || file.includedFiles.contains(path))
    return !path.empty();
  file.headers.push_back(
      {destination.pathTo(path),
       !subject.signature.isCxx &&
           !StringRef(contentsOf(path)).contains("__cplusplus")});
  file.includedFiles.merge(headersOf(subject).reachedFrom(path));
  return true;
}

Expected<TestFile> Packager::package(ArrayRef<SubjectTable> entries,
                                     const Recipe &recipe, Needs needs) {
  TestFile file{recipe.style, suiteName(destination)};
  auto sourceOf = [&](MapId map) -> const std::string & {
    return context.data.maps[map].module.files.front().path;
  };
  // A private header may only work within its source.
  auto needsSource = [&](const Subject &subject) {
    return subject.needsSource() &&
           (subject.header.empty() ||
            (!recipe.usesHeaders &&
             !isBesideProduct(context.project, sourceOf(subject.copy.map))));
  };
  for (const SubjectTable &entry : entries)
    if (needsSource(*entry.subject))
      includeSource(*entry.subject, file);

  SetVector<MapId> roots(needs.linked.begin(), needs.linked.end());
  needs.linked.clear();
  for (const auto &[subject, table] : entries) {
    needs.functions.push_back(table.symbol);
    needs.tested.push_back(subject->copy.map);
    file.tables.push_back(table);
    file.tables.back().needsPrototype =
        !subject->needsSource() &&
        !(recipe.usesHeaders && includeDeclaration(*subject, file));
    if (!subject->needsSource() || needsSource(*subject)) {
      roots.insert(subject->copy.map);
    } else {
      includeDefinition(*subject, recipe, file);
      ir::Closure used = COVPATH_TRY(modules.closureOf(subject->symbol));
      for (MapId map : used.maps)
        if (!isProgram(map))
          roots.insert(map);
    }
    if (subject->needsSource())
      forEachDefined(*subject, [&](const DataType &type) {
        file.includedFiles.insert(type.definition()->file);
      });
  }
  for (const std::string &path : file.includedFiles)
    file.macros.merge(macrosOf(contentsOf(path)));

  ir::Closure closure =
      COVPATH_TRY(modules.wholeClosureOf(roots.getArrayRef()));
  closure.maps.remove_if(
      [&](MapId map) { return file.includedFiles.contains(sourceOf(map)); });
  append_range(needs.linked, closure.maps);
  needs.externals = std::move(closure.externals);
  file.command = COVPATH_TRY(buildCommand(context, recipe, destination, needs));
  return file;
}

Error refuseUnfitForCxx(const Context &context, Subjects &subjects) {
  std::map<MapId, std::string> complaints;
  auto includesC = [](const Subject &subject) {
    return subject.needsSource() && subject.header.empty() &&
           !subject.signature.isCxx;
  };
  for (const Subject &subject : subjects.chosen)
    if (includesC(subject) && !complaints.contains(subject.copy.map))
      complaints[subject.copy.map] =
          COVPATH_TRY(context.sources.checkAsCxx(subject.copy.map));
  subjects.refuse(context.project, [&](const Subject &subject) {
    const std::string &complaint = complaints[subject.copy.map];
    return complaint.empty() || !includesC(subject)
               ? ""
               : fmt::format("its tests must include its source, which is no "
                             "valid C++ ({}). Write them to a .c file",
                             complaint);
  });
  return Error::success();
}

void refuseClashingTypes(const Context &context, Subjects &subjects) {
  // By their names, each with the function that has it.
  using Types = std::map<std::string, std::pair<DataType, std::string>>;
  Types known;
  subjects.refuse(context.project, [&](const Subject &subject) {
    Types own;
    forEachDefined(subject, [&](const DataType &type) {
      if (!type.name.empty() && type.kind != DataType::Integer)
        own.try_emplace(StringRef(type.definition()->keyword + " " + type.name)
                            .ltrim()
                            .str(),
                        type, subject.signature.name);
    });
    for (const auto &[name, use] : own)
      if (auto other = known.find(name);
          other != known.end() &&
          !isSameDefinition(use.first, other->second.first))
        return fmt::format("its `{}` is another type than that of `{}`. Give "
                           "it a file of tests of its own",
                           name, other->second.second);
    known.merge(own);
    return std::string();
  });
}

} // namespace covpath::testgen
