// The versions of memory, and what a load yields in each.

#include "prove/Memory.h"

#include "prove/Trust.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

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
  return place.object && place.object->isPrivate;
}

bool isLocal(const Place &place) {
  return place.object && place.object->kind == Object::Local;
}

/// The optimiser may keep such a place in a register, and know it to be unset.
bool isPrivateLocal(const Place &place) {
  return isLocal(place) && isPrivate(place);
}

/// Two declarations may name one variable, and the linker's names for a section
/// point into all that it holds.
bool mayBeOneVariable(const GlobalVariable &a, const GlobalVariable &b) {
  auto hasOneName = [](const GlobalVariable &global) {
    return isFinal(global) && !global.hasSection();
  };
  if (a.getParent() == b.getParent())
    return !hasOneName(a) && !hasOneName(b);
  return !hasOneName(a) || !hasOneName(b) || a.getName() == b.getName();
}

bool mayOverlap(const Place &a, const Place &b) {
  if (a.root == b.root)
    return a.size == 0 || b.size == 0 || b.offset - a.offset < a.size ||
           a.offset - b.offset < b.size;
  if (a.object && a.object == b.object)
    return true;
  if (isPrivate(a) || isPrivate(b) || haveDistinctTypes(a.tag, b.tag))
    return false;
  if (!a.object || !b.object)
    return true;
  if (std::min(a.object->kind, b.object->kind) <= Object::Heap)
    return false;
  return !a.object->global || !b.object->global ||
         mayBeOneVariable(*a.object->global, *b.object->global);
}

/// Whether the place is in a local whose address no other code has yet.
bool isHiddenAt(const Place &place, ArrayRef<const Instruction *> position) {
  const Escapes *escapes = place.object ? place.object->escapes : nullptr;
  auto isOfOwner = [&](const Instruction *step) {
    return step->getFunction() == &escapes->function;
  };
  return escapes && any_of(position, isOfOwner) &&
         none_of(position, [&](const Instruction *step) {
           return isOfOwner(step) && escapes->by(*step);
         });
}

bool isReachedBy(const Effects &effects, const Place &place) {
  const Object *object = place.object;
  if (object && object->kind <= Object::Heap)
    return !object->isPrivate && effects.reach >= Effects::Escaped;
  if (object && object->symbol && effects.sets(*object->symbol))
    return true;
  if (isPrivate(place))
    return effects.reach >=
           (object->isUsedFromOutside ? Effects::Callbacks : Effects::Anything);
  if (effects.reach >= Effects::Escaped)
    return true;
  bool mayBeErrno = place.size == sizeof(int) && place.offset == 0;
  return !(object && object->symbol) &&
         (effects.setsOpenVariable || (effects.setsErrno && mayBeErrno));
}

const GlobalVariable *constantGlobalOf(const Place &place) {
  const GlobalVariable *global = place.object ? place.object->global : nullptr;
  return global && global->isConstant() && global->hasDefinitiveInitializer() &&
                 !global->hasSection() && isFinal(*global)
             ? global
             : nullptr;
}

/// Of a global. Null if that is not known.
const Constant *initialValueAt(const Place &place, Type &type) {
  const GlobalVariable &global = *place.object->global;
  if (place.root != place.object->address)
    return nullptr;
  const Constant *value = ConstantFoldLoadFromConst(
      const_cast<Constant *>(global.getInitializer()), &type,
      APInt(64, place.offset), global.getParent()->getDataLayout());
  return isa_and_nonnull<UndefValue>(value) ? nullptr : value;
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

Memory::Memory(logic::Terms &terms, ConstantReader valueOf)
    : terms(terms), valueOf(std::move(valueOf)) {
  unknown();
}

MemoryId Memory::add(Version version) {
  version.position = position;
  return versions.add(std::move(version));
}

MemoryId Memory::clobber(MemoryId version, const Effects &effects) {
  if (effects.reach == Effects::Listed && !effects.setsErrno &&
      effects.variables.empty())
    return version;
  return add(
      {.kind = Version::Clobber, .previous = version, .effects = &effects});
}

MemoryId Memory::clobber(MemoryId version) {
  static const Effects anything{Effects::Anything};
  return clobber(version, anything);
}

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
  unknowns.emplace_back(place, bits);
  mayBePoison |= poisonedPlaces.contains({place.root, place.offset});
  return {bits, mayBePoison ? terms.variable(1) : Term::False};
}

const Constant *Memory::constantAt(const Place &place, Type &type) const {
  return constantGlobalOf(place) ? initialValueAt(place, type) : nullptr;
}

/// An entry of a global's initial value, at an index that is not known.
Datum Memory::readTable(const Place &place) {
  const GlobalVariable &global = *place.object->global;
  const DataLayout &layout = global.getParent()->getDataLayout();
  uint64_t count = layout.getTypeAllocSize(global.getValueType()) / place.size;
  Term other = arbitrary(place, false).bits;
  if (count > maxEntries || !isPowerOf2_64(place.size))
    return {other};
  Type &type = *Type::getIntNTy(global.getContext(), 8 * place.size);
  Term offset = terms.apply(
      Op::Add, terms.without(place.root, place.object->address), place.offset);
  Term value = other, last = other;
  for (uint64_t index = count, changeCount = 0; index-- > 0;) {
    const Constant *entry = initialValueAt(
        {place.object->address, index * place.size, place.size, place.object},
        type);
    Term next = entry ? valueOf(*entry).bits : other;
    if (std::exchange(last, next) == next)
      continue;
    if (++changeCount > maxChanges)
      return {other};
    value = terms.ite(terms.apply(Op::ULess, offset, (index + 1) * place.size),
                      next, value);
  }
  Term isAligned =
      terms.apply(Op::Equal, terms.apply(Op::And, offset, place.size - 1), 0);
  return {terms.ite(isAligned, value, other)};
}

