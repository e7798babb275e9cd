// Adds the hooks that only a whole program has.

#include "testgen/programs/execute/Watch.h"

#include "source/Expressions.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// A function that reads a stream.
struct Reading {
  const char *symbols;
  /// The same as a format of `scanf`. If it is null, argument `target` is one.
  const char *format;
  int stream; ///< Its argument; -1 if it always reads standard input.
  int target; ///< The source's argument that gets the text; -1 for the result.
};
constexpr int afterShift = -2;

#define ISTREAM "RSt13basic_istream"
constexpr Reading readings[] = {
    {"(__isoc(99|23)_)?scanf(_s)?", nullptr, -1, 0},
    {"(__isoc(99|23)_)?fscanf", nullptr, 0, 1},
    {"getchar(_unlocked)?", "%c", -1, -1},
    {"(_IO_)?f?getc(_unlocked)?", "%c", 0, -1},
    {"gets", "%[^\n]", -1, 0},
    {"fgets(_unlocked)?", "%[^\n]", 2, 0},
    {"getline", "%[^\n]", 2, 0},
    {"_ZNSirsER[ijlmstxy]", "%d", 0, afterShift},
    {"_ZNSirsER[def]", "%f", 0, afterShift},
    {"_ZStrsI.*" ISTREAM ".*(basic_string|RA|P[A-Zach]).*", "%s", 0,
     afterShift},
    {"_ZStrsI.*" ISTREAM ".*", " %c", 0, afterShift},
    {"_ZSt7getlineI.*", "%[^\n]", 0, 1},
    {"_ZNSi(7getline|3get)EP.*", "%[^\n]", 0, 0},
    {"_ZNSi3getERc", "%c", 0, 0},
    {"_ZNSi3getEv", "%c", 0, -1}};
#undef ISTREAM

const Reading *readingOf(const CallBase &call) {
  static const std::vector<Regex> patterns = [] {
    std::vector<Regex> all;
    for (const Reading &reading : readings)
      all.emplace_back(fmt::format("^({})$", reading.symbols));
    return all;
  }();
  const auto *callee = dyn_cast<Function>(call.getCalledOperand());
  for (auto [reading, pattern] : zip(readings, patterns))
    if (callee && !isOwnCode(*callee) && pattern.match(callee->getName()) &&
        reading.stream < static_cast<int>(call.arg_size()))
      return &reading;
  return nullptr;
}

/// The last name of `&student.marks[i]`.
std::string variableAt(const source::SourceText &text, ptrdiff_t token) {
  while (is_contained({"&", "*", "(", ">"}, text[token].text))
    ++token;
  std::string name;
  source::Span access = source::accessAround(text, token);
  for (ptrdiff_t at = access.first; at <= access.last; ++at) {
    if (text[at].text == "[")
      at = text.partner(at).value_or(at);
    else if (text[at].isWord())
      name = text[at].text;
  }
  return name;
}

Texts targetsOf(const CallBase &call, const Reading &reading,
                const graph::Project &project) {
  std::optional<graph::CopyId> copy = copyOf(*call.getFunction());
  std::optional<FunctionId> id =
      copy ? project.copies[copy->map][copy->index].function : std::nullopt;
  if (!id || !call.getDebugLoc())
    return {};
  const source::SourceText &text =
      *project.files[project.functions[*id].location.file].text;
  ptrdiff_t token =
      text.tokenFrom(call.getDebugLoc().getLine(), call.getDebugLoc().getCol());
  if (reading.target == afterShift)
    return {variableAt(text, token)};
  if (reading.target < 0)
    return {text[token - 1].text == "=" ? variableAt(text, token - 2) : ""};
  token = source::accessAround(text, token).last + 1;
  Texts names;
  if (text[token].text == "(")
    for (auto [index, argument] : enumerate(source::argumentsAt(text, token)))
      if (static_cast<int>(index) >= reading.target + (reading.format ? 0 : 1))
        names.push_back(variableAt(text, argument.first));
  return names;
}

Value *isInput(IRBuilder<> &builder, CallBase &call, const Reading &reading) {
  if (reading.stream < 0)
    return builder.getTrue();
  Module &module = *call.getModule();
  Value *stream = call.getArgOperand(reading.stream),
        *own = module.getNamedValue("_ZSt3cin");
  if (reading.symbols[1] != 'Z')
    own = builder.CreateLoad(
        builder.getPtrTy(),
        module.getOrInsertGlobal("stdin", builder.getPtrTy()));
  return own ? builder.CreateICmpEQ(stream, own) : builder.getFalse();
}

void moveAfter(IRBuilder<> &builder, Instruction &instruction) {
  auto *call = dyn_cast<InvokeInst>(&instruction);
  if (call && !call->getNormalDest()->getSinglePredecessor())
    SplitEdge(call->getParent(), call->getNormalDest());
  builder.SetInsertPoint(call ? &*call->getNormalDest()->getFirstInsertionPt()
                              : instruction.getNextNode());
}

