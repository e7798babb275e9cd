// Finds what each recorded program or shared library has become.

#include "changes/Successors.h"

#include "run/DependencyWatcher.h"
#include "store/Binaries.h"
#include "store/Dependencies.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "versions/Digest.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using covpath::store::Binary;
using File = covpath::format::Dependencies::File;

namespace covpath::changes {
namespace {

/// The sources of the start-up code, the compiler's runtimes and the test
/// frameworks, which a project links but does not edit.
bool isToolSource(StringRef name) {
  static const Regex tools(
      R"(^(crtstuff\.c|abi-note\.c|elf-init\.c|(S|g|r)?crt.*\.o|.*\.oS|_.*\.o|)"
      R"(((a|l|m|t|ub)san|sanitizer|interception|InstrProfiling).*|)"
      R"((gtest|gmock|catch|doctest|unity|cmocka)([-_].*)?\.(c|cc|cpp)(\.o)?)$)");
  return name.empty() || tools.match(name);
}

/// Likewise. That takes in C++, whose sources always give their names.
bool isToolFunction(StringRef name) {
  return name.starts_with("_") || name.starts_with("covpath") ||
         name == "main" || versions::isFrameworkSymbol(name);
}

class Finder {
public:
  Finder(const store::Data &data, ArrayRef<Binary> build,
         ArrayRef<File> recorded, Filter &trusted)
      : data(data), build(build), recorded(recorded), trusted(trusted) {}

  Successor find(const store::Image &image) {
    Successor result{image.id};
    for (const format::ImageEntry &entry : image.modules) {
      result.code += entry.mapId;
      if (auto map = data.mapsByHash.find(entry.mapId);
          map != data.mapsByHash.end())
        result.before.push_back(map->second);
    }
    std::vector<const File *> files;
    for (const File &file : recorded)
      if (file.code == result.code)
        files.push_back(&file);
    std::vector<const Binary *> best = likeliest(result.before, files);
    if (best.empty() || any_of(best, [&](const Binary *other) {
          return other->maps != best.front()->maps;
        })) {
      result.cause =
          fmt::format("the new build has {} like {}",
                      best.empty() ? "nothing" : "several files",
                      !files.empty() ? shownPath(files.front()->path)
                      : result.before.empty()
                          ? "its program"
                          : "the program of " + nameOf(result.before[0]));
      return result;
    }
    result.binary = *best.front();
    addOtherCode(result, files);
    return result;
  }

private:
  std::string nameOf(MapId map) const {
    return sys::path::filename(data.maps[map].source()).str();
  }

  /// By the path, then by the file's name, and then by the sources.
  std::vector<const Binary *> likeliest(ArrayRef<MapId> maps,
                                        ArrayRef<const File *> files) const {
    std::map<std::tuple<int, double, size_t>, std::vector<const Binary *>>
        ranks;
    for (const Binary &binary : build) {
      int named = 0;
      for (const File *file : files)
        named =
            std::max(named, sys::fs::equivalent(file->path, binary.path) ? 2
                            : commonEnding(file->path, binary.path) != 0 ? 1
                                                                         : 0);
      std::multimap<std::string, MapId> sources;
      for (MapId map : binary.maps)
        sources.emplace(nameOf(map), map);
      size_t shared = 0, likeness = 0;
      for (MapId map : maps) {
        size_t most = 0;
        for (MapId other :
             make_second_range(make_range(sources.equal_range(nameOf(map)))))
          most = std::max(most, commonEnding(data.maps[map].source(),
                                             data.maps[other].source()));
        shared += most != 0 ? 1 : 0;
        likeness += most;
      }
      double share =
          static_cast<double>(shared) /
          static_cast<double>(std::max(maps.size(), binary.maps.size()));
      if (named != 0 || share >= 0.5)
        ranks[named == 2 ? std::tuple(2, 0.0, size_t{0})
                         : std::tuple(named, share, likeness)]
            .push_back(&binary);
    }
    return ranks.empty() ? std::vector<const Binary *>()
                         : ranks.rbegin()->second;
  }

