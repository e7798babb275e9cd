// Writes the statements that compare an answer with the expected one.

#include "testgen/emit/Expectations.h"

#include "testgen/data/Literals.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr StringLiteral plainState = R"(static const char *test_name;
static size_t test_row;
static int test_rows, test_failures;

static void covpath_start_row(const char *name, size_t index) {
  test_name = name;
  test_row = index + 1;
  ++test_rows;
}
)";

constexpr StringLiteral plainFailure = R"(
static void start_failure(const char *what) {
  ++test_failures;
  fprintf(stderr, "%s, row %zu: %s is ", test_name, test_row, what);
}
)";

constexpr const char *plainInteger = R"(
static void expect_{0}(const char *what, {1} actual, {1} expected) {{
  if (actual != expected) {{
    start_failure(what);
    fprintf(stderr, "%{2}, not %{2}\n", actual, expected);
  }}
}}
)";

constexpr StringLiteral nearness = R"(
// Another compiler, or another order of operations, rounds in another way.
static int is_near(double actual, double expected, double tolerance) {
  double size = expected < 0 ? -expected : expected;
  if (isnan(expected))
    return isnan(actual);
  if (isinf(expected) || isnan(actual))
    return actual >= expected && actual <= expected;
  tolerance *= size < 1e-6 ? 1e-6 : size;
  return actual >= expected - tolerance && actual <= expected + tolerance;
}
)";

constexpr StringLiteral plainNear = R"(
static void expect_near(const char *what, double actual, double expected,
                        double tolerance) {
  if (!is_near(actual, expected, tolerance)) {
    start_failure(what);
    fprintf(stderr, "%.17g, not %.17g\n", actual, expected);
  }
}
)";

constexpr StringLiteral plainText = R"(
static void expect_text(const char *what, const char *actual,
                        const char *expected) {
  size_t at = 0;
  while (actual && expected && actual[at] && actual[at] == expected[at])
    ++at;
  if (actual && expected ? actual[at] != expected[at] : actual != expected) {
    start_failure(what);
    fprintf(stderr, "\"%s\", not \"%s\"\n", actual ? actual : "NULL",
            expected ? expected : "NULL");
  }
}
)";

constexpr StringLiteral plainString = R"(
static void expect_string(const char *what, const std::string &actual,
                          const std::string &expected) {
  if (actual != expected) {
    start_failure(what);
    fprintf(stderr, "\"%s\", not \"%s\"\n", actual.c_str(), expected.c_str());
  }
}
)";

constexpr StringLiteral demangler = R"(
static std::string thrown_type() {
  const char *mangled = abi::__cxa_current_exception_type()->name();
  char *name = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
  std::string type = name ? name : mangled;
  std::free(name);
  return type;
}
)";

} // namespace

Lines block(const std::string &head, const Lines &body) {
  Lines lines{head.empty() ? "{" : head + " {"};
  for (const std::string &line : body)
    lines.push_back(line.empty() ? "" : "  " + line);
  lines.emplace_back("}");
  return lines;
}

std::string lengthOf(const std::string &array) {
  return fmt::format("sizeof {0} / sizeof {0}[0]", array);
}

std::string Expectations::call(Helper helper, StringRef name,
                               const std::string &what,
                               const std::string &arguments) {
  used.insert(helper);
  StringRef shown = what;
  shown.consume_front("copy.");
  return fmt::format("expect_{}({}, {});", name, testgen::quoted(shown),
                     arguments);
}

std::string Expectations::compareText(const std::string &actual,
                                      const std::string &expected) {
  if (style.usesGoogleTest)
    return fmt::format("EXPECT_STREQ({}, {});", actual, expected);
  return call(Text, "text", actual, actual + ", " + expected);
}

std::string Expectations::thrownType() {
  used.insert(Thrown);
  return "thrown_type()";
}

std::string Expectations::compareScalar(const Slot &type,
                                        const std::string &actual,
                                        const std::string &expected) {
  bool isPlain = !style.usesGoogleTest;
  auto both = [&](StringRef cast) {
    return fmt::format("{0}{1}, {0}{2}", cast, actual, expected);
  };
  if (type.kind == DataType::Float) {
    std::string arguments = both(type.size == 8 ? "" : "(double)") +
                            (type.width == 32 ? ", 1e-5" : ", 1e-9");
    used.insert(Near);
    return isPlain ? call(Near, "near", actual, arguments)
                   : fmt::format("EXPECT_PRED3(is_near, {});", arguments);
  }
  if (!isPlain)
    return fmt::format("EXPECT_EQ({});", both(""));
  if (type.isText())
    return call(String, "string", actual,
                type.kind == DataType::String
                    ? both("")
                    : fmt::format("std::string({}), std::string({})", actual,
                                  expected));
  if (type.isSigned || type.width < 64)
    return call(Signed, "number", actual,
                both(type.kind == DataType::Enum ? "(long long)" : ""));
  return call(Unsigned, "unsigned", actual,
              both(type.kind == DataType::Enum ? "(unsigned long long)" : ""));
}

Lines Expectations::compare(const Slot &type, const std::string &actual,
                            const std::string &expected, unsigned depth) {
  if (type.kind == DataType::Pointer)
    return {compareText(actual, expected)};
  bool isComparable =
      style.usesGoogleTest && !type->holds([](const DataType &part) {
        return is_contained(
            {DataType::Float, DataType::Array, DataType::Struct}, part.kind);
      });
  if (type.isScalar() || type.isText() || isComparable)
    return {compareScalar(type, actual, expected)};
  Lines lines;
  if (type.kind == DataType::Struct) {
    for (const Field &field : type->fields())
      append_range(lines, compare(field.type, actual + "." + field.name,
                                  expected + "." + field.name, depth));
    return lines;
  }
  std::string index =
      depth < 4 ? std::string(1, "jklm"[depth]) : fmt::format("j{}", depth);
  std::string bound = lengthOf(expected);
  if (type.kind == DataType::Vector) {
    lines.push_back(compareScalar(*builtinType("unsigned long"),
                                  actual + ".size()", expected + ".size()"));
    bound = fmt::format("{}.size() && {} < {}.size()", expected, index, actual);
  }
  std::string subscript = "[" + index + "]";
  Lines body = compare(type.element(), actual + subscript, expected + subscript,
                       depth + 1);
  if (style.usesGoogleTest)
    body.insert(
        body.begin(),
        fmt::format("SCOPED_TRACE(\"{0} = \" + std::to_string({0}));", index));
  append_range(
      lines,
      block(fmt::format("for (size_t {0} = 0; {0} < {1}; ++{0})", index, bound),
            body));
  return lines;
}

std::string Expectations::helpers() const {
  bool isPlain = !style.usesGoogleTest;
  std::string text = isPlain ? "\n" + plainState.str() : "";
  if (isPlain && !used.empty())
    text += plainFailure;
  if (used.contains(Signed))
    text += fmt::format(plainInteger, "number", "long long", "lld");
  if (used.contains(Unsigned))
    text += fmt::format(plainInteger, "unsigned", "unsigned long long", "llu");
  if (used.contains(Near))
    text += nearness;
  if (used.contains(Near) && isPlain)
    text += plainNear;
  if (used.contains(Text))
    text += plainText;
  if (used.contains(String))
    text += plainString;
  if (used.contains(Thrown))
    text += demangler;
  return text;
}

} // namespace covpath::testgen
