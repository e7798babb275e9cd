// Compresses finished traces, and unpacks them again.

#include "store/Packing.h"

#include "store/Sealed.h"
#include "support/Paths.h"

#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

using namespace llvm;
using namespace covpath::format;

namespace covpath::store {
namespace {

/// A smaller file takes one block of the disk anyway.
constexpr uint64_t minPackedSize = 8192;
constexpr size_t maxBaseSize = size_t{1} << 20;
constexpr size_t minTracesForBase = 4;
constexpr int packingLevel = 5;

struct Candidate {
  uint64_t size, id;
  TraceHeader header;
};

template <typename T> StringRef bytesOf(const T &value) {
  return {reinterpret_cast<const char *>(&value), sizeof(value)};
}

/// A daemon can outlive its test. The process id says nothing across
/// namespaces, and not every file system grants leases, so both are asked.
bool mayBeWritten(const std::string &path, const TraceHeader &header) {
  if (kill(static_cast<pid_t>(header.processId), 0) == 0 || errno != ESRCH)
    return true;
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return true;
  // A broken lease must not raise SIGIO, which is fatal.
  fcntl(file, F_SETSIG, SIGURG);
  bool hasWriter = fcntl(file, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  close(file);
  return hasWriter;
}

Error pack(StringRef folder, const Candidate &trace, PackHeader packing,
           const ZSTD_CDict *dictionary) {
  std::string path = filePath(folder, traceFile, trace.id);
  if (mayBeWritten(path, trace.header))
    return Error::success();
  std::string bytes = contentsOf(path);
  if (bytes.size() != trace.size)
    return Error::success();
  StringRef blocks = StringRef(bytes).substr(headerSize(trace.header));
  thread_local std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(
      ZSTD_createCCtx(), &ZSTD_freeCCtx);
  std::string frame(ZSTD_compressBound(blocks.size()), 0);
  size_t size =
      dictionary
          ? ZSTD_compress_usingCDict(context.get(), frame.data(), frame.size(),
                                     blocks.data(), blocks.size(), dictionary)
          : ZSTD_compressCCtx(context.get(), frame.data(), frame.size(),
                              blocks.data(), blocks.size(), packingLevel);
  if (ZSTD_isError(size) != 0)
    return failure("cannot compress {}: {}", path, ZSTD_getErrorName(size));
  return publish(
      folder, traceFile, trace.id,
      (bytesOf(packedTraceFile.signature) +
       StringRef(bytes).slice(sizeof(Signature), headerSize(trace.header)) +
       bytesOf(packing) + StringRef(frame.data(), size))
          .str());
}

Error packProgram(StringRef folder, std::vector<Candidate> traces) {
  PackHeader packing{};
  std::unique_ptr<ZSTD_CDict, decltype(&ZSTD_freeCDict)> dictionary(
      nullptr, &ZSTD_freeCDict);
  if (traces.size() >= minTracesForBase) {
    auto typical = traces.begin() + std::ssize(traces) / 2;
    std::ranges::nth_element(traces, typical, {}, &Candidate::size);
    // With its header in front, zstd cannot take it for a trained dictionary.
    Base base{contentsOf(filePath(folder, traceFile, typical->id))
                  .substr(0, maxBaseSize)};
    packing.base = xxHash64(base.bytes);
    COVPATH_TRY(writeSealed(folder, baseFile, packing.base, base));
    dictionary.reset(
        ZSTD_createCDict(base.bytes.data(), base.bytes.size(), packingLevel));
  }
  std::mutex mutex;
  std::string fault;
  parallelForEach(traces, [&](const Candidate &trace) {
    if (Error error = pack(folder, trace, packing, dictionary.get())) {
      std::scoped_lock lock(mutex);
      fault = toString(std::move(error));
    }
  });
  return fault.empty() ? Error::success() : failure("{}", fault);
}

} // namespace

const std::string *Unpacker::findBase(StringRef folder, uint64_t id) {
  std::scoped_lock lock(mutex);
  if (auto known = bases.find(id); known != bases.end())
    return &known->second;
  auto base = expectedToOptional(
      readSealed<Base>(contentsOf(filePath(folder, baseFile, id)), baseFile));
  return base ? &(bases[id] = std::move(base->bytes)) : nullptr;
}

Expected<std::string> Unpacker::blocksOf(StringRef path, StringRef bytes,
                                         const TraceInfo &info) {
  thread_local std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(
      ZSTD_createDCtx(), &ZSTD_freeDCtx);
  ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_and_parameters);
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax,
                         Log2_64(maxPackedSize));
  if (uint64_t id = info.packing->base) {
    StringRef folder = sys::path::parent_path(sys::path::parent_path(path));
    const std::string *base = findBase(folder, id);
    if (!base)
      return failure("{} is missing or unreadable",
                     filePath(folder, baseFile, id));
    ZSTD_DCtx_refPrefix(context.get(), base->data(), base->size());
  }
  StringRef frame = bytes.substr(headerSize(info.header) + sizeof(PackHeader));
  ZSTD_inBuffer input{frame.data(), frame.size(), 0};
  // It grows only with what the frame really yields.
  std::string blocks;
  for (bool isFull = true; isFull && blocks.size() < maxPackedSize;) {
    size_t size = blocks.size();
    blocks.resize(size + ZSTD_DStreamOutSize());
    ZSTD_outBuffer output{blocks.data(), blocks.size(), size};
    size_t left = ZSTD_decompressStream(context.get(), &output, &input);
    isFull = left != 0 && ZSTD_isError(left) == 0 && output.pos == output.size;
    blocks.resize(output.pos);
  }
  return blocks;
}

Error packTraces(const std::string &folder, ArrayRef<TraceEntry> traces) {
  std::map<std::string, std::vector<Candidate>> byProgram;
  for (const auto &[path, size, info] : traces)
    if (uint64_t id = 0; !info.packing && size >= minPackedSize &&
                         size <= maxPackedSize &&
                         !sys::path::stem(path).getAsInteger(16, id))
      byProgram[info.program].push_back({size, id, info.header});
  for (auto &[program, candidates] : byProgram)
    COVPATH_TRY(packProgram(folder, std::move(candidates)));
  return Error::success();
}

} // namespace covpath::store
