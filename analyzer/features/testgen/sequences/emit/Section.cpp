// Writes the part of a file that holds sequences.

#include "testgen/sequences/emit/Section.h"

#include "testgen/emit/TableWriter.h"
#include "testgen/sequences/data/Boilerplate.h"
#include "testgen/sequences/emit/Support.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr const char *runner = R"(
// Runs the tests that the arguments name, in that order; or else all of them.
static int run_sequences(int argc, char **argv) {{
  static const struct {{ const char *name; void (*run)(void); }} tests[] = {{
{}  }};
  const int count = sizeof(tests) / sizeof(tests[0]);
  int ran = 0;
  for (int word = argc > 1; word < argc; ++word)
    for (int index = 0; index < count; ++index)
      if (word == 0 || strcmp(argv[word], tests[index].name) == 0) {{
        tests[index].run();
        ++ran;
      }}
  printf("%d tests, %d failed checks\n", ran, failed_checks);
  return failed_checks != 0 || ran < argc - 1;
}}
)";

void addHelpers(const Interface &interface, const Sequence &calls,
                std::vector<std::string> &helpers) {
  for (const Call &call : calls)
    for (std::string &definition :
         definitionsIn(interface.operations[call.id()].helper))
      if (!is_contained(helpers, definition))
        helpers.push_back(std::move(definition));
}

std::string withSupport(const Interface &interface, Style style,
                        ArrayRef<std::string> helpers,
                        const std::string &code) {
  std::string text = supportFor(code, interface, style);
  for (const std::string &helper : helpers)
    text += "\n" + helper;
  return text + code;
}

} // namespace

void writeSection(const Interface &interface, ArrayRef<NamedTest> tests,
                  TestFile &file) {
  bool isPlain = !file.style.usesGoogleTest;
  std::vector<std::string> helpers;
  std::string code, list;
  for (const NamedTest &test : tests) {
    Lines body;
    for (const Scenario &scenario : test.scenarios) {
      addHelpers(interface, scenario.calls, helpers);
      Lines own = statementsOf(interface, scenario.calls, scenario.checks);
      // Its variables end with it, as they did in the harness.
      if (test.scenarios.size() > 1 && any_of(own, [](StringRef line) {
            return !line.starts_with("CHECK_") &&
                   !line.starts_with("fail_allocation(");
          }))
        own = block("", own);
      if (!body.empty())
        body.emplace_back();
      append_range(body, map_range(scenario.comment, commentLine));
      append_range(body, own);
    }
    std::string head =
        isPlain ? fmt::format("static void test_{}(void)", test.name)
                : fmt::format("TEST({}Calls, {})", file.suite, test.name);
    code += "\n" + join(block(head, body), "\n") + "\n";
    list += fmt::format("      {{\"{0}\", test_{0}}},\n", test.name);
  }
  if (isPlain)
    code += fmt::format(runner, list);
  file.appendix = {featureMacro, "\n" + includeLines(interface),
                   "\n" + sectionMarker.str() + "\n" +
                       withSupport(interface, file.style, helpers, code)};
}

std::string testAtLine(StringRef text, size_t line) {
  static const Regex head("^(static void test_|TEST\\(.*Calls, )([^(]*)[()]");
  std::string name;
  SmallVector<StringRef> groups;
  for (StringRef one : split(text, '\n')) {
    if (head.match(one, &groups))
      name = groups[2];
    if (--line == 0)
      break;
    if (one == "}")
      name.clear();
  }
  return name;
}

std::string programFor(const Interface &interface, const Fault &fault) {
  std::vector<std::string> helpers;
  addHelpers(interface, fault.calls, helpers);
  Lines body = statementsOf(interface, fault.calls, fault.throws);
  std::string code = "\n" + join(block("int main(void)", body), "\n") + "\n";
  return featureMacro + includeLines(interface) +
         withSupport(interface, {false, interface.isCxx}, helpers, code);
}

} // namespace covpath::testgen::sequences
