// The source files of all maps.

#include "graph/Files.h"

#include "graph/TestCode.h"
#include "store/EventSets.h"
#include "support/DebugLog.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace covpath::graph {
namespace {

std::string hashOnDisk(const std::string &file) {
  if (!fs::is_regular_file(file))
    return "";
  ErrorOr<MD5::MD5Result> hash = fs::md5_contents(file);
  return hash ? std::string(hash->digest()) : "";
}

/// When each map was last built or run.
IdVector<MapId, uint64_t> lastUses(const store::Data &data) {
  IdVector<MapId, uint64_t> times = data.builtAt;
  for (const store::Recording &recording : data.recordings)
    for (MapId map : store::readEventSet(data, &recording).loaded)
      times[map] = std::max(times[map], recording.info.header.started);
  return times;
}

/// The paths that one program or library was compiled from.
std::vector<std::set<StringRef>> pathsByImage(const store::Data &data) {
  std::vector<std::set<StringRef>> result;
  for (const auto &[id, image] : data.images) {
    std::set<StringRef> &paths = result.emplace_back();
    for (const format::ImageEntry &entry : image.modules)
      if (auto map = data.mapsByHash.find(entry.mapId);
          map != data.mapsByHash.end())
        for (const format::File &file : data.maps[map->second].module.files)
          paths.insert(file.path);
  }
  return result;
}

size_t buildFoldersAbove(StringRef file) {
  size_t count = 0;
  for (StringRef folder = path::parent_path(file); !folder.empty();
       folder = path::parent_path(folder))
    if (fs::exists(folder + "/CMakeCache.txt") ||
        fs::exists(folder + "/meson-info"))
      ++count;
  return count;
}

/// The one of some equal files that the build has copied to make the others.
std::optional<StringRef> originalAmong(const std::set<StringRef> &paths) {
  std::map<size_t, std::vector<StringRef>> byDepth;
  for (StringRef file : paths)
    byDepth[buildFoldersAbove(file)].push_back(file);
  const std::vector<StringRef> &outermost = byDepth.begin()->second;
  if (outermost.size() != 1 || !fs::exists(outermost.front()))
    return std::nullopt;
  return outermost.front();
}

/// Maps each path that no longer exists to another with the same name and text,
/// as when shards of a suite were built in different checkouts. Likewise for a
/// file that the build has copied into its own folder.
std::map<StringRef, StringRef> findMoves(const store::Data &data) {
  std::map<std::pair<StringRef, StringRef>, std::set<StringRef>> twins;
  for (const store::Map &map : data.maps)
    for (const format::File &file : map.module.files)
      if (!file.hash.empty())
        twins[{path::filename(file.path), file.hash}].insert(file.path);
  std::erase_if(twins,
                [](const auto &entry) { return entry.second.size() == 1; });
  std::map<StringRef, StringRef> moves;
  if (twins.empty())
    return moves;
  std::vector<std::set<StringRef>> images = pathsByImage(data);
  for (const auto &entry : twins) {
    const std::set<StringRef> &paths = entry.second;
    if (std::optional<StringRef> original = originalAmong(paths)) {
      for (StringRef file : paths)
        moves[file] = *original;
      continue;
    }
    auto exists = [](StringRef file) { return fs::exists(file); };
    auto holdsSeveral = [&](const std::set<StringRef> &image) {
      return count_if(paths,
                      [&](StringRef file) { return image.contains(file); }) > 1;
    };
    if (count_if(paths, exists) > 1 || any_of(images, holdsSeveral))
      continue;
    auto present = find_if(paths, exists);
    for (StringRef file : paths)
      moves[file] = present == paths.end() ? *paths.begin() : *present;
  }
  return moves;
}

/// The rest of `file` below `folder`; empty if it lies elsewhere.
StringRef below(StringRef folder, StringRef file) {
  return file.consume_front(folder.rtrim('/')) && file.consume_front("/") ? file
                                                                          : "";
}

std::string defaultRoot(std::vector<SourceFile> files) {
  std::erase_if(files, [](const SourceFile &file) { return !file.holdsCode; });
  // A framework's sources often lie far from the project.
  auto isForeign = [](const SourceFile &file) {
    return isFrameworkFile(file.path);
  };
  if (!all_of(files, isForeign))
    std::erase_if(files, isForeign);
  std::map<StringRef, size_t> repositories;
  StringRef common = files.empty() ? "/" : path::parent_path(files[0].path);
  for (const SourceFile &file : files) {
    while (common.size() > 1 && below(common, file.path).empty())
      common = path::parent_path(common);
    StringRef folder = path::parent_path(file.path);
    while (!folder.empty() && !fs::exists(folder + "/.git"))
      folder = path::parent_path(folder);
    if (!folder.empty())
      ++repositories[folder];
  }
  auto most = std::ranges::max_element(
      repositories, {}, [](const auto &entry) { return entry.second; });
  if (most == repositories.end())
    return common.str();
  // A submodule belongs to the repository round it.
  for (const auto &[folder, count] : repositories)
    if (!below(folder, most->first).empty())
      return folder.str();
  return most->first.str();
}

std::string absolute(StringRef folder) {
  SmallString<256> result;
  if (fs::real_path(folder, result)) {
    result = folder;
    if (!fs::make_absolute(result))
      path::remove_dots(result, /*remove_dot_dot=*/true);
  }
  return std::string(result);
}

} // namespace

