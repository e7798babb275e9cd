// Packs a module's graphs, sources and bitcode into a map.

#include "map/MapWriter.h"

#include "format/Fields.h"
#include "format/Files.h"
#include "support/Compat.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace covpath::pass {
namespace {

format::PartHeader appendPart(std::string &map, StringRef part) {
  std::optional<Compressed> packed = compress(part);
  format::Codec codec = format::Codec::None;
  StringRef stored = part;
  if (packed && !part.empty() &&
      packed->bytes.size() * format::maxCompression >= part.size()) {
    codec = packed->isZstd ? format::Codec::Zstd : format::Codec::Zlib;
    stored = packed->bytes;
  }
  map += stored;
  return {static_cast<uint64_t>(codec), stored.size(), part.size(),
          xxHash64(stored)};
}

} // namespace

std::string writeMap(const format::Module &graphs, const format::Schema *schema,
                     StringRef sources, StringRef bitcode) {
  std::string graphBytes;
  format::FieldWriter write(graphBytes);
  write(graphs);
  for (const format::Function &function : graphs.functions)
    format::Function::laterFields(function, write);
  write(schema != nullptr);
  if (schema)
    write(*schema);

  format::MapHeader header{format::mapFile.signature};
  std::string map(sizeof(header), 0);
  header.parts[format::GraphPart] = appendPart(map, graphBytes);
  header.parts[format::SourcePart] = appendPart(map, sources);
  header.parts[format::BitcodePart] = appendPart(map, bitcode);
  map.resize(alignTo(map.size(), format::mapAlignment));
  std::memcpy(map.data(), &header, sizeof(header));
  return withBundles(map, {});
}

std::string withBundles(StringRef map, ArrayRef<format::Bundle> bundles) {
  StringRef part(reinterpret_cast<const char *>(bundles.data()),
                 bundles.size() * sizeof(format::Bundle));
  format::MapHeader header{};
  std::memcpy(&header, map.data(), sizeof(header));
  header.parts[format::BundlePart] = {
      static_cast<uint64_t>(format::Codec::None), part.size(), part.size(),
      xxHash64(part)};
  header.id = format::mapId(header);
  return (StringRef(reinterpret_cast<const char *>(&header), sizeof(header)) +
          part + map.substr(sizeof(header)))
      .str();
}

} // namespace covpath::pass
