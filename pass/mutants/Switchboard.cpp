// Compiles all mutants into a module, each behind a switch.

#include "mutants/Switchboard.h"

#include "format/Trial.h"
#include "link/Linkage.h"
#include "support/Bypass.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using covpath::format::Site;
using covpath::format::SiteInputs;
using covpath::format::SiteKind;

namespace covpath::pass {
namespace {

/// MemorySanitizer must see a function that hands on the program's values, or
/// it would take them to be uninitialised.
void handlesValues(Function &function) {
  function.removeFnAttr(Attribute::DisableSanitizerInstrumentation);
}

SiteInputs inputsOf(Function &function) {
  return SiteInputs(make_pointer_range(drop_begin(function.args())));
}

/// Puts a block on the edge of one label, which goes on to the default unless
/// `emitKeeps` gives true.
void divertLabel(SwitchInst &choice, unsigned successor,
                 function_ref<Value *(IRBuilder<> &)> emitKeeps) {
  BasicBlock *from = choice.getParent(), *to = choice.getSuccessor(successor);
  auto *between = BasicBlock::Create(to->getContext(), "", to->getParent(), to);
  for (PHINode &phi : choice.getDefaultDest()->phis())
    phi.addIncoming(phi.getIncomingValueForBlock(from), between);
  for (PHINode &phi : to->phis())
    phi.setIncomingBlock(phi.getBasicBlockIndex(from), between);
  choice.setSuccessor(successor, between);
  IRBuilder<> builder(between);
  builder.SetCurrentDebugLocation(choice.getDebugLoc());
  builder.CreateCondBr(emitKeeps(builder), to, choice.getDefaultDest());
}

} // namespace

Switchboard::Switchboard(Module &module, const ModuleSites &sites)
    : module(module), sites(sites),
      states(
          *addGlobal(module, "covpath.states",
                     Constant::getNullValue(ArrayType::get(
                         Type::getInt16Ty(module.getContext()), sites.count)))),
      teller(module, "covpath.visit", {Type::getInt64Ty(module.getContext())}) {
}

/// Of the site whose number is the function's first argument.
Value *Switchboard::loadState(Writer &writer) const {
  return writer.CreateLoad(
      writer.getInt16Ty(),
      writer.CreateGEP(states.getValueType(), &states,
                       {writer.getInt32(0), writer.function.getArg(0)}));
}

Function &Switchboard::emitChooser(const Instruction &at, const Site &site,
                                   ArrayRef<Type *> parameters) {
  Writer writer(module, "covpath.choose", parameters, parameters[1]);
  handlesValues(writer.function);
  SiteInputs inputs = inputsOf(writer.function);
  Value *result = inputs[0], *state = loadState(writer);
  Value *chosen = writer.CreateLShr(state, 8);
  // An input may be uninitialised, and must not make the choice so.
  for (Value *&input : inputs)
    input = writer.CreateFreeze(input);
  Value *seen = writer.getInt16(format::reachedBit);
  uint64_t all = format::reachedBit;
  for (auto [index, mutation] : indexed(site.mutations)) {
    Value *value = writer.CreateFreeze(
        format::mutatedValue(writer, at, site, mutation, inputs));
    all |= 1U << index;
    seen = writer.CreateOr(
        seen,
        writer.CreateSelect(format::differs(writer, value, inputs[0]),
                            writer.getInt16(1U << index), writer.getInt16(0)));
    result = writer.CreateSelect(
        writer.CreateICmpEQ(chosen, writer.getInt16(index + 1)), value, result);
  }
  BasicBlock *done = writer.block();
  writer.require(writer.CreateAnd(state, seen), done);
  Type *i64 = writer.getInt64Ty();
  Value *visit =
      writer.CreateShl(writer.CreateZExt(writer.function.getArg(0), i64), 16);
  visit = writer.CreateOr(visit, writer.CreateZExt(seen, i64));
  writer.CreateCall(&teller.function, writer.CreateOr(visit, all << 8));
  writer.CreateBr(done);
  writer.SetInsertPoint(done);
  writer.CreateRet(result);
  return writer.function;
}

/// The part that the optimiser may inline.
Function &Switchboard::emitShortcut(Function &chooser) {
  Writer writer(module, "covpath.site", chooser.getFunctionType()->params(),
                chooser.getReturnType());
  handlesValues(writer.function);
  writer.function.removeFnAttr(Attribute::NoInline);
  BasicBlock *off = writer.block(), *on = writer.block();
  writer.CreateCondBr(
      writer.CreateIsNull(loadState(writer)), off, on,
      MDBuilder(module.getContext()).createBranchWeights(1000, 1));
  writer.SetInsertPoint(off);
  writer.CreateRet(writer.function.getArg(1));
  writer.SetInsertPoint(on);
  writer.CreateRet(writer.CreateCall(
      &chooser, SiteInputs(make_pointer_range(writer.function.args()))));
  return writer.function;
}

Value *Switchboard::emitSwitch(IRBuilder<> &builder, uint32_t number,
                               const Instruction &at, const Site &site,
                               const SiteInputs &inputs) {
  SiteInputs arguments{builder.getInt32(number)};
  arguments.append(inputs);
  auto types = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
  std::vector<uintptr_t> shape{static_cast<uintptr_t>(site.kind), types.size()};
  for (Type *type : types)
    shape.push_back(reinterpret_cast<uintptr_t>(type));
  if (site.kind == SiteKind::Operator) {
    const auto *test = dyn_cast<CmpInst>(&at);
    shape.insert(shape.end(), {at.getOpcode(), site.operand,
                               test ? test->getPredicate() : 0U});
  }
  for (format::Mutation mutation : site.mutations)
    shape.push_back(static_cast<uintptr_t>(mutation));
  Function *&function = byShape[shape];
  if (!function)
    function = &emitShortcut(emitChooser(at, site, types));
  return builder.CreateCall(function, arguments);
}

/// Under the mutant, the second condition is always tested. Where the first has
/// settled the outcome, the second's value is then overruled.
void Switchboard::wireConnective(uint32_t number, const SiteCode &code,
                                 const Site &site) {
  IRBuilder<> builder(code.at);
  Use &first = *format::conditionUse(*code.at),
      &second = *format::conditionUse(*code.second);
  Value *goesOn = builder.getInt1(code.goesOn);
  Value *isSettled = builder.CreateICmpEQ(first, goesOn);
  first.set(emitSwitch(builder, number, *code.at, site, {first, goesOn}));
  builder.SetInsertPoint(code.second);
  Value *outcome =
      builder.CreateSelect(isSettled, builder.getInt1(!code.joins), second);
  second.set(emitSwitch(builder, number, *code.at, site, {second, outcome}));
}

void Switchboard::wireValues(size_t function, Instruction &start) {
  const format::MutableFunction &entry = sites.schema.functions[function];
  IRBuilder<> builder(&start);
  emitSwitch(builder, function, start, {SiteKind::Call}, {builder.getTrue()});
  for (uint32_t index = 0; index < entry.sites.size(); ++index) {
    const Site &site = entry.sites[index];
    const SiteCode &code = sites.code[function][index];
    uint32_t number = entry.firstSite + index;
    if (site.kind == SiteKind::Connective)
      wireConnective(number, code, site);
    else if (site.kind < SiteKind::Connective)
      format::replaceValue(*code.at, site, builder, [&](const SiteInputs &in) {
        return emitSwitch(builder, number, *code.at, site, in);
      });
  }
}

void Switchboard::wireJumps(size_t function) {
  const format::MutableFunction &entry = sites.schema.functions[function];
  // Splitting a block from its end moves each instruction only once.
  for (uint32_t index = entry.sites.size(); index-- > 0;) {
    const Site &site = entry.sites[index];
    Instruction &at = *sites.code[function][index].at;
    auto emitKeeps = [&](IRBuilder<> &builder) {
      return emitSwitch(builder, entry.firstSite + index, at, site,
                        {builder.getTrue(), builder.getFalse()});
    };
    if (site.kind == SiteKind::CaseLabel) {
      divertLabel(cast<SwitchInst>(at), site.position + 1, emitKeeps);
    } else if (site.kind == SiteKind::Call) {
      IRBuilder<> builder(&at);
      runOnlyIf(emitKeeps(builder), at, cast<CallBase>(at));
    }
  }
}

void Switchboard::linkToRuntime() {
  Writer constructor(module, "covpath.sites");
  Constant *table =
      addGlobal(module, "covpath.switchboard",
                ConstantStruct::getAnon({descriptorAddress(module), &states,
                                         teller.getInt32(sites.code.size()),
                                         teller.getInt32(sites.count)}),
                /*isConstant=*/true);
  emitHook(teller, abi::VisitSite, table, teller.function.getArg(0));
  teller.CreateRetVoid();
  emitHook(constructor, abi::AttachSites, table, teller.getInt64(0));
  constructor.CreateRetVoid();
  // Right after the constructor that attaches the module.
  appendToGlobalCtors(module, &constructor.function, 3);
}

} // namespace covpath::pass
