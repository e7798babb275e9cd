// The names by which people know a function.

#include "graph/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <cxxabi.h>

using namespace llvm;

namespace covpath::graph {
namespace {

/// The demangler recurses, and no compiler makes a symbol this long.
constexpr size_t maxSymbol = 16384;

std::string take(char *text) {
  std::unique_ptr<char, decltype(&std::free)> owner(text, &std::free);
  return text ? text : "";
}

/// The length of an operator's name at the start, if it has an angle bracket.
size_t angledOperatorLength(StringRef text) {
  if (!text.consume_front("operator"))
    return 0;
  for (StringRef sign : {"<=>", "<<", ">>", "->", "<", ">"})
    if (text.starts_with(sign))
      return std::strlen("operator") + sign.size();
  return 0;
}

std::string withoutTemplateArguments(StringRef name) {
  std::string result;
  for (int depth = 0; !name.empty();) {
    size_t size = std::max<size_t>(angledOperatorLength(name), 1);
    depth += name[0] == '<' ? 1 : 0;
    if (depth == 0 && name[0] != '>')
      result += name.take_front(size);
    depth -= name[0] == '>' && depth > 0 ? 1 : 0;
    name = name.substr(size);
  }
  return result;
}

/// Drops `[abi:...]`, `@module`, and the numbers that clang gives lambdas in
/// each file.
std::string withoutTags(StringRef name) {
  std::string result;
  while (!name.empty()) {
    if (name.starts_with("[abi:")) {
      name = name.split(']').second;
    } else if (name.consume_front("@")) {
      name = name.drop_while(
          [](char c) { return isAlnum(c) || c == '_' || c == '.'; });
    } else if (name.consume_front("$_")) {
      result += "$_";
      name = name.drop_while(isDigit);
    } else {
      result += name[0];
      name = name.drop_front();
    }
  }
  return result;
}

/// LLVM 19 cannot demangle these, but the C++ library can.
void demangleGenericLambda(Name &name) {
  std::string text =
      take(::abi::__cxa_demangle(name.full.c_str(), nullptr, nullptr, nullptr));
  constexpr StringLiteral call = "::operator()";
  size_t at = text.rfind(call.str() + "<");
  if (at == std::string::npos)
    return;
  name.full = text;
  StringRef qualified = StringRef(text).take_front(at + call.size());
  qualified.consume_front("auto ");
  name.qualified = qualified;
  name.base = call.drop_front(2);
  name.isTemplate = true;
}

} // namespace

Name::Name(const std::string &given) {
  // A suffix names a clone, such as one for AVX2.
  std::string symbol = StringRef(given).split('.').first.str();
  full = qualified = base = symbol.empty() ? given : symbol;
  if (!StringRef(symbol).starts_with("_Z") || symbol.size() > maxSymbol)
    return;
  ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.c_str()) || !demangler.isFunction()) {
    demangleGenericLambda(*this);
    return;
  }
  full = take(demangler.finishDemangle(nullptr, nullptr));
  qualified = take(demangler.getFunctionName(nullptr, nullptr));
  base = take(demangler.getFunctionBaseName(nullptr, nullptr));
  parameters = take(demangler.getFunctionParameters(nullptr, nullptr));
  isTemplate = withoutTemplateArguments(qualified) != qualified;
}

std::string Name::stem() const {
  if (!isTemplate)
    return withoutTags(qualified);
  // A conversion is named for its type, which may be a parameter.
  return StringRef(base).starts_with("operator ") ? "operator" : base;
}

std::string Name::scopes() const {
  std::string result;
  int depth = 0;
  for (char c : withoutTemplateArguments(qualified)) {
    depth += c == '(' ? 1 : 0;
    if (depth == 0)
      result += c;
    depth -= c == ')' && depth > 0 ? 1 : 0;
  }
  return result;
}

std::vector<std::string> Name::spellings() const {
  std::string plain = withoutTags(qualified);
  return {full,
          qualified,
          qualified + parameters,
          plain,
          withoutTags(plain + parameters),
          withoutTemplateArguments(plain)};
}

} // namespace covpath::graph
