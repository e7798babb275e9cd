// Each function's effects pass to its callers until nothing changes.

#include "prove/summaries/Effects.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace covpath::prove {
namespace {

using outline::Extent, outline::Target;

/// With more places than this, a write counts for all that its parameter leads
/// to.
constexpr size_t maxPlaces = 16;

class EffectFinder {
public:
  EffectFinder(const Linkage &linkage, const ValueFlow &values)
      : linkage(linkage), values(values), all(linkage.symbols.size()) {}

  IdVector<SymbolId, Effects> run() {
    SetVector<SymbolId> work;
    for (SymbolId id : linkage.symbols.ids())
      if (!linkage[id].hasBody() || linkage[id].definition != id)
        all[id] = Effects::ofLibrary(linkage[id].library);
    for (SymbolId id : linkage.symbols.ids())
      if (linkage[id].hasBody() && linkage[id].definition == id) {
        addOwn(id);
        work.insert(id);
      }
    while (!work.empty()) {
      SymbolId callee = work.pop_back_val();
      const Effects effects = all[callee];
      for (auto [caller, call] : values.linksTo(callee))
        if (addCall(caller, *call, effects))
          work.insert(caller);
    }
    return std::move(all);
  }

private:
  void addOwn(SymbolId function) {
    const Symbol &symbol = linkage[function];
    const outline::Symbol &stored = *symbol.stored;
    all[function].setsErrno = stored.setsErrno;
    if (stored.doesAnything || (stored.copies && linkage.hasOwnCopying))
      all[function].reach = Effects::Anything;
    for (const Target &target : stored.writes)
      addWrite(function, target);
    for (const outline::Call &call : stored.calls) {
      SymbolId callee = linkage.symbolAt(symbol.map, call.callee);
      if (values.mayGoAnywhere(call))
        addCall(function, call,
                call.kind == outline::Call::Direct &&
                        !linkage[callee].definition
                    ? all[callee]
                    : Effects{Effects::Anything});
    }
  }

  bool addCall(SymbolId caller, const outline::Call &call,
               const Effects &effects) {
    // Nothing is known of a caller that can be replaced, whatever it does.
    if (linkage[caller].definition != caller)
      return false;
    bool hasGrown = all[caller].add(effects);
    forEachWrittenArgument(
        effects, call.targets.size(), [&](uint32_t index, Extent extent) {
          Target target = call.targets[index];
          extent.offset += target.extent.offset;
          target.extent =
              target.extent.size != 0 && extent.size != 0 ? extent : Extent();
          hasGrown |= addWrite(caller, target);
        });
    return hasGrown;
  }

  bool addWrite(SymbolId function, Target target) {
    Effects &effects = all[function];
    if (target.kind == Target::Local)
      return false;
    if (target.kind == Target::Parameter)
      return effects.reach == Effects::Listed && addParameter(effects, target);
    if (target.kind == Target::Variable) {
      const Symbol &use =
          linkage[linkage.symbolAt(linkage[function].map, target.index)];
      if (use.stored->kind == outline::Symbol::Constant)
        return false;
      if (use.definition &&
          linkage[*use.definition].stored->binding > outline::Binding::Shared) {
        effects.setsOpenVariable |= !values.isClosed(*use.definition);
        return effects.variables.test_and_set(
            static_cast<unsigned>(*use.definition));
      }
    }
    return effects.add({Effects::Escaped});
  }

  static bool addParameter(Effects &effects, Target target) {
    Target whole{Target::Parameter, target.index};
    if (is_contained(effects.parameters, whole) ||
        is_contained(effects.parameters, target))
      return false;
    if (effects.parameters.size() >= maxPlaces)
      target = whole;
    if (target == whole)
      erase_if(effects.parameters,
               [&](const Target &one) { return one.index == target.index; });
    effects.parameters.push_back(target);
    return true;
  }

  const Linkage &linkage;
  const ValueFlow &values;
  IdVector<SymbolId, Effects> all;
};

} // namespace

Effects Effects::ofLibrary(ir::LibcFunction function) {
  using enum ir::LibcFunction::Trait;
  if (function.is(ReadOnly))
    return {};
  if (function.is(UsesStreams))
    return {Callbacks};
  if (!function.is(OnlySetsErrno) && !function.is(WritesArguments))
    return {Anything};
  bool copies = is_contained({ir::LibcFunction::Copy, ir::LibcFunction::Fill},
                             function.operation);
  Effects effects{Listed, !copies};
  if (function.is(WritesArguments))
    effects.parameters.push_back(
        {Target::Parameter, copies ? 0 : anyParameter});
  return effects;
}

bool Effects::add(const Effects &other) {
  bool hasGrown = other.reach > reach || (other.setsErrno && !setsErrno);
  reach = std::max(reach, other.reach);
  setsErrno |= other.setsErrno;
  setsOpenVariable |= other.setsOpenVariable;
  if (reach != Listed)
    parameters.clear();
  return (variables |= other.variables) || hasGrown;
}

void forEachWrittenArgument(
    const Effects &effects, size_t argumentCount,
    function_ref<void(uint32_t, const Extent &)> visit) {
  for (const Target &target : effects.parameters)
    for (uint32_t index = 0; index < argumentCount; ++index)
      if (target.index == index || target.index == Effects::anyParameter)
        visit(index, target.extent);
}

IdVector<SymbolId, Effects> findEffects(const Linkage &linkage,
                                        const ValueFlow &values) {
  return EffectFinder(linkage, values).run();
}

} // namespace covpath::prove
