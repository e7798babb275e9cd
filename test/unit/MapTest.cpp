// Maps whose checksums are right, but whose contents no plugin writes.

#include "format/Fields.h"
#include "store/MapReader.h"

#include "llvm/Support/xxhash.h"

#include <gtest/gtest.h>

namespace covpath {
namespace {

/// Empty if the map is accepted.
std::string faultOfMap(const format::Module &module) {
  std::string graphs;
  format::FieldWriter writer(graphs);
  writer(module, /*hasSchema=*/false);
  format::MapHeader header{format::mapFile.signature};
  header.signature.version = format::mapVersionWithFormulas;
  for (format::PartHeader &part : header.parts)
    part.hash = llvm::xxHash64("");
  header.parts[format::GraphPart] = {0, graphs.size(), graphs.size(),
                                     llvm::xxHash64(graphs)};
  header.id = format::mapId(header);
  std::string bytes(reinterpret_cast<const char *>(&header), sizeof(header));
  bytes += graphs;
  bytes.resize(llvm::alignTo(bytes.size(), format::mapAlignment));
  return llvm::toString(store::readMap(bytes).takeError());
}

TEST(Map, MustListTheFileThatWasCompiled) {
  format::Module module;
  EXPECT_EQ(faultOfMap(module), "its graphs are malformed");
  module.files.push_back({"/src/empty.c"});
  EXPECT_EQ(faultOfMap(module), "");
}

} // namespace
} // namespace covpath
