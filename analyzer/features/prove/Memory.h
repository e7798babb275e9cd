// The versions of memory, and what a load yields in each.
//
// A load looks back for the write that decides it. Where it loses track, it
// yields a new variable, the same for each load of that address.

#pragma once

#include "ir/Arithmetic.h"
#include "prove/Pointers.h"
#include "prove/summaries/Effects.h"

#include "llvm/ADT/DenseSet.h"

#include <deque>
#include <map>

namespace covpath::prove {

using ir::Datum;
using ir::widthOf;
using logic::Term;

/// The first of `values` whose guard holds, or else the last.
Datum choose(logic::Terms &terms, ArrayRef<Term> guards,
             ArrayRef<Datum> values);

/// What an address is known to point into.
struct Object {
  enum Kind : uint8_t { Local, Heap, Global, Function, Argument };
  Kind kind;
  const Escapes *escapes = nullptr; ///< Of a local.
  const llvm::GlobalVariable *global = nullptr;
  std::optional<SymbolId> symbol; ///< Of a function or a global.
  /// No pointer leads to it, except where its name is used.
  bool isPrivate = false;
  bool isUsedFromOutside =
      true;                ///< Of a private global, as `Knowledge` has it.
  bool isPristine = false; ///< The model starts with its initial value.
  Term address{};
};

/// Some bytes. A size of 0 is not known.
struct Place {
  Term root;
  uint64_t offset, size;
  const Object *object;
  bool mayGetPoison = false;         ///< When it is scrambled.
  const llvm::MDNode *tag = nullptr; ///< Of its type, if the access has one.
};

enum class MemoryId : uint32_t { Initial };

class Memory {
public:
  using ConstantReader = std::function<Datum(const llvm::Constant &)>;

  Memory(logic::Terms &terms, ConstantReader valueOf);

  /// The instruction at which each call that is under way stands, the outermost
  /// first. Each new version takes note of it.
  SmallVector<const llvm::Instruction *, 4> position;
  /// The new variables that the latest `load` has made, and their places.
  std::vector<std::pair<Place, Term>> unknowns;

  void addObject(Term address, Object object);
  /// Says that `address` lies in the same object as `base`.
  void derive(Term address, Term base);
  Place placeOf(Term address, uint64_t size);

  /// What a constant global holds there; null if that is not known.
  const llvm::Constant *constantAt(const Place &place, llvm::Type &type) const;

  /// The datum has 8 bits for each byte.
  Datum load(MemoryId version, const Place &place);
  MemoryId store(MemoryId version, const Place &place, Datum datum);
  MemoryId fill(MemoryId version, const Place &place, Datum byte);
  MemoryId copy(MemoryId version, const Place &to, const Place &from);
  /// The places may have been written any number of times, with anything.
  MemoryId scramble(MemoryId version, std::vector<Place> places);
  /// The place holds what was never set.
  MemoryId unset(MemoryId version, const Place &place);
  /// It leaves out the parameters of the effects, which must outlive it.
  MemoryId clobber(MemoryId version, const Effects &effects);
  /// Code that is not known has run.
  MemoryId clobber(MemoryId version);
  MemoryId unknown() { return add({Version::Unknown}); }
  MemoryId merge(ArrayRef<Term> guards, ArrayRef<MemoryId> versions);

  /// The earliest version in which a place of unknown size is sure to hold what
  /// it does in this one.
  MemoryId lastChange(MemoryId version, const Place &place);

private:
  struct Version {
    enum Kind : uint8_t {
      Unknown,
      Clobber,
      Store,
      Fill,
      Copy,
      Scramble,
      Unset,
      Merge
    };
    Kind kind;
    MemoryId previous{};
    std::vector<Place> places; ///< What it writes; then what a copy reads.
    Datum datum{};
    std::vector<Term> guards;
    std::vector<MemoryId> merged;
    const Effects *effects = nullptr;
    SmallVector<const llvm::Instruction *, 4> position;
  };

  MemoryId add(Version version);
  static bool mayChange(const Version &version, const Place &place);
  Datum find(MemoryId version, const Place &place);
  Datum resolve(MemoryId id, const Place &place);
  Datum readWritten(const Version &version, const Place &place);
  std::optional<Datum> readPastCounter(const Version &store,
                                       const Place &place);
  Datum readPast(const Version &store, const Place &place);
  Datum readTable(const Place &place);
  std::optional<Datum> readConstant(const Place &place);
  Datum readInitialValue(const Place &place);
  Datum arbitrary(const Place &place, bool mayBePoison);

  logic::Terms &terms;
  ConstantReader valueOf;
  IdVector<MemoryId, Version> versions;
  std::deque<Object> objects;
  llvm::DenseMap<Term, const Object *> objectByRoot;
  llvm::DenseMap<std::tuple<Term, uint64_t, uint64_t>, Datum> tableLoads;
  llvm::DenseMap<
      std::tuple<MemoryId, Term, uint64_t, uint64_t, const llvm::MDNode *>,
      Datum>
      loads;
  llvm::DenseMap<std::pair<MemoryId, Term>, MemoryId> changes;
  /// Where the result of an overflow has been stored. The optimiser may know
  /// that it is still there, even where a load here has lost track.
  llvm::DenseSet<std::pair<Term, uint64_t>> poisonedPlaces;
  unsigned stepsLeft = 0, guessesLeft = 0;
};

} // namespace covpath::prove
