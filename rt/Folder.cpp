// Prepares a data folder and copies a program's maps into it.

#include "Folder.h"

#include "System.h"

#include <cerrno>
#include <sys/stat.h>
#include <unistd.h>

namespace covpath::rt {
namespace {

/// Writes a file under a temporary name and then renames it, so that other
/// processes see all of it or none. A file of the right size is left alone:
/// its name is a hash of its contents.
template <typename Write>
int publish(const Path &folder, const format::FileKind &kind, uint64_t id,
            uint64_t size, Write write) {
  static Path path, partial;
  setFilePath(path, folder, kind, id);
  static struct stat status;
  if (systemCall(SYS_newfstatat, AT_FDCWD, path.data(), &status, 0) == 0 &&
      static_cast<uint64_t>(status.st_size) == size)
    return 0;
  setFilePath(partial, folder, kind, randomId());
  partial << format::partialSuffix;
  int error = createFoldersFor(path);
  if (error == 0)
    error = write(File(partial.data(), O_WRONLY | O_CREAT | O_EXCL));
  if (error == 0)
    error = renameFile(partial.data(), path.data());
  if (error != 0)
    removeFile(partial.data());
  return error;
}

int writeImage(const File &file, std::span<const abi::Module> modules) {
  format::ImageHeader header{format::imageFile.signature,
                             static_cast<uint32_t>(modules.size()),
                             imageId(modules)};
  int error = file.write(&header, sizeof(header), 0);
  for (size_t i = 0; error == 0 && i < modules.size(); ++i) {
    format::ImageEntry entry{modules[i].mapId, modules[i].idCount};
    error =
        file.write(&entry, sizeof(entry), sizeof(header) + i * sizeof(entry));
  }
  return error;
}

} // namespace

void setFilePath(Path &path, const Path &folder, const format::FileKind &kind,
                 uint64_t id) {
  (path.truncate(0) << folder.data() << '/' << kind.folder << '/').hex(id)
      << kind.suffix;
}

int createFoldersFor(const Path &path) {
  static Path prefix;
  size_t length = path.size();
  while (length > 0 && path.data()[length - 1] != '/')
    --length;
  (prefix.truncate(0) << path.data()).truncate(length);
  if (systemCall(SYS_faccessat, AT_FDCWD, prefix.data(), F_OK) == 0)
    return 0;
  prefix.truncate(0);
  long result = 0;
  // A failure matters only if the last folder is missing in the end, and then
  // the first failure is the cause.
  for (const char *letter = path.data(); *letter; prefix << *letter++) {
    if (*letter != '/' || prefix.size() == 0)
      continue;
    long made = systemCall(SYS_mkdirat, AT_FDCWD, prefix.data(), 0777);
    if (made == 0 || made == -EEXIST)
      result = 0;
    else if (result == 0)
      result = made;
  }
  return -static_cast<int>(result);
}

uint64_t imageId(std::span<const abi::Module> modules) {
  uint64_t id = 0;
  for (const abi::Module &module : modules)
    id = format::addToImageId(id, {module.mapId, module.idCount});
  return id;
}

int storeImage(const Path &folder, std::span<const abi::Module> modules) {
  uint64_t size =
      sizeof(format::ImageHeader) + modules.size() * sizeof(format::ImageEntry);
  for (const abi::Module &module : modules)
    if (int error = publish(folder, format::mapFile, module.mapId,
                            module.mapSize, [&](const File &file) {
                              return file.write(module.map, module.mapSize, 0);
                            }))
      return error;
  return publish(folder, format::imageFile, imageId(modules), size,
                 [&](const File &file) { return writeImage(file, modules); });
}

} // namespace covpath::rt
