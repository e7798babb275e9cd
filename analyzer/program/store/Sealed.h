// Reads and writes the files that hold one struct behind a checksum.

#pragma once

#include "format/Fields.h"
#include "store/Folders.h"
#include "store/Signature.h"

#include "llvm/Support/xxhash.h"

namespace covpath::store {

template <typename T> Expected<T> readFields(StringRef bytes) {
  T value;
  format::FieldReader reader(bytes);
  reader(value);
  if (!reader.readAll())
    return failure("it is malformed");
  return value;
}

template <typename T>
Expected<T> readSealed(StringRef bytes, const format::FileKind &kind) {
  auto header = COVPATH_TRY(readHeader<format::SealedHeader>(bytes, kind));
  StringRef body = bytes.substr(sizeof(header));
  if (llvm::xxHash64(body) != header.hash)
    return failure("it is cut off or corrupt");
  return readFields<T>(body);
}

Error writeSealed(StringRef folder, const format::FileKind &kind, uint64_t id,
                  const auto &value) {
  std::string bytes;
  format::FieldWriter{bytes}(value);
  format::SealedHeader header{kind.signature, 0, llvm::xxHash64(bytes)};
  bytes.insert(0, reinterpret_cast<const char *>(&header), sizeof(header));
  return publish(folder, kind, id, bytes);
}

} // namespace covpath::store
