// Finds the header through which a test reaches a function of the project.

#pragma once

#include "source/SourceText.h"
#include "store/Data.h"

#include <deque>
#include <set>

namespace covpath::testgen {

/// A source file, the project's headers that it includes, and which of them
/// includes which. It goes by their text on disk, and takes no notice of `#if`.
class Headers {
public:
  explicit Headers(const store::Map &map);

  /// The header that declares a function of this unqualified name; or empty.
  std::string declaring(StringRef name) const;

  /// The header that a user includes to get `path`: the outermost one on the
  /// way from the source that `isPublic`.
  std::string outermost(const std::string &path,
                        function_ref<bool(const std::string &)> isPublic) const;

  /// The `#define` lines with which the source configures `header`.
  std::vector<std::string> settingsFor(const std::string &header) const;

  /// The file itself, and those that it includes at any depth.
  std::set<std::string> reachedFrom(const std::string &path) const;

private:
  struct File {
    explicit File(const std::string &path);

    std::string path;
    source::SourceText text;
    std::set<std::string> macros;
    /// The files that it includes, each with the line that does so.
    std::vector<std::pair<const File *, uint32_t>> includes;
  };

  const File *find(StringRef name, const File &includer) const;

  std::deque<File> files; ///< The source comes first.
};

/// The names that a text gives to macros.
std::set<std::string> macrosOf(StringRef text);

} // namespace covpath::testgen
