// Executes the bitcode on terms, along the path of a real run.

#include "testgen/search/symbolic/Executor.h"

#include "ir/Arithmetic.h"
#include "testgen/search/symbolic/LibcModels.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using covpath::ir::widthOf;
using covpath::logic::Op;

namespace covpath::testgen {
namespace {

constexpr size_t maxTerms = 40'000, maxUntaken = 4000;

/// A value that is too large for a term is known by the address that it was
/// loaded from.
struct Frame {
  const Function *function;
  DenseMap<const Value *, Known> values = decltype(values)();
  const BasicBlock *lastBlock = nullptr;
  /// The values of a block's phi nodes, which all change at once.
  SmallDenseMap<const Value *, Known> incoming = decltype(incoming)();
  const CallBase *call = nullptr; ///< The one that is under way.
  std::optional<Known> returned;
};

class Executor {
public:
  Executor(const Runner &runner, PathCondition &path)
      : code(runner.code()), layout(code.module->getDataLayout()), path(path),
        terms(path.terms), memory(runner, path) {}

  /// Returns whether it can take more.
  bool take(const format::harness::Event &event) {
    if (event.site >= code.sites.size())
      return false;
    Site site = code.sites[event.site];
    visits = event.visits;
    if (const auto *function = dyn_cast<Function>(site.value)) {
      frames.push_back({function});
      return true;
    }
    const auto *instruction = dyn_cast<Instruction>(site.value);
    // An exception or a `longjmp` may have ended some calls.
    while (instruction && !frames.empty() &&
           frames.back().function != instruction->getFunction())
      frames.pop_back();
    if (frames.empty())
      return false;
    if (site.isBefore)
      before(*instruction);
    else
      define(*site.value, event.value,
             instruction ? after(*instruction, event.value)
                         : passed(*cast<Argument>(site.value), event.value));
    return terms.size() < maxTerms && path.untaken.size() < maxUntaken;
  }

private:
  Known constant(unsigned width, uint64_t value) {
    return {value, terms.constant(width, value)};
  }
  uint64_t sizeOf(Type *type) const {
    return layout.getTypeStoreSize(type).getKnownMinValue();
  }

  void define(const Value &value, uint64_t real, std::optional<Term> term) {
    auto &values = frames.back().values;
    unsigned width = widthOf(*value.getType());
    if (width == 0 && term)
      values[&value] = {path.valueOf(*term), *term};
    else if (width == 0)
      values.erase(&value);
    else if (term && terms.widthOf(*term) == width &&
             path.valueOf(*term) == real)
      values[&value] = {real, *term};
    else
      values[&value] = constant(width, real);
  }

  std::optional<Known> knownIn(const Frame &frame, const Value &value) {
    unsigned width = widthOf(*value.getType());
    const auto *fixed = dyn_cast<Constant>(&value);
    if (!fixed) {
      auto found = frame.values.find(&value);
      return found == frame.values.end() ? std::nullopt
                                         : std::optional(found->second);
    }
    if (width == 0)
      return std::nullopt;
    if (const auto *number = dyn_cast<ConstantInt>(fixed))
      return constant(width, number->getZExtValue());
    if (const auto *number = dyn_cast<ConstantFP>(fixed))
      return constant(width,
                      number->getValue().bitcastToAPInt().getZExtValue());
    std::optional<uint64_t> address = 0;
    if (!fixed->isNullValue())
      address = value.getType()->isPointerTy() ? memory.addressOf(*fixed)
                                               : std::nullopt;
    return address ? std::optional(constant(width, *address)) : std::nullopt;
  }
  std::optional<Known> known(const Value &value) {
    return knownIn(frames.back(), value);
  }
  static std::optional<Term> termOf(std::optional<Known> value) {
    return value ? std::optional(value->term) : std::nullopt;
  }

  /// Only a test against null can make a pointer of the input null.
  std::optional<Known> used(const Value &value) {
    std::optional<Known> found = known(value);
    std::optional<Term> isNull =
        found ? memory.nullnessOf(found->term) : std::nullopt;
    if (!isNull)
      return found;
    path.require(terms.negate(*isNull));
    return constant(64, found->value);
  }

  /// Fails unless each is known, and small enough for a term.
  std::optional<SmallVector<Known, 4>> usedOperands(const Instruction &user) {
    const auto *call = dyn_cast<CallBase>(&user);
    SmallVector<Known, 4> all;
    for (const Use &operand : call ? call->args() : user.operands()) {
      std::optional<Known> value = used(*operand);
      if (!value || widthOf(*operand->getType()) == 0)
        return std::nullopt;
      all.push_back(*value);
    }
    return all;
  }

