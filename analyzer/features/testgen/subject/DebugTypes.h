// Reads types from debug information.

#pragma once

#include "testgen/data/DataType.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace covpath::testgen {

class DebugTypes {
public:
  DebugTypes(const llvm::Module &module, bool isCxx)
      : module(module), isCxx(isCxx) {}

  /// An error says what about the type is not supported. Within another
  /// type, where `depth` is not 0, the only pointer is a C string.
  Expected<DataType> read(const llvm::DIType *type, unsigned depth = 0);

private:
  Expected<DataType> readAlias(const llvm::DIDerivedType &alias,
                               unsigned depth);
  Expected<DataType> readPointer(const llvm::DIDerivedType &pointer,
                                 unsigned depth);
  Expected<DataType> readArray(const llvm::DICompositeType &array);
  Expected<DataType> readEnum(const llvm::DICompositeType &source);
  Expected<DataType> readStruct(const llvm::DICompositeType &source);
  Expected<DataType> readNamed(StringRef name);

  const llvm::Module &module;
  bool isCxx;
  llvm::StringMap<const llvm::DIType *> byName;
};

/// With the namespaces and classes round it, but not those without a name.
std::string qualifiedName(const llvm::DIScope &scope);

/// Any type, much as the source spells it.
std::string typeText(const llvm::DIType *type);

} // namespace covpath::testgen
