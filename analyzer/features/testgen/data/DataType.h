// A type of C or C++ that a generated test can pass to a function, or get back.
//
// It holds only what the source says. How many elements a pointer leads to is a
// guess, which Shape.h holds.

#pragma once

#include "support/Support.h"

#include <optional>
#include <variant>

namespace covpath::testgen {

struct DataType;
struct Field;

using Enumerator = std::pair<std::string, uint64_t>;

/// Where and how a struct or an enum is defined.
struct Definition {
  /// "struct", "enum class" and so on; empty where a typedef gives the name.
  std::string keyword;
  std::string file;
  std::string header; ///< The standard one that declares it, if any.
  /// A test cannot declare it itself, since it is packed or lies in a class.
  bool needsSource = false;
};

struct ScalarInfo {
  unsigned width = 0; ///< In bits.
  bool isSigned = false, isBitField = false;
};

struct EnumInfo : ScalarInfo {
  Definition definition;
  std::vector<Enumerator> enumerators;
  std::string underlying;
  bool isClosed = false; ///< Only its enumerators are valid.
};

struct StructInfo {
  Definition definition;
  std::vector<Field> fields;
  /// A field that an initialiser leaves out may be other than zero.
  bool hasDefaults = false;
};

/// Of an array or a standard container.
struct ListInfo {
  std::vector<DataType> element; ///< Just one.
  uint64_t count = 0;            ///< Of an array.
};

struct PointerInfo {
  std::vector<DataType> element; ///< Just one.
  std::string reference;         ///< "&" or "&&"; empty for a pointer.
  /// It is declared as `int m[][columns]`, and is taken as an `int *`.
  bool hasVariableRows = false;
};

struct DataType {
  enum Kind : uint8_t {
    Void,
    Bool,
    Char,    ///< One byte that is meant as a character, unlike `uint8_t`.
    Integer, ///< Also an enum that has no name.
    Enum,
    Float,
    Array,
    Struct,
    Pointer, ///< Or a reference.
    String,  ///< `std::string`.
    View,    ///< `std::string_view`.
    Vector   ///< `std::vector`.
  };

  Kind kind = Void;
  /// As C++ spells it, with its namespaces. Empty for a struct without a name.
  std::string name;
  uint64_t size = 0;
  std::variant<std::monostate, ScalarInfo, EnumInfo, StructInfo, ListInfo,
               PointerInfo>
      info;
  bool isConst = false;

  template <typename Info> Info &as() { return std::get<Info>(info); }
  template <typename Info> const Info &as() const {
    return std::get<Info>(info);
  }

  /// These are null, empty or false for the kinds that have no such thing.
  const ScalarInfo *scalar() const;
  const Definition *definition() const;
  ArrayRef<Enumerator> enumerators() const;
  ArrayRef<Field> fields() const;
  StringRef reference() const;
  bool isClosed() const;
  bool hasDefaults() const;

  /// Of a pointer, an array or a container.
  const DataType &element() const;
  DataType &element() {
    return const_cast<DataType &>(std::as_const(*this).element());
  }
  bool hasElement() const { return kind == Array || isIndirect(); }

  bool isScalar() const { return kind >= Bool && kind <= Float; }
  /// Whether its elements lie elsewhere in memory.
  bool isIndirect() const { return kind >= Pointer; }

  using Predicate = function_ref<bool(const DataType &)>;
  /// Whether it or a part of it, at any depth, is such.
  bool holds(Predicate isSuch) const {
    return isSuch(*this) || partsHold(isSuch);
  }
  bool partsHold(Predicate isSuch) const;
};

/// A member of a struct.
struct Field {
  DataType type;
  std::string name;
  uint64_t bitOffset = 0;
};

/// The types that the language has by itself, by clang's names for them.
std::optional<DataType> builtinType(StringRef name);
DataType pointerTo(DataType element);
DataType arrayOf(DataType element, uint64_t count);

/// "const int (*name)[3]". In C, a tag's keyword goes in front.
std::string declare(const DataType &type, const std::string &name, bool isCxx);

} // namespace covpath::testgen
