// What the library functions that some code calls say about it.

#include "generate/Libraries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace covpath::generate {

bool hasNoEffects(const std::set<std::string> &externals) {
  static const Regex harmless(
      "^(__)?(isoc(99|23)_)?("
      "(str|mem|wcs|stp|ato|is|to|ctype_|cxa_|gxx_|dso_|ubsan_).*|_Unwind_.*|"
      "(m|c|re)alloc|free|qsort|bsearch|bcmp|l*abs|l*div|localeconv|errno_"
      "location|"
      "v?(f|s|sn)?printf|v?sscanf|f?puts|f?putc|putchar|fwrite|fflush|stdout|"
      "stderr|"
      "abort|exit|assert_fail|stack_chk_fail|_?(set|long)jmp|"
      "(a?(sin|cos|tan)h?|atan2|exp(2|m1)?|log(2|10|1p)?|pow|sqrt|cbrt|hypot|"
      "floor|ceil|"
      "l*round|l*rint|trunc|fabs|fmod|fmin|fmax|frexp|ldexp|modf|remainder)[fl]"
      "?|"
      "_Z(n[wa]|d[la]|T[IVST]|NK?S[a-z]|S[a-z]).*)(_chk)?$");
  static const Regex files("fstream|filebuf|filesystem|thread");
  return all_of(externals, [](const std::string &name) {
    return harmless.match(name) && !files.match(name);
  });
}

std::vector<std::string> unsteadyAmong(const std::set<std::string> &externals) {
  static const Regex unsteady(
      "^(time|clock|clock_gettime|gettimeofday|localtime(_r)?|mktime|getenv|"
      "(f?open|l?stat)(64)?|access|opendir|getpid|"
      "getuid|gethostname|rand|random|getrandom|_ZNSt6chrono.*3nowEv)$");
  std::vector<std::string> names;
  copy_if(externals, std::back_inserter(names),
          [](const std::string &name) { return unsteady.match(name); });
  return names;
}

bool readsInput(const std::set<std::string> &externals) {
  static const Regex readers("^(__)?(isoc(99|23)_)?(stdin|_ZSt3cin|_ZSt4wcin|"
                             "getw?char(_unlocked)?|gets|v?w?scanf|readv?)"
                             "(_chk)?$");
  return any_of(externals,
                [](const std::string &name) { return readers.match(name); });
}

} // namespace covpath::generate
