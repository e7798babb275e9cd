// Spreads a change through what has no probes.

#include "versions/Ripples.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace covpath::versions {
namespace {

/// A measured function's code counts node by node, and so not here.
uint64_t outlineOf(const Symbol &symbol) {
  return symbol.function ? 1 : symbol.hash;
}

std::vector<uint64_t> hashesOf(const Digest &digest, ArrayRef<SymbolId> ids) {
  std::vector<uint64_t> hashes;
  for (SymbolId id : ids)
    hashes.push_back(digest.symbols[id].function
                         ? xxHash64(digest.symbols[id].name)
                         : digest.symbols[id].hash);
  return hashes;
}

} // namespace

std::string changedText(const std::string &symbol) {
  return shownName(symbol) + " changed";
}

void addRedefinitions(ArrayRef<const Digest *> before,
                      ArrayRef<const Digest *> after, SharedCauses &shared) {
  struct Definitions {
    std::array<std::multiset<uint64_t>, 2> single;
    std::array<std::set<uint64_t>, 2> copies;
    bool isVariable = false;
  };
  std::map<StringRef, Definitions> byName;
  for (auto [side, digests] : enumerate(std::array{before, after})) {
    for (const Digest *digest : digests) {
      for (const Symbol &symbol : digest->symbols) {
        if (symbol.hash == 0 || symbol.scope < Symbol::Inline)
          continue;
        Definitions &all = byName[symbol.name];
        all.isVariable = symbol.isVariable;
        if (symbol.scope == Symbol::Inline)
          all.copies[side].insert(outlineOf(symbol));
        else
          all.single[side].insert(outlineOf(symbol));
      }
    }
  }
  for (const auto &[name, all] : byName) {
    // Copies of inline code come and go with their uses.
    bool hasOtherCopies = !all.copies[0].empty() && !all.copies[1].empty() &&
                          all.copies[0] != all.copies[1];
    if (all.single[0] == all.single[1] && !hasOtherCopies)
      continue;
    std::string cause = changedText(name.str());
    shared.try_emplace(name, cause);
    if (all.isVariable && !all.single[0].empty())
      shared.try_emplace("dlsym", cause);
  }
}

void spread(const Digest &digest, Causes &causes) {
  IdVector<SymbolId, std::vector<SymbolId>> users(digest.symbols.size());
  std::vector<SymbolId> reached;
  for (SymbolId id : digest.symbols.ids()) {
    if (!causes[id].empty())
      reached.push_back(id);
    if (!digest.symbols[id].function)
      for (SymbolId used : digest.symbols[id].uses)
        users[used].push_back(id);
  }
  for (size_t next = 0; next < reached.size(); ++next) {
    for (SymbolId user : users[reached[next]]) {
      if (causes[user].empty()) {
        causes[user] = causes[reached[next]];
        reached.push_back(user);
      }
    }
  }
}

Causes causesIn(const Digest &before, const Digest &after,
                const SharedCauses &shared, const Digest *leftBehind) {
  Causes causes(before.symbols.size());
  for (auto [symbol, cause] : zip(before.symbols, causes)) {
    if (symbol.scope >= Symbol::Inline)
      cause = shared.lookup(symbol.name);
    if (symbol.scope == Symbol::Unnamed || !cause.empty())
      continue;
    const Symbol *now = after.definition(symbol.name);
    bool isStatic = now && now->scope == Symbol::File;
    if (symbol.scope != Symbol::File
            ? isStatic
            : !isStatic || outlineOf(*now) != outlineOf(symbol) ||
                  (leftBehind && leftBehind->definition(symbol.name)))
      cause = changedText(symbol.name);
  }
  spread(before, causes);
  return causes;
}

std::string startupCause(const Digest &before, const Digest &after,
                         const Causes &causes, StringRef file) {
  auto differ = [](const std::string &a, const std::string &b) {
    return !a.empty() && !b.empty() && a != b;
  };
  if (differ(before.compiler, after.compiler))
    return fmt::format("the compiler of {} changed", file);
  if (differ(before.flags, after.flags))
    return fmt::format("the compiler flags of {} changed from {} to {}", file,
                       before.flags, after.flags);
  if (before.assembly != after.assembly)
    return fmt::format("the assembly code of {} changed", file);
  if (hashesOf(before, before.starters) != hashesOf(after, after.starters) ||
      before.priorities != after.priorities)
    return fmt::format("the static initialisers of {} changed", file);
  for (SymbolId id : before.starters)
    if (!causes[id].empty())
      return causes[id];
  return "";
}

Causes reregisteredIn(const Digest &before, const Digest &after,
                      const Causes &causes) {
  Causes found(before.symbols.size());
  std::vector<uint64_t> hashes = hashesOf(after, after.registrations);
  llvm::sort(hashes);
  for (SymbolId registration : before.registrations) {
    const std::string &cause = causes[registration];
    if (cause.empty() &&
        binary_search(hashes, before.symbols[registration].hash))
      continue;
    SetVector<SymbolId> reached;
    reached.insert(registration);
    for (size_t next = 0; next < reached.size(); ++next) {
      const Symbol &symbol = before.symbols[reached[next]];
      if (!symbol.function)
        reached.insert(symbol.uses.begin(), symbol.uses.end());
      else if (!isFrameworkSymbol(symbol.name))
        found[reached[next]] = cause.empty() ? changedText(symbol.name) : cause;
    }
  }
  return found;
}

} // namespace covpath::versions
