// Checks the kind and the version of a stored file.

#include "store/Signature.h"

using namespace llvm;

namespace covpath::store {

char UnknownVersion::ID;

void UnknownVersion::log(raw_ostream &out) const {
  out << "it has format version " << found << ", and this covpath reads "
      << (known == 1 ? "version " : "versions 1 to ") << known
      << ". Use the covpath that wrote it, or run `covpath clean`, "
      << "rebuild and run the tests again";
}

bool hasMagic(StringRef bytes, const format::FileKind &kind) {
  return bytes.starts_with(
      {kind.signature.magic.data(), kind.signature.magic.size()});
}

Error checkSignature(StringRef bytes, const format::FileKind &kind) {
  format::Signature signature{};
  if (bytes.size() < sizeof(signature))
    return failure("it is cut off");
  if (!hasMagic(bytes, kind))
    return failure("it does not start as a {} file does", kind.suffix);
  std::memcpy(&signature, bytes.data(), sizeof(signature));
  if (signature.version == 0 || signature.version > kind.signature.version)
    return make_error<UnknownVersion>(signature.version,
                                      kind.signature.version);
  return Error::success();
}

} // namespace covpath::store
