// Declares the types and functions that a test needs.

#include "testgen/emit/Declarations.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

class Declarer {
public:
  Declarer(const std::set<std::string> &includedFiles, bool isCxx)
      : includedFiles(includedFiles), isCxx(isCxx) {}

  std::string types, prototypes;

  void addTypesOf(const DataType &type, bool isFromCxx) {
    if (type.hasElement())
      addTypesOf(type.element(), isFromCxx);
    for (const Field &field : type.fields())
      addTypesOf(field.type, isFromCxx);
    const Definition *tag = type.definition();
    if (!tag || !tag->header.empty() || type.name.empty() ||
        type.kind == DataType::Integer || includedFiles.contains(tag->file) ||
        !done.emplace(tag->keyword, type.name).second)
      return;
    bool isEnum = type.kind == DataType::Enum;
    std::string base =
        isEnum && isCxx ? " : " + type.as<EnumInfo>().underlying : "";
    std::string body = isEnum ? enumerators(type) : members(type, isFromCxx);
    types += inScopeOf(type.name,
                       [&](StringRef name) {
                         if (tag->keyword.empty())
                           return fmt::format("typedef {}{} {{\n{}}} {};\n",
                                              isEnum ? "enum" : "struct", base,
                                              body, name);
                         return fmt::format("{} {}{} {{\n{}}};\n", tag->keyword,
                                            name, base, body);
                       }) +
             "\n";
  }

  void addPrototype(const Signature &signature) {
    std::vector<std::string> parameters;
    parameters.reserve(signature.parameters.size());
    for (const Parameter &parameter : signature.parameters)
      parameters.push_back(
          declare(parameter.type, identifier(parameter.name), signature.isCxx));
    prototypes += inScopeOf(signature.name, [&](StringRef name) {
      std::string head = fmt::format(
          "{}({})", name,
          parameters.empty() && !isCxx ? "void" : join(parameters, ", "));
      return fmt::format("{}{};\n",
                         isCxx && signature.hasCLinkage ? "extern \"C\" " : "",
                         declare(signature.result, head, signature.isCxx));
    });
  }

private:
  static std::string inScopeOf(StringRef qualified,
                               function_ref<std::string(StringRef)> write) {
    auto [outer, rest] = qualified.split("::");
    if (rest.empty())
      return write(qualified);
    return fmt::format("namespace {0} {{\n{1}}} // namespace {0}\n", outer,
                       inScopeOf(rest, write));
  }

  static std::string enumerators(const Slot &type) {
    std::string text;
    uint64_t next = 0;
    for (const auto &[name, bits] : type->enumerators()) {
      std::string number =
          type.isSigned ? std::to_string(integerOf(type, bits))
                        : std::to_string(bits) + (bits > INT64_MAX ? "u" : "");
      text +=
          fmt::format("  {}{},\n", name, bits == next ? "" : " = " + number);
      next = bits + 1;
    }
    return text;
  }

  static std::string members(const DataType &type, bool isFromCxx) {
    std::string text = type.definition()->keyword == "class" ? "public:\n" : "";
    for (const Field &field : type.fields())
      text +=
          fmt::format("  {};\n", declare(field.type, field.name, isFromCxx));
    return text;
  }

  const std::set<std::string> &includedFiles;
  bool isCxx;
  /// By keyword and name, since in C a tag and a typedef can share a name.
  std::set<std::pair<std::string, std::string>> done;
};

} // namespace

std::string declarationsFor(ArrayRef<Table> tables,
                            const std::set<std::string> &includedFiles,
                            bool isCxx) {
  Declarer declarer(includedFiles, isCxx);
  for (const Table &table : tables) {
    for (const Parameter &parameter : table.signature.parameters)
      declarer.addTypesOf(parameter.type, table.signature.isCxx);
    declarer.addTypesOf(table.signature.result, table.signature.isCxx);
    if (table.needsPrototype)
      declarer.addPrototype(table.signature);
  }
  return declarer.types + declarer.prototypes;
}

} // namespace covpath::testgen
