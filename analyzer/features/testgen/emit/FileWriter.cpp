// Writes a whole file of tests.

#include "testgen/emit/FileWriter.h"

#include "source/SourceText.h"
#include "testgen/data/Stamp.h"
#include "testgen/emit/Declarations.h"
#include "testgen/emit/TableWriter.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr const char *introduction = R"(
// Build and run it, in this file's folder:
//
{}
//
// Each answer is what the code gave, so check that it is right. You can edit
// and add {}; `covpath generate --update-answers` then renews the answers.
//
// The tests do not count towards coverage: LCOV_EXCL_START
)";

/// The source's `main` becomes a function that nothing uses, which the compiler
/// then drops.
constexpr const char *beforeMain = R"(#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wreturn-type"
#define main(...) unused_main(void); static int __attribute__((unused)) source_main_{0}(__VA_ARGS__)
)";

std::string withCLinkage(const std::string &text) {
  return "extern \"C\" {\n" + text + "}\n";
}

std::string inclusion(const IncludedSource &source, size_t number, bool isCxx) {
  std::string macro =
      number == 1 ? "COVPATH_SOURCE" : fmt::format("COVPATH_SOURCE_{}", number);
  std::string text = fmt::format("#include {}\n", macro);
  if (source.hasMain)
    text = fmt::format(beforeMain, number) + text +
           "#undef main\n#pragma GCC diagnostic pop\n";
  if (source.isC && isCxx)
    text = withCLinkage(text);
  for (const std::string &setting : reverse(source.settings))
    text.insert(0, setting + "\n");
  std::string why =
      commentLine("The source is included, so do not link it too: " +
                  source.reason + ".") +
      "\n";
  return fmt::format(
      "\n{3}// To test another file, compile with -D{0}='\"other.c\"'.\n"
      "#ifndef {0}\n#define {0} \"{1}\"\n#endif\n{2}",
      macro, source.path, text, source.reason.empty() ? "" : why);
}

/// Undefines the project's macros that `code` uses as names of its own.
std::string undefinitions(const TestFile &file, const std::string &code) {
  source::SourceText text(code);
  std::set<std::string> names;
  for (ptrdiff_t at = 0; !text[at].text.empty(); ++at)
    if (StringRef word = text[at].text;
        isLower(word.front()) && file.macros.contains(word.str()) &&
        !word.ends_with("_t") &&
        !is_contained({"bool", "false", "isinf", "isnan", "stderr", "true"},
                      word))
      names.insert(fmt::format("#undef {}\n", word));
  return join(names, "");
}

/// What the file takes from the project, ahead of `code`.
std::string projectIncludes(const TestFile &file, const std::string &code) {
  std::string text;
  for (auto [index, source] : enumerate(file.sources))
    text += inclusion(source, index + 1, file.style.isCxx);
  if (!file.headers.empty())
    text += "\n";
  for (const IncludedHeader &header : file.headers) {
    std::string line = fmt::format("#include \"{}\"\n", header.path);
    text += header.isOnlyC && file.style.isCxx ? withCLinkage(line) : line;
  }
  // Older compilers would guess a prototype that an `#if` has hidden.
  if (!file.headers.empty() && !file.style.isCxx)
    text += "#pragma GCC diagnostic error "
            "\"-Wimplicit-function-declaration\"\n";
  return text + undefinitions(file, code);
}

