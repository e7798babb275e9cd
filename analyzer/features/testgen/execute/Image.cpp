// Lays arguments out in the harness's memory, and reads answers back. The
// layouts of C++'s containers are those of libstdc++.

#include "testgen/execute/Image.h"

#include "logic/Operations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include "llvm/Support/Process.h"
#include <bit>
#include <cstring>
#include <functional>

using namespace llvm;
namespace wire = covpath::format::harness;

namespace covpath::testgen {
namespace {

/// Without the padding of the x87's format.
constexpr size_t longDoubleBytes =
    std::numeric_limits<long double>::digits == 64 ? 10 : sizeof(long double);

/// libstdc++ takes it that a string on the heap has more room than one within.
constexpr uint64_t leastStringRoom = 16;
constexpr uint64_t maxAnswerLength = 1024;

bool isPacked(const Slot &type) {
  return type.kind == DataType::Vector && type.element().kind == DataType::Bool;
}

/// In bits, from the start of the struct or the elements.
uint64_t offsetOf(const Slot &type, size_t index) {
  if (type.kind == DataType::Struct)
    return type.field(index).bitOffset;
  return isPacked(type) ? index : 8 * index * type.element().size;
}

/// So that text whose length is passed too can still be used as a C string.
bool getsTerminator(const Slot &type) {
  return type.isPointer(Shape::Terminated) ||
         (type.isPointer(Shape::Counted) && !type.isWritable() &&
          type.element()->name == "char");
}

/// Whether a test may have its elements in read-only memory.
bool isConstant(const Slot &type) {
  return type.kind == DataType::View ||
         (type.kind == DataType::Pointer && !type.isWritable());
}

uint64_t bytesFor(const Slot &type, const DataValue &value) {
  uint64_t count = type.hasLength() ? value.parts.size() : type.partCount();
  if (isPacked(type))
    return 8 * divideCeil(count, 64);
  if (type.kind == DataType::String)
    return std::max(count, leastStringRoom) + 1;
  if (getsTerminator(type))
    count = std::max(count + 1, type.count());
  return count * type.element().size;
}

class Writer {
public:
  explicit Writer(wire::Shared &shared) : shared(shared) {
    shared.request.linkCount = 0;
  }

  std::optional<std::vector<Contents>> write(const Signature &signature,
                                             const DataValue &input) {
    addBlock(signature, signature.argumentBytes, 0);
    addBlock(std::nullopt, alignTo(signature.result.size, 16), shared.fill);
    if (fits)
      writeParts(signature, input, wire::argumentBlock, 0);
    for (auto [index, block] : enumerate(contents))
      if (block.path.size() == 1 && block.owner->isPointer(Shape::Counted))
        linkEnd(signature.parameters[block.owner->shape->counter], *block.owner,
                index, input.at(block.path));
    shared.request.blockCount = contents.size();
    return fits ? std::optional(std::move(contents)) : std::nullopt;
  }

private:
  char *bytesOf(uint32_t block) {
    return shared.arena + shared.blocks[block].offset;
  }

  void linkEnd(const Parameter &counter, const Slot &array, uint32_t block,
               const DataValue &value) {
    if (!counter.shape.endOf)
      return;
    uint64_t size = value.parts.size() * array.element().size;
    std::memcpy(bytesOf(wire::argumentBlock) + counter.bitOffset / 8, &size,
                sizeof(size));
    shared.links[shared.request.linkCount++] = {wire::argumentBlock, block,
                                                counter.bitOffset / 8};
  }

