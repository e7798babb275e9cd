// Runs the fuzz target on the given files, in a build without libFuzzer.

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int main(int argc, char **argv) {
  for (int i = 1; i < argc; ++i) {
    auto file = llvm::MemoryBuffer::getFile(argv[i]);
    if (!file) {
      llvm::errs() << argv[i] << ": " << file.getError().message() << '\n';
      return 2;
    }
    llvm::StringRef bytes = (*file)->getBuffer();
    LLVMFuzzerTestOneInput(bytes.bytes_begin(), bytes.size());
  }
  llvm::outs() << "replayed " << argc - 1 << " inputs\n";
  return 0;
}
