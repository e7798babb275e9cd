// What a test can do with a library, as plain data.
//
// All of it is operations: the public functions, but also reading a public
// field, making a `FILE *` or passing a callback. An operation is a piece of
// source text. The harness and the written test both compile that same text.

#pragma once

#include "support/Support.h"

#include <optional>

namespace covpath::testgen::sequences {

enum class ClassId : uint32_t {};
enum class OperationId : uint32_t {};

/// These classes always exist.
inline constexpr ClassId textClass{0}, voidClass{1};

struct NamedValue {
  std::string name;
  uint64_t bits;
};

struct Scalar {
  enum Kind : uint8_t { Bool, Character, Integer, Enum, Float };

  Kind kind = Integer;
  unsigned width = 32;
  bool isSigned = true;
  std::vector<NamedValue> names; ///< Its enumerators, or its flags.
  bool isFlagSet = false;        ///< They can be joined with `|`.
};

/// Of a parameter or a result.
struct Type {
  enum Form : uint8_t {
    Void,
    Number,
    Text,    ///< A pointer to characters or bytes that are not written.
    String,  ///< A `std::string` or `std::string_view`, as a value.
    Buffer,  ///< A pointer to characters or bytes that may be written.
    Array,   ///< A pointer to numbers, or a reference to one.
    Texts,   ///< A pointer to C strings.
    Object,  ///< Also a handle, or a callback.
    Receiver ///< The address of a pointer, which the function sets.
  };
  enum Passing : uint8_t { ByValue, ByPointer, ByReference, ByRvalue };

  Form form = Void;
  /// Of the pointer, for a text, a buffer, a pointer to an object and what a
  /// receiver gets. Otherwise of the number, the string or the object.
  std::string spelling;
  Passing passing = ByValue;
  bool isConst = false; ///< What it leads to.
  Scalar scalar;
  ClassId of = textClass;

  bool isPointer() const { return passing == ByPointer; }
  /// Of one of its numbers. Text has bytes.
  size_t elementSize() const { return form == Array ? scalar.width / 8 : 1; }
};

struct Parameter {
  std::string name;
  Type type;
  /// It is the number of elements of this other parameter.
  std::optional<unsigned> lengthOf;
  bool hasLength = false;
  bool hasEnd = false; ///< That length is passed as a pointer past its end.
  bool mayBeNull = false;
  bool takesZeros = false;   ///< The function fills in a new struct.
  bool namesProduct = false; ///< Its name is some operation's `product`.
};

struct Operation {
  enum Kind : uint8_t {
    Expression,
    Constructor, ///< The pattern is what follows the variable's name.
    Constant     ///< It needs no variable, but stands where it is used.
  };
  enum Role : uint8_t {
    Public,    ///< It calls a function that a header declares.
    Field,     ///< It reads a public field.
    Auxiliary, ///< It makes or reads what the library only uses.
    Upcast     ///< Only the harness needs it.
  };

  std::string name;    ///< Qualified.
  std::string pattern; ///< `$0` and so on stand for the arguments.
  std::vector<Parameter> parameters;
  Type result;
  Kind kind = Expression;
  Role role = Auxiliary;
  size_t function = 0;       ///< If it is public, its index in `functions`.
  bool isOverloaded = false; ///< The arguments must have the very types.
  bool isDestructor = false;
  bool isAvailable = true;
  std::string helper;  ///< The definitions that the pattern needs.
  std::string product; ///< What its name says that it makes, such as "array".

  /// Whether it seems only to show something of its first argument.
  bool isObserver() const;
};

struct Class {
  struct Base {
    ClassId id;
    OperationId upcast;
  };

  std::string spelling;
  std::string noun; ///< A name for a variable.
  uint64_t size = 0;
  bool isPlain = false; ///< A struct as in C, whose definition is public.
  bool hasInitialiser = false;
  std::vector<Base> bases; ///< The indirect ones too.
  /// The likeliest first.
  std::vector<OperationId> destructors;
};

struct PublicFunction {
  std::string name; ///< With its parameters, in C++.
  std::vector<std::string> symbols;
  std::string refusal; ///< Why no operation calls it; or empty.
};

struct Interface {
  bool isCxx = false;
  std::string includes; ///< The lines that declare it all.
  IdVector<ClassId, Class> classes;
  IdVector<OperationId, Operation> operations;
  std::vector<PublicFunction> functions;
  std::vector<std::string> macros; ///< The names that the headers define.

  /// Whether an object of the first class can stand for one of the second.
  bool isA(ClassId derived, ClassId base) const;
  /// What frees a variable that `maker` has made. Nothing for an object of C++.
  std::optional<OperationId> destructorFor(const Type &type,
                                           const Operation &maker) const;
  /// Takes the operation away. A function that has no other gets the reason.
  void refuse(OperationId operation, const std::string &reason);
};

/// The pattern with `argument(N)` in the place of each `$N`.
std::string expand(StringRef pattern,
                   function_ref<std::string(unsigned)> argument);

/// "int n", "char *text".
std::string declared(StringRef type, StringRef name);

/// The words of a name in any convention, in lower case.
std::vector<std::string> wordsOf(StringRef name);

} // namespace covpath::testgen::sequences
