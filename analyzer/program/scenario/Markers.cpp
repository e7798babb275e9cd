// Puts markers into a function's bitcode where probes fire.

#include "scenario/Markers.h"

#include "format/Anchors.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/EscapeEnumerator.h"

using namespace llvm;

namespace covpath::scenario {
namespace {

constexpr StringLiteral markerKind = "covpath.probe";

MDNode *numberNode(LLVMContext &context, uint32_t number) {
  return MDNode::get(context, ConstantAsMetadata::get(ConstantInt::get(
                                  Type::getInt32Ty(context), number)));
}

/// An intrinsic, so that the code needs no symbol that it did not before.
void addMarker(IRBuilderBase &builder, uint32_t number) {
  builder
      .CreateIntrinsic(builder.getVoidTy(), Intrinsic::sideeffect,
                       ArrayRef<Value *>())
      ->setMetadata(markerKind, numberNode(builder.getContext(), number));
}

bool isJump(const Instruction &instruction) {
  const auto *branch = dyn_cast<BranchInst>(&instruction);
  return branch && branch->isUnconditional();
}

/// It does nothing that the programmer has written.
bool isBookkeeping(const Instruction &instruction) {
  return isa<PHINode, DbgInfoIntrinsic>(instruction) ||
         instruction.isLifetimeStartOrEnd();
}

void emitIf(Value *condition, Instruction *before, Marking::Emit emit) {
  IRBuilder<> builder(
      SplitBlockAndInsertIfThen(condition, before, /*Unreachable=*/false));
  emit(builder);
}

} // namespace

std::optional<uint32_t> markerOf(const Instruction &instruction) {
  const MDNode *node = isa<IntrinsicInst>(instruction)
                           ? instruction.getMetadata(markerKind)
                           : nullptr;
  return node ? std::optional(mdconst::extract<ConstantInt>(node->getOperand(0))
                                  ->getZExtValue())
              : std::nullopt;
}

Marking::Marking(const graph::Project &project, FunctionId id, Function &code)
    : project(project), id(id), function(project.functions[id]), code(code),
      variables(code), starts(ir::placeNodes(code)) {
  for (Instruction &instruction : instructions(code))
    for (const char *kind : {format::nodeAnchor, format::edgeAnchor})
      instruction.setMetadata(kind, nullptr);
  // Each node then starts with a block that holds nothing but its anchor.
  for (BasicBlock *block : to_vector(make_pointer_range(code))) {
    auto start = starts.find(block);
    if (start == starts.end())
      continue;
    block->splitBasicBlock(block->getFirstInsertionPt());
    block->getTerminator()->setDebugLoc({});
    block->getTerminator()->setMetadata(
        format::nodeAnchor, numberNode(code.getContext(), start->second));
    blocks.emplace(NodeId{start->second}, block);
  }
}

std::set<NodeId> Marking::nodesOf(const BasicBlock &block) const {
  std::set<NodeId> nodes;
  SmallSetVector<const BasicBlock *, 8> work;
  work.insert(&block);
  for (size_t next = 0; next < work.size(); ++next)
    if (auto start = starts.find(work[next]); start != starts.end())
      nodes.insert(NodeId{start->second});
    else
      work.insert(pred_begin(work[next]), pred_end(work[next]));
  return nodes;
}

/// Those that can start next.
std::set<NodeId> Marking::nodesAfter(ArrayRef<const BasicBlock *> from,
                                     const BasicBlock *avoided) const {
  std::set<NodeId> nodes;
  SmallSetVector<const BasicBlock *, 8> work(from.begin(), from.end());
  for (size_t next = 0; next < work.size(); ++next)
    for (const BasicBlock *after : successors(work[next]))
      if (auto start = starts.find(after); start != starts.end())
        nodes.insert(NodeId{start->second});
      else if (after != avoided && !after->isEHPad())
        work.insert(after);
  return nodes;
}

bool Marking::isOn(const Instruction &instruction,
                   const graph::Location &line) const {
  const DILocation *place = instruction.getDebugLoc();
  return place && place->getLine() == line.line &&
         sys::path::filename(place->getFilename()) ==
             sys::path::filename(project.files[line.file].path);
}

Instruction *Marking::positionOf(const Probe &probe) const {
  const source::SourceText &text = *project.files[probe.line.file].text;
  bool hasCode = binary_search(function.lines, probe.line);
  Instruction *jump = nullptr;
  // Clang lays the code out in the order of the source.
  for (Instruction &instruction : instructions(code)) {
    const DebugLoc &place = instruction.getDebugLoc();
    if (!place || place.getLine() == 0 || isBookkeeping(instruction) ||
        instruction.isEHPad() || isa<AllocaInst>(instruction))
      continue;
    ptrdiff_t token = text.tokenFrom(place.getLine(), place.getCol());
    if (probe.span ? token < probe.span->first || token > probe.span->last
                   : !isOn(instruction, probe.line))
      continue;
    if (!isJump(instruction) &&
        (probe.arcs.empty()
             ? hasCode
             : nodesOf(*instruction.getParent()).contains(probe.decision)))
      return &instruction;
    if (!jump && isJump(instruction) &&
        (hasCode || is_contained({"break", "continue", "goto", "return"},
                                 text[token].text)))
      jump = &instruction;
  }
  auto start = blocks.find(probe.decision);
  return probe.arcs.empty() || start == blocks.end()
             ? jump
             : &start->second->getSingleSuccessor()->front();
}

Footprint Marking::footprintOf(const Probe &probe) const {
  if (!probe.arcs.empty())
    return {std::nullopt, probe.arcs};
  const BasicBlock *block = positionOf(probe)->getParent();
  std::set<NodeId> nodes = nodesOf(*block),
                   targets = nodesAfter(block, nullptr);
  Arcs arcs;
  for (NodeId from : nodes) {
    auto own = make_second_range(make_range(blocks.equal_range(from)));
    std::set<NodeId> others = nodesAfter(
        SmallVector<const BasicBlock *>(own.begin(), own.end()), block);
    const graph::Node &node = function.nodes[from];
    if (nodes.size() == 1 && others.empty() &&
        (node.edges.size() < 2 || is_contained(node.lines, probe.line)))
      return {from};
    // A jump that is all of a branch has no node, but only that branch's edge.
    for (const graph::Edge &edge : node.edges) {
      if (targets.contains(edge.to) && others.contains(edge.to))
        return {};
      if (targets.contains(edge.to))
        arcs.emplace(from, edge.to);
    }
  }
  return {std::nullopt, arcs};
}

AllocaInst *Marking::newLocal(Type *type) {
  return IRBuilder<>(&code.getEntryBlock().front()).CreateAlloca(type);
}

AllocaInst *Marking::latestNode() {
  if (latest)
    return latest;
  latest = newLocal(Type::getInt32Ty(code.getContext()));
  for (auto [node, block] : blocks) {
    IRBuilder<> builder(&block->getSingleSuccessor()->front());
    builder.CreateStore(builder.getInt32(static_cast<uint32_t>(node)), latest);
  }
  return latest;
}

void Marking::onArc(Arc arc, Emit emit) {
  auto emitAfter = [&](const std::set<NodeId> &nodes, Instruction *before) {
    IRBuilder<> builder(before);
    if (nodes.size() == 1)
      return emit(builder);
    // Scopes that several nodes leave share their code.
    emitIf(builder.CreateICmpEQ(
               builder.CreateLoad(builder.getInt32Ty(), latestNode()),
               builder.getInt32(static_cast<uint32_t>(arc.first))),
           before, emit);
  };
  for (BasicBlock *head :
       make_second_range(make_range(blocks.equal_range(arc.second)))) {
    // It goes up to where the ways meet, so that a loop's header needs no
    // variable for it.
    for (BasicBlock *above = nullptr;
         (above = head->getSinglePredecessor()) && !starts.contains(above) &&
         !above->isEntryBlock() && all_of(*above, [](const Instruction &step) {
           return isJump(step) || isBookkeeping(step);
         });)
      head = above;
    for (BasicBlock *from :
         SmallSetVector<BasicBlock *, 4>(pred_begin(head), pred_end(head))) {
      std::set<NodeId> nodes = nodesOf(*from);
      Instruction &terminator = *from->getTerminator();
      for (unsigned index = 0; index < terminator.getNumSuccessors(); ++index)
        if (terminator.getSuccessor(index) == head && nodes.contains(arc.first))
          emitAfter(nodes,
                    isa<IndirectBrInst>(terminator)
                        ? head->getTerminator()
                        : ir::splitEdge(terminator, index)->getTerminator());
    }
  }
}

Error Marking::mark(const Probe &probe, uint32_t number,
                    Instruction &position) {
  auto fire = [&](IRBuilderBase &builder) { addMarker(builder, number); };
  IRBuilder<> builder(&position);
  if (probe.arcs.empty() || probe.kind == Probe::Start) {
    if (!probe.condition.empty())
      return emitCondition(probe.condition, variables, !probe.arcs.empty(),
                           position, fire);
    fire(builder);
    return Error::success();
  }
  AllocaInst *held = nullptr;
  if (!probe.condition.empty()) {
    held = newLocal(builder.getInt1Ty());
    builder.CreateStore(builder.getFalse(), held);
    COVPATH_TRY(emitCondition(probe.condition, variables, true, position,
                              [&](IRBuilderBase &inner) {
                                inner.CreateStore(inner.getTrue(), held);
                              }));
  }
  for (Arc arc : probe.arcs)
    onArc(arc, [&](IRBuilderBase &inner) {
      if (held)
        emitIf(inner.CreateLoad(inner.getInt1Ty(), held),
               &*inner.GetInsertPoint(), fire);
      else
        fire(inner);
    });
  return Error::success();
}

Error Marking::add(ArrayRef<Probe> probes) {
  std::vector<std::pair<size_t, Instruction *>> positions;
  std::optional<size_t> unwinding;
  for (Probe::Kind kind : {Probe::Start, Probe::Visit, Probe::Unwind})
    for (auto [index, probe] : enumerate(probes)) {
      if (probe.function != id || probe.kind != kind)
        continue;
      if (kind == Probe::Unwind)
        unwinding = index;
      else if (Instruction *position = positionOf(probe))
        positions.emplace_back(index, position);
    }
  for (auto [index, position] : positions)
    COVPATH_TRY(mark(probes[index], index, *position));
  for (EscapeEnumerator exits(code);
       IRBuilder<> *builder = unwinding ? exits.Next() : nullptr;)
    if (isa<ResumeInst>(builder->GetInsertPoint()))
      addMarker(*builder, *unwinding);
  return Error::success();
}

} // namespace covpath::scenario
