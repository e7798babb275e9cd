// Recognises the test frameworks.

#include "run/Frameworks.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace covpath::run {

const Framework &frameworkOf(format::FrameworkId kind) {
  constexpr std::array all{googleTest, catch2v2, catch2v3, doctest, boostTest};
  return all[static_cast<size_t>(kind) - 1]();
}

std::vector<format::FrameworkId> frameworksIn(const std::string &program) {
  using enum format::FrameworkId;
  auto file =
      MemoryBuffer::getFile(program, false, /*RequiresNullTerminator=*/false);
  // A script that mentions a framework's option need not pass it on.
  if (!file || !(*file)->getBuffer().starts_with("\177ELF"))
    return {};
  std::vector<format::FrameworkId> found;
  for (auto kind : {GoogleTest, Catch2v3, Catch2v2, Doctest, BoostTest})
    if (any_of(frameworkOf(kind).marks(), [&](StringRef mark) {
          return (*file)->getBuffer().contains(mark);
        }))
      found.push_back(kind);
  return found;
}

} // namespace covpath::run
