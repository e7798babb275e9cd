// What the memory of a real run holds, as terms.

#include "testgen/search/symbolic/ShadowMemory.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using covpath::logic::Op;

namespace covpath::testgen {
namespace {

constexpr uint64_t maxCopySize = 1 << 12, maxTableEntries = 1 << 9;
/// Beyond the addresses of a process, and those that DenseMap reserves.
constexpr uint64_t noAddress = uint64_t{1} << 48;

} // namespace

ShadowMemory::ShadowMemory(const Runner &runner, PathCondition &pathCondition)
    : pathCondition(pathCondition), terms(pathCondition.terms),
      layout(runner.code().module->getDataLayout()) {
  for (auto [block, held] : zip(runner.shared().blocks, runner.contents())) {
    if (!held.owner)
      continue;
    uint64_t size = block.size;
    if (held.owner->isPointer(Shape::Terminated) && !held.owner->isWritable())
      size = std::max(size, maxLength);
    regions[block.address] = {size, &held, nullptr};
    inputAddresses[held.path] = block.address;
  }
  for (auto [address, global] :
       zip(runner.shared().globals, runner.code().globals)) {
    globalAddresses[global] = address;
    if (global->isConstant())
      regions[address] = {layout.getTypeAllocSize(global->getValueType()),
                          nullptr, global};
  }
}

const ShadowMemory::Regions::value_type *
ShadowMemory::regionAt(uint64_t address) const {
  auto after = regions.upper_bound(address);
  if (after == regions.begin() ||
      address - std::prev(after)->first >= std::prev(after)->second.size)
    return nullptr;
  return &*std::prev(after);
}

std::optional<uint64_t>
ShadowMemory::addressOf(const Constant &constant) const {
  APInt offset(64, 0);
  auto found = globalAddresses.find(
      constant.stripAndAccumulateConstantOffsets(layout, offset, true));
  if (found == globalAddresses.end())
    return std::nullopt;
  return found->second + offset.getZExtValue();
}

std::optional<Term> ShadowMemory::nullnessOf(Term pointer) const {
  auto found = nullness.find(pointer);
  return found == nullness.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Term> ShadowMemory::readConstant(const GlobalVariable &global,
                                               uint64_t offset, uint64_t size) {
  const auto *number = dyn_cast_or_null<ConstantInt>(
      ConstantFoldLoadFromConst(const_cast<Constant *>(global.getInitializer()),
                                IntegerType::get(global.getContext(), 8 * size),
                                APInt(64, offset), layout));
  if (!number)
    return std::nullopt;
  return terms.constant(8 * size, number->getZExtValue());
}

/// One of the words of a pointer or a container.
std::optional<Term>
ShadowMemory::wordOf(const Slot &type, const ValuePath &path, uint64_t index) {
  auto block = inputAddresses.find(path);
  Term start =
      terms.constant(64, block == inputAddresses.end() ? 1 : block->second);
  if (type.kind == DataType::Pointer && type->reference().empty()) {
    Term isNull = pathCondition.variables.isNull(path);
    Term pointer = terms.ite(isNull, terms.constant(64, 0), start);
    nullness[pointer] = isNull;
    return pointer;
  }
  if (index == (type.kind == DataType::View ? 1 : 0))
    return start;
  if (index > 1 || type.element().kind == DataType::Bool)
    return std::nullopt;
  Term length = pathCondition.variables.length(path);
  if (type.kind != DataType::Vector)
    return length;
  return terms.apply(Op::Add, start,
                     terms.apply(Op::Mul, length, type.element().size));
}

std::optional<ShadowMemory::Byte>
ShadowMemory::valueByte(const Slot &type, ValuePath &path, uint64_t offset) {
  if (type.isIndirect()) {
    std::optional<Term> word = wordOf(type, path, offset / 8);
    return word ? std::optional(Byte{*word, static_cast<uint8_t>(offset % 8)})
                : std::nullopt;
  }
  if (!type.isScalar())
    return partByte(type, path, offset);
  if (type.isEnd()) {
    Term size =
        terms.apply(Op::Mul, pathCondition.variables.scalar(path),
                    pathCondition.variables.arguments.part(*type.shape->endOf)
                        .element()
                        .size);
    return Byte{
        terms.apply(Op::Add, size, inputAddresses[{*type.shape->endOf}]),
        static_cast<uint8_t>(offset)};
  }
  if (type.size > 8)
    return std::nullopt;
  return Byte{terms.resize(pathCondition.variables.scalar(path), 8 * type.size),
              static_cast<uint8_t>(offset)};
}

/// `offset` is within the owner's members or elements.
std::optional<ShadowMemory::Byte>
ShadowMemory::partByte(const Slot &owner, ValuePath &path, uint64_t offset) {
  if (owner.shape->isOutput || (owner.kind == DataType::Vector &&
                                owner.element().kind == DataType::Bool))
    return std::nullopt;
  if (owner.kind != DataType::Struct) {
    path.push_back(offset / owner.element().size);
    return valueByte(owner.element(), path, offset % owner.element().size);
  }
  Term fields = terms.constant(8, 0);
  path.push_back(0);
  for (auto [index, member] : enumerate(owner.parts())) {
    path.back() = index;
    uint64_t bitOffset = owner.field(index).bitOffset;
    bool isBitField = member.isScalar() && member->scalar()->isBitField;
    if (!isBitField && offset - bitOffset / 8 < member.size)
      return valueByte(member, path, offset - bitOffset / 8);
    int64_t shift = static_cast<int64_t>(bitOffset - 8 * offset);
    if (!isBitField || shift >= 8 || shift + member.width <= 0)
      continue;
    Term bits =
        terms.apply(shift < 0 ? Op::LShr : Op::Shl,
                    terms.resize(pathCondition.variables.scalar(path), 64),
                    std::abs(shift));
    fields = terms.apply(Op::Or, fields, terms.resize(bits, 8));
  }
  return Byte{fields, 0};
}

std::optional<ShadowMemory::Byte> ShadowMemory::byteAt(uint64_t address) {
  if (address >= noAddress)
    return std::nullopt;
  if (auto found = written.find(address); found != written.end())
    return found->second;
  const auto *region = regionAt(address);
  if (!region)
    return std::nullopt;
  uint64_t offset = address - region->first;
  if (const Contents *input = region->second.input) {
    ValuePath path = input->path;
    return partByte(*input->owner, path, offset);
  }
  std::optional<Term> term = readConstant(*region->second.constant, offset, 1);
  return term ? std::optional(Byte{*term, 0}) : std::nullopt;
}

Term ShadowMemory::termOf(Byte byte) {
  return terms.resize(
      terms.apply(Op::LShr, byte.term, 8 * uint64_t{byte.index}), 8);
}

std::optional<Term> ShadowMemory::load(uint64_t address, uint64_t size) {
  SmallVector<Byte, 8> bytes;
  bool isOnePiece = true;
  for (uint64_t at = 0; at < size; ++at) {
    std::optional<Byte> byte = byteAt(address + at);
    if (!byte)
      return std::nullopt;
    bytes.push_back(*byte);
    isOnePiece &= byte->term == bytes.front().term &&
                  byte->index == bytes.front().index + at;
  }
  if (isOnePiece)
    return terms.resize(terms.apply(Op::LShr, bytes.front().term,
                                    8 * uint64_t{bytes.front().index}),
                        8 * size);
  Term whole = terms.constant(8 * size, 0);
  for (auto [at, byte] : enumerate(bytes))
    whole = terms.apply(
        Op::Or, whole,
        terms.apply(Op::Shl, terms.resize(termOf(byte), 8 * size), 8 * at));
  return whole;
}

void ShadowMemory::store(uint64_t address, uint64_t size,
                         std::optional<Term> term) {
  if (term)
    term = terms.resize(*term, 8 * size);
  for (uint8_t at = 0; at < size && at < UINT8_MAX && address < noAddress; ++at)
    written[address + at] =
        term ? std::optional(Byte{*term, at}) : std::nullopt;
}

void ShadowMemory::copy(uint64_t to, uint64_t from, uint64_t size) {
  SmallVector<std::optional<Byte>, 32> bytes;
  for (uint64_t at = 0; at < std::min(size, maxCopySize) && to < noAddress;
       ++at)
    bytes.push_back(byteAt(from + at));
  for (auto [at, byte] : enumerate(bytes))
    written[to + at] = byte;
}

std::optional<Term> ShadowMemory::lookUp(Term place, uint64_t address,
                                         uint64_t size) {
  const auto *region = regionAt(address);
  if (!region || !region->second.constant ||
      region->second.size / size > maxTableEntries)
    return std::nullopt;
  Term offset = terms.apply(Op::Sub, place, region->first);
  pathCondition.require(terms.apply(Op::ULess, offset, region->second.size));
  offset = terms.resize(offset, 16);
  // Equal neighbours share one comparison.
  std::optional<Term> result, previous;
  for (uint64_t at = (address - region->first) % size;
       at + size <= region->second.size; at += size) {
    std::optional<Term> entry =
        readConstant(*region->second.constant, at, size);
    if (!entry)
      return std::nullopt;
    if (std::exchange(previous, entry) != entry)
      result = result ? terms.ite(terms.apply(Op::ULess, offset, at), *result,
                                  *entry)
                      : entry;
  }
  return result;
}

void ShadowMemory::requireWithin(uint64_t address) {
  const auto *region = regionAt(address);
  const Contents *input = region ? region->second.input : nullptr;
  if (!input || !input->owner->hasLength())
    return;
  uint64_t index = (address - region->first) / input->owner->element().size;
  if (!input->owner->isPointer(Shape::Terminated)) {
    pathCondition.require(
        terms.apply(Op::SLess, terms.constant(64, index),
                    pathCondition.variables.length(input->path)));
  } else if (index != 0 && !input->owner->isWritable()) {
    ValuePath before = input->path;
    before.push_back(index - 1);
    pathCondition.require(terms.negate(
        terms.apply(Op::Equal, pathCondition.variables.scalar(before), 0)));
  }
}

} // namespace covpath::testgen
