// The versions of memory, and what a load yields in each.
//
// A load looks back for the write that decides it. Where it loses track, it
// yields a new variable, the same for each load of that address.

#pragma once

#include "ir/Arithmetic.h"

#include "llvm/ADT/DenseSet.h"

#include <deque>
#include <map>

namespace llvm {
class Constant;
class GlobalVariable;
class Type;
} // namespace llvm

namespace covpath::prove {

using ir::Datum;
using ir::widthOf;
using logic::Term;

/// The first of `values` whose guard holds, or else the last.
Datum choose(logic::Terms &terms, ArrayRef<Term> guards,
             ArrayRef<Datum> values);

/// What an address is known to point into.
struct Object {
  enum Kind : uint8_t { PrivateLocal, Local, Global, Argument };
  Kind kind;
  const llvm::GlobalVariable *global = nullptr;
  Term address{};
};

/// Some bytes. A size of 0 is not known.
struct Place {
  Term root;
  uint64_t offset, size;
  const Object *object;
  bool mayGetPoison = false; ///< When it is scrambled.
};

enum class MemoryId : uint32_t { Initial };

class Memory {
public:
  explicit Memory(logic::Terms &terms);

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
  /// Anything that has escaped may have changed.
  MemoryId clobber(MemoryId version) {
    return add({Version::Clobber, version});
  }
  MemoryId unknown() { return add({Version::Unknown}); }
  MemoryId merge(ArrayRef<Term> guards, ArrayRef<MemoryId> versions);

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
  };

  MemoryId add(Version version) { return versions.add(std::move(version)); }
  Datum find(MemoryId version, const Place &place);
  Datum resolve(const Version &version, const Place &place);
  Datum readWritten(const Version &version, const Place &place);
  Datum readPast(const Version &store, const Place &place);
  Datum readTable(const Place &place);
  std::optional<Datum> readConstant(const Place &place);
  Datum arbitrary(const Place &place, bool mayBePoison);

  logic::Terms &terms;
  IdVector<MemoryId, Version> versions;
  std::deque<Object> objects;
  llvm::DenseMap<Term, const Object *> objectByRoot;
  llvm::DenseMap<std::tuple<Term, uint64_t, uint64_t>, Datum> tableLoads;
  llvm::DenseMap<std::tuple<MemoryId, Term, uint64_t, uint64_t>, Datum> loads;
  /// Where the result of an overflow has been stored. The optimiser may know
  /// that it is still there, even where a load here has lost track.
  llvm::DenseSet<std::pair<Term, uint64_t>> poisonedPlaces;
  unsigned stepsLeft = 0, guessesLeft = 0;
};

} // namespace covpath::prove
