// Executes single instructions on terms.

#include "prove/Machine.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using covpath::logic::Op;

namespace covpath::prove {

const Datum *Frame::find(const Value &value) const {
  auto found = values.find(&value);
  if (found != values.end())
    return &found->second;
  return outer ? outer->find(value) : nullptr;
}

Machine::Machine(Program &program, const Knowledge &knowledge,
                 logic::Terms &terms)
    : program(program), knowledge(knowledge), terms(terms),
      memory(
          terms,
          [this](const Constant &constant) { return valueOf(constant, {}); }),
      lemmas(terms) {}

Frame Machine::enter(const Function &function) {
  startsProgram = knowledge.startsProgram(*program.symbolOf(function));
  mayChangeThread = ir::isCoroutine(function);
  Frame frame;
  for (const Argument &argument : function.args())
    frame.values[&argument] =
        widthOf(*argument.getType()) != 0 && argument.getType()->isPointerTy()
            ? Datum{newObject({Object::Argument}, /*mayBeNull=*/true)}
            : arbitrary(*argument.getType());
  return frame;
}

Datum Machine::arbitrary(const Type &type, bool mayBePoison) {
  Term bits = terms.variable(widthOf(type) != 0 ? widthOf(type) : 64);
  return {bits, mayBePoison ? terms.variable(1) : Term::False};
}

Term Machine::newObject(Object object, bool mayBeNull) {
  Term address = terms.variable(64);
  if (!mayBeNull)
    address = terms.ite(terms.apply(Op::Equal, address, 0),
                        terms.constant(64, 1), address);
  memory.addObject(address, object);
  return address;
}

Term Machine::settle(Datum datum) {
  if (datum.poison == Term::False)
    return datum.bits;
  return terms.ite(datum.poison, terms.variable(terms.widthOf(datum.bits)),
                   datum.bits);
}

uint64_t Machine::sizeOf(Type *type) const {
  return program.layout().getTypeStoreSize(type).getFixedValue();
}

/// All names of one definition give one address.
Datum Machine::globalOf(const GlobalValue &global) {
  std::optional<SymbolId> use = program.symbolOf(global);
  std::optional<SymbolId> symbol =
      use ? knowledge.linkage[*use].definition : std::nullopt;
  if (auto known = symbol ? globals.find(*symbol) : globals.end();
      known != globals.end())
    return known->second;
  Object object{Object::Function, nullptr, dyn_cast<GlobalVariable>(&global),
                symbol};
  if (object.global) {
    object.kind = Object::Global;
    if (const auto *definition = dyn_cast_or_null<GlobalVariable>(
            symbol ? program.bitcodeOf(*symbol) : nullptr))
      object.global = definition;
    // Each module has a symbol of its own for a template's variable.
    if (!object.global->isStrongDefinitionForLinker())
      object.symbol.reset();
  }
  if (object.global && object.symbol && knowledge.values.isClosed(*symbol)) {
    object.isPrivate = true;
    object.isUsedFromOutside = knowledge.isUsedFromOutside(*symbol);
  }
  object.isPristine = startsProgram && object.global && object.symbol &&
                      knowledge.isPristine(*symbol);
  Datum address{newObject(object, !symbol && global.hasExternalWeakLinkage())};
  return symbol ? globals[*symbol] = address : address;
}

Datum Machine::constantOf(const Constant &constant) {
  unsigned width = widthOf(*constant.getType());
  if (isa<UndefValue>(constant) || width == 0)
    return arbitrary(*constant.getType(), isa<UndefValue>(constant));
  if (constant.isNullValue())
    return {terms.constant(width, 0)};
  if (const auto *number = dyn_cast<ConstantInt>(&constant))
    return {terms.constant(width, number->getZExtValue())};
  if (const auto *number = dyn_cast<ConstantFP>(&constant))
    return {terms.constant(width,
                           number->getValue().bitcastToAPInt().getZExtValue())};
  if (isa<GlobalVariable, Function>(constant))
    return globalOf(cast<GlobalValue>(constant));
  if (const auto *number = dyn_cast<PtrToIntOperator>(&constant);
      number && width == 64)
    return valueOf(*number->getPointerOperand(), {});
  if (const auto *step = dyn_cast<GEPOperator>(&constant))
    return address(*step, {});
  return arbitrary(*constant.getType());
}

Datum Machine::valueOf(const Value &value, const Frame &frame) {
  if (const auto *constant = dyn_cast<Constant>(&value)) {
    // Before 16, clang takes a thread-local's address without a call.
    if (mayChangeThread && constant->isThreadDependent())
      return arbitrary(*value.getType());
    if (auto known = constants.find(constant); known != constants.end())
      return known->second;
    Datum datum = constantOf(*constant);
    return constants[constant] = datum;
  }
  const Datum *datum = frame.find(value);
  if (datum && program.isRelaxedFloat(value))
    return {datum->bits, Term::True};
  return datum ? *datum : arbitrary(*value.getType(), /*mayBePoison=*/true);
}

Datum Machine::address(const GEPOperator &step, const Frame &frame) {
  Datum base = valueOf(*step.getPointerOperand(), frame), result = base;
  std::conditional_t<LLVM_VERSION_MAJOR >= 20,
                     SmallMapVector<Value *, APInt, 4>,
                     MapVector<Value *, APInt>>
      indexes;
  APInt offset(64, 0);
  if (widthOf(*step.getType()) == 0)
    return arbitrary(*step.getType());
  if (!step.collectOffset(program.layout(), 64, indexes, offset))
    result.bits = terms.variable(64);
  for (const auto &[index, scale] : indexes) {
    Datum datum = widthOf(*index->getType()) != 0
                      ? valueOf(*index, frame)
                      : arbitrary(*index->getType());
    Term bytes = terms.apply(Op::Mul, terms.resize(datum.bits, 64, true),
                             scale.getZExtValue());
    result = {terms.apply(Op::Add, result.bits, bytes),
              terms.either(result.poison, datum.poison)};
  }
  result.bits = terms.apply(Op::Add, result.bits, offset.getZExtValue());
  memory.derive(result.bits, base.bits);
  return result;
}

Datum Machine::part(Datum whole, unsigned index, const Type &type) {
  auto [found, isNew] = parts.try_emplace({whole.bits, index, &type});
  if (isNew)
    found->second = arbitrary(type).bits;
  return {found->second, whole.poison};
}

Datum Machine::load(const LoadInst &load, const Frame &frame,
                    MemoryId version) {
  unsigned width = widthOf(*load.getType());
  if (!load.isSimple() || width == 0)
    return arbitrary(*load.getType());
  Place place = memory.placeOf(valueOf(*load.getPointerOperand(), frame).bits,
                               sizeOf(load.getType()));
  if (const Constant *constant = memory.constantAt(place, *load.getType()))
    return valueOf(*constant, frame);
  place.tag = load.getMetadata(LLVMContext::MD_tbaa);
  Datum datum = memory.load(version, place);
  auto [base, extent] =
      splitAddress(*load.getPointerOperand(), place.size, program.layout());
  if (isa<GlobalVariable>(base) && place.object && place.object->symbol &&
      load.getType()->isIntOrPtrTy())
    for (const auto &[at, content] : memory.unknowns)
      if (at.root == place.root && at.offset == place.offset)
        lemmas.addContent(content, knowledge, *place.object->symbol, extent);
  return {terms.resize(datum.bits, width), datum.poison};
}

Datum Machine::compute(const Instruction &instruction, const Frame &frame) {
  const Type &type = *instruction.getType();
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (call && isArbitraryValue(*call))
    return {arbitrary(type).bits, valueOf(*call->getArgOperand(0), frame).bits};
  if (call && (!isa<IntrinsicInst>(call) ||
               (mayChangeThread &&
                call->getIntrinsicID() == Intrinsic::threadlocal_address)))
    return arbitrary(type);
  if (const auto *step = dyn_cast<GEPOperator>(&instruction))
    return address(*step, frame);

  SmallVector<Datum, 3> operands;
  SmallVector<Term, 3> bits;
  Term poison = Term::False;
  for (const Use &operand : call ? call->args() : instruction.operands()) {
    bits.push_back(operands.emplace_back(valueOf(*operand, frame)).bits);
    poison = terms.either(poison, operands.back().poison);
  }
  if (isa<FreezeInst>(instruction))
    return {settle(operands[0])};
  if (isa<SelectInst>(instruction) && terms.widthOf(bits[0]) == 1) {
    Datum chosen = choose(terms, bits[0], ArrayRef(operands).drop_front());
    return {chosen.bits, terms.either(operands[0].poison, chosen.poison)};
  }
  if (const auto *extract = dyn_cast<ExtractValueInst>(&instruction);
      extract && extract->getNumIndices() == 1)
    return part(operands[0], extract->getIndices()[0], type);
  Datum result =
      ir::computeValue(terms, instruction, bits).value_or(arbitrary(type));
  if (const auto *checked = dyn_cast<WithOverflowInst>(&instruction);
      checked && widthOf(*checked->getLHS()->getType()) != 0) {
    auto [value, overflows] = ir::withOverflow(
        terms, checked->getBinaryOp(), checked->isSigned(), bits[0], bits[1]);
    parts[{result.bits, 0, type.getStructElementType(0)}] = value;
    parts[{result.bits, 1, type.getStructElementType(1)}] = overflows;
  }
  return {result.bits, terms.either(poison, result.poison)};
}

MemoryId Machine::write(const Instruction &instruction, const Frame &frame,
                        MemoryId version) {
  auto placeOf = [&](const Value *pointer, uint64_t size) {
    return memory.placeOf(valueOf(*pointer, frame).bits, size);
  };
  if (ir::returnsTwice(instruction))
    return memory.unknown();
  if (doesAnything(instruction))
    return memory.clobber(version);
  if (mayCallLibm(instruction)) {
    static const Effects setsErrno{.setsErrno = true};
    return memory.clobber(version, setsErrno);
  }
  if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    Type *type = store->getValueOperand()->getType();
    Place place = placeOf(store->getPointerOperand(), sizeOf(type));
    place.tag = store->getMetadata(LLVMContext::MD_tbaa);
    if (widthOf(*type) == 0)
      return memory.scramble(version, {place});
    Datum datum = valueOf(*store->getValueOperand(), frame);
    return memory.store(
        version, place,
        {terms.resize(datum.bits, 8 * place.size), datum.poison});
  }
  if (const auto *block = dyn_cast<MemIntrinsic>(&instruction)) {
    uint64_t size =
        terms.constantOf(settle(valueOf(*block->getLength(), frame)))
            .value_or(0);
    Place place = placeOf(block->getRawDest(), size);
    if (const auto *transfer = dyn_cast<MemTransferInst>(block))
      return memory.copy(version, place,
                         placeOf(transfer->getRawSource(), size));
    return memory.fill(version, place,
                       valueOf(*cast<MemSetInst>(block)->getValue(), frame));
  }
  if (isa<AllocaInst>(instruction))
    return memory.unset(version, placeOf(&instruction, 0));
  if (instruction.isLifetimeStartOrEnd())
    if (Place place = placeOf(cast<CallBase>(instruction).arg_end()[-1], 0);
        place.object)
      return memory.unset(version, place);
  return version;
}

