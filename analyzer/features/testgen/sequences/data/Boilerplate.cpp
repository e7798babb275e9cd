// The source text that the harness's driver and a written test have in common.

#include "testgen/sequences/data/Boilerplate.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::sequences {

std::string includeLines(const Interface &interface) {
  std::string text;
  for (const char *name :
       {"math.h", "stdint.h", "stdio.h", "stdlib.h", "string.h", "unistd.h"})
    text += fmt::format("#include <{}>\n", name);
  if (!interface.isCxx)
    return interface.includes + "\n" + text;
  for (const char *name : {"exception", "new", "sstream", "string", "utility"})
    text += fmt::format("#include <{}>\n", name);
  return text + "\n" + interface.includes;
}

std::vector<std::string> definitionsIn(StringRef helper) {
  std::vector<std::string> definitions;
  for (StringRef definition : split(helper, "\n\n"))
    if (!definition.empty())
      definitions.push_back(definition.rtrim().str() + "\n");
  return definitions;
}

const char *const replacedNew = R"(#define OUT_OF_LINE __attribute__((noinline))
OUT_OF_LINE void *operator new(size_t size) {
  if (void *block = malloc(size))
    return block;
  throw std::bad_alloc();
}
OUT_OF_LINE void *operator new[](size_t size) { return operator new(size); }
OUT_OF_LINE void *operator new(size_t size, const std::nothrow_t &) noexcept { return malloc(size); }
OUT_OF_LINE void *operator new[](size_t size, const std::nothrow_t &) noexcept { return malloc(size); }
OUT_OF_LINE void operator delete(void *block) noexcept { free(block); }
OUT_OF_LINE void operator delete[](void *block) noexcept { free(block); }
OUT_OF_LINE void operator delete(void *block, size_t) noexcept { free(block); }
OUT_OF_LINE void operator delete[](void *block, size_t) noexcept { free(block); }
)";

} // namespace covpath::testgen::sequences
