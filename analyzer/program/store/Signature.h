// Checks the kind and the version of a stored file.

#pragma once

#include "format/Files.h"
#include "support/Support.h"

#include <cstring>

namespace covpath::store {

/// A file from another version of covpath. Unlike damage, this stops a command:
/// the file is sound, and leaving it out would give a wrong answer.
class UnknownVersion : public llvm::ErrorInfo<UnknownVersion> {
public:
  UnknownVersion(uint32_t found, uint32_t known) : found(found), known(known) {}
  void log(raw_ostream &out) const override;
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  // NOLINTNEXTLINE(readability-identifier-naming): ErrorInfo needs this name.
  static char ID;

private:
  uint32_t found, known;
};

bool hasMagic(StringRef bytes, const format::FileKind &kind);
Error checkSignature(StringRef bytes, const format::FileKind &kind);

template <typename Header>
Expected<Header> readHeader(StringRef bytes, const format::FileKind &kind) {
  COVPATH_TRY(checkSignature(bytes, kind));
  Header header;
  if (bytes.size() < sizeof(header))
    return failure("it is cut off");
  std::memcpy(&header, bytes.bytes_begin(), sizeof(header));
  return header;
}

} // namespace covpath::store