/// They are listed first, since hooks are put among them.
std::vector<Instruction *> ownInstructions(Module &module) {
  std::vector<Instruction *> all;
  for (Function &function : module)
    if (isOwnCode(function))
      append_range(all, make_pointer_range(instructions(function)));
  return all;
}

} // namespace

std::vector<ReadSite> watchReads(Module &module,
                                 const graph::Project &project) {
  std::vector<ReadSite> sites;
  for (Instruction *instruction : ownInstructions(module)) {
    auto *call = dyn_cast<CallBase>(instruction);
    const Reading *reading = call ? readingOf(*call) : nullptr;
    if (!reading)
      continue;
    StringRef format = reading->format;
    if (!reading->format &&
        !getConstantStringInfo(call->getArgOperand(reading->target), format))
      format = "%[^\n]";
    IRBuilder<> builder(call);
    Value *begin =
        callHook(builder, "covpath_before_read", {}, builder.getInt32Ty());
    Value *isOurs = builder.CreateZExt(isInput(builder, *call, *reading),
                                       builder.getInt32Ty());
    moveAfter(builder, *call);
    callHook(
        builder, "covpath_after_read",
        {builder.getInt32(sites.size()), isOurs,
         builder.CreateIntrinsic(builder.getPtrTy(), Intrinsic::returnaddress,
                                 builder.getInt32(0)),
         begin});
    sites.push_back(parseFormat(format, targetsOf(*call, *reading, project)));
  }
  return sites;
}

std::vector<Compare> watchCompares(Module &module) {
  std::vector<Compare> compares;
  for (Instruction *instruction : ownInstructions(module)) {
    if (!instruction->getDebugLoc() || compares.size() == wire::maxCompares)
      continue;
    // Whether a division leaves a remainder, and of which sign.
    if (instruction->getOpcode() == Instruction::SDiv &&
        instruction->getType()->isIntegerTy()) {
      IRBuilder<> builder(instruction->getNextNode());
      Value *rest = builder.CreateSRem(instruction->getOperand(0),
                                       instruction->getOperand(1));
      callHook(builder, "covpath_integers",
               {builder.getInt32(compares.size()),
                builder.CreateSExtOrTrunc(rest, builder.getInt64Ty()),
                builder.getInt64(0)});
      compares.push_back({.hasConstant = true});
    }
    auto *test = dyn_cast<CmpInst>(instruction);
    auto *choice = dyn_cast<SwitchInst>(instruction);
    if (!(test || (choice && choice->getNumCases() != 0)))
      continue;
    Value *left = instruction->getOperand(0),
          *right =
              test ? test->getOperand(1) : choice->case_begin()->getCaseValue();
    if (isa<Constant>(left))
      std::swap(left, right);
    bool isFloating = left->getType()->isFloatingPointTy();
    if (!isFloating &&
        (!left->getType()->isIntegerTy() || left->getType()->isIntegerTy(1)))
      continue;
    IRBuilder<> builder(instruction);
    auto widened = [&](Value *value) {
      return isFloating
                 ? builder.CreateFPCast(value, builder.getDoubleTy())
                 : builder.CreateSExtOrTrunc(value, builder.getInt64Ty());
    };
    callHook(
        builder, isFloating ? "covpath_floats" : "covpath_integers",
        {builder.getInt32(compares.size()), widened(left), widened(right)});
    compares.push_back(
        {isFloating, isa<Constant>(right),
         isa<Constant>(right) && (choice || test->isEquality())});
  }
  return compares;
}

bool addNudges(Module &module) {
  bool hasAny = false;
  auto nudged = [&](IRBuilder<> &builder, Value *value, bool getsRounded) {
    hasAny = true;
    return builder.CreateFPCast(
        callHook(builder, "covpath_nudge",
                 {builder.CreateFPCast(value, builder.getDoubleTy()),
                  builder.getInt32(getsRounded)},
                 builder.getDoubleTy()),
        value->getType());
  };
  auto isPlainFloat = [](const Value *value) {
    return value->getType()->isFloatTy() || value->getType()->isDoubleTy();
  };
  static const Regex rounds("printf|round|rint|^_ZNSolsE");
  for (Instruction *instruction : ownInstructions(module)) {
    IRBuilder<> builder(instruction);
    auto *call = dyn_cast<CallBase>(instruction);
    StringRef callee = call ? ir::externalCallee(*call) : "";
    if (rounds.match(callee)) {
      for (Use &argument : call->args())
        if (isPlainFloat(argument))
          argument.set(nudged(builder, argument, true));
    } else if (isPlainFloat(instruction) &&
               (instruction->isBinaryOp() || !callee.empty())) {
      auto uses = to_vector(make_pointer_range(instruction->uses()));
      moveAfter(builder, *instruction);
      Value *result = nudged(builder, instruction, false);
      for (Use *use : uses)
        use->set(result);
    }
  }
  return hasAny;
}

} // namespace covpath::testgen::programs
