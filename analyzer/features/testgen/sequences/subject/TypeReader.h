// Turns clang's types into those of an interface, and keeps its classes.

#pragma once

#include "testgen/sequences/data/Interface.h"
#include "testgen/sequences/subject/Cursors.h"

#include <map>

namespace covpath::testgen::sequences {

/// What a template's parameters stand for, by their names. The template's own
/// name stands for its instance.
using Bindings = std::map<std::string, CXType>;

class TypeReader {
public:
  explicit TypeReader(Interface &interface);

  /// Nothing if no test could pass one.
  std::optional<Type> parameter(CXType type, const Bindings &bindings = {});
  /// `Void` if a test could make nothing of it.
  Type result(CXType type, const Bindings &bindings = {});

  /// Of a type without its pointer.
  ClassId classOf(CXType type);
  /// For what has no declaration in the headers, such as a test's own stub.
  ClassId classNamed(const std::string &spelling, const std::string &noun);
  Type objectOf(ClassId id, Type::Passing passing, bool isConst) const;
  /// As a test must write it, without `const`.
  std::string spell(CXType type) const;

  Interface &interface;
  /// Each class's type, which is invalid if it is only named.
  IdVector<ClassId, CXType> types;

private:
  /// A type, less its reference and its outermost pointer.
  struct Peeled {
    CXType core; ///< As the source names it.
    Type::Passing passing = Type::ByValue;
    bool isConst = false;
    std::string pointerSpelling;
  };

  std::optional<Peeled> peel(CXType type, const Bindings &bindings) const;
  std::optional<Scalar> scalarOf(CXType type) const;
  std::optional<Type> pointerToPointer(const Peeled &outer);
  Type object(const Peeled &peeled);

  std::map<std::string, ClassId> classIds;
};

/// The name of the template in `std` that the type is an instance of; or empty.
std::string standardTemplate(CXType type);

} // namespace covpath::testgen::sequences
