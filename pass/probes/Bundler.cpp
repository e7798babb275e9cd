// Lets one marker stand for several that run in a row.
//
// A marker is put off until it meets the next one. It never passes a call or
// the head of a loop, so the trace keeps its order, and never an instruction
// that may be the first to fault.

#include "probes/Bundler.h"

#include "probes/Markers.h"
#include "support/Compat.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using covpath::format::Bundle;

namespace covpath::pass {
namespace {

/// The ids of one marker, and the bundles among which it chooses.
constexpr unsigned maxBundleIds = 256, maxChoices = 4;

/// What has run, and is not yet recorded.
struct Pending {
  SmallVector<Bundle, 1> choices{Bundle{}};
  Value *number = nullptr; ///< Counts through the ids of all choices.
  DebugLoc location;

  bool operator==(const Pending &other) const {
    return number == other.number && choices == other.choices;
  }
  unsigned idCount() const {
    unsigned count = 0;
    for (const Bundle &choice : choices)
      count += choice.idCount;
    return count;
  }
  unsigned size() const {
    return std::ranges::max(choices, {}, &Bundle::size).size;
  }

  bool hasRoomFor(const Marker &marker) const {
    return size() < format::maxBundleSize && (!marker.number || !number);
  }
  void append(const Marker &marker) {
    for (Bundle &choice : choices) {
      if (marker.number) {
        number = marker.number;
        choice.varying = choice.size;
        choice.idCount = marker.ways;
      }
      choice.members[choice.size++] =
          cast<ConstantInt>(marker.base)->getZExtValue();
    }
  }
};

/// Finds the instructions that no marker may pass.
class Barriers {
public:
  explicit Barriers(Function &function) : dominators(function) {}

  /// It must see each instruction after those that dominate it.
  bool isBarrier(const Instruction &instruction) {
    if (isa<LoadInst, StoreInst>(instruction))
      return instruction.isVolatile() || instruction.isAtomic() ||
             mayFault(instruction);
    if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
        intrinsic && intrinsic->isAssumeLikeIntrinsic())
      return false;
    if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction))
      return true;
    return !isa<PHINode, BranchInst, SwitchInst>(instruction) &&
           !isSafeToSpeculativelyExecute(&instruction);
  }

private:
  /// A field of an object that was accessed before counts as safe. Attributes
  /// do not, since a crashing program has often made `this` null.
  bool mayFault(const Instruction &access) {
    const Value *object =
        getLoadStorePointerOperand(&access)->stripInBoundsConstantOffsets();
    if (isa<AllocaInst>(object))
      return false;
    if (const auto *global = dyn_cast<GlobalVariable>(object))
      return (isa<StoreInst>(access) && global->isConstant()) ||
             global->hasExternalWeakLinkage();
    SmallVectorImpl<const BasicBlock *> &blocks = accessed[object];
    if (any_of(ArrayRef<const BasicBlock *>(blocks).take_back(4),
               [&](const BasicBlock *block) {
                 return dominators.dominates(block, access.getParent());
               }))
      return false;
    blocks.push_back(access.getParent());
    return true;
  }

  DominatorTree dominators;
  DenseMap<const Value *, SmallVector<const BasicBlock *, 1>> accessed;
};

class Bundler {
public:
  Bundler(Function &function, BundleTable &table)
      : table(table), order(&function), builder(function.getContext()) {
    Barriers finder(function);
    for (auto [rank, block] : indexed(order)) {
      blocks[block].rank = rank;
      for (const Instruction &instruction : *block)
        if (isMarker(instruction) ? !canJoin(readMarker(instruction))
                                  : finder.isBarrier(instruction))
          barriers.insert(&instruction);
    }
    for (BasicBlock *block : reverse(order))
      blocks[block].outlook = outlookOf(*block);
  }

  void run() {
    for (BasicBlock *block : order)
      visit(*block);
  }

private:
  /// What comes first from the start of a block, at worst.
  enum Outlook : uint8_t { Barrier, VaryingMarker, ConstantMarker };
  struct Block {
    unsigned rank = UINT_MAX;
    Outlook outlook = Barrier;
    Pending atEnd;
  };

  static bool canJoin(const Marker &marker) {
    return isa<ConstantInt>(marker.base) && !marker.frame && marker.ways != 0 &&
           marker.ways <= maxBundleIds;
  }

  /// Each way in must be known by the time that the block is visited.
  bool canEnter(BasicBlock &block) {
    unsigned rank = blocks[&block].rank;
    return block.getUniquePredecessor() ||
           (!block.hasNPredecessorsOrMore(maxChoices + 1) &&
            blocks[&block].outlook == ConstantMarker &&
            all_of(predecessors(&block), [&](BasicBlock *from) {
              auto found = blocks.find(from);
              return found != blocks.end() && found->second.rank < rank;
            }));
  }

