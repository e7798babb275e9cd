// The folder of a site: its page, its assets and its data.
//
// A page that was opened from disk may load scripts, but not fetch files. So
// each piece of data is a script that hands its JSON to the page.

#pragma once

#include "support/Support.h"

#include "llvm/Support/JSON.h"

namespace covpath::html {

using WriteJson = function_ref<void(llvm::json::OStream &)>;

class SiteFolder {
public:
  /// Changes nothing yet. Fails if the folder has another's index.html.
  static Expected<SiteFolder> choose(std::string path);

  std::string page() const;

  /// Removes the data of an earlier report.
  void begin();
  void addData(StringRef name, WriteJson write);
  void addData(StringRef name, StringRef json);
  /// Adds the page. Fails if any step since `begin` has.
  Error finish();

private:
  void write(const std::string &file, StringRef bytes);
  std::string files() const;

  std::string path, fault;
};

/// Packs many small values into lists of a size that loads at once.
class Chunks {
public:
  struct Address {
    size_t chunk, index;
  };

  Chunks(SiteFolder &folder, std::string prefix)
      : folder(folder), prefix(std::move(prefix)) {}

  Address add(WriteJson write);
  void flush();

private:
  SiteFolder &folder;
  std::string prefix, text;
  Address next{};
};

} // namespace covpath::html
