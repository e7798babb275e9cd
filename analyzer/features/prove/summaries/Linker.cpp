// Says which definition each map means by a name, and who else can name it.
//
// The data can hold several programs, and old versions of a file. So a name
// means a definition only if each program that uses it has that one.

#include "prove/summaries/Linker.h"

#include "prove/Trust.h"
#include "source/Language.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace covpath::prove {
namespace {

using outline::Binding;

class Linker {
public:
  Linker(const store::Data &data, const graph::Project &project,
         const Outlines &outlines, Scope widest)
      : data(data), project(project), outlines(outlines), widest(widest),
        wrapped(wrappedFunctions(data)), symbols(linkage.symbols),
        images(data.maps.size(), BitVector(data.images.size())),
        marksExports(data.images.size()) {}

  Linkage run() {
    for (StringRef name : {"memcpy", "memmove", "memset"})
      linkage.hasOwnCopying |= wrapped.contains(name);
    findSuperseded();
    findImages();
    for (MapId map : data.maps.ids())
      addSymbols(map);
    linkage.hasOwnAllocator |= any_of(wrapped, [](StringRef name) {
      return ir::libcFunction(name).is(ir::LibcFunction::IsHook);
    });
    for (SymbolId id : symbols.ids())
      resolve(id);
    for (Symbol &symbol : symbols)
      seeThroughAlias(symbol);
    for (SymbolId id : symbols.ids())
      symbols[id].closedIn = scopeOf(id);
    openToOutsiders();
    return std::move(linkage);
  }

private:
  void findSuperseded() {
    const graph::Files &files = project.files;
    std::set<FileId> current;
    for (MapId map : data.maps.ids())
      if (files.isOutdated(map, 0) || files.outdatedHeader(map))
        superseded.insert(map);
      else
        current.insert(files.find(map, 0));
    std::erase_if(superseded, [&](MapId map) {
      return !current.contains(files.find(map, 0));
    });
  }

  /// Only those count whose maps are all at hand, and all the newest.
  void findImages() {
    for (auto [index, entry] : enumerate(data.images)) {
      std::vector<MapId> maps;
      for (const format::ImageEntry &module : entry.second.modules)
        if (auto map = data.mapsByHash.find(module.mapId);
            map != data.mapsByHash.end() && !superseded.contains(map->second))
          maps.push_back(map->second);
      if (maps.size() == entry.second.modules.size())
        for (MapId map : maps)
          images[map].set(index);
    }
  }

  void addSymbols(MapId map) {
    const format::Module &module = data.maps[map].module;
    StringMap<uint32_t> indexes;
    for (auto [index, function] : enumerate(module.functions))
      indexes[function.symbol] = index;
    linkage.firstSymbols.add(symbols.size());
    linkage.pathHashes.add(xxHash64(module.files.front().path));
    linkage.measured.emplace_back(module.functions.size());
    for (const outline::Symbol &stored : outlines.byMap[map].symbols) {
      SymbolId id = symbols.add({map, &stored});
      Symbol &symbol = symbols[id];
      uint32_t file = 0;
      if (auto found = indexes.find(stored.name); found != indexes.end()) {
        symbol.measured = found->second;
        linkage.measured[map][found->second] = id;
        file = module.functions[found->second].place.file;
      }
      symbol.isTest =
          project.besideProduct.contains(project.files.find(map, file));
      if (file != 0 && !source::isSource(module.files[file].path))
        inHeaders.insert(id);
      if (stored.binding == Binding::Undefined ||
          stored.binding == Binding::Local || superseded.contains(map))
        continue;
      definitions[stored.name].push_back(id);
      if (stored.binding != Binding::Shared &&
          (!symbol.isFunction() || stored.binding == Binding::Replaceable) &&
          ir::libcFunction(stored.name).is(ir::LibcFunction::IsHook)) {
        hooks.insert(id);
        linkage.hasOwnAllocator |= symbol.isFunction();
      }
      if (symbol.isTest || !symbol.measured)
        continue;
      linkage.isProgram |= stored.name == "main";
      if (stored.binding == Binding::Exported ||
          stored.binding == Binding::Replaceable)
        marksExports |= images[map];
    }
  }

  bool isTrusted(const Symbol &symbol) const {
    const outline::Symbol &stored = *symbol.stored;
    return stored.binding > Binding::Replaceable && !stored.isOpaque &&
           !hooks.contains(SymbolId(&symbol - symbols.data())) &&
           (stored.binding == Binding::Local || !wrapped.contains(stored.name));
  }

