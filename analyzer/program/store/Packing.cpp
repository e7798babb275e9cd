// Unpacks the traces that the first release compressed one by one.

#include "store/Packing.h"

#include "store/Sealed.h"
#include "support/Paths.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

#include <zstd.h>

using namespace llvm;
using namespace covpath::format;

namespace covpath::store {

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

} // namespace covpath::store
