// covpath.so and covpath-mutants.so, which hand over to the plugin for the LLVM
// that loaded them. They differ only in the entry that they call.
//
// A plugin fits only the major version that it was built for. This library uses
// no header and no symbol of LLVM's, so that any clang can load it.

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <string>

namespace {

template <typename Function> Function *hostFunction(const char *name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, name));
}

/// 0 for one before 14. Before 16, only a function that came with it tells.
unsigned hostVersion() {
  unsigned major = 0;
  if (auto *getVersion = hostFunction<void(unsigned *, unsigned *, unsigned *)>(
          "LLVMGetVersion"))
    getVersion(&major, nullptr, nullptr);
  else if (hostFunction<void()>("LLVMContextSetOpaquePointers"))
    major = 15;
  else if (hostFunction<void()>("LLVMAddAlias2"))
    major = 14;
  return major;
}

/// A build that went on without covpath would pass for one with no coverage.
[[noreturn]] void refuse(const std::string &problem) {
  std::fprintf(stderr, "covpath: error: %s\n", problem.c_str());
  // This removes the compiler's unfinished output.
  if (auto *cleanUp =
          hostFunction<void()>("_ZN4llvm3sys20RunInterruptHandlersEv"))
    cleanUp();
  std::_Exit(1);
}

std::filesystem::path pluginFolder() {
  Dl_info self{};
  dladdr(reinterpret_cast<void *>(&pluginFolder), &self);
  std::error_code error;
  return std::filesystem::canonical(self.dli_fname, error).parent_path() /
         "covpath";
}

std::filesystem::path pluginFor(unsigned version) {
  return pluginFolder() / ("llvm-" + std::to_string(version) + ".so");
}

bool isInstalled(unsigned version) {
  std::error_code error;
  return std::filesystem::exists(pluginFor(version), error);
}

std::string adviceFor(unsigned version) {
  std::string installed;
  for (unsigned other = COVPATH_OLDEST_LLVM; other <= COVPATH_NEWEST_LLVM;
       ++other)
    if (isInstalled(other))
      installed +=
          (installed.empty() ? "clang-" : " or clang-") + std::to_string(other);
  if (installed.empty())
    return "there are no plugins in " + pluginFolder().string() +
           ". Keep that folder beside covpath.so, or install covpath again";
  std::string number = std::to_string(version);
  if (version < COVPATH_OLDEST_LLVM || version > COVPATH_NEWEST_LLVM)
    return "this version of covpath cannot work with " +
           (version == 0 ? "this compiler" : "clang " + number) + ". Use " +
           installed;
  return "this covpath was not built for clang " + number + ". Use " +
         installed + ", or install llvm-" + number +
         "-dev and build covpath again";
}

} // namespace

/// Stands for LLVM's struct, whose size depends on the version. Since it cannot
/// be copied, the plugin's entry builds it right where clang wants it.
struct [[gnu::visibility("default")]] PluginInfo {
  PluginInfo(const PluginInfo &) = delete;
};

[[gnu::visibility("default")]] PluginInfo
pluginInfo() asm("llvmGetPassPluginInfo");

PluginInfo pluginInfo() {
  unsigned version = hostVersion();
  if (!isInstalled(version))
    refuse(adviceFor(version));
  void *plugin = dlopen(pluginFor(version).c_str(), RTLD_NOW | RTLD_LOCAL);
  void *entry = plugin ? dlsym(plugin, COVPATH_ENTRY) : nullptr;
  if (!entry)
    refuse("the plugin does not fit this build of clang " +
           std::to_string(version) + " (" + dlerror() +
           "). Build covpath with the headers that came with it");
  return reinterpret_cast<PluginInfo (*)()>(entry)();
}
