// The source of the functions that a reason names.

#include "prove/Sources.h"

#include "graph/Names.h"

using namespace llvm;

namespace covpath::prove {

const graph::Function &Sources::callerWith(uint64_t hash, FileId from) {
  auto [entry, isNew] = callers.try_emplace({hash, from});
  graph::Function &caller = entry->second;
  if (!isNew)
    return caller;
  const Linkage &linkage = summaries.linkage;
  if (byHash.empty())
    // An older version of a file can have the same function on other lines.
    for (bool isOld : {false, true})
      for (SymbolId id : linkage.symbols.ids())
        if (linkage[id].hasBody() &&
            files.isOutdated(linkage[id].map, 0) == isOld)
          byHash.try_emplace(linkage[id].stored->hash, id);
  auto found = byHash.find(hash);
  if (found == byHash.end())
    return caller;
  const Symbol &symbol = linkage[found->second];
  if (symbol.measured) {
    caller = graph::describeCopy(
        files, symbol.map,
        summaries.data.maps[symbol.map].module.functions[*symbol.measured],
        ignored);
    caller.copies = {{symbol.map, *symbol.measured}};
    if (FileId file = caller.location.file; file != from)
      caller.fileNames[file] = files[file].shown;
  }
  caller.symbol = symbol.stored->name;
  caller.name = graph::Name(caller.symbol).qualified;
  return caller;
}

const format::Function &
Sources::storedOf(const graph::Function &function) const {
  auto [map, index] = function.copies.front();
  return summaries.data.maps[map].module.functions[index];
}

const source::SourceText &Sources::textOf(FileId file) {
  files.loadText(file, ignored);
  return *files[file].text;
}

const std::map<std::string, Sources::Writes> &
Sources::calleesOf(const graph::Function &function) {
  const Linkage &linkage = summaries.linkage;
  std::optional<SymbolId> caller = summaries.symbolOf(function.copies.front());
  auto [entry, isNew] = callees.try_emplace(caller);
  if (!isNew || !caller)
    return entry->second;
  auto nameOf = [&](SymbolId id) {
    return graph::Name(linkage[id].stored->name).base;
  };
  std::set<SymbolId> seen;
  for (const outline::Call &call : linkage[*caller].stored->calls) {
    SymbolId callee = linkage.symbolAt(linkage[*caller].map, call.callee);
    if (call.kind == outline::Call::Indirect || !seen.insert(callee).second)
      continue;
    const Effects &effects = summaries[Scope::Function].effectsOf(callee);
    Writes &writes = entry->second[nameOf(callee)];
    for (unsigned variable : effects.variables)
      writes.variables.insert(nameOf(SymbolId{variable}));
    writes.toArgument |= !effects.parameters.empty();
    writes.argumentCount = call.arguments.size();
  }
  return entry->second;
}

/// A structure can take several arguments of the IR, or none.
std::string Sources::parameterName(const graph::Function &function,
                                   uint32_t index) const {
  std::optional<SymbolId> symbol =
      function.copies.empty() ? std::nullopt
                              : summaries.symbolOf(function.copies.front());
  std::vector<StringRef> names;
  if (symbol)
    for (const format::Variable &variable : storedOf(function).variables)
      if (variable.isParameter)
        names.emplace_back(variable.name);
  return index < names.size() &&
                 names.size() ==
                     summaries.linkage[*symbol].stored->parameters.size()
             ? fmt::format("`{}`", names[index])
             : "that argument";
}

} // namespace covpath::prove
