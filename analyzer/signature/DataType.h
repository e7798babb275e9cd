// The types that a generated test can pass to a function, or get back.

#ifndef COVPATH_SIGNATURE_DATATYPE_H
#define COVPATH_SIGNATURE_DATATYPE_H

#include "support/Support.h"

#include <optional>

namespace covpath::signature {

/// Also what it is as a member of a struct, or as a parameter.
struct DataType {
  enum Kind : uint8_t {
    Void,
    Bool,
    Char, ///< One byte that is meant as a character, unlike `uint8_t`.
    Integer,
    Enum,
    Float,
    Array,
    Struct,
    Pointer, ///< Or a reference.
    String,  ///< `std::string`.
    View,    ///< `std::string_view`.
    Vector   ///< `std::vector`.
  };
  /// How many elements a pointer leads to.
  enum Extent : uint8_t { One, Fixed, Counted, Terminated, Last = Terminated };

  Kind kind = Void;
  /// As C++ spells it, with its namespaces. Empty for a struct without a name.
  std::string name;
  /// "struct", "enum class" and so on; empty where a typedef gives the name.
  std::string keyword;
  std::string file;   ///< Where a struct or an enum is defined.
  std::string header; ///< The standard one that declares it, if any.
  uint64_t size = 0;
  unsigned width = 0; ///< The bits of a scalar's value.
  bool isSigned = false, isConst = false;
  /// The members of a struct, or else the type of the elements.
  std::vector<DataType> parts;

  std::vector<std::pair<std::string, uint64_t>> enumerators;
  std::string underlying; ///< Of an enum.
  bool isClosed = false;  ///< Only its enumerators are valid.
  /// Only the source can declare it: it is packed, or lies within a class.
  bool needsSource = false;
  /// A struct whose members, if a list leaves them out, may be other than zero.
  bool hasDefaults = false;

  /// The elements of an array or of a `Fixed` pointer. For a `Terminated` one
  /// that may be written, the room.
  uint64_t count = 0;
  Extent extent = One;
  unsigned counter = 0;           ///< The parameter that counts the elements.
  std::optional<unsigned> factor; ///< A second one, which multiplies it.
  /// It points to rows of a length that only a parameter gives, and stands for
  /// a pointer to their elements.
  bool hasVariableRows = false;
  std::string reference; ///< "&" or "&&"; empty for a pointer.
  /// An integer that is passed as the end of the array `counter`, which it
  /// counts. Its one part is the pointer's type.
  bool isEnd = false;
  bool isOutput = false; ///< What it leads to starts as zeros.

  std::string member;
  uint64_t bitOffset = 0;
  bool isBitField = false;

  const DataType &element() const { return parts.front(); }
  const DataType &part(size_t index) const {
    return parts[kind == Struct ? index : 0];
  }
  bool isScalar() const { return kind >= Bool && kind <= Float; }
  /// Whether its elements lie elsewhere in memory.
  bool isIndirect() const { return kind >= Pointer; }
  bool isPointer(Extent wanted) const {
    return kind == Pointer && extent == wanted;
  }
  /// Whether each value has a length of its own.
  bool hasLength() const {
    return kind > Pointer || (kind == Pointer && extent >= Counted);
  }
  bool isText() const {
    return kind == String || kind == View || isPointer(Terminated);
  }
  /// Whether the caller sees what the function does to this parameter.
  bool isWritable() const { return kind == Pointer && !element().isConst; }
  /// Of what has no length of its own.
  size_t partCount() const {
    if (kind == Struct)
      return parts.size();
    return isPointer(One) ? 1 : count;
  }
  /// Whether it or a part of it, at any depth, is such.
  bool holds(llvm::function_ref<bool(const DataType &)> isSuch) const;
};

/// The types that the language has by itself, by clang's names for them.
std::optional<DataType> builtinType(llvm::StringRef name);

DataType wrap(DataType::Kind kind, DataType element, uint64_t size);

/// "const int (*name)[3]". In C, a tag's keyword goes in front.
std::string declare(const DataType &type, const std::string &name, bool isCxx);

} // namespace covpath::signature

#endif
