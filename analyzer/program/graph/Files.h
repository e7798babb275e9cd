// The source files of all maps: which are the same file, which version of each
// counts, and how their paths are shown.

#pragma once

#include "source/Exclusions.h"
#include "store/Data.h"

namespace covpath::graph {

struct SourceFile {
  std::string path;       ///< Absolute.
  std::string shown;      ///< Relative to the root, if it lies below it.
  bool holdsCode = false; ///< And is not just included.
  std::string hash;       ///< Of the version that counts.
  /// Of that version. Empty until `loadText`, and if no map holds it.
  std::shared_ptr<const source::SourceText> text;
  source::Exclusions exclusions;
};

class Files {
public:
  /// An empty `root` asks for the sources' repository or common folder.
  Files(const store::Data &data, StringRef root);

  const SourceFile &operator[](FileId file) const { return files[file]; }
  std::vector<FileId> ids() const { return files.ids(); }
  const std::string &root() const { return rootFolder; }

  /// The file that a map lists at `index`.
  FileId find(MapId map, uint32_t index) const { return byMap[map][index]; }
  /// Whether the map was compiled from an older version of that file.
  bool isOutdated(MapId map, uint32_t index) const;

  /// Whether the file has been edited since the version that counts.
  bool differsOnDisk(FileId file) const;

  /// A header that has changed since the map was compiled. Any of the map's
  /// functions may use its macros and constants.
  std::optional<FileId> outdatedHeader(MapId map) const;

  /// Takes the file's text from a map, and reads its markers.
  void loadText(FileId file, Notes &notes);

private:
  void chooseVersions();

  const store::Data *data;
  std::string rootFolder;
  IdVector<FileId, SourceFile> files;
  IdVector<MapId, std::vector<FileId>> byMap;
  /// Each listing of a file, as a map and an index into its files.
  IdVector<FileId, std::vector<std::pair<MapId, uint32_t>>> listings;
};

} // namespace covpath::graph