  std::optional<Term> passed(const Argument &argument, uint64_t real) {
    const Frame *caller = frames.size() > 1 ? &frames.end()[-2] : nullptr;
    if (!caller || !caller->call ||
        argument.getArgNo() >= caller->call->arg_size())
      return std::nullopt;
    std::optional<Known> given =
        knownIn(*caller, *caller->call->getArgOperand(argument.getArgNo()));
    if (given && argument.hasByValAttr())
      memory.copy(real, given->value, sizeOf(argument.getParamByValType()));
    return termOf(given);
  }

  void addUntaken(const Instruction &branch, const Known &condition) {
    SmallMapVector<const BasicBlock *, Term, 2> ways;
    if (const auto *choice = dyn_cast<SwitchInst>(&branch)) {
      Term isOther = Term::True;
      for (const auto &label : choice->cases()) {
        Term isCase = terms.apply(Op::Equal, condition.term,
                                  label.getCaseValue()->getZExtValue());
        Term &way = ways[label.getCaseSuccessor()];
        way = terms.either(way, isCase);
        isOther = terms.both(isOther, terms.negate(isCase));
      }
      Term &way = ways[choice->getDefaultDest()];
      way = terms.either(way, isOther);
    } else {
      ways[branch.getSuccessor(0)] = condition.term;
      ways[branch.getSuccessor(1)] = terms.negate(condition.term);
    }
    Prefix prefix = path.now(visits);
    for (auto [to, way] : ways) {
      if (path.valueOf(way) != 0)
        path.require(way);
      else if (way != Term::False)
        path.untaken.push_back({&branch, to, way, prefix});
    }
    // The same condition has been decided before.
    if (path.now(visits).facts == prefix.facts)
      while (!path.untaken.empty() && path.untaken.back().branch == &branch &&
             path.untaken.back().prefix.facts == prefix.facts)
        path.untaken.pop_back();
  }

  void store(const StoreInst &store) {
    std::optional<Known> place = used(*store.getPointerOperand()),
                         value = known(*store.getValueOperand());
    Type *type = store.getValueOperand()->getType();
    if (!place)
      return;
    path.pin(place->term);
    memory.requireWithin(place->value);
    if (value && widthOf(*type) == 0)
      memory.copy(place->value, value->value, sizeOf(type));
    else
      memory.store(place->value, sizeOf(type), termOf(value));
  }

  void before(const Instruction &instruction) {
    Frame &frame = frames.back();
    frame.lastBlock = instruction.getParent();
    if (const auto *write = dyn_cast<StoreInst>(&instruction)) {
      store(*write);
    } else if (const auto *call = dyn_cast<CallBase>(&instruction)) {
      frame.call = call;
      frame.returned.reset();
      if (ir::LibcFunction callee = ir::libcFunction(ir::externalCallee(*call));
          is_contained({ir::LibcFunction::Copy, ir::LibcFunction::Fill},
                       callee.operation))
        if (auto arguments = usedOperands(*call))
          libraryWrite(callee, *arguments, memory, path);
    } else if (const auto *exit = dyn_cast<ReturnInst>(&instruction)) {
      std::optional<Known> result = exit->getReturnValue()
                                        ? known(*exit->getReturnValue())
                                        : std::nullopt;
      frames.pop_back();
      if (!frames.empty())
        frames.back().returned = result;
    } else if (instruction.getNumSuccessors() > 1) {
      const auto *branch = dyn_cast<BranchInst>(&instruction);
      const Value &tested =
          branch ? *branch->getCondition() : *instruction.getOperand(0);
      std::optional<Known> condition = known(tested);
      if (condition && !terms[condition->term].isConstant())
        addUntaken(instruction, *condition);
    }
  }

  std::optional<Term> phi(const PHINode &node) {
    Frame &frame = frames.back();
    if (&node == &node.getParent()->front()) {
      frame.incoming.clear();
      for (const PHINode &one : node.getParent()->phis())
        if (int index = one.getBasicBlockIndex(frame.lastBlock); index >= 0)
          if (std::optional<Known> value = known(*one.getIncomingValue(index)))
            frame.incoming[&one] = *value;
    }
    auto found = frame.incoming.find(&node);
    return found == frame.incoming.end() ? std::nullopt
                                         : std::optional(found->second.term);
  }

