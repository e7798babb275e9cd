// Finds where a function defines and uses its locals and parameters.
//
// Before optimisation each has a stack slot. Where the slot is only loaded and
// stored, those instructions are all that can use or define the variable.

#include "graph/Variables.h"

using namespace llvm;
using covpath::format::Access;

namespace covpath::pass {
namespace {

bool isLifetimeMarker(const User *user) {
  return cast<Instruction>(user)->isLifetimeStartOrEnd();
}

bool isPlainScalar(const AllocaInst &slot) {
  Type *type = slot.getAllocatedType();
  return type->isSingleValueType() && !slot.isArrayAllocation() &&
         all_of(slot.users(), [&](const User *user) {
           if (const auto *store = dyn_cast<StoreInst>(user))
             return store->getValueOperand() != &slot &&
                    store->getValueOperand()->getType() == type;
           if (isa<BitCastInst>(user))
             return all_of(user->users(), isLifetimeMarker);
           return isa<LoadInst>(user) || isLifetimeMarker(user);
         });
}

/// Null for a jump, whose location can be that of the statement round it.
const DILocalScope *blockOf(const Instruction &item) {
  const DILocation *location = item.getDebugLoc();
  bool isJump = item.isTerminator() && !isa<CallBase>(item);
  return location && location->getLine() != 0 && !isJump ? location->getScope()
                                                         : nullptr;
}

bool encloses(const DIScope *outer, const DIScope *inner) {
  while (inner != outer && isa<DILexicalBlockBase>(inner))
    inner = inner->getScope();
  return inner == outer;
}

} // namespace

Variables::Variables(Function &function, const SourceGraph &graph,
                     const Roles &roles, SourceFiles &files)
    : roles(roles), files(files) {
  const DISubprogram *program = function.getSubprogram();
  hasFullInfo = program && program->getUnit()->getEmissionKind() ==
                               DICompileUnit::FullDebug;
  if (!hasFullInfo)
    return;
  Blocks hidden;
  for (const BasicBlock &block : function)
    if (const Region *region = roles.regionAt(*block.getTerminator()))
      hidden.insert(region->blocks.begin(), region->blocks.end());
  for (const Instruction &instruction : function.getEntryBlock())
    if (const auto *slot = dyn_cast<AllocaInst>(&instruction))
      if (const DILocalVariable *variable = variableIn(*slot);
          variable && !variable->isArtificial() && !variable->getName().empty())
        add(*slot, *variable, hidden);
  addEnds(graph);
}

ArrayRef<Access> Variables::at(const Instruction &item) const {
  auto found = accesses.find(&item);
  return found == accesses.end() ? ArrayRef<Access>() : found->second;
}

void Variables::add(const AllocaInst &slot, const DILocalVariable &variable,
                    const Blocks &hidden) {
  // No trace tells whether a store in one of the compiler's branches ran.
  bool isTracked =
      isPlainScalar(slot) && none_of(slot.users(), [&](const User *user) {
        const auto *store = dyn_cast<StoreInst>(user);
        return store && hidden.contains(store->getParent());
      });
  uint32_t index = table.size();
  table.push_back({variable.getName().str(), files.placeOf(variable),
                   variable.isParameter(), isTracked});
  if (!isTracked)
    return;
  if (isa<DILexicalBlockBase>(variable.getScope()))
    byBlock[variable.getScope()->getNonLexicalBlockFileScope()].push_back(
        index);
  for (const User *user : slot.users()) {
    if (!isa<LoadInst, StoreInst>(user))
      continue;
    const auto *step = cast<Instruction>(user);
    Access access{isa<LoadInst>(step) ? Access::Use : Access::Definition, index,
                  files.placeOf(step->getDebugLoc())};
    if (access.place.line == 0)
      access.place = table.back().place;
    if (roles.isCode(*step)) {
      accesses[step].push_back(access);
    } else if (isa<StoreInst>(step)) {
      // A handler's start stands for the binding of its parameter.
      for (const Instruction *handler : roles.handlers())
        if (handler->getParent() == step->getParent() &&
            !step->hasMetadata(LLVMContext::MD_annotation))
          accesses[handler].push_back(
              {Access::Definition, index, table.back().place});
    }
  }
}

/// Lifetime markers would say the same, but only when optimising.
void Variables::addEnds(const SourceGraph &graph) {
  if (byBlock.empty())
    return;
  for (const SourceNode &node : graph.nodes) {
    const DILocalScope *current = nullptr;
    for (const Item &item : node.items) {
      if (const DILocalScope *block = blockOf(*item.at)) {
        leave(current, *item.at);
        current = block;
      }
    }
    for (const SourceEdge &edge : node.edges) {
      const SourceNode *next = &graph.nodes[edge.to];
      if (next->items.empty() && !next->edges.empty())
        next = &graph.nodes[next->edges.front().to];
      auto first = find_if(next->items,
                           [](const Item &item) { return blockOf(*item.at); });
      if (first != next->items.end())
        leave(current, *first->at);
    }
  }
}

void Variables::leave(const DILocalScope *from, const Instruction &item) {
  const DILocalScope *to = blockOf(item);
  for (const DIScope *block = from;
       isa_and_nonnull<DILexicalBlockBase>(block) && !encloses(block, to);
       block = block->getScope()) {
    for (uint32_t variable : byBlock.lookup(block)) {
      SmallVectorImpl<Access> &list = accesses[&item];
      if (none_of(list, [&](const Access &access) {
            return access.variable == variable;
          }))
        list.push_back({Access::End, variable});
    }
  }
}

} // namespace covpath::pass