  void resolve(SymbolId id) {
    Symbol &symbol = symbols[id];
    const outline::Symbol &stored = *symbol.stored;
    if (isTrusted(symbol))
      symbol.definition = id;
    // Another copy of an inline function can run in this one's place.
    bool mayBeReplaced = stored.binding <= Binding::Replaceable ||
                         (stored.binding == Binding::Shared &&
                          symbol.measured && widest == Scope::Program);
    if (!mayBeReplaced || superseded.contains(symbol.map))
      return;
    auto found = definitions.find(stored.name);
    if (found == definitions.end()) {
      if (!stored.isOpaque && !stored.name.starts_with("llvm.") &&
          !wrapped.contains(stored.name) && symbol.isFunction())
        symbol.library = ir::libcFunction(stored.name);
      if (linkage.hasOwnAllocator &&
          !symbol.library.is(ir::LibcFunction::ReadOnly))
        symbol.library = {};
      return;
    }
    const BitVector &own = images[symbol.map];
    SmallVector<SymbolId> near;
    for (SymbolId other : found->second) {
      const BitVector &theirs = images[symbols[other].map];
      if (own.none() || own.anyCommon(theirs))
        near.push_back(other);
      if (other != id && (symbols[other].stored->binding > Binding::Shared ||
                          widest == Scope::Program))
        symbol.namesakes.push_back(other);
    }
    if (stored.binding == Binding::Undefined && !symbol.hasBody() &&
        near.size() == 1 && canRelyOn(symbols[near.front()], symbol)) {
      symbol.definition = near.front();
      symbol.namesakes.clear();
    }
  }

  /// A test's definition is a stand-in for one that the data lacks.
  bool canRelyOn(const Symbol &definition, const Symbol &use) const {
    return isTrusted(definition) && (!definition.isTest || use.isTest) &&
           BitVector(images[use.map]).reset(images[definition.map]).none();
  }

  /// A constructor's variant is often an alias of the other.
  void seeThroughAlias(Symbol &symbol) const {
    const Symbol *alias =
        symbol.definition ? &symbols[*symbol.definition] : nullptr;
    if (alias && alias->stored->kind == outline::Symbol::Alias) {
      symbol.definition.reset();
      if (!alias->stored->uses.empty())
        if (SymbolId target =
                linkage.symbolAt(alias->map, alias->stored->uses.front());
            isTrusted(symbols[target]))
          symbol.definition = target;
    }
  }

  std::optional<Scope> scopeOf(SymbolId id) const {
    const Symbol &symbol = symbols[id];
    const outline::Symbol &stored = *symbol.stored;
    if (symbol.definition != id || stored.isExposed ||
        (symbol.isTest && symbol.isFunction()))
      return std::nullopt;
    // Whoever includes a header can call its static functions.
    if (stored.binding == Binding::Local)
      return inHeaders.contains(id) ? wholeProgram() : Scope::Module;
    // The C library and the sanitizers call some functions by their names.
    if (!outlines.isComplete() || superseded.contains(symbol.map) ||
        stored.name == "main" || stored.name.starts_with("__") ||
        (stored.binding == Binding::Shared && !symbol.measured))
      return std::nullopt;
    // Where all is hidden, as in some static libraries, the interface is too.
    return stored.binding == Binding::Hidden &&
                   images[symbol.map].anyCommon(marksExports)
               ? Scope::Module
               : wholeProgram();
  }

  std::optional<Scope> wholeProgram() const {
    return linkage.isProgram && widest == Scope::Program
               ? std::optional(Scope::Program)
               : std::nullopt;
  }

  /// What the tests use is an interface, which others may use in other ways.
  /// That holds even for a static function, if no other code uses it.
  void openToOutsiders() {
    std::set<SymbolId> usedByTests, usedByProduct;
    for (SymbolId id : symbols.ids()) {
      const Symbol &user = symbols[id];
      if (!user.isFunction() && user.definition != id)
        exposeVariables(user);
      for (uint32_t index : user.stored->uses) {
        const Symbol &use = symbols[linkage.symbolAt(user.map, index)];
        for (SymbolId used : concat<const SymbolId>(
                 use.namesakes, use.definition ? ArrayRef(*use.definition)
                                               : ArrayRef<SymbolId>())) {
          std::optional<Scope> &scope = symbols[used].closedIn;
          if (!scope || used == id)
            continue;
          (user.isTest ? usedByTests : usedByProduct).insert(used);
          if (user.stored->isOpaque || use.stored->isExposed)
            scope.reset();
          else if (inHeaders.contains(id) && !symbols[used].isFunction())
            scope = wholeProgram();
        }
      }
    }
    for (SymbolId id : usedByTests)
      if (symbols[id].stored->binding != Binding::Local ||
          !usedByProduct.contains(id))
        symbols[id].closedIn.reset();
  }

  /// The accesses through a name that may mean several variables are not
  /// followed.
  void exposeVariables(const Symbol &use) {
    for (SymbolId other : use.namesakes)
      symbols[other].closedIn.reset();
  }

  const store::Data &data;
  const graph::Project &project;
  const Outlines &outlines;
  const Scope widest;
  const std::set<std::string, std::less<>> wrapped;
  Linkage linkage;
  IdVector<SymbolId, Symbol> &symbols;
  /// The data also has a newer version of their source.
  std::set<MapId> superseded;
  /// Each has a bit for each program or shared library.
  IdVector<MapId, BitVector> images;
  BitVector marksExports;
  StringMap<SmallVector<SymbolId, 1>> definitions;
  std::set<SymbolId> inHeaders, hooks;
};

} // namespace

Linkage link(const store::Data &data, const graph::Project &project,
             const Outlines &outlines, Scope widest) {
  return Linker(data, project, outlines, widest).run();
}

} // namespace covpath::prove