  std::optional<Term> load(Known place, Type *type) {
    unsigned width = widthOf(*type);
    std::optional<Term> bytes;
    if (width != 0 && !terms[place.term].isConstant())
      bytes = memory.lookUp(place.term, place.value, sizeOf(type));
    if (!bytes) {
      path.pin(place.term);
      memory.requireWithin(place.value);
      if (width == 0)
        return terms.constant(64, place.value);
      bytes = memory.load(place.value, sizeOf(type));
    }
    return bytes ? std::optional(terms.resize(*bytes, width)) : std::nullopt;
  }

  Term address(const GetElementPtrInst &step, ArrayRef<Known> operands) {
    Term sum = operands.front().term;
    auto level = gep_type_begin(step);
    for (const Known &index : operands.drop_front()) {
      if (StructType *record = level.getStructTypeOrNull())
        sum = terms.apply(
            Op::Add, sum,
            layout.getStructLayout(record)->getElementOffset(index.value));
      else
        sum = terms.apply(
            Op::Add, sum,
            terms.apply(Op::Mul, terms.resize(index.term, 64, true),
                        layout.getTypeAllocSize(level.getIndexedType())));
      ++level;
    }
    return sum;
  }

  std::optional<Term> arithmetic(const Instruction &instruction,
                                 ArrayRef<Known> operands) {
    SmallVector<Term, 3> bits;
    for (const Known &operand : operands)
      bits.push_back(operand.term);
    if (all_of(bits, [&](Term term) { return terms[term].isConstant(); }))
      return std::nullopt;
    if (const auto *step = dyn_cast<GetElementPtrInst>(&instruction))
      return address(*step, operands);
    if (isa<SelectInst>(instruction))
      return terms.ite(bits[0], bits[1], bits[2]);
    if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
      if (call->getIntrinsicID() == Intrinsic::fmuladd)
        return terms.apply(Op::FAdd, terms.apply(Op::FMul, bits[0], bits[1]),
                           bits[2]);
    if (isa<CmpInst>(instruction))
      path.comparisons.push_back(
          {&instruction, bits[0], bits[1], path.now(visits)});
    std::optional<ir::Datum> result =
        ir::computeValue(terms, instruction, bits);
    if (!result)
      return std::nullopt;
    path.require(terms.negate(result->poison));
    return result->bits;
  }

  std::optional<Term> nullTest(const Instruction &instruction) {
    const auto *test = dyn_cast<ICmpInst>(&instruction);
    if (!test || !test->isEquality())
      return std::nullopt;
    for (unsigned side : {0, 1})
      if (isa<ConstantPointerNull>(test->getOperand(1 - side)))
        if (std::optional<Known> pointer = known(*test->getOperand(side)))
          if (std::optional<Term> isNull = memory.nullnessOf(pointer->term))
            return test->isTrueWhenEqual() ? *isNull : terms.negate(*isNull);
    return std::nullopt;
  }

  std::optional<Term> after(const Instruction &instruction, uint64_t real) {
    if (const auto *node = dyn_cast<PHINode>(&instruction))
      return phi(*node);
    if (std::optional<Term> result = nullTest(instruction))
      return result;
    if (const auto *part = dyn_cast<ExtractValueInst>(&instruction)) {
      auto *record =
          dyn_cast<StructType>(part->getAggregateOperand()->getType());
      std::optional<Known> whole = known(*part->getAggregateOperand());
      if (!record || !whole)
        return std::nullopt;
      return load(
          constant(64, whole->value +
                           layout.getStructLayout(record)->getElementOffset(
                               part->getIndices().front())),
          part->getType());
    }
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (call && ir::externalCallee(*call).empty())
      return termOf(frames.back().returned);
    if (isa<BitCastInst>(instruction) && instruction.getType()->isPointerTy())
      return termOf(known(*instruction.getOperand(0)));
    std::optional<SmallVector<Known, 4>> operands = usedOperands(instruction);
    if (!operands)
      return std::nullopt;
    if (isa<LoadInst>(instruction))
      return load(operands->front(), instruction.getType());
    if (call && !isa<IntrinsicInst>(call))
      return libraryResult(ir::externalCallee(*call), *operands, real, memory,
                           path);
    return widthOf(*instruction.getType()) == 0
               ? std::nullopt
               : arithmetic(instruction, *operands);
  }

  const Code &code;
  const DataLayout &layout;
  PathCondition &path;
  logic::Terms &terms;
  ShadowMemory memory;
  std::vector<Frame> frames;
  uint32_t visits = 0;
};

} // namespace

void execute(const Runner &runner, PathCondition &path) {
  Executor executor(runner, path);
  for (const format::harness::Event &event : runner.events())
    if (!executor.take(event))
      break;
}

} // namespace covpath::testgen
