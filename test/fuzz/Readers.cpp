// A libFuzzer target for everything that reads a data folder.
//
// An input is a file of any kind. Checksums would turn away nearly
// every mutation, so the target first makes them right. A trace is read against
// the last sound map, and each map is reported on, with every id taken as run.

#include "criteria/Measure.h"
#include "graph/Replay.h"
#include "report/Results.h"
#include "report/Trace.h"
#include "store/Archive.h"
#include "store/Runs.h"
#include "store/Sealed.h"

#include "llvm/Support/xxhash.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace covpath;
using namespace covpath::format;
using llvm::StringRef;

namespace {

/// Rewrites a map with its graphs and sources unpacked, so that the fuzzer's
/// changes reach their fields.
std::string sealMap(StringRef input) {
  auto header =
      llvm::expectedToOptional(store::readHeader<MapHeader>(input, mapFile));
  if (!header)
    return input.str();
  StringRef rest = input.substr(sizeof(MapHeader));
  std::string body;
  for (PartHeader &part : header->parts) {
    std::string bytes = rest.take_front(part.storedSize).str();
    rest = rest.substr(bytes.size());
    if (&part == &header->parts[BitcodePart])
      bytes.clear();
    else if (auto plain =
                 llvm::expectedToOptional(store::unpack({part, bytes})))
      bytes = std::move(*plain);
    part = {0, bytes.size(), bytes.size(), llvm::xxHash64(bytes)};
    body += bytes;
  }
  body.resize(llvm::alignTo(body.size(), mapAlignment));
  header->id = mapId(*header);
  return std::string(reinterpret_cast<const char *>(&*header),
                     sizeof(MapHeader)) +
         body;
}

/// Appends blocks that hold `items`, starting afresh at every 248th byte.
void addBlocks(std::string &trace, uint32_t &sum, StringRef items) {
  for (Block block{}; !items.empty();
       items = items.substr(block.bytes.size())) {
    StringRef part = items.take_front(block.bytes.size());
    std::ranges::copy(part, block.bytes.begin());
    sum = checksum(sum, part.bytes_begin(), part.size());
    block.commit = packCommit(part.size(), 0, sum);
    trace.append(reinterpret_cast<const char *>(&block), sizeof(block));
  }
}

/// A trace of one ordered segment of image 1, which goes on with `items`.
std::string makeTrace(StringRef items) {
  TraceHeader header{traceFile.signature, 0, packState({0, false})};
  std::string trace(blockSize, 0);
  constexpr size_t checked = offsetof(TraceHeader, recording);
  uint32_t sum = header.check = checksum(
      checksumSeed, StringRef(trace).bytes_begin(), blockSize - checked);
  std::memcpy(trace.data(), &header, sizeof(header));
  addBlocks(trace, sum, {"\3\0\2\1\1\3\0\3\0\1\1", 11});
  addBlocks(trace, sum, items);
  return trace;
}

std::string everyId(uint32_t count) {
  std::string items;
  for (uint32_t id = firstEventId; id <= std::min(count, 1024U); ++id)
    items += {2, static_cast<char>(id | 0x80), static_cast<char>(id >> 7), 0};
  return items;
}

std::string fileWith(StringRef bytes) {
  static int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 ||
      pwrite(file, bytes.data(), bytes.size(), 0) < 0)
    std::abort();
  return fmt::format("/proc/self/fd/{}", file);
}

/// Stands between the parts of an archive that is not compressed.
constexpr StringRef partBreak = "<part>";

/// So that the fuzzer's changes reach the fields. Other inputs stay as they
/// are.
[[maybe_unused]] std::string unpackArchive(StringRef input) {
  std::string plain = input.take_front(sizeof(Signature)).str();
  for (ArchivePart part : {CataloguePart, IndexPart, BlocksPart}) {
    auto bytes =
        llvm::expectedToOptional(store::readPart(fileWith(input), part));
    if (!bytes)
      return input.str();
    plain += (*bytes + partBreak).str();
  }
  return plain;
}

/// Gives its first two traces, whatever it really holds.
std::vector<store::TraceFile> inArchive(StringRef input) {
  store::ArchiveParts parts;
  StringRef rest = input.substr(sizeof(Signature));
  for (std::string &part : parts)
    std::tie(part, rest) = rest.split(partBreak);
  auto archive = std::make_shared<const std::string>(
      fileWith(input.contains(partBreak) ? cantFail(store::archiveBytes(parts))
                                         : input.str()));
  return {{"", 0, archive, 0}, {"", 1, archive, 1}};
}

void reportOn(const store::Map &map, std::vector<store::TraceFile> traces) {
  store::Data data;
  data.mapsByHash[map.id] = data.maps.add(map);
  data.builtAt.add(0);
  for (uint64_t id : {uint64_t{1}, addToImageId(0, {map.id, map.idCount})})
    data.images[id] = {id, {{map.id, map.idCount}}};
  data.recordings.push_back({{}, std::move(traces)});
  Notes notes;
  auto project = llvm::expectedToOptional(
      graph::buildProject(data, {.listsUnused = true}, notes));
  if (!project)
    return;
  suite::Tests tests = suite::gatherTests(data);
  for (const char *name : {"prime-path", "def-use"})
    criteria::measure(data, *project, tests, cantFail(parseCriterion(name)));
  for (const char *name : {"edge-pair", "mcdc-unique"}) {
    Coverage coverage = criteria::measure(data, *project, tests,
                                          cantFail(parseCriterion(name)));
    report::writeText(llvm::nulls(), {*project, tests, coverage},
                      report::Detail::All);
    report::writeJson(llvm::nulls(), {*project, tests, coverage});
  }
  report::writeTraceText(llvm::nulls(), {data, *project, tests.front()}, notes);
  report::writeTraceJson(llvm::nulls(), {data, *project, tests.front()}, notes);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static std::optional<store::Map> lastMap;
  StringRef input(reinterpret_cast<const char *>(bytes), size);
  llvm::consumeError(store::readImage(input).takeError());
  llvm::consumeError(store::readMap(input).takeError());
  if (StringRef body = input.substr(sizeof(SealedHeader)); !body.empty()) {
    SealedHeader header{runFile.signature, 0, llvm::xxHash64(body)};
    std::string sealed = input.str();
    std::memcpy(sealed.data(), &header, sizeof(header));
    llvm::consumeError(store::readRun(sealed).takeError());
    llvm::consumeError(store::readFields<Inventory>(body).takeError());
    llvm::consumeError(store::readFields<Dependencies>(body).takeError());
  }
  if (store::hasMagic(input, mapFile)) {
    if (auto map = llvm::expectedToOptional(store::readMap(sealMap(input)))) {
      reportOn(*map, {{fileWith(makeTrace(everyId(map->idCount)))}});
      lastMap = std::move(map);
    }
  } else if (lastMap && store::hasMagic(input, archiveFile)) {
    reportOn(*lastMap, inArchive(input));
  } else if (lastMap) {
    bool isTrace = store::hasMagic(input, traceFile) ||
                   store::hasMagic(input, packedTraceFile);
    reportOn(
        *lastMap,
        {{fileWith(isTrace ? input.str() : makeTrace(input.take_front(256)))}});
  }
  return 0;
}

#ifdef COVPATH_LIBFUZZER
extern "C" size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size,
                                          size_t most, unsigned) {
  std::string plain =
      unpackArchive(sealMap({reinterpret_cast<const char *>(bytes), size}));
  if (plain.size() <= most)
    size = std::ranges::copy(plain, bytes).out - bytes;
  return LLVMFuzzerMutate(bytes, size, most);
}
#endif
// NOLINTEND(readability-identifier-naming)