  /// Its sources that have no map; or failing those, such functions.
  std::vector<std::string> hiddenCodeIn(const Binary &binary,
                                        store::LinkedParts parts) const {
    std::set<StringRef> known;
    for (MapId map : binary.maps) {
      if (auto own = llvm::find(parts.sources, nameOf(map));
          own != parts.sources.end())
        parts.sources.erase(own);
      for (const format::Function &function : data.maps[map].module.functions)
        known.insert(function.symbol);
      for (const format::Skipped &function : data.maps[map].module.skipped)
        known.insert(function.symbol);
    }
    std::erase_if(parts.sources, isToolSource);
    if (!parts.sources.empty())
      return parts.sources;
    std::vector<std::string> functions;
    for (const auto &[address, name] : parts.functions)
      if (!isToolFunction(name) &&
          none_of(make_second_range(
                      make_range(parts.functions.equal_range(address))),
                  [&](StringRef alias) { return known.contains(alias); }))
        functions.push_back(name);
    return functions;
  }

  void addOtherCode(Successor &result, ArrayRef<const File *> files) {
    const Binary &binary = result.binary;
    if (files.empty())
      addNewerLibraries(result);
    if (trusted.matches(spellingsOf(binary.path)))
      return;
    store::LinkedParts parts = store::partsOf(binary.path);
    std::vector<std::string> hidden = hiddenCodeIn(binary, parts);
    bool hasHidden = !hidden.empty();
    std::erase_if(
        hidden, [&](const std::string &name) { return trusted.matches(name); });
    std::string shown = shownPath(binary.path), cause;
    if (parts.isStripped)
      cause = shown + " changed, and is stripped";
    else if (!hidden.empty())
      cause = fmt::format("{} changed, and holds code without probes ({})",
                          shown, shortList(hidden));
    if (files.empty() && !cause.empty())
      result.doubts.emplace_back(binary.written, cause);
    // With the same maps and no other code, only the linker can have changed
    // it.
    if (cause.empty() && ((result.before == binary.maps && !hasHidden) ||
                          any_of(files, [&](const File *file) {
                            return file->libraries != parts.libraries;
                          })))
      cause = shown + " was linked differently";
    if (files.empty() || cause.empty())
      return;
    uint64_t hash = store::describeFile(binary.path).hash;
    if (any_of(files, [&](const File *file) { return file->hash != hash; }))
      result.cause = cause;
  }

  void addNewerLibraries(Successor &result) {
    for (const std::string &path : run::sharedLibrariesOf(result.binary.path))
      if (sys::fs::file_status status;
          !sys::fs::status(path, status) &&
          !trusted.matches(spellingsOf(path)) &&
          none_of(build, [&](const Binary &binary) {
            return sys::fs::equivalent(binary.path, path);
          }))
        result.doubts.emplace_back(
            status.getLastModificationTime().time_since_epoch().count(),
            shownPath(path) + " changed");
  }

  const store::Data &data;
  ArrayRef<Binary> build;
  ArrayRef<File> recorded;
  Filter &trusted;
};

} // namespace

std::vector<Successor> findSuccessors(const store::Data &data,
                                      ArrayRef<Binary> build,
                                      ArrayRef<File> recorded,
                                      Filter &trusted) {
  Finder finder(data, build, recorded, trusted);
  std::vector<Successor> all;
  for (const store::Image &image : make_second_range(data.images))
    all.push_back(finder.find(image));
  return all;
}

std::string shownPath(StringRef path) {
  static const std::string here = absolutePath(".") + "/";
  path.consume_front(here);
  return path.str();
}

std::vector<std::string> spellingsOf(StringRef path) {
  return {path.str(), shownPath(path), sys::path::filename(path).str()};
}

} // namespace covpath::changes
