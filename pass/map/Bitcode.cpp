// Saves a module for the prover, before it gets its probes.

#include "map/Bitcode.h"

#include "format/Anchors.h"
#include "source/CompileCommand.h"
#include "support/Compat.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;

namespace covpath::pass {
namespace {

using Anchors =
    std::map<std::pair<Instruction *, StringRef>, SmallVector<uint32_t, 2>>;

void addAnchors(const SourceGraph &graph, Anchors &anchors) {
  for (auto [id, node] : indexed(graph.nodes)) {
    if (node.items.empty())
      continue;
    anchors[{node.items.front().at, format::nodeAnchor}].push_back(id);
    for (auto [index, edge] : indexed(node.edges)) {
      if (!graph.nodes[edge.to].items.empty())
        continue;
      SmallVector<Exit, 1> exits = edge.outcome.exits;
      if (exits.empty())
        exits.push_back({node.items.back().at, static_cast<unsigned>(index)});
      for (const Exit &exit : exits)
        anchors[{exit.terminator, format::edgeAnchor}].append(
            {exit.successor, edge.to});
    }
  }
}

/// A path becomes absolute, unless it is a header's name that only the include
/// folders explain.
MDNode *describeCommand(const Module &module) {
  LLVMContext &context = module.getContext();
  bool isCxx = sys::path::extension(module.getSourceFileName()) != ".c";
  SmallVector<Metadata *> words;
  for (const auto &[option, value, isPath] : compileFlags(isCxx)) {
    SmallString<128> path;
    bool isFound = isPath && !sys::fs::real_path(value, path);
    words.push_back(
        MDString::get(context, option + (isFound ? std::string(path) : value)));
  }
  return MDNode::get(context, words);
}

} // namespace

std::string writeBitcode(Module &module,
                         ArrayRef<std::pair<Function *, Plan>> plans,
                         const std::optional<ModuleSites> &sites) {
  Anchors anchors;
  for (const auto &[function, plan] : plans) {
    addAnchors(plan.graph, anchors);
    for (auto [formula, jump] : zip(plan.description.formulas, plan.lastJumps))
      if (jump)
        anchors[{jump, format::operandAnchor}] = {
            formula.conditions.front().node};
  }
  if (sites)
    for (const std::vector<SiteCode> &code : sites->code)
      for (auto [index, site] : indexed(code))
        anchors[{site.at, format::siteAnchor}].push_back(index);
  LLVMContext &context = module.getContext();
  // The kinds are numbered by first use, which must not depend on addresses.
  for (StringRef kind : {format::nodeAnchor, format::edgeAnchor,
                         format::siteAnchor, format::operandAnchor})
    context.getMDKindID(kind);
  for (const auto &[place, numbers] : anchors) {
    SmallVector<Metadata *, 2> operands;
    for (uint32_t number : numbers)
      operands.push_back(ConstantAsMetadata::get(
          ConstantInt::get(Type::getInt32Ty(context), number)));
    place.first->setMetadata(place.second, MDNode::get(context, operands));
  }
  NamedMDNode *flags = module.getOrInsertNamedMetadata(format::compileFlags);
  flags->addOperand(describeCommand(module));
  SmallVector<Metadata *> words;
  for (const std::string &word : codeFlags())
    words.push_back(MDString::get(context, word));
  NamedMDNode *code = module.getOrInsertNamedMetadata(format::codeFlags);
  code->addOperand(MDNode::get(context, words));

  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  for (auto [instruction, kind] : make_first_range(anchors))
    instruction->setMetadata(kind, nullptr);
  flags->eraseFromParent();
  code->eraseFromParent();
  return bitcode;
}

} // namespace covpath::pass
