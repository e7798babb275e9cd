// Gathers the values with which a search starts.

#include "testgen/sequences/search/Vocabulary.h"

#include "source/Language.h"
#include "support/DebugLog.h"
#include "support/Paths.h"
#include "testgen/execute/NodeHooks.h"
#include "testgen/sequences/execute/Driver.h"

#include "llvm/IR/Constants.h"

#include <filesystem>

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr size_t maxExamples = 5000, maxVisitedFiles = 5000,
                 maxDataFileSize = 1 << 16;

void addDataFiles(const std::string &folder, std::set<std::string> &examples) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  size_t visited = 0;
  for (fs::recursive_directory_iterator entry(folder, ignored), end;
       entry != end && visited++ < maxVisitedFiles; entry.increment(ignored)) {
    std::string path = entry->path(), extension = entry->path().extension();
    if (entry->is_regular_file(ignored) &&
        entry->file_size(ignored) <= maxDataFileSize &&
        !source::isSource(path) &&
        !is_contained({".h", ".hpp", ".o", ".cmake", ".md"}, extension) &&
        !entry->path().filename().string().starts_with('.'))
      examples.insert(contentsOf(path).substr(0, maxTextSize));
  }
}

} // namespace

void readConstants(const Module &module, const Interface &interface,
                   Vocabulary &vocabulary) {
  std::vector<const Function *> own;
  for (const Function &function : module)
    if (isOwnCode(function))
      own.push_back(&function);
  vocabulary.whole = Dictionary(own, SIZE_MAX).distinct();
  for (OperationId id : interface.operations.ids()) {
    const Function *thunk = module.getFunction(thunkName(id));
    vocabulary.byOperation.add(thunk ? Dictionary(*thunk).distinct()
                                     : Dictionary());
  }
}

std::vector<std::string> examplesIn(const Context &context,
                                    const Subjects &subjects) {
  std::set<std::string> examples, folders;
  for (MapId map : subjects.maps) {
    const graph::Files &files = context.project.files;
    if (!context.project.besideProduct.contains(files.find(map, 0)))
      continue;
    // The root holds far more than the tests' data.
    if (StringRef folder =
            sys::path::parent_path(files[files.find(map, 0)].path);
        folder != files.root())
      folders.insert(folder.str());
    LLVMContext own;
    auto module = valueOrLog(ir::readModule(context.data.maps[map], own));
    if (!module)
      continue;
    for (const GlobalVariable &global : (*module)->globals())
      if (const auto *text = dyn_cast_or_null<ConstantDataArray>(
              global.hasInitializer() ? global.getInitializer() : nullptr);
          text && text->isCString() && text->getNumElements() <= maxTextSize &&
          !global.getName().starts_with("_Z"))
        examples.insert(text->getAsCString().str());
  }
  for (const std::string &folder : folders)
    addDataFiles(folder, examples);
  std::vector<std::string> list(examples.begin(), examples.end());
  for (Random random(1); list.size() > maxExamples; list.pop_back())
    std::swap(list[random.below(list.size())], list.back());
  return list;
}

} // namespace covpath::testgen::sequences