  uint32_t addBlock(const std::optional<Slot> &owner, uint64_t size, int fill) {
    uint64_t gap = contents.size() < 32 ? 1 << 16 : 512;
    // The second program also sees a write that changes nothing, and has the
    // blocks in the opposite order.
    bool isSecond = shared.fill == wire::secondFill;
    uint64_t unit = isSecond ? wire::pageSize : 64,
             offset = alignTo(end + gap, unit);
    end = offset + alignTo(size, unit);
    fits &= contents.size() < wire::maxBlocks && end + gap < wire::arenaSize;
    if (!fits)
      return 0;
    if (isSecond)
      offset = wire::arenaSize - end;
    bool isOwned = owner && (owner->kind == DataType::String ||
                             owner->kind == DataType::Vector);
    // A larger page would hold other blocks too.
    bool isProtected = isSecond && owner && isConstant(*owner) &&
                       sys::Process::getPageSizeEstimate() == wire::pageSize;
    shared.blocks[contents.size()] = {offset, size, isOwned, isProtected};
    std::memset(shared.arena + offset, fill, size);
    contents.push_back({owner, path});
    return contents.size() - 1;
  }

  static void writeScalar(const Slot &type, uint64_t bits, char *bytes,
                          uint64_t offset) {
    if (type.size == sizeof(long double)) {
      long double number = std::bit_cast<double>(bits);
      std::memcpy(bytes + offset / 8, &number, longDoubleBytes);
      return;
    }
    for (; bits != 0; bits >>= 1, ++offset)
      bytes[offset / 8] |= static_cast<char>((bits & 1) << offset % 8);
  }

  void writeParts(const Slot &type, const DataValue &value, uint32_t block,
                  uint64_t offset) {
    for (auto [index, part] : enumerate(value.parts)) {
      const Slot &kind = type.part(index);
      uint64_t at = offset + offsetOf(type, index);
      path.push_back(index);
      if (kind.isScalar())
        writeScalar(kind, kind.isEnd() ? 0 : part.bits, bytesOf(block), at);
      else if (!kind.isIndirect())
        writeParts(kind, part, block, at);
      else if (!part.isNull)
        writeIndirect(kind, part, block, at / 8);
      path.pop_back();
    }
  }

  void writeIndirect(const Slot &type, const DataValue &value, uint32_t block,
                     uint64_t offset) {
    uint64_t size = bytesFor(type, value), length = value.parts.size();
    uint32_t elements = addBlock(type, size, 0);
    if (!fits)
      return;
    writeParts(type, value, elements, 0);
    if (type.kind == DataType::String)
      std::memset(bytesOf(elements) + length + 1, shared.fill,
                  size - length - 1);
    if (isConstant(type) &&
        !type.element()->holds(std::mem_fn(&DataType::isIndirect)))
      contents[elements].bytes.assign(bytesOf(elements), size);
    auto number = [&](uint64_t word) {
      std::memcpy(bytesOf(block) + offset, &word, sizeof(word));
      offset += sizeof(word);
    };
    auto pointer = [&](uint64_t addend) {
      shared.links[shared.request.linkCount++] = {block, elements, offset};
      number(addend);
    };
    if (type.kind == DataType::View)
      number(length);
    pointer(0);
    if (type.kind == DataType::String) {
      number(length);
      number(size - 1);
    } else if (isPacked(type)) {
      number(0);
      pointer(length / 64 * 8);
      number(length % 64);
      pointer(size);
    } else if (type.kind == DataType::Vector) {
      pointer(size);
      pointer(size);
    }
  }

  wire::Shared &shared;
  std::vector<Contents> contents;
  ValuePath path;
  uint64_t end = 0;
  bool fits = true;
};

class Reader {
public:
  explicit Reader(Peek peek) : peek(peek) {}

  bool isReadable = true;

  DataValue readParts(const Slot &type, uint64_t address, uint64_t count) {
    uint64_t size = divideCeil(offsetOf(type, count), 8);
    std::string bytes = peek(address, size, false);
    isReadable &= bytes.size() == size;
    return isReadable ? partsIn(type, bytes, 0, count) : DataValue();
  }

