// Hides the differences between the LLVM versions from 14 on. No other file of
// the plugin tests the version.
//
// LLVM 14 has typed pointers. So the plugin casts each pointer that it uses,
// and looks through casts; with opaque pointers neither does anything.

#pragma once

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Compression.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#if LLVM_VERSION_MAJOR >= 17
#include "llvm/TargetParser/Triple.h"
#else
#include "llvm/ADT/Triple.h"
#endif

#include <optional>

namespace covpath::pass {

// Strings and ranges.

inline bool startsWith(llvm::StringRef text, llvm::StringRef start) {
  return text.take_front(start.size()) == start;
}
inline bool endsWith(llvm::StringRef text, llvm::StringRef end) {
  return text.take_back(end.size()) == end;
}

/// Each element with its index, fit for a structured binding.
template <typename Range> auto indexed(Range &&range) {
#if LLVM_VERSION_MAJOR >= 16
  return llvm::enumerate(std::forward<Range>(range));
#else
  std::vector<std::tuple<size_t, decltype(*std::begin(range))>> pairs;
  for (auto &&element : range)
    pairs.emplace_back(pairs.size(), element);
  return pairs;
#endif
}

template <typename T>
inline constexpr auto isA =
    [](const auto *value) { return llvm::isa<T>(value); };

inline llvm::Error reasonError(const llvm::Twine &text) {
  return llvm::createStringError(llvm::inconvertibleErrorCode(), text);
}

struct Compressed {
  bool isZstd;
  std::string bytes;
};

/// With the better of the methods that this LLVM has, if it has one.
inline std::optional<Compressed> compress(llvm::StringRef text) {
#if LLVM_VERSION_MAJOR >= 15
  llvm::ArrayRef<uint8_t> input(text.bytes_begin(), text.size());
  llvm::SmallVector<uint8_t, 0> packed;
#if LLVM_VERSION_MAJOR >= 16
  if (llvm::compression::zstd::isAvailable()) {
    llvm::compression::zstd::compress(input, packed, 1);
    return Compressed{true, {packed.begin(), packed.end()}};
  }
#endif
  if (!llvm::compression::zlib::isAvailable())
    return std::nullopt;
  llvm::compression::zlib::compress(input, packed, 1);
#else
  llvm::SmallVector<char, 0> packed;
  if (!llvm::zlib::isAvailable() ||
      llvm::errorToBool(llvm::zlib::compress(text, packed, 1)))
    return std::nullopt;
#endif
  return Compressed{false, {packed.begin(), packed.end()}};
}

// Pointers.

inline llvm::PointerType *pointerTo([[maybe_unused]] llvm::Type *type) {
#if LLVM_VERSION_MAJOR >= 17
  return llvm::PointerType::getUnqual(type->getContext());
#else
  return llvm::PointerType::getUnqual(type);
#endif
}
inline llvm::PointerType *bytePointer(llvm::LLVMContext &context) {
  return pointerTo(llvm::Type::getInt8Ty(context));
}

/// Unlike `stripPointerCasts`, it keeps an access to a first member.
template <typename V> V *withoutCasts(V *value) {
  while (llvm::isa<llvm::BitCastOperator>(value) &&
         value->getType()->isPointerTy())
    value = llvm::cast<llvm::BitCastOperator>(value)->getOperand(0);
  return value;
}

/// The users of a pointer and of its casts, without those casts.
inline llvm::SmallVector<const llvm::User *, 8>
usersBehindCasts(const llvm::Value &pointer) {
  llvm::SmallVector<const llvm::User *, 8> users;
  for (const llvm::User *user : pointer.users())
    if (llvm::isa<llvm::BitCastInst>(user))
      users.append(usersBehindCasts(*user));
    else
      users.push_back(user);
  return users;
}

// Reading IR.

/// The first that does something: no cast of a pointer or debug intrinsic.
inline const llvm::Instruction &firstStepOf(const llvm::BasicBlock &block) {
  const llvm::Instruction *step = &block.front();
  while (llvm::isa<llvm::DbgInfoIntrinsic>(step) ||
         withoutCasts<const llvm::Value>(step) != step)
    step = step->getNextNode();
  return *step;
}

/// And after debug intrinsics.
inline llvm::Instruction *firstAfterPhis(llvm::BasicBlock &block) {
  return &*llvm::find_if_not(block, [](const llvm::Instruction &instruction) {
    return llvm::isa<llvm::PHINode, llvm::DbgInfoIntrinsic>(instruction);
  });
}

/// From LLVM 21 on, locations of one place can differ in their hints for
/// stepping.
inline bool isSamePlace(const llvm::DebugLoc &a, const llvm::DebugLoc &b) {
  return a && b ? a.getLine() == b.getLine() && a.getCol() == b.getCol() &&
                      a.getScope() == b.getScope() &&
                      a.getInlinedAt() == b.getInlinedAt()
                : !a && !b;
}

inline unsigned noSanitizeKind([[maybe_unused]] const llvm::Value &value) {
#if LLVM_VERSION_MAJOR >= 15
  return llvm::LLVMContext::MD_nosanitize;
#else
  return value.getContext().getMDKindID("nosanitize");
#endif
}
inline bool isForSanitizer(const llvm::Instruction &instruction) {
  return instruction.hasMetadataOtherThanDebugLoc() &&
         instruction.hasMetadata(noSanitizeKind(instruction));
}

/// The variable itself, for the address of a thread-local one.
inline const llvm::Value *withoutThreadLookup(const llvm::Value *address) {
#if LLVM_VERSION_MAJOR >= 16
  if (const auto *call = llvm::dyn_cast_or_null<llvm::IntrinsicInst>(address);
      call && call->getIntrinsicID() == llvm::Intrinsic::threadlocal_address)
    return call->getArgOperand(0);
#endif
  return address;
}

/// The variable that debug information puts into `slot`; or null. From LLVM 17
/// on, an optimising clang tracks assignments in place of declarations.
inline const llvm::DILocalVariable *variableIn(const llvm::AllocaInst &slot) {
  auto *value = const_cast<llvm::AllocaInst *>(&slot);
#if LLVM_VERSION_MAJOR >= 19
  for (const auto *record : llvm::at::getDVRAssignmentMarkers(&slot))
    return record->getVariable();
  auto declarations = llvm::findDVRDeclares(value);
#else
#if LLVM_VERSION_MAJOR >= 16
  for (const auto *marker : llvm::at::getAssignmentMarkers(&slot))
    return marker->getVariable();
#endif
#if LLVM_VERSION_MAJOR >= 18
  auto declarations = llvm::findDbgDeclares(value);
#else
  auto declarations = llvm::FindDbgDeclareUses(value);
#endif
#endif
  return declarations.empty() ? nullptr : declarations.front()->getVariable();
}

inline llvm::Constant *
foldConstants(llvm::Instruction &step,
              llvm::ArrayRef<llvm::Constant *> operands) {
  const llvm::DataLayout &layout = step.getModule()->getDataLayout();
  // LLVM 14 leaves comparisons out of the general function.
  if (const auto *comparison = llvm::dyn_cast<llvm::CmpInst>(&step))
    return llvm::ConstantFoldCompareInstOperands(
        comparison->getPredicate(), operands[0], operands[1], layout);
  return llvm::ConstantFoldInstOperands(&step, operands, layout);
}

// Writing IR.

inline void hideFromSanitizers(llvm::Instruction &instruction) {
  instruction.setMetadata(noSanitizeKind(instruction),
                          llvm::MDNode::get(instruction.getContext(), {}));
}
/// LLVM 14 cannot, but its ASan leaves alone a global in a named section.
inline void hideFromSanitizers([[maybe_unused]] llvm::GlobalVariable &global) {
#if LLVM_VERSION_MAJOR >= 15
  llvm::GlobalValue::SanitizerMetadata exempt;
  exempt.NoAddress = exempt.NoHWAddress = true;
  global.setSanitizerMetadata(exempt);
#endif
}

inline void setNotCaptured(llvm::Argument &parameter) {
#if LLVM_VERSION_MAJOR >= 21
  parameter.addAttr(llvm::Attribute::getWithCaptureInfo(
      parameter.getContext(), llvm::CaptureInfo::none()));
#else
  parameter.addAttr(llvm::Attribute::NoCapture);
#endif
}

/// Afterwards, the function may read and write any memory.
inline void dropMemoryEffects(llvm::Function &function) {
  using enum llvm::Attribute::AttrKind;
#if LLVM_VERSION_MAJOR >= 16
  function.removeFnAttr(Memory);
#else
  for (auto kind : {ArgMemOnly, InaccessibleMemOnly,
                    InaccessibleMemOrArgMemOnly, ReadNone, ReadOnly, WriteOnly})
    function.removeFnAttr(kind);
#endif
}

/// The convention under which a callee keeps the most registers.
inline llvm::CallingConv::ID
preservingConvention([[maybe_unused]] const llvm::Module &module) {
#if LLVM_VERSION_MAJOR < 17
  if (llvm::Triple(module.getTargetTriple()).isAArch64())
    return llvm::CallingConv::PreserveMost;
#endif
  return llvm::CallingConv::PreserveAll;
}

/// What LLVM's functions take for "before this instruction".
inline auto before(llvm::Instruction &instruction) {
#if LLVM_VERSION_MAJOR >= 20
  return instruction.getIterator();
#else
  return &instruction;
#endif
}

/// Moves all of `from` but its terminator to the start of `to`.
inline void moveCode(llvm::BasicBlock &from, llvm::BasicBlock &to) {
#if LLVM_VERSION_MAJOR >= 16
  to.splice(to.begin(), &from, from.begin(), std::prev(from.end()));
#else
  to.getInstList().splice(to.begin(), from.getInstList(), from.begin(),
                          std::prev(from.end()));
#endif
}

} // namespace covpath::pass
