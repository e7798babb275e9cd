// Reads and writes one archive of traces.

#include "store/Archive.h"

#include "store/Sealed.h"
#include "store/TraceReader.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/MemoryBuffer.h"

#include <zstd.h>

using namespace llvm;
using namespace covpath::format;

namespace covpath::store {
namespace {

constexpr int compressionLevel = 5;

/// Turns each block's right checksum into 0, and 0 into that checksum. It would
/// not compress, and the frame has one of its own.
void toggleChecksums(MutableArrayRef<char> blocks, uint32_t sum) {
  for (; blocks.size() >= blockSize; blocks = blocks.drop_front(blockSize)) {
    Block block{};
    std::memcpy(&block, blocks.data(), blockSize);
    uint32_t used = commitUsed(block.commit);
    if (block.commit == 0 || used > block.bytes.size())
      return;
    sum = checksum(sum, block.bytes.data(), used);
    block.commit ^= packCommit(used, commitRun(block.commit), sum) >> 32 << 32;
    std::memcpy(blocks.data(), &block.commit, sizeof(block.commit));
  }
}

template <typename T>
Expected<T> readStruct(const std::string &archive, ArchivePart part) {
  return readFields<T>(COVPATH_TRY(readPart(archive, part)));
}

class Indexer {
public:
  void add(const EventList &events) {
    size_t list =
        std::ranges::find(index.lists, events.images, &EventList::images) -
        index.lists.begin();
    if (list == index.lists.size())
      index.lists.push_back({events.images});
    std::vector<uint32_t> &ids = index.lists[list].ids;
    std::string &bits = index.entries.emplace_back(list).bits;
    // The events that first run together get neighbouring bits.
    for (uint32_t id : events.ids) {
      auto [found, isNew] = positions.try_emplace(list << 32 | id, ids.size());
      if (isNew)
        ids.push_back(id);
      size_t byte = found->second / CHAR_BIT;
      if (byte >= bits.size())
        bits.resize(byte + 1);
      bits[byte] =
          static_cast<char>(bits[byte] | 1 << found->second % CHAR_BIT);
    }
  }

  EventIndex index;

private:
  DenseMap<uint64_t, uint32_t> positions;
};

} // namespace

Expected<std::string> readPart(const std::string &archive, ArchivePart part) {
  auto file = COVPATH_TRY(errorOrToExpected(
      MemoryBuffer::getFile(archive, false, /*RequiresNullTerminator=*/false)));
  COVPATH_TRY(checkSignature(file->getBuffer(), archiveFile));
  StringRef rest = file->getBuffer().substr(sizeof(Signature)), frame;
  // An error's code is greater than any size.
  for (unsigned index = 0; index <= part; ++index) {
    frame =
        rest.take_front(ZSTD_findFrameCompressedSize(rest.data(), rest.size()));
    rest = rest.substr(frame.size());
  }
  if (uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
      size <= maxArchivePartSize) {
    std::string bytes(size, 0);
    if (ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) == size)
      return bytes;
  }
  return failure("it is cut off or corrupt");
}

Expected<Catalogue> readCatalogue(const std::string &archive) {
  return readStruct<Catalogue>(archive, CataloguePart);
}

Expected<EventIndex> readEventIndex(const std::string &archive) {
  auto index = COVPATH_TRY(readStruct<EventIndex>(archive, IndexPart));
  for (const auto &[list, bits] : index.entries)
    if (list >= index.lists.size() ||
        (!bits.empty() &&
         (bits.size() - 1) * CHAR_BIT + bit_width<uint8_t>(bits.back()) >
             index.lists[list].ids.size()))
      return failure("it is malformed");
  return index;
}

Expected<std::vector<WholeTrace>> readWholeTraces(const std::string &archive) {
  Catalogue catalogue = COVPATH_TRY(readCatalogue(archive));
  std::string blocks = COVPATH_TRY(readPart(archive, BlocksPart));
  MutableArrayRef rest(blocks.data(), blocks.size());
  std::vector<WholeTrace> traces;
  for (Catalogue::Entry &entry : catalogue.entries) {
    MutableArrayRef own = rest.take_front(entry.blocksSize);
    rest = rest.drop_front(own.size());
    toggleChecksums(
        own,
        COVPATH_TRY(readHeader<TraceHeader>(entry.header, traceFile)).check);
    entry.header.append(own.data(), own.size());
    traces.push_back({entry.id, std::move(entry.header)});
  }
  return traces;
}

Expected<std::string> archiveBytes(const ArchiveParts &parts) {
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(
      ZSTD_createCCtx(), &ZSTD_freeCCtx);
  for (auto [parameter, value] :
       {std::pair{ZSTD_c_compressionLevel, compressionLevel},
        {ZSTD_c_checksumFlag, 1},
        {ZSTD_c_enableLongDistanceMatching, 1}})
    ZSTD_CCtx_setParameter(context.get(), parameter, value);
  std::string bytes(reinterpret_cast<const char *>(&archiveFile.signature),
                    sizeof(Signature));
  for (const std::string &part : parts) {
    size_t start = bytes.size(), room = ZSTD_compressBound(part.size());
    bytes.resize(start + room);
    size_t size = ZSTD_compress2(context.get(), bytes.data() + start, room,
                                 part.data(), part.size());
    if (ZSTD_isError(size) != 0)
      return failure("cannot compress traces: {}", ZSTD_getErrorName(size));
    bytes.resize(start + size);
  }
  return bytes;
}

Expected<std::vector<uint64_t>> writeArchive(StringRef folder,
                                             std::vector<WholeTrace> traces) {
  Catalogue catalogue;
  Indexer indexer;
  ArchiveParts parts;
  std::vector<uint64_t> ids;
  for (auto &[id, bytes] : traces) {
    std::optional<TraceInfo> info = expectedToOptional(readTraceInfo(bytes));
    if (!info || info->packing)
      continue;
    size_t start = headerSize(info->header);
    MutableArrayRef blocks(bytes.data() + start, bytes.size() - start);
    TraceDecoder decoder({blocks.data(), blocks.size()}, info->header,
                         TraceDecoder::IdsOnly);
    EventList events = listEvents(decoder);
    if (decoder.damage())
      continue;
    ids.push_back(id);
    catalogue.entries.emplace_back(id, bytes.substr(0, start), blocks.size());
    indexer.add(events);
    toggleChecksums(blocks, info->header.check);
    parts[BlocksPart].append(blocks.data(), blocks.size());
  }
  FieldWriter{parts[CataloguePart]}(catalogue);
  FieldWriter{parts[IndexPart]}(indexer.index);
  if (any_of(parts,
             [](StringRef part) { return part.size() > maxArchivePartSize; }))
    return failure("they hold too many different events");
  if (!ids.empty())
    COVPATH_TRY(publish(folder, archiveFile, xxHash64(parts[CataloguePart]),
                        COVPATH_TRY(archiveBytes(parts))));
  return ids;
}

} // namespace covpath::store