void Machine::execute(const Instruction &instruction, Frame &frame,
                      MemoryId &version) {
  ++executed;
  if (!instruction.use_empty() || isa<AllocaInst>(instruction)) {
    Datum datum{};
    if (const auto *local = dyn_cast<AllocaInst>(&instruction)) {
      const Escapes &escapes = program.escapesOf(*local);
      datum.bits = newObject({.kind = Object::Local,
                              .escapes = &escapes,
                              .isPrivate = escapes.never()},
                             /*mayBeNull=*/false);
    } else if (const auto *read = dyn_cast<LoadInst>(&instruction)) {
      datum = load(*read, frame, version);
    } else {
      datum = compute(instruction, frame);
    }
    frame.values[&instruction] = datum;
  }
  version = write(instruction, frame, version);
}

SmallVector<Machine::Way, 2>
Machine::waysOn(const Instruction &terminator, const Frame &frame,
                function_ref<bool(const BasicBlock &)> isWanted) {
  SmallMapVector<const BasicBlock *, Term, 2> conditions;
  auto add = [&](unsigned successor, Term condition) {
    if (const BasicBlock *to = terminator.getSuccessor(successor);
        isWanted(*to))
      conditions[to] = terms.either(conditions.lookup(to), condition);
  };
  unsigned count =
      isa<InvokeInst>(terminator) ? 1 : terminator.getNumSuccessors();
  const auto *choice = dyn_cast<SwitchInst>(&terminator);
  if (choice && widthOf(*choice->getCondition()->getType()) == 0)
    choice = nullptr;
  if (count == 1) {
    add(0, Term::True);
  } else if (const auto *branch = dyn_cast<BranchInst>(&terminator)) {
    Term condition = settle(valueOf(*branch->getCondition(), frame));
    add(0, condition);
    add(1, terms.negate(condition));
  } else if (count != 0) {
    // Successor 0 is the default. A jump that is not modelled picks a number.
    Term value = choice ? settle(valueOf(*choice->getCondition(), frame))
                        : terms.variable(32);
    Term isOther = Term::True;
    bool wantsDefault = isWanted(*terminator.getSuccessor(0));
    for (unsigned index = 1; index < count; ++index) {
      if (!wantsDefault && !isWanted(*terminator.getSuccessor(index)))
        continue;
      Term isCase = terms.apply(Op::Equal, value,
                                choice ? (choice->case_begin() + (index - 1))
                                             ->getCaseValue()
                                             ->getZExtValue()
                                       : index);
      add(index, isCase);
      isOther = terms.both(isOther, terms.negate(isCase));
    }
    add(0, isOther);
  }
  SmallVector<Way, 2> ways;
  for (auto [to, condition] : conditions)
    if (condition != Term::False)
      ways.push_back({to, condition});
  return ways;
}

std::optional<Term> Machine::dereferencedBy(const Instruction &instruction,
                                            const Frame &frame) {
  const Value *pointer = getLoadStorePointerOperand(&instruction);
  if (!pointer || instruction.isVolatile() ||
      widthOf(*pointer->getType()) == 0 ||
      instruction.getFunction()->nullPointerIsDefined())
    return std::nullopt;
  Datum base = valueOf(*pointer->stripInBoundsOffsets(), frame);
  const Object *object = memory.placeOf(base.bits, 0).object;
  if (base.poison != Term::False || terms[base.bits].isConstant() ||
      (object && object->kind != Object::Argument &&
       object->kind != Object::Heap))
    return std::nullopt;
  return base.bits;
}

} // namespace covpath::prove