Files::Files(const store::Data &data, StringRef root) : data(&data) {
  std::map<StringRef, StringRef> moves = findMoves(data);
  std::map<StringRef, FileId> byPath;
  for (MapId map : data.maps.ids()) {
    byMap.emplace_back();
    for (auto [index, file] : enumerate(data.maps[map].module.files)) {
      auto moved = moves.find(file.path);
      auto [found, isNew] =
          byPath.try_emplace(moved == moves.end() ? file.path : moved->second);
      if (isNew) {
        found->second = files.add({found->first.str()});
        listings.emplace_back();
      }
      files[found->second].holdsCode |= !file.isOnlyIncluded;
      byMap[map].push_back(found->second);
      listings[found->second].emplace_back(map, index);
    }
  }
  chooseVersions();
  rootFolder = root.empty() ? defaultRoot(files) : absolute(root);
  for (SourceFile &file : files) {
    StringRef relative = below(rootFolder, file.path);
    file.shown = relative.empty() ? file.path : relative.str();
  }
}

/// The version on disk is the newest there can be. Failing that, the one that
/// was built or run last is.
void Files::chooseVersions() {
  IdVector<MapId, uint64_t> times;
  for (FileId id : files.ids()) {
    std::map<std::string, std::vector<MapId>> versions;
    for (auto [map, index] : listings[id])
      if (const std::string &hash = data->maps[map].module.files[index].hash;
          !hash.empty())
        versions[hash].push_back(map);
    if (versions.empty())
      continue;
    SourceFile &file = files[id];
    file.hash =
        versions.size() == 1 ? versions.begin()->first : hashOnDisk(file.path);
    if (versions.contains(file.hash))
      continue;
    if (times.empty())
      times = lastUses(*data);
    uint64_t newest = 0;
    for (const auto &[hash, maps] : versions)
      for (MapId map : maps)
        if (times[map] >= newest)
          std::tie(newest, file.hash) = std::pair(times[map], hash);
  }
}

bool Files::isOutdated(MapId map, uint32_t index) const {
  const std::string &hash = data->maps[map].module.files[index].hash;
  return !hash.empty() && hash != files[find(map, index)].hash;
}

bool Files::differsOnDisk(FileId file) const {
  std::string now = hashOnDisk(files[file].path);
  return !now.empty() && !files[file].hash.empty() && now != files[file].hash;
}

std::optional<FileId> Files::outdatedHeader(MapId map) const {
  const std::vector<format::File> &listed = data->maps[map].module.files;
  // A compiler cache can keep an object although a comment has changed. A
  // program that also has the new version is as new as it will get.
  auto isLinkedWithNewer = [&](FileId file) {
    return any_of(data->images, [&](const auto &image) {
      auto has = [&](MapId module) {
        return std::ranges::count(image.second.modules, data->maps[module].id,
                                  &format::ImageEntry::mapId) != 0;
      };
      return has(map) && any_of(listings[file], [&](const auto &listing) {
               return !isOutdated(listing.first, listing.second) &&
                      has(listing.first);
             });
    });
  };
  for (uint32_t index = 1; index < listed.size(); ++index)
    if (isOutdated(map, index) && !isLinkedWithNewer(find(map, index)))
      return find(map, index);
  return std::nullopt;
}

void Files::loadText(FileId id, Notes &notes) {
  SourceFile &file = files[id];
  if (file.text)
    return;
  std::string text;
  for (auto [map, index] : listings[id]) {
    const format::File &listed = data->maps[map].module.files[index];
    if (listed.textSize == 0 || listed.hash != file.hash)
      continue;
    if (auto texts = valueOrLog(store::unpack(data->maps[map].sources))) {
      text = StringRef(*texts).substr(listed.textOffset, listed.textSize);
      break;
    }
  }
  if (text.empty())
    notes.push_back(
        fmt::format("the compiler could not read {}, so its markers and "
                    "the text of its conditions are unknown",
                    file.shown));
  else if (differsOnDisk(id))
    notes.push_back(
        fmt::format("{} has changed since it was compiled; its lines are "
                    "shown as they were then",
                    file.shown));
  file.text = std::make_shared<source::SourceText>(std::move(text));
  file.exclusions = source::findExclusions(*file.text, file.shown, notes);
}

} // namespace covpath::graph
