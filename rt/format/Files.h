// The files of a data folder: their names, their signatures, and the layout of
// maps and images. All integers are little-endian. See docs/formats.md.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace covpath::format {

inline constexpr char defaultFolder[] = "covpath-out";
/// Ends the name of a file that is still being written.
inline constexpr char partialSuffix[] = ".partial";

/// The first bytes of every file.
struct Signature {
  std::array<char, 8> magic;
  uint32_t version;
};

/// A kind of file. Its name is `folder`/, 16 hex digits, and `suffix`.
struct FileKind {
  const char *folder;
  const char *suffix;
  Signature signature; ///< With the newest version.
};

inline constexpr FileKind mapFile{
    "maps", ".map", {{'c', 'o', 'v', 'p', '-', 'm', 'a', 'p'}, 3}};
/// The graph part of version 1 is a `Module`. Version 2 is that and a `Schema`.
/// Version 3 is a `Module`, the `laterFields` of its functions, whether it has
/// a `Schema`, and then that.
inline constexpr uint32_t mapVersionWithMutants = 2, mapVersionWithFormulas = 3;
inline constexpr FileKind imageFile{
    "images", ".image", {{'c', 'o', 'v', 'p', '-', 'i', 'm', 'g'}, 1}};
inline constexpr FileKind traceFile{
    "traces", ".trace", {{'c', 'o', 'v', 'p', '-', 't', 'r', 'c'}, 1}};

inline constexpr FileKind archiveFile{
    "archives", ".archive", {{'c', 'o', 'v', 'p', '-', 'a', 'r', 'c'}, 1}};

inline constexpr FileKind baseFile{
    "bases", ".base", {{'c', 'o', 'v', 'p', '-', 'b', 'a', 's'}, 1}};

inline constexpr FileKind runFile{
    "runs", ".run", {{'c', 'o', 'v', 'p', '-', 'r', 'u', 'n'}, 1}};

inline constexpr FileKind proofsFile{
    "proofs", ".proofs", {{'c', 'o', 'v', 'p', '-', 'p', 'r', 'f'}, 2}};

inline constexpr FileKind outlineFile{
    "proofs", ".outline", {{'c', 'o', 'v', 'p', '-', 'o', 'u', 't'}, 1}};

inline constexpr FileKind inventoryFile{
    "inventories", ".inventory", {{'c', 'o', 'v', 'p', '-', 'i', 'n', 'v'}, 1}};

inline constexpr FileKind dependenciesFile{
    "dependencies", ".deps", {{'c', 'o', 'v', 'p', '-', 'd', 'e', 'p'}, 1}};

inline constexpr FileKind killsFile{
    "kills", ".kills", {{'c', 'o', 'v', 'p', '-', 'k', 'i', 'l'}, 1}};

inline constexpr std::array fileKinds{killsFile,   dependenciesFile, proofsFile,
                                      outlineFile, inventoryFile,    runFile,
                                      traceFile,   archiveFile,      baseFile,
                                      imageFile,   mapFile};

/// Starts a file that holds one struct.
struct SealedHeader {
  Signature signature;
  uint32_t reserved;
  uint64_t hash; ///< xxHash64 of the rest of the file.
};

/// In LEB128. LLVM's decoder must not be shown more, as it would shift too far.
inline constexpr size_t maxNumberSize = 10;

/// Folds `value` into a 64-bit hash.
constexpr uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93;
  return hash ^ (hash >> 32);
}

enum class Codec : uint8_t { None, Zlib, Zstd };
enum MapPart : uint8_t {
  BundlePart,
  GraphPart,
  SourcePart,
  BitcodePart,
  MapPartCount
};
/// No part unpacks to more than this many times its stored size, so a reader
/// can refuse a forged size before it allocates.
inline constexpr uint64_t maxCompression = 256;

struct PartHeader {
  uint64_t codec;
  uint64_t storedSize;
  uint64_t size;
  uint64_t hash; ///< xxHash64 of the stored bytes.
};

/// A map describes one object file. The stored parts follow in order, and then
/// zeros up to a multiple of `mapAlignment`. The runtime reads the bundles
/// where they lie, so they are never compressed.
struct MapHeader {
  Signature signature;
  uint32_t reserved;
  uint64_t id; ///< `mapId(*this)`.
  std::array<PartHeader, MapPartCount> parts;
};

inline constexpr size_t mapAlignment = 8;

constexpr uint64_t mapId(const MapHeader &header) {
  uint64_t id = header.reserved;
  for (const PartHeader &part : header.parts)
    id = mix(mix(mix(mix(id, part.codec), part.storedSize), part.size),
             part.hash);
  return id;
}

/// An image lists the modules of one program or shared library.
struct ImageHeader {
  Signature signature;
  uint32_t moduleCount;
  uint64_t id; ///< `addToImageId` over the entries, starting from 0.
};

struct ImageEntry {
  uint64_t mapId;
  uint64_t idCount;
};

constexpr uint64_t addToImageId(uint64_t id, const ImageEntry &entry) {
  return mix(mix(id, entry.mapId), entry.idCount);
}

static_assert(sizeof(MapHeader) == 152 && sizeof(ImageHeader) == 24);

} // namespace covpath::format
