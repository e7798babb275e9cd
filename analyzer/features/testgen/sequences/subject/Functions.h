// Turns a function's declaration into the operations that call it.

#pragma once

#include "testgen/sequences/subject/TypeReader.h"

#include <set>

namespace covpath::testgen::sequences {

class FunctionReader {
public:
  explicit FunctionReader(TypeReader &types)
      : types(types), interface(types.interface) {}

  /// `owner` is the class of a member.
  void add(CXCursor function, std::optional<ClassId> owner,
           const Bindings &bindings);
  /// Marks the overloads, once all functions are known.
  void finish();

  /// The types with which a function template is tried.
  std::vector<CXType> samples;
  /// The standard containers of the first of those.
  Bindings containers;

private:
  /// One way to call a function.
  struct Form {
    CXCursor function;
    std::optional<ClassId> owner;
    Bindings bindings;
    std::string templateArguments; ///< Those that cannot be deduced.
    ArrayRef<CXCursor> parameters; ///< Without any that are left to defaults.
  };

  /// Returns why it cannot; or nothing.
  std::string addOperation(const Form &form);
  std::vector<Form> instancesOf(const Form &form) const;
  void addVariadic(Operation operation);

  TypeReader &types;
  Interface &interface;
  std::set<std::string> seen;
  std::map<std::string, unsigned> declarationsByName;
};

} // namespace covpath::testgen::sequences
