// The versions of memory, and what a load yields in each.

#include "prove/Memory.h"

#include "prove/Program.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using covpath::logic::Op;

namespace covpath::prove {
namespace {

/// How many versions one load may look at.
constexpr unsigned maxSteps = 1000;
/// How many stores that may or may not overlap it one load looks past.
constexpr unsigned maxGuesses = 2;
/// A constant table is modelled up to this many entries, and changes of value.
constexpr uint64_t maxEntries = 1024, maxChanges = 32;

bool isPrivate(const Place &place) {
  return place.object && place.object->kind == Object::PrivateLocal;
}

bool isLocal(const Place &place) {
  return place.object && place.object->kind <= Object::Local;
}

bool mayOverlap(const Place &a, const Place &b) {
  if (a.root == b.root)
    return a.size == 0 || b.size == 0 || b.offset - a.offset < a.size ||
           a.offset - b.offset < b.size;
  if (!a.object || !b.object)
    return !isPrivate(a) && !isPrivate(b);
  if (a.object == b.object)
    return true;
  if (isLocal(a) || isLocal(b))
    return false;
  // Two declarations may name one variable, and the linker's names for a
  // section point into all that it holds.
  auto hasOneName = [](const GlobalVariable &global) {
    return isFinal(global) && !global.hasSection();
  };
  return !a.object->global || !b.object->global ||
         (!hasOneName(*a.object->global) && !hasOneName(*b.object->global));
}

const GlobalVariable *constantGlobalOf(const Place &place) {
  const GlobalVariable *global = place.object ? place.object->global : nullptr;
  return global && global->isConstant() && global->hasDefinitiveInitializer() &&
                 !global->hasSection() && isFinal(*global)
             ? global
             : nullptr;
}

bool liesWithin(const Place &part, const Place &whole) {
  return part.root == whole.root && part.size <= whole.size &&
         part.offset - whole.offset <= whole.size - part.size;
}

} // namespace

Datum choose(logic::Terms &terms, ArrayRef<Term> guards,
             ArrayRef<Datum> values) {
  Datum result = values.back();
  for (size_t index = values.size() - 1; index-- > 0;)
    result = {terms.ite(guards[index], values[index].bits, result.bits),
              terms.ite(guards[index], values[index].poison, result.poison)};
  return result;
}

Memory::Memory(logic::Terms &terms) : terms(terms) { unknown(); }

void Memory::addObject(Term address, Object object) {
  object.address = address;
  objectByRoot[address] = &objects.emplace_back(object);
}

void Memory::derive(Term address, Term base) {
  if (const Object *object = placeOf(base, 0).object)
    objectByRoot.try_emplace(terms.splitOffset(address).first, object);
}

Place Memory::placeOf(Term address, uint64_t size) {
  auto [root, offset] = terms.splitOffset(address);
  return {root, offset, size, objectByRoot.lookup(root)};
}

MemoryId Memory::store(MemoryId version, const Place &place, Datum datum) {
  if (datum.poison != Term::False)
    poisonedPlaces.insert({place.root, place.offset});
  return add({Version::Store, version, {place}, datum});
}

MemoryId Memory::fill(MemoryId version, const Place &place, Datum byte) {
  return add({Version::Fill, version, {place}, byte});
}

MemoryId Memory::copy(MemoryId version, const Place &to, const Place &from) {
  return add({Version::Copy, version, {to, from}});
}

MemoryId Memory::scramble(MemoryId version, std::vector<Place> places) {
  return places.empty() ? version
                        : add({Version::Scramble, version, std::move(places)});
}

MemoryId Memory::unset(MemoryId version, const Place &place) {
  return add({Version::Unset, version, {place}});
}

MemoryId Memory::merge(ArrayRef<Term> guards, ArrayRef<MemoryId> merged) {
  return all_equal(merged) ? merged.front()
                           : add({Version::Merge, {}, {}, {}, guards, merged});
}

Datum Memory::arbitrary(const Place &place, bool mayBePoison) {
  Term bits = terms.variable(8 * place.size);
  mayBePoison |= poisonedPlaces.contains({place.root, place.offset});
  return {bits, mayBePoison ? terms.variable(1) : Term::False};
}

const Constant *Memory::constantAt(const Place &place, Type &type) const {
  const GlobalVariable *global = constantGlobalOf(place);
  if (!global || place.root != place.object->address)
    return nullptr;
  return ConstantFoldLoadFromConst(
      const_cast<Constant *>(global->getInitializer()), &type,
      APInt(64, place.offset), global->getParent()->getDataLayout());
}

/// An entry of a constant global, at an index that is not known.
Datum Memory::readTable(const Place &place) {
  const GlobalVariable &global = *place.object->global;
  const DataLayout &layout = global.getParent()->getDataLayout();
  uint64_t count = layout.getTypeAllocSize(global.getValueType()) / place.size;
  Term other = find(MemoryId::Initial, place).bits;
  if (count > maxEntries || !isPowerOf2_64(place.size))
    return {other};
  Type &type = *Type::getIntNTy(global.getContext(), 8 * place.size);
  Term offset = terms.apply(
      Op::Add, terms.without(place.root, place.object->address), place.offset);
  Term value = other, last = other;
  for (uint64_t index = count, changes = 0; index-- > 0;) {
    const auto *entry = dyn_cast_or_null<ConstantInt>(constantAt(
        {place.object->address, index * place.size, place.size, place.object},
        type));
    Term next =
        entry ? terms.constant(8 * place.size, entry->getZExtValue()) : other;
    if (std::exchange(last, next) == next)
      continue;
    if (++changes > maxChanges)
      return {other};
    value = terms.ite(terms.apply(Op::ULess, offset, (index + 1) * place.size),
                      next, value);
  }
  Term isAligned =
      terms.apply(Op::Equal, terms.apply(Op::And, offset, place.size - 1), 0);
  return {terms.ite(isAligned, value, other)};
}

std::optional<Datum> Memory::readConstant(const Place &place) {
  const GlobalVariable *global = constantGlobalOf(place);
  if (!global)
    return std::nullopt;
  if (const auto *value = dyn_cast_or_null<ConstantInt>(constantAt(
          place, *Type::getIntNTy(global->getContext(), 8 * place.size))))
    return Datum{terms.constant(8 * place.size, value->getZExtValue())};
  auto [entry, isNew] =
      tableLoads.try_emplace({place.root, place.offset, place.size});
  if (isNew)
    entry->second = readTable(place);
  return entry->second;
}

Datum Memory::load(MemoryId version, const Place &place) {
  stepsLeft = maxSteps;
  guessesLeft = maxGuesses;
  std::optional<Datum> constant = readConstant(place);
  return constant ? *constant : find(version, place);
}

Datum Memory::find(MemoryId version, const Place &place) {
  std::tuple key{version, place.root, place.offset, place.size};
  if (auto known = loads.find(key); known != loads.end())
    return known->second;
  Datum datum = stepsLeft == 0 ? arbitrary(place, isPrivate(place))
                               : resolve(versions[version], place);
  return loads[key] = datum;
}

/// The version writes all of `place`.
Datum Memory::readWritten(const Version &version, const Place &place) {
  uint64_t skipped = place.offset - version.places[0].offset;
  unsigned width = 8 * place.size;
  Datum datum = version.datum;
  if (version.kind == Version::Store)
    return {terms.resize(terms.apply(Op::LShr, datum.bits, 8 * skipped), width),
            datum.poison};
  if (version.kind == Version::Fill)
    return {
        terms.apply(Op::Mul, terms.resize(datum.bits, width), UINT64_MAX / 255),
        datum.poison};
  Place source = version.places[1];
  source.offset += skipped;
  source.size = place.size;
  std::optional<Datum> constant = readConstant(source);
  return constant ? *constant : find(version.previous, source);
}

/// The store may hit the place, a part of it, or none.
Datum Memory::readPast(const Version &store, const Place &place) {
  const Place &written = store.places[0];
  if (store.kind != Version::Store || !terms[store.datum.bits].isConstant() ||
      written.size != place.size || guessesLeft == 0) {
    Datum datum = arbitrary(place, isPrivate(place));
    // A local may still be unset.
    if (isLocal(place))
      datum.poison =
          terms.either(datum.poison, find(store.previous, place).poison);
    return datum;
  }
  --guessesLeft;
  Term distance =
      terms.apply(Op::Add, terms.apply(Op::Sub, written.root, place.root),
                  written.offset - place.offset);
  Term isSame = terms.apply(Op::Equal, distance, 0);
  Term isNear =
      terms.apply(Op::ULess, terms.apply(Op::Add, distance, place.size - 1),
                  2 * place.size - 1);
  Datum torn =
      place.size == 1 ? store.datum : arbitrary(place, isPrivate(place));
  return choose(terms, {isSame, isNear},
                {store.datum, torn, find(store.previous, place)});
}

Datum Memory::resolve(const Version &version, const Place &place) {
  --stepsLeft;
  auto overlaps = [&](const Place &written) {
    return mayOverlap(written, place);
  };
  switch (version.kind) {
  case Version::Unknown:
    return arbitrary(place, isPrivate(place));
  case Version::Clobber:
    return isPrivate(place) ? find(version.previous, place)
                            : arbitrary(place, false);
  case Version::Merge: {
    SmallVector<Datum> values;
    for (MemoryId merged : version.merged)
      values.push_back(find(merged, place));
    return choose(terms, version.guards, values);
  }
  case Version::Unset:
    // Only a dangling pointer could reach the object by another way.
    if (place.object != version.places[0].object)
      return find(version.previous, place);
    return {terms.variable(8 * place.size), Term::True};
  case Version::Scramble:
    if (none_of(version.places, overlaps))
      return find(version.previous, place);
    // The optimiser may keep such a place in a register, and reason about it.
    return arbitrary(
        place,
        isPrivate(place) || any_of(version.places, [&](const Place &written) {
          return written.mayGetPoison && written.root == place.root &&
                 overlaps(written);
        }));
  default:
    if (liesWithin(place, version.places[0]))
      return readWritten(version, place);
    return overlaps(version.places[0]) ? readPast(version, place)
                                       : find(version.previous, place);
  }
}

} // namespace covpath::prove
