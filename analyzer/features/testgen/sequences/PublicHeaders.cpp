// Decides which headers are a library's interface, and how they compile.

#include "testgen/sequences/PublicHeaders.h"

#include "format/SystemPaths.h"
#include "graph/Names.h"
#include "source/Language.h"
#include "support/Paths.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

using Paths =
    SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

bool soundsPrivate(StringRef path) {
  return any_of(wordsOf(sys::path::stem(path)), [](StringRef word) {
    return is_contained({"private", "priv", "internal", "impl", "p"}, word);
  });
}

class Finder {
public:
  Finder(const Pipeline &pipeline, const Destination &destination)
      : pipeline(pipeline), destination(destination) {
    for (MapId map : pipeline.subjects.maps)
      if (!hasMain(pipeline.data.maps[map]) &&
          !pipeline.subjects.hosts.contains(map))
        products.push_back(map);
  }

  Expected<PublicHeaders> find() {
    PublicHeaders headers;
    headers.isCxx = pipeline.style().isCxx;
    const std::vector<std::string> &given = pipeline.options.headers;
    for (const std::string &name : given)
      COVPATH_TRY(addGiven(name, headers));
    if (given.empty())
      for (const std::string &path : guessed())
        add(destination.pathTo(path), path, headers);
    if (chosen.empty())
      return headers;
    COVPATH_TRY(addFlags(headers));
    headers.isPublic =
        [given = !given.empty(),
         chosen = chosen.getArrayRef().vec()](const std::string &path) {
          return is_contained(chosen, path) ||
                 (given && !format::isSystemPath(path));
        };
    addKnowledgeOfCode(headers);
    return headers;
  }

private:
  const std::vector<format::File> &filesOf(MapId map) const {
    return pipeline.data.maps[map].module.files;
  }

  void add(const std::string &name, const std::string &path,
           PublicHeaders &headers) {
    if (!chosen.insert(absolutePath(path)))
      return;
    std::string line = fmt::format("#include \"{}\"\n", name);
    bool isOnlyC = !StringRef(contentsOf(path)).contains("__cplusplus") &&
                   !products.empty() && all_of(products, [&](MapId map) {
                     return !source::isCxxSource(filesOf(map).front().path);
                   });
    headers.includes +=
        headers.isCxx && isOnlyC ? "extern \"C\" {\n" + line + "}\n" : line;
  }

  /// A name is a path, or else what a source could include.
  Error addGiven(const std::string &name, PublicHeaders &headers) {
    if (name.find_first_of("\"\\\n\r") != std::string::npos)
      return failure("--header {}: no #include can spell that name", name);
    Paths folders;
    for (MapId map : pipeline.subjects.maps) {
      for (StringRef flag : concat<const std::string>(
               pipeline.sources.flagsOf(map), pipeline.toolchain.compileFlags))
        if (flag.consume_front("-I") || flag.consume_front("-isystem"))
          folders.insert(absolutePath(flag));
      for (const format::File &file : filesOf(map))
        if (StringRef path = file.path; path.consume_back("/" + name))
          folders.insert(path.str());
    }
    if (sys::fs::is_regular_file(name)) {
      std::string path = absolutePath(name);
      bool isPlain = StringRef(path).ends_with("/" + name);
      std::string spelled = isPlain ? name : sys::path::filename(path).str();
      return addIn(path.substr(0, path.size() - spelled.size() - 1), spelled,
                   headers);
    }
    for (const std::string &folder : folders)
      if (sys::fs::is_regular_file(Twine(folder) + "/" + name))
        return addIn(folder, name, headers);
    return failure("--header {}: there is no such file, here or where the code "
                   "finds its headers",
                   name);
  }

  Error addIn(const std::string &folder, const std::string &name,
              PublicHeaders &headers) {
    if (any_of(pipeline.subjects.maps, [&](MapId map) {
          return sys::fs::equivalent(filesOf(map).front().path,
                                     Twine(folder) + "/" + name);
        }))
      return failure("--header {}: that is a source file. Name the header that "
                     "declares its functions",
                     name);
    headers.needs.includeFolders.push_back("-I" + folder);
    add(name, folder + "/" + name, headers);
    return Error::success();
  }

  /// Where a project has a folder `include`, the other headers are its own.
  std::vector<std::string> guessed() const {
    Paths declaring, inFolder;
    for (MapId map : products) {
      Headers included(pipeline.data.maps[map]);
      for (const format::Function &function :
           pipeline.data.maps[map].module.functions)
        if (std::string path =
                included.declaring(graph::Name(function.symbol).base);
            !path.empty() && !soundsPrivate(path))
          declaring.insert(path);
      for (const format::File &file : drop_begin(filesOf(map)))
        if (StringRef path = file.path;
            path.consume_front(pipeline.project.files.root()) &&
            path.contains("/include/"))
          inFolder.insert(file.path);
    }
    std::vector<std::string> paths = declaring.takeVector();
    if (any_of(paths, [&](const std::string &path) {
          return inFolder.contains(path);
        }))
      std::erase_if(paths, [&](const std::string &path) {
        return !inFolder.contains(path);
      });
    return paths;
  }

  /// Those of a source that includes one of the headers.
  Error addFlags(PublicHeaders &headers) const {
    const std::vector<MapId> &maps = pipeline.subjects.maps;
    auto includer = find_if(maps, [&](MapId map) {
      return any_of(filesOf(map), [&](const format::File &file) {
        return chosen.contains(file.path);
      });
    });
    MapId map = includer == maps.end() ? maps.front() : *includer;
    if (!headers.isCxx && source::isCxxSource(filesOf(map).front().path))
      return failure("the library is C++, so its tests cannot be a .c file");
    headers.needs.tested = {map};
    Flags &flags = headers.flags = pipeline.sources.flagsOf(map);
    append_range(flags, pipeline.toolchain.compileFlags);
    append_range(flags, headers.needs.includeFolders);
    dropUnfitStandards(flags, headers.isCxx);
    append_range(flags, Flags{"-iquote", destination.folder.string(), "-x",
                              headers.isCxx ? "c++" : "c"});
    COVPATH_TRY(pipeline.toolchain.run({"-print-resource-dir"},
                                       &headers.builtinFolder));
    headers.builtinFolder = StringRef(headers.builtinFolder).trim().str();
    return Error::success();
  }

  void addKnowledgeOfCode(PublicHeaders &headers) const {
    Paths instances;
    auto sources = std::make_shared<std::map<std::string, StringRef>>();
    for (const graph::Function &function : pipeline.project.functions) {
      (*sources)[function.symbol] =
          pipeline.project.files[function.location.file].text->contents();
      for (const std::string &instance : function.instances) {
        graph::Name name(function.symbol);
        StringRef scope = StringRef(instance).rsplit("::" + name.base).first;
        if (scope.ends_with(">") && !scope.contains('(') &&
            !scope.split('<').first.contains(' '))
          instances.insert(scope.str());
      }
    }
    headers.instances = instances.takeVector();
    headers.sourceOf = [sources](const std::string &symbol) {
      return (*sources)[symbol];
    };
  }

  const Pipeline &pipeline;
  const Destination &destination;
  std::vector<MapId> products; ///< The maps that are no tests or programs.
  Paths chosen;
};

} // namespace

Expected<PublicHeaders> findPublicHeaders(const Pipeline &pipeline,
                                          const Destination &destination) {
  if (pipeline.subjects.maps.empty())
    return failure("no --binary holds the library's code");
  return Finder(pipeline, destination).find();
}

} // namespace covpath::testgen::sequences
