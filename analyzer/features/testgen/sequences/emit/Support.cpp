// The macros and functions that written tests use.

#include "testgen/sequences/emit/Support.h"

#include "source/SourceText.h"
#include "testgen/sequences/data/Boilerplate.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

struct Definition {
  StringRef name, text;
};

/// Each may use those before it. `--update-answers` turns one check of a pair
/// into the other, so the two are defined together.
const Definition definitions[] = {
    {"print_literal",
     R"(static void print_literal(const char *bytes, size_t size) {
  fputc('"', stderr);
  for (const unsigned char *at = (const unsigned char *)bytes; size-- > 0; ++at)
    if (*at == '\n' || *at == '"' || *at == '\\' || *at == '?')
      fprintf(stderr, "\\%c", *at == '\n' ? 'n' : *at);
    else
      fprintf(stderr, *at < ' ' || *at > '~' ? "\\%03o" : "%c", *at);
  fputs("\"\n", stderr);
}
)"},
    {"check_bytes",
     R"(static void check_bytes(const char *file, int line, const char *macro, const char *actual,
                        size_t size, const char *expected, size_t expected_size) {
  if (actual && size == expected_size && memcmp(actual, expected, size) == 0)
    return;
  report_failure(file, line, macro);
  if (actual)
    print_literal(actual, size);
  else
    fputs("NULL\n", stderr);
}
)"},
    {"CHECK_NULL", R"(#define CHECK_NULL(pointer) do { \
  if (pointer) { report_failure(__FILE__, __LINE__, "CHECK_NULL"); fputs("not NULL\n", stderr); } \
} while (0)
#define CHECK_NOT_NULL(pointer) do { \
  if (!(pointer)) { report_failure(__FILE__, __LINE__, "CHECK_NOT_NULL"); fputs("NULL\n", stderr); return; } \
} while (0)
)"},
    {"CHECK_TRUE", R"(#define CHECK_TRUE(condition) do { \
  if (!(condition)) { report_failure(__FILE__, __LINE__, "CHECK_TRUE"); fputs("false\n", stderr); } \
} while (0)
#define CHECK_FALSE(condition) do { \
  if (condition) { report_failure(__FILE__, __LINE__, "CHECK_FALSE"); fputs("true\n", stderr); } \
} while (0)
)"},
    {"CHECK_INT",
     R"(static void check_int(const char *file, int line, long long actual, long long expected) {
  if (actual == expected)
    return;
  report_failure(file, line, "CHECK_INT");
  fprintf(stderr, "%lld\n", actual);
}
#define CHECK_INT(actual, expected) check_int(__FILE__, __LINE__, (long long)(actual), (long long)(expected))
)"},
    {"CHECK_REAL",
     R"(static void check_real(const char *file, int line, double actual, double expected) {
  if (actual == expected || (isnan(actual) && isnan(expected)) ||
      (isfinite(expected) && fabs(actual - expected) <= 1e-9 * fabs(expected)))
    return;
  report_failure(file, line, "CHECK_REAL");
  fprintf(stderr, isnan(actual) ? "NAN\n" : !isinf(actual) ? "%.17g\n" : actual < 0 ? "-INFINITY\n" : "INFINITY\n", actual);
}
#define CHECK_REAL(actual, expected) check_real(__FILE__, __LINE__, (double)(actual), expected)
)"},
    {"CHECK_TEXT",
     R"(static void check_text(const char *file, int line, const char *actual, const char *expected) {
  check_bytes(file, line, "CHECK_TEXT", actual, actual ? strlen(actual) : 0, expected, strlen(expected));
}
#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, (const char *)(actual), expected)
)"},
    {"CHECK_BYTES", R"(// The buffer starts with these bytes.
#define CHECK_BYTES(buffer, expected) \
  check_bytes(__FILE__, __LINE__, "CHECK_BYTES", (const char *)(buffer), sizeof(expected) - 1, expected, sizeof(expected) - 1)
)"},
    {"CHECK_STRING", R"(template <typename String, size_t Size>
static void check_string(const char *file, int line, const String &actual, const char (&expected)[Size]) {
  check_bytes(file, line, "CHECK_STRING", actual.data() ? actual.data() : "", actual.size(), expected, Size - 1);
}
#define CHECK_STRING(actual, expected) check_string(__FILE__, __LINE__, actual, expected)
)"},
    {"CHECK_THROWS", R"(#define CHECK_THROWS(call, type) try { \
  (void)(call); report_failure(__FILE__, __LINE__, "CHECK_THROWS"); fputs("no exception\n", stderr); \
} catch (const type &) {}
)"},
    {"CHECK_THROWS_ANYTHING", R"(#define CHECK_THROWS_ANYTHING(call) try { \
  (void)(call); report_failure(__FILE__, __LINE__, "CHECK_THROWS"); fputs("no exception\n", stderr); \
} catch (...) {}
)"},
    {"CHECK_THROWS_WITH",
     R"(#define CHECK_THROWS_WITH(call, type, message) try { \
  (void)(call); report_failure(__FILE__, __LINE__, "CHECK_THROWS"); fputs("no exception\n", stderr); \
} catch (const type &error) { \
  check_bytes(__FILE__, __LINE__, "CHECK_THROWS_WITH", error.what(), strlen(error.what()), message, sizeof(message) - 1); \
}
)"},
    {"capture_output", R"(static FILE *captured;
static int saved_output;
static void capture_output(void) {
  fflush(stdout);
  char path[4096];
  snprintf(path, sizeof(path), "%s/output-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
  captured = fdopen(mkstemp(path), "r");
  if (!captured)
    abort();
  unlink(path);
  saved_output = dup(1);
  dup2(fileno(captured), 1);
}
// What has been printed since `capture_output`.
static const char *captured_output(void) {
  static char text[4096];
  fflush(stdout);
  dup2(saved_output, 1);
  close(saved_output);
  rewind(captured);
  text[fread(text, 1, sizeof(text) - 1, captured)] = 0;
  fclose(captured);
  return text;
}
)"},
    {"fail_allocation",
     R"(// After `fail_allocation(N)`, the Nth allocation fails. To that end this file has its own
// malloc, which hands the others on to ASan if that is there, and else to glibc.
#include <errno.h>
#ifdef __cplusplus
extern "C" {
#define NO_THROW noexcept
#else
#define NO_THROW
#endif
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
__attribute__((weak)) void *__interceptor_malloc(size_t);
__attribute__((weak)) void *__interceptor_calloc(size_t, size_t);
__attribute__((weak)) void *__interceptor_realloc(void *, size_t);
static volatile int allocations_left;
static void fail_allocation(int number) { allocations_left = number; }
#define UNWATCHED __attribute__((no_sanitize("address", "undefined"), noinline))
UNWATCHED static int allocation_fails(void) {
  int left = allocations_left;
  if (left > 0)
    allocations_left = left - 1;
  if (left == 1)
    errno = ENOMEM;
  return left == 1;
}
#pragma GCC visibility push(default)
UNWATCHED void *malloc(size_t size) NO_THROW {
  return allocation_fails() ? NULL : (__interceptor_malloc ? __interceptor_malloc : __libc_malloc)(size);
}
UNWATCHED void *calloc(size_t count, size_t size) NO_THROW {
  return allocation_fails() ? NULL : (__interceptor_calloc ? __interceptor_calloc : __libc_calloc)(count, size);
}
UNWATCHED void *realloc(void *block, size_t size) NO_THROW {
  return allocation_fails() ? NULL : (__interceptor_realloc ? __interceptor_realloc : __libc_realloc)(block, size);
}
// ASan's own would not call malloc.
char *(strndup)(const char *text, size_t most) NO_THROW {
  size_t size = strnlen(text, most);
  char *copy = (char *)calloc(size + 1, 1);
  return copy ? (char *)memcpy(copy, text, size) : NULL;
}
char *(strdup)(const char *text) NO_THROW { return (strndup)(text, strlen(text)); }
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
)"}};

constexpr const char *reportFailure = R"(static int failed_checks;
static void report_failure(const char *file, int line, const char *macro) {{
  ++failed_checks;{}
  fprintf(stderr, "%s:%d: %s{}", file, line, macro);
}}
)";

void addWords(StringRef code, std::set<std::string> &words) {
  // A macro's body is a directive, which has no tokens.
  std::string plain = code.str();
  std::erase(plain, '#');
  source::SourceText text(std::move(plain));
  for (ptrdiff_t at = 0; at < text.tokenCount(); ++at)
    words.insert(text[at].text.str());
}

} // namespace

std::string supportFor(StringRef code, const Interface &interface,
                       Style style) {
  std::set<std::string> words;
  addWords(code, words);
  if (words.contains("CHECK_NOT_NULL"))
    words.insert("CHECK_NULL");
  if (words.contains("CHECK_FALSE"))
    words.insert("CHECK_TRUE");
  std::string text;
  if (words.contains("fail_allocation") && style.isCxx)
    text = fmt::format("\n{}", replacedNew);
  for (const Definition &definition : reverse(definitions)) {
    if (!words.contains(definition.name.str()))
      continue;
    addWords(definition.text, words);
    text.insert(0, "\n" + definition.text.str());
  }
  if (words.contains("report_failure"))
    text.insert(0, "\n" + fmt::format(reportFailure,
                                      style.usesGoogleTest
                                          ? "\n  ADD_FAILURE_AT(file, line);"
                                          : "",
                                      actualMarker.str()));
  else if (words.contains("failed_checks"))
    text.insert(0, "\nstatic int failed_checks;\n");
  for (const std::string &macro : interface.macros)
    if (macro.starts_with("CHECK_") && words.contains(macro))
      text.insert(0, "#undef " + macro + "\n");
  return text;
}

} // namespace covpath::testgen::sequences