  DataValue read(const Slot &type, StringRef bytes, uint64_t offset) {
    if (type.isIndirect())
      return readIndirect(type, bytes.substr(offset / 8));
    if (!type.isScalar())
      return partsIn(type, bytes, offset, type.partCount());
    if (type.size == sizeof(long double)) {
      long double number = 0;
      std::memcpy(&number, bytes.data() + offset / 8, longDoubleBytes);
      return {logic::bitsOf(static_cast<double>(number), type.width)};
    }
    DataValue value;
    if (offset % 8 == 0 && type.width % 8 == 0)
      std::memcpy(&value.bits, bytes.data() + offset / 8, type.width / 8);
    else
      for (unsigned bit = 0; bit < type.width; ++bit, ++offset)
        value.bits |= static_cast<uint64_t>(bytes[offset / 8] >> offset % 8 & 1)
                      << bit;
    // All NaNs are one answer, since a compiler is free to choose among them.
    if (type.kind == DataType::Float)
      value.bits =
          logic::bitsOf(logic::floatOf(value.bits, type.width), type.width);
    return value;
  }

  DataValue readText(uint64_t address, uint64_t room) {
    std::string text = peek(address, room, true);
    isReadable &= text.ends_with('\0');
    return textValue(text);
  }

private:
  DataValue partsIn(const Slot &type, StringRef bytes, uint64_t offset,
                    uint64_t count) {
    // The rest of a large array is mostly zeros, which need not be listed.
    if (type.kind != DataType::Struct && !type.hasLength() && offset == 0 &&
        !type.element()->holds(std::mem_fn(&DataType::isIndirect)))
      count = std::min(
          count, divideCeil(bytes.rtrim('\0').size(), type.element().size));
    DataValue value;
    for (size_t index = 0; index < count && isReadable; ++index)
      value.parts.push_back(
          read(type.part(index), bytes, offset + offsetOf(type, index)));
    return value;
  }

  DataValue readIndirect(const Slot &type, StringRef bytes) {
    std::array<uint64_t, 4> words{};
    std::memcpy(words.data(), bytes.data(), std::min(type.size, sizeof(words)));
    if (type.kind == DataType::Pointer && words[0] == 0)
      return {.isNull = true};
    if (type.isPointer(Shape::Terminated))
      return readText(words[0], maxAnswerLength);
    if (type.kind == DataType::View)
      std::swap(words[0], words[1]);
    uint64_t count = type.kind == DataType::Pointer ? 1 : words[1];
    if (isPacked(type))
      count = 8 * (words[2] - words[0]) + static_cast<uint32_t>(words[3]);
    else if (type.kind == DataType::Vector)
      count = (words[1] - words[0]) / type.element().size;
    isReadable &= count <= maxAnswerLength;
    return isReadable ? readParts(type, words[0], count) : DataValue();
  }

  Peek peek;
};

} // namespace

std::optional<std::vector<Contents>> layOut(const Signature &signature,
                                            const DataValue &input,
                                            wire::Shared &shared) {
  return Writer(shared).write(signature, input);
}

std::optional<Answer> readAnswer(const Signature &signature,
                                 const DataValue &input,
                                 ArrayRef<Contents> contents,
                                 const wire::Shared &shared, Peek peek) {
  Reader reader(peek);
  Answer answer;
  const wire::Block &result = shared.blocks[wire::resultBlock];
  if (signature.result.kind != DataType::Void)
    answer.result = reader.read(signature.result,
                                {shared.arena + result.offset, result.size}, 0);
  tidy(signature.result, answer.result);
  answer.after.parts.resize(signature.parameters.size());
  for (auto [index, block] : enumerate(contents)) {
    if (block.path.size() != 1 || !block.owner->isResult())
      continue;
    const Slot &type = *block.owner;
    uint64_t address = shared.blocks[index].address;
    DataValue &after = answer.after.edit(block.path.front());
    if (type.isPointer(Shape::Terminated))
      after = reader.readText(address, shared.blocks[index].size);
    else
      after =
          reader.readParts(type, address,
                           type.hasLength() ? input.at(block.path).parts.size()
                                            : type.partCount());
    tidy(type, after);
  }
  return reader.isReadable ? std::optional(std::move(answer)) : std::nullopt;
}

} // namespace covpath::testgen
