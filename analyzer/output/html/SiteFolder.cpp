// The folder of a site: its page, its assets and its data.

#include "html/SiteFolder.h"

#include "html/Assets.h"
#include "support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace covpath::html {
namespace {

constexpr StringLiteral pageName = "index.html", dataSuffix = ".data.js",
                        ownMark =
                            R"(<meta name="generator" content="covpath">)";
constexpr size_t chunkBytes = 200'000;

std::string jsonText(WriteJson write) {
  std::string text;
  raw_string_ostream out(text);
  json::OStream json(out);
  write(json);
  return text;
}

} // namespace

Expected<SiteFolder> SiteFolder::choose(std::string path) {
  SiteFolder folder;
  folder.path = std::move(path);
  if (folder.path == "-" ||
      (fs::exists(folder.path) && !fs::is_directory(folder.path)))
    return failure("--format html writes a folder, which {} is not. Name one "
                   "with -o",
                   folder.path);
  if (fs::exists(folder.page()) &&
      !StringRef(contentsOf(folder.page())).contains(ownMark))
    return failure("covpath did not write {}, and will not replace it. Name "
                   "another folder with -o",
                   folder.page());
  return folder;
}

std::string SiteFolder::page() const {
  return fmt::format("{}/{}", StringRef(path).rtrim('/'), pageName.str());
}

std::string SiteFolder::files() const { return path + "/covpath-files"; }

void SiteFolder::begin() {
  std::error_code error = fs::create_directories(files(), true, fs::all_all);
  // A report that is cut short must not open as a mixture of old and new.
  if (!error)
    error = fs::remove(page());
  if (!error)
    for (fs::directory_iterator entry(files(), error), end;
         !error && entry != end; entry.increment(error))
      if (StringRef(entry->path()).ends_with(dataSuffix))
        std::remove(entry->path().c_str());
  if (error)
    fault = fmt::format("cannot write to {}: {}", path, error.message());
}

void SiteFolder::write(const std::string &file, StringRef bytes) {
  if (!fault.empty())
    return;
  if (std::error_code error = writeFile(file, bytes))
    fault = fmt::format("cannot write {}: {}", file, error.message());
}

void SiteFolder::addData(StringRef name, StringRef json) {
  write(fmt::format("{}/{}{}", files(), name, dataSuffix.str()),
        fmt::format("receive(\"{}\", {});\n", name, json));
}

void SiteFolder::addData(StringRef name, WriteJson write) {
  addData(name, jsonText(write));
}

Error SiteFolder::finish() {
  StringRef markup;
  for (const Asset &asset : assets()) {
    if (pageName == StringRef(asset.name))
      markup = asset.bytes;
    else
      write(fmt::format("{}/{}", files(), asset.name), asset.bytes);
  }
  write(page(), markup);
  return fault.empty() ? Error::success() : failure("{}", fault);
}

Chunks::Address Chunks::add(WriteJson write) {
  std::string value = jsonText(write);
  if (text.size() + value.size() > chunkBytes)
    flush();
  text += (text.empty() ? "" : ",\n") + value;
  return {next.chunk, next.index++};
}

void Chunks::flush() {
  if (text.empty())
    return;
  folder.addData(fmt::format("{}-{}", prefix, next.chunk),
                 "[" + std::exchange(text, "") + "]");
  next = {next.chunk + 1, 0};
}

} // namespace covpath::html
