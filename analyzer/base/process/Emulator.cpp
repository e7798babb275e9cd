// Runs the programs of another processor through an emulator.

#include "process/Emulator.h"

#include "support/Support.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>
#include <fstream>

using namespace llvm;

namespace covpath::process {
namespace {

/// Its words follow, one on each line.
constexpr StringLiteral emulatorSetting = "COVPATH_EMULATOR=";

bool isEmulatorSetting(StringRef change) {
  return change.starts_with(emulatorSetting);
}

bool isForeign(const format::Launch &launch, const std::string &word) {
  return foreignProcessorOf(std::filesystem::path(launch.directory) / word) !=
         nullptr;
}

} // namespace

const cpu::Processor *foreignProcessorOf(const std::string &file) {
  ELF::Elf64_Ehdr header{};
  if (sys::fs::can_execute(file))
    std::ifstream(file).read(reinterpret_cast<char *>(&header), sizeof(header));
  for (const cpu::Processor &processor : cpu::processors)
    if (header.checkMagic() && header.e_machine == processor.elfMachine &&
        &processor != &cpu::host)
      return &processor;
  return nullptr;
}

void setEmulatorAside(format::Launch &launch) {
  format::Texts &words = launch.arguments;
  auto program = find_if(
      words, [&](const std::string &word) { return isForeign(launch, word); });
  if (program == words.begin() || program == words.end() ||
      any_of(make_range(words.begin(), program),
             [](StringRef word) { return word.contains('\n'); }))
    return;
  launch.environment.push_back(emulatorSetting.str() +
                               join(words.begin(), program, "\n"));
  words.erase(words.begin(), program);
}

format::Texts emulatorOf(const format::Launch &launch) {
  auto setting = find_if(launch.environment, isEmulatorSetting);
  if (setting == launch.environment.end() ||
      !isForeign(launch, launch.arguments.front()))
    return {};
  SmallVector<StringRef> words;
  StringRef(*setting).substr(emulatorSetting.size()).split(words, '\n');
  return {words.begin(), words.end()};
}

format::Launch withEmulator(format::Launch launch) {
  format::Texts emulator = emulatorOf(launch);
  launch.arguments.insert(launch.arguments.begin(), emulator.begin(),
                          emulator.end());
  std::erase_if(launch.environment, isEmulatorSetting);
  return launch;
}

} // namespace covpath::process
