// The constants that a function compares against.

#include "testgen/execute/Dictionary.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr size_t maxWordSize = 64;

using Constants = SetVector<const Constant *>;

void addOperands(const Instruction &instruction, Constants &found) {
  if (const auto *call = dyn_cast<CallBase>(&instruction))
    if (call->doesNotReturn())
      return;
  if (const auto *choice = dyn_cast<SwitchInst>(&instruction))
    for (const auto &label : choice->cases())
      found.insert(label.getCaseValue());
  for (const Value *operand : instruction.operands())
    if (const auto *constant = dyn_cast<Constant>(operand))
      if (!isa<ConstantData>(constant) || isa<CmpInst, CallBase>(instruction))
        found.insert(constant);
}

template <typename T> void keepDistinct(std::vector<T> &list) {
  std::ranges::sort(list);
  list.erase(std::ranges::unique(list).begin(), list.end());
}

} // namespace

Dictionary::Dictionary(ArrayRef<const Function *> functions, size_t most) {
  Constants found(functions.begin(), functions.end());
  for (size_t next = 0; next < std::min(found.size(), most); ++next) {
    const Constant &constant = *found[next];
    const auto *text = dyn_cast<ConstantDataArray>(&constant);
    if (const auto *body = dyn_cast<Function>(&constant)) {
      for (const Instruction &instruction : instructions(*body))
        addOperands(instruction, found);
    } else if (const auto *integer = dyn_cast<ConstantInt>(&constant)) {
      integers.push_back(integer->getValue().sextOrTrunc(64).getSExtValue());
    } else if (const auto *number = dyn_cast<ConstantFP>(&constant)) {
      APFloat value = number->getValue();
      bool isRounded = false;
      value.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven,
                    &isRounded);
      floats.push_back(value.convertToDouble());
    } else if (text && text->isString()) {
      for (StringRef word : split(text->getAsString(), '\0'))
        if (!word.empty() && word.size() <= maxWordSize && words.size() < most)
          words.push_back(word.str());
    } else {
      for (const Value *operand : constant.operands())
        if (isa<Constant>(operand) && !isa<ConstantInt>(operand))
          found.insert(cast<Constant>(operand));
    }
  }
}

Dictionary Dictionary::distinct() && {
  keepDistinct(integers);
  keepDistinct(words);
  std::erase_if(words, [](StringRef word) { return word.count(' ') > 1; });
  return std::move(*this);
}

} // namespace covpath::testgen