std::string headers(const TestFile &file, const Expectations &expectations) {
  auto uses = [&](function_ref<bool(const DataType &)> isSuch) {
    return any_of(file.tables, [&](const Table &table) {
      return table.signature.holds(isSuch);
    });
  };
  auto usesKind = [&](DataType::Kind kind) {
    return uses([&](const DataType &type) { return type.kind == kind; });
  };
  bool isPlain = !file.style.usesGoogleTest;
  std::string text = "\n";
  for (auto [name, isNeeded] :
       std::initializer_list<std::pair<StringRef, bool>>{
           {"gtest/gtest.h", !isPlain},
           {"cstdlib", expectations.needsDemangler()},
           {"cxxabi.h", expectations.needsDemangler()},
           {"limits.h", true},
           {"math.h", usesKind(DataType::Float)},
           {"stdbool.h", !file.style.isCxx && usesKind(DataType::Bool)},
           {"stddef.h", true},
           {"stdint.h", true},
           {"stdio.h",
            isPlain || any_of(file.tables, std::mem_fn(&Table::readsInput))},
           {"string", file.style.isCxx},
           {"string.h", file.style.isCxx},
           {"string_view", usesKind(DataType::View)},
           {"time.h", uses([](const DataType &type) {
              return type.definition() && type.definition()->header == "time.h";
            })},
           {"typeinfo", expectations.needsDemangler()},
           {"utility", uses([](const DataType &type) {
              return type.reference() == "&&";
            })},
           {"vector", usesKind(DataType::Vector)}})
    if (isNeeded)
      text += fmt::format("#include <{}>\n", name);
  return text;
}

/// C allows members that C++ takes for keywords.
void renameMembers(DataType &type) {
  if (type.hasElement())
    renameMembers(type.element());
  if (type.kind != DataType::Struct)
    return;
  for (Field &field : type.as<StructInfo>().fields) {
    field.name = identifier(field.name);
    renameMembers(field.type);
  }
}

std::string mainFunction(ArrayRef<std::string> stems, bool hasSequences) {
  Lines body;
  for (const std::string &stem : stems)
    body.push_back(fmt::format("run_{}_cases();", stem));
  body.emplace_back(
      R"(printf("%d tests, %d wrong answers\n", test_rows, test_failures);)");
  if (hasSequences)
    body = stems.empty() ? Lines() : block("if (argc == 1)", body);
  body.emplace_back(
      !hasSequences ? "return test_failures != 0;"
      : stems.empty()
          ? "return run_sequences(argc, argv);"
          : "return run_sequences(argc, argv) || test_failures != 0;");
  return "\n" +
         join(block(hasSequences ? "int main(int argc, char **argv)"
                                 : "int main(void)",
                    body),
              "\n") +
         "\n";
}

} // namespace

std::string writeTestFile(TestFile file) {
  Expectations expectations(file.style);
  std::vector<std::string> stems;
  std::string tables;
  for (Table &table : file.tables) {
    if (file.style.isCxx && table.needsPrototype) {
      for (Parameter &parameter : table.signature.parameters)
        renameMembers(parameter.type);
      renameMembers(table.signature.result);
    }
    std::string base =
                    StringRef(identifier(table.signature.name)).trim('_').str(),
                stem = base;
    for (int number = 2; is_contained(stems, stem) || stem.empty(); ++number)
      stem = fmt::format("{}_{}", base, number);
    bool isOverloaded = count_if(file.tables, [&](const Table &other) {
                          return other.signature.name == table.signature.name;
                        }) > 1;
    tables += writeTable(table, stems.emplace_back(stem),
                         isOverloaded ? stem : table.signature.name, file.suite,
                         file.style, expectations);
  }
  std::string declarations =
      declarationsFor(file.tables, file.includedFiles, file.style.isCxx);
  const Appendix &appendix = file.appendix;
  bool hasSequences = !appendix.code.empty();
  std::string code, includes = file.style.usesGoogleTest
                                   ? "\n#include <gtest/gtest.h>\n"
                                   : "";
  if (!file.tables.empty()) {
    code = (declarations.empty() ? "" : "\n") + declarations +
           expectations.helpers() + tables;
    // A source of C may have to choose features before any header. The macros
    // of one could break the headers of C++.
    std::string own = projectIncludes(file, code),
                standard = headers(file, expectations);
    includes = file.style.isCxx ? standard + own : own + standard;
  }
  code += appendix.code;
  if (!file.style.usesGoogleTest)
    code += mainFunction(stems, hasSequences);
  std::string text = stampLine(hasSequences ? sequencesFormat : tablesFormat) +
                     fmt::format(introduction, commentLine("  " + file.command),
                                 hasSequences ? "tests" : "rows") +
                     appendix.prelude + includes + appendix.includes + code;
  return stamped(text + "\n// LCOV_EXCL_STOP\n");
}

} // namespace covpath::testgen
