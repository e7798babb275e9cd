// The one table of what the functions of the C and C++ libraries do.

#include "ir/Libc.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace covpath::ir {
namespace {

using enum LibcFunction::Trait;
using enum LibcFunction::Operation;

struct Rule {
  Rule(const std::string &symbols, uint32_t traits,
       LibcFunction::Operation operation = Other, uint32_t lacks = 0)
      : pattern("^(" + symbols + ")$"), adds{traits, operation}, lacks(lacks) {}

  Regex pattern;
  LibcFunction adds;
  uint32_t lacks; ///< It takes these traits away again.
};

/// With the names that glibc's headers put in their place.
std::string withAliases(const std::string &symbols) {
  return "(__)?(isoc(99|23)_)?(" + symbols + ")(_chk)?";
}

std::string stringMember(const std::string &members) {
  return "_ZNK?St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE(" + members +
         ")";
}

/// Each rule that matches applies, in this order.
ArrayRef<Rule> rules() {
  static const Rule all[] = {
      {"strlen", ReadOnly | StopsAtZero, Length},
      {"strcmp|strcasecmp", ReadOnly | StopsAtZero | SignOnly, Compare},
      {"strncmp|strncasecmp", ReadOnly | StopsAtZero | SignOnly | Bounded,
       Compare},
      {"strn?casecmp", IgnoresCase},
      {"memcmp", ReadOnly | SignOnly | Bounded, Compare},
      {"bcmp", Bounded, Compare},
      {"strchr", ReadOnly | StopsAtZero, Find},
      {"memchr", ReadOnly | Bounded, Find},
      {"strcpy", StopsAtZero, Copy},
      {R"(mem(cpy|move)|llvm\.mem(cpy|move)\..*)", Bounded, Copy},
      {R"(memset|llvm\.memset\..*)", Bounded, Fill},
      {"tolower", ReadOnly, ToLower},
      {"toupper", ReadOnly, ToUpper},
      {"l?abs", ReadOnly, Abs},
      {"llabs", 0, Abs},
      {"__assert_fail", 0, FailAssertion},
      {"__ctype_(b|tolower|toupper)_loc|__errno_location", ReadOnly, Locate},
      {"str(c?spn|nlen|pbrk|rchr|str)|bcmp", ReadOnly},
      {"is(alnum|alpha|blank|cntrl|x?digit|graph|lower|print|punct|space|"
       "upper)",
       ReadOnly, Classify},
      {stringMember("4sizeEv|6lengthEv"), ReadOnly, StringSize},
      {stringMember("5emptyEv"), ReadOnly, StringEmpty},
      {stringMember("5c_strEv|4dataEv|ixEm"), ReadOnly, StringData},
      {"(m|re|aligned_)alloc|strn?dup", OnlySetsErrno | FailsWithNull,
       Allocate},
      {"calloc", OnlySetsErrno | FailsWithNull, AllocateZeros},
      {"free|_Zd[la]Pvm?|ato(i|ll?|f)|(a?(sin|cos|tan)h?|atan2|exp(2|m1)?|"
       "log(2|10|1p)?|pow|sqrt|cbrt|hypot|floor|ceil|l*round|trunc|fabs|fmod|"
       "ldexp)[fl]?",
       OnlySetsErrno},
      {"str(n?cpy|n?cat|to(d|f|ld|u?ll?))|mem(cpy|move|set)|(frexp|modf)[fl]?",
       WritesArguments},
      {withAliases("sn?printf|sscanf"), WritesArguments},
      {withAliases("v?f?printf|vsn?printf|f?puts|f?putc|putchar|fwrite|fflush|"
                   "f?scanf|fgets|f?getc|getchar|ungetc|fread|feof|ferror"),
       UsesStreams},
      {"f(d|re)?open(64)?|tmpfile(64)?", FailsWithNull},
      {withAliases("p?(read|write)(v|64)?|recv|send|open(64)?|lseek(64)?|"
                   "ftello?|v?f?printf|f?puts|f?putc|putchar"),
       FailsNegative},
      {"(m|c|re|aligned_|p?v)alloc|free|(posix_)?memalign|_Z(n[wa]|d[la]).*|"
       "opt(arg|ind|err|opt)|environ|std(in|out|err)|timezone|daylight|tzname|"
       "signgam|(program_invocation|error|argp|obstack)_.*|getdate_err|"
       "re_syntax_options",
       IsHook},
      {"ferror|fflush|f?close|fseeko?|fsync", FailsNonZero},
      {"fwrite", FailsShort},

      {"str([^n].*)?|ato.*", NeedsZero},
      {"str.*chr", 0, Other, NeedsZero},
      {"strr?chr", FindsLetter},

      {withAliases(
           "(str|mem|wcs|stp|ato|is|to|ctype_|cxa_|gxx_|dso_|ubsan_).*|"
           "(m|c|re)alloc|free|qsort|bsearch|bcmp|l*abs|l*div|localeconv"),
       Harmless},
      {withAliases(
           "v?(f|s|sn)?printf|v?sscanf|f?puts|f?putc|putchar|fwrite|fflush|"
           "stdout|stderr|errno_location"),
       Harmless},
      {withAliases(
           "abort|exit|assert_fail|stack_chk_fail|_?(set|long)jmp|_Unwind_.*"),
       Harmless},
      {withAliases(
           "(a?(sin|cos|tan)h?|atan2|exp(2|m1)?|log(2|10|1p)?|pow|sqrt|cbrt|"
           "hypot|floor|ceil|l*round|l*rint|trunc|fabs|fmod|fmin|fmax|frexp|"
           "ldexp|modf|remainder)[fl]?"),
       Harmless},
      // `new`, `delete`, information on types, and the namespace `std`.
      {"_Z(n[wa]|d[la]|T[IVST]|NK?S[a-z]|S[a-z]).*", Harmless},
      {".*(fstream|filebuf|filesystem|thread).*", 0, Other, Harmless},

      {"clock|getpid|time", Unsteady | Drifts},
      {"clock_gettime|gettimeofday|localtime(_r)?|mktime|_ZNSt6chrono.*3nowEv|"
       "(f?open|l?stat)(64)?|access|opendir|getenv|getuid|gethostname|"
       "rand|random|getrandom",
       Unsteady},
      {"clock|getpid|time|clock_gettime|gettimeofday|_ZNSt6chrono.*3nowEv|"
       "timespec_get|rand|random|[dlm]rand48",
       Varies},
      {"remove|unlink(at)?|rmdir|rename(at2?)?|truncate(64)?", Deletes},
      {"p?(read|write)(v|64)?|close|dup2?|fdopen|isatty|ioctl|"
       "(lseek|fstat|fcntl|ftruncate)(64)?",
       TakesDescriptor},
      {"(f|fre|dl|p)?open(at|dir)?(64)?|l?stat(64)?|access|scandir|glob|system|"
       "_ZNSt(1[34]basic_(i?fstream|filebuf)|10filesystem).*",
       OpensFile},
      {"system|popen|exec[lv]p?e?|posix_spawnp?", Starts},
      {withAliases("stdin|_ZSt3cin|_ZSt4wcin|getw?char(_unlocked)?|gets|v?w?"
                   "scanf|readv?"),
       ReadsInput}};
  return all;
}

} // namespace

LibcFunction libcFunction(StringRef symbol) {
  thread_local StringMap<LibcFunction> known;
  auto [entry, isNew] = known.try_emplace(symbol);
  LibcFunction &function = entry->second;
  for (const Rule &rule : isNew ? rules() : ArrayRef<Rule>()) {
    if (!rule.pattern.match(symbol))
      continue;
    function.traits = (function.traits | rule.adds.traits) & ~rule.lacks;
    function.operation = std::max(function.operation, rule.adds.operation);
  }
  return function;
}

} // namespace covpath::ir