std::optional<Datum> Memory::readConstant(const Place &place) {
  return constantGlobalOf(place) ? std::optional(readInitialValue(place))
                                 : std::nullopt;
}

Datum Memory::readInitialValue(const Place &place) {
  if (const Constant *value = initialValueAt(
          place,
          *Type::getIntNTy(place.object->global->getContext(), 8 * place.size)))
    return valueOf(*value);
  auto [entry, isNew] =
      tableLoads.try_emplace({place.root, place.offset, place.size});
  if (isNew)
    entry->second = readTable(place);
  return entry->second;
}

Datum Memory::load(MemoryId version, const Place &place) {
  stepsLeft = maxSteps;
  guessesLeft = maxGuesses;
  unknowns.clear();
  std::optional<Datum> constant = readConstant(place);
  return constant ? *constant : find(version, place);
}

Datum Memory::find(MemoryId version, const Place &place) {
  std::tuple key{version, place.root, place.offset, place.size, place.tag};
  if (auto known = loads.find(key); known != loads.end())
    return known->second;
  Datum datum = stepsLeft == 0 ? arbitrary(place, isPrivateLocal(place))
                               : resolve(version, place);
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

/// A `char` may be any byte of a counter that the store steps, or none. That
/// byte changes by the step, by a carry, or not at all.
std::optional<Datum> Memory::readPastCounter(const Version &store,
                                             const Place &place) {
  if (store.kind != Version::Store || place.size != 1)
    return std::nullopt;
  auto [old, offset] = terms.splitOffset(store.datum.bits);
  int64_t step = SignExtend64(offset, terms.widthOf(old));
  if (step == 0 || !isInt<8>(step) || terms[old].isConstant())
    return std::nullopt;
  auto [before, beforeOffset] =
      terms.splitOffset(find(store.previous, store.places[0]).bits);
  step -= SignExtend64(beforeOffset, terms.widthOf(old));
  if (before != old || !isInt<8>(step))
    return std::nullopt;
  Term change = terms.constant(8, 0);
  for (int64_t other : {std::clamp<int64_t>(step, -1, 1), step})
    change = terms.ite(terms.variable(1), terms.constant(8, other), change);
  Datum byte = find(store.previous, place);
  return Datum{terms.apply(Op::Add, byte.bits, change), byte.poison};
}

/// The store may hit the place, a part of it, or none.
Datum Memory::readPast(const Version &store, const Place &place) {
  const Place &written = store.places[0];
  if (std::optional<Datum> byte = readPastCounter(store, place))
    return *byte;
  if (store.kind != Version::Store || !terms[store.datum.bits].isConstant() ||
      written.size != place.size || guessesLeft == 0) {
    Datum datum = arbitrary(place, isPrivateLocal(place));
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
      place.size == 1 ? store.datum : arbitrary(place, isPrivateLocal(place));
  return choose(terms, {isSame, isNear},
                {store.datum, torn, find(store.previous, place)});
}

bool Memory::mayChange(const Version &version, const Place &place) {
  auto reaches = [&](const Place &written) {
    return mayOverlap(written, place) &&
           (written.object || !isHiddenAt(place, version.position));
  };
  switch (version.kind) {
  case Version::Unknown:
  case Version::Merge:
    return true;
  case Version::Clobber:
    return isReachedBy(*version.effects, place) &&
           !isHiddenAt(place, version.position);
  case Version::Unset:
    // Only a dangling pointer could reach the object by another way.
    return place.object == version.places[0].object;
  case Version::Scramble:
    return any_of(version.places, reaches);
  default:
    return reaches(version.places[0]);
  }
}

MemoryId Memory::lastChange(MemoryId version, const Place &place) {
  if (constantGlobalOf(place))
    return MemoryId::Initial;
  if (auto known = changes.find({version, place.root}); known != changes.end())
    return known->second;
  const Version &latest = versions[version];
  MemoryId last = version;
  if (!mayChange(latest, place))
    last = lastChange(latest.previous, place);
  SmallVector<MemoryId> lasts;
  for (MemoryId merged : latest.merged)
    lasts.push_back(lastChange(merged, place));
  if (!lasts.empty() && all_equal(lasts))
    last = lasts.front();
  return changes[{version, place.root}] = last;
}

Datum Memory::resolve(MemoryId id, const Place &place) {
  --stepsLeft;
  const Version &version = versions[id];
  if (!mayChange(version, place))
    return find(version.previous, place);
  if (version.kind == Version::Merge) {
    SmallVector<Datum> values;
    for (MemoryId merged : version.merged)
      values.push_back(find(merged, place));
    return choose(terms, version.guards, values);
  }
  // From here on, loads of all types must agree.
  if (place.tag)
    return find(id, {place.root, place.offset, place.size, place.object});
  switch (version.kind) {
  case Version::Unknown:
    return id == MemoryId::Initial && place.object && place.object->isPristine
               ? readInitialValue(place)
               : arbitrary(place, isPrivateLocal(place));
  case Version::Clobber:
    return arbitrary(place, false);
  case Version::Unset:
    return {terms.variable(8 * place.size), Term::True};
  case Version::Scramble:
    return arbitrary(place,
                     isPrivateLocal(place) ||
                         any_of(version.places, [&](const Place &written) {
                           return written.mayGetPoison &&
                                  written.root == place.root &&
                                  mayOverlap(written, place);
                         }));
  default:
    return liesWithin(place, version.places[0]) ? readWritten(version, place)
                                                : readPast(version, place);
  }
}

} // namespace covpath::prove
