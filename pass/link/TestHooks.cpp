// What the runtime needs to tell apart the tests that one process runs.

#include "link/TestHooks.h"

#include "format/Abi.h"
#include "link/Linkage.h"
#include "link/Writer.h"
#include "support/Bypass.h"
#include "support/Symbols.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using covpath::abi::IdRange;
using covpath::format::Numbering;

namespace covpath::pass {
namespace {

/// Only a template makes a longer name, and the table should stay small.
constexpr size_t maxNameSize = 256;

std::string qualifiedName(const std::string &symbol) {
  ItaniumPartialDemangler demangler;
  if (!startsWith(symbol, "_Z") || demangler.partialDemangle(symbol.c_str()))
    return symbol;
  std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionName(nullptr, nullptr), &std::free);
  return name && std::strlen(name.get()) <= maxNameSize ? name.get() : "";
}

std::vector<IdRange> rangesOf(const Plan &plan) {
  std::vector<IdRange> ranges{{IdRange::Ending, Numbering::returnId, 1},
                              {IdRange::TailCall, Numbering::tailCallId, 1}};
  const Numbering &numbering = plan.numbering;
  for (uint32_t index = 0; index < plan.sites.size(); ++index) {
    auto add = [&](IdRange::Kind kind, uint32_t stage) {
      ranges.push_back(stage == 0
                           ? IdRange{kind, numbering.firstStepId(index),
                                     numbering.ways(index)}
                           : IdRange{kind, numbering.markId(index, stage), 1});
    };
    for (uint32_t stage : plan.sites[index].pointerCalls)
      add(IdRange::BeforePointerCall, stage);
    const format::Node &node = plan.description.nodes[index];
    if (node.edges.empty() && node.ending != format::Ending::ReturnMark)
      add(IdRange::Ending, node.marks);
  }
  return ranges;
}

template <typename T> void appendBytes(std::string &bytes, const T &value) {
  bytes.append(reinterpret_cast<const char *>(&value), sizeof(value));
}

/// The argument that names the test, if `call` has Unity run one.
Value *unityTestName(const CallBase &call) {
  StringRef callee = calleeName(&call);
  // Unity's generator writes a `run_test` into each runner.
  bool isGenerated =
      (callee == "run_test" || startsWith(callee, "_ZL8run_test")) &&
      call.getModule()->getFunction("UnityConcludeTest");
  Value *name = nullptr;
  if ((callee == "UnityDefaultTestRun" || isGenerated) && call.arg_size() == 3)
    name = call.getArgOperand(1);
  else if (callee == "UnityTestRunner" && call.arg_size() > 3)
    name = call.getArgOperand(3);
  return name && name->getType()->isPointerTy() ? name : nullptr;
}

/// A test file seldom names it, so the reference is weak.
Constant *unityState(Module &module) {
  if (GlobalValue *existing = module.getNamedValue("Unity"))
    return existing;
  return new GlobalVariable(module, Type::getInt8Ty(module.getContext()), false,
                            GlobalValue::ExternalWeakLinkage, nullptr, "Unity");
}

bool runsCmockaGroup(const CallBase &call) {
  return calleeName(&call) == "_cmocka_run_group_tests" &&
         call.arg_size() == 5 &&
         call.getArgOperand(1)->getType()->isPointerTy() &&
         call.getArgOperand(2)->getType()->isIntegerTy(64);
}

/// `i1 (ptr name)`, which says whether a test is to run.
Function &testAdmitter(Module &module) {
  constexpr StringLiteral symbol = "covpath.admits";
  if (Function *existing = module.getFunction(symbol))
    return *existing;
  Writer writer(module, symbol, {bytePointer(module.getContext())},
                Type::getInt1Ty(module.getContext()));
  Value *skips = writer.CreateAlloca(writer.getInt32Ty());
  writer.CreateStore(writer.getInt32(0), skips);
  emitHook(writer, abi::AskAboutTest, writer.function.getArg(0), skips);
  writer.CreateRet(
      writer.CreateIsNull(writer.CreateLoad(writer.getInt32Ty(), skips)));
  return writer.function;
}

void hookUnityTest(CallBase &call, Value *name) {
  Module &module = *call.getModule();
  IRBuilder<> builder(&call);
  CallInst *runs = builder.CreateCall(
      &testAdmitter(module),
      builder.CreatePointerCast(name, bytePointer(module.getContext())));
  Value *line = call.getArgOperand(call.arg_size() - 1);
  if (line->getType()->isIntegerTy())
    emitHook(builder, abi::WatchUnity, unityState(module), line);
  emitHook(builder, abi::BeginUnityTest, name, builder.getInt64(0));
  if (call.use_empty())
    runOnlyIf(runs, *runs->getNextNode(), call);
}

void hookCmockaGroup(CallBase &call) {
  BasicBlock &entry = call.getFunction()->getEntryBlock();
  Type *type = call.getArgOperand(1)->getType();
  Value *tests = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  IRBuilder<> builder(&call);
  builder.CreateStore(call.getArgOperand(1), tests);
  emitHook(builder, abi::WrapCmockaTests, tests, call.getArgOperand(2));
  call.setArgOperand(1, builder.CreateLoad(type, tests));
}

} // namespace

void FunctionTable::add(const Plan &plan, bool hasGate) {
  std::vector<IdRange> ranges = rangesOf(plan);
  if (hasGate)
    ranges.push_back({IdRange::HasGate, 0, 0});
  std::string name = qualifiedName(plan.description.symbol);
  name.resize(alignTo(name.size() + 1, alignof(abi::FunctionEntry)));
  size_t size = sizeof(abi::FunctionEntry) + ranges.size() * sizeof(IdRange) +
                name.size();
  appendBytes(bytes, abi::FunctionEntry{static_cast<uint32_t>(size),
                                        plan.description.firstId,
                                        plan.numbering.idCount(),
                                        static_cast<uint32_t>(ranges.size())});
  for (const IdRange &range : ranges)
    appendBytes(bytes, range);
  bytes += name;
}

std::string FunctionTable::finish() {
  appendBytes(bytes, abi::FunctionEntry{});
  return std::move(bytes);
}

bool runsTests(const Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call && (unityTestName(*call) || runsCmockaGroup(*call) ||
                    calleeName(call).contains("covpath_begin_test"));
  });
}

void hookTestFrameworks(Module &module) {
  SmallVector<CallBase *> calls;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        if (!call->isMustTailCall() &&
            (unityTestName(*call) || runsCmockaGroup(*call)))
          calls.push_back(call);
  // Splitting a block from its end moves each instruction only once.
  for (CallBase *call : reverse(calls)) {
    IRBuilder<> builder(afterCall(*call));
    emitHook(builder, abi::EndFrameworkTest,
             Constant::getNullValue(bytePointer(builder.getContext())),
             builder.getInt64(0));
    if (Value *name = unityTestName(*call))
      hookUnityTest(*call, name);
    else
      hookCmockaGroup(*call);
  }
}

} // namespace covpath::pass