  Outlook outlookOf(BasicBlock &block) {
    for (const Instruction &instruction : block) {
      if (barriers.contains(&instruction))
        return Barrier;
      if (isMarker(instruction))
        return readMarker(instruction).number ? VaryingMarker : ConstantMarker;
    }
    Outlook worst = ConstantMarker;
    for (BasicBlock *next : successors(&block))
      worst = std::min(worst, canEnter(*next) ? blocks[next].outlook : Barrier);
    return worst;
  }

  /// Whether that saves a probe on some way, and costs none on any.
  bool isWorthCarrying(const Pending &pending, BasicBlock &block) {
    if (pending.size() == format::maxBundleSize ||
        succ_size(&block) > maxChoices)
      return false;
    bool saves = false;
    for (BasicBlock *next : successors(&block)) {
      if (!canEnter(*next))
        return false;
      unsigned ways = pred_size(next);
      if (pending.choices.size() * ways > maxChoices ||
          pending.idCount() * ways > maxBundleIds)
        return false;
      saves |= blocks[next].outlook >=
               (pending.number ? ConstantMarker : VaryingMarker);
    }
    return saves;
  }

  Pending arrive(BasicBlock &block) {
    auto atEnd = [&](BasicBlock *from) -> const Pending & {
      return blocks[from].atEnd;
    };
    if (pred_empty(&block) || !canEnter(block))
      return {};
    const Pending &first = atEnd(*pred_begin(&block));
    if (all_of(predecessors(&block),
               [&](BasicBlock *from) { return atEnd(from) == first; }))
      return first;
    PHINode *number =
        IRBuilder<>(&block, block.begin()).CreatePHI(builder.getInt64Ty(), 2);
    Pending merged{{}, number};
    for (BasicBlock *from : predecessors(&block)) {
      const Pending &one = atEnd(from);
      if (int index = number->getBasicBlockIndex(from); index >= 0) {
        number->addIncoming(number->getIncomingValue(index), from);
        continue;
      }
      builder.SetInsertPoint(from->getTerminator());
      Value *offset = builder.getInt64(merged.idCount());
      number->addIncoming(!one.number ? offset
                          : merged.choices.empty()
                              ? one.number
                              : builder.CreateAdd(one.number, offset),
                          from);
      append_range(merged.choices, one.choices);
      if (one.location)
        merged.location = one.location;
    }
    return merged;
  }

  void flush(Pending &pending, BasicBlock::iterator place) {
    if (pending.size() == 0)
      return;
    bool isPlain = pending.size() == 1 && pending.choices.size() == 1;
    builder.SetInsertPoint(place->getParent(), place);
    builder.SetCurrentDebugLocation(pending.location);
    emitMarker(builder, {builder.getInt64(
                             isPlain ? pending.choices.front().members.front()
                                     : table.add(pending.choices)),
                         pending.number, pending.idCount()});
    pending = {};
  }

  void visit(BasicBlock &block) {
    Pending pending = arrive(block);
    // Right after the last marker that it stands for.
    BasicBlock::iterator place = block.getFirstInsertionPt();
    SmallVector<Instruction *> joined;
    for (Instruction &instruction : block) {
      if (barriers.contains(&instruction)) {
        flush(pending, place);
      } else if (isMarker(instruction)) {
        Marker marker = readMarker(instruction);
        if (!pending.hasRoomFor(marker))
          flush(pending, place);
        pending.append(marker);
        pending.location = instruction.getDebugLoc();
        place = joined.emplace_back(&instruction)->getIterator();
      }
    }
    if (pending.size() != 0 && !isWorthCarrying(pending, block))
      flush(pending, place);
    blocks[&block].atEnd = std::move(pending);
    for (Instruction *marker : joined)
      marker->eraseFromParent();
  }

  BundleTable &table;
  ReversePostOrderTraversal<Function *> order;
  IRBuilder<> builder;
  DenseMap<const BasicBlock *, Block> blocks;
  DenseSet<const Instruction *> barriers;
};

} // namespace

uint32_t BundleTable::add(ArrayRef<Bundle> choices) {
  auto [entry, isNew] =
      known.try_emplace({reinterpret_cast<const char *>(choices.data()),
                         choices.size() * sizeof(Bundle)},
                        nextId);
  for (const Bundle &choice : isNew ? choices : ArrayRef<Bundle>()) {
    bundles.emplace_back(choice).firstId = nextId;
    nextId += choice.idCount;
  }
  return entry->second;
}

void bundleMarkers(Function &function, BundleTable &table) {
  if (table.hasRoomFor(uint64_t{function.getInstructionCount()} * maxBundleIds))
    Bundler(function, table).run();
}

} // namespace covpath::pass
