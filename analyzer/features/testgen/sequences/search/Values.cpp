// Makes and changes the arguments that are no objects.

#include "testgen/sequences/search/Values.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <cmath>

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

constexpr size_t maxRemembered = 4000, maxElements = 40;

constexpr double plainFloats[] = {0, 1, -1, 0.5, 2.5, 42, 1e10, -1e10};
constexpr double oddFloats[] = {0.1 + 0.2, 1e300,     1e-300,
                                INFINITY,  -INFINITY, NAN};
constexpr uint64_t bufferSizes[] = {1, 2, 4, 8, 16, 32, 64, 256, 1024};

bool isTextual(const Type &type) {
  return is_contained({Type::Text, Type::String, Type::Buffer}, type.form);
}

} // namespace

const Dictionary &Values::dictionaryFor(const Use &use) {
  return random.chance(2) ? vocabulary.whole
                          : vocabulary.byOperation[use.operation];
}

void Values::remember(const std::string &text) {
  if (text.empty() || text.size() > maxTextSize)
    return;
  if (remembered.size() < maxRemembered)
    remembered.push_back(text);
  else
    remembered[random.below(remembered.size())] = text;
}

uint64_t Values::integer(const Use &use, uint64_t old) {
  const Scalar &scalar = use.parameter.type.scalar;
  const std::vector<int64_t> &known = dictionaryFor(use).integers;
  uint64_t sign = uint64_t{1} << (scalar.width - 1);
  switch (random.below(12)) {
  case 0:
  case 1:
    return old + random.below(5) - 2;
  case 2:
    return scalar.isSigned ? -1 : 0;
  case 3:
  case 4:
    return known.empty() ? 0 : random.oneOf(known) + random.below(3) - 1;
  case 5:
    return random.below(scalar.kind == Scalar::Character ? 256 : 100);
  case 6:
    if (random.chance(4))
      return sign - random.below(2);
    [[fallthrough]];
  default:
    return scalar.kind == Scalar::Character ? ' ' + random.below(95)
                                            : random.below(4);
  }
}

double Values::floating(const Use &use, double old) {
  const std::vector<double> &known = dictionaryFor(use).floats;
  switch (random.below(6)) {
  case 0:
    return random.oneOf(oddFloats);
  case 1:
    return random.chance(2) ? -old
                            : old + static_cast<double>(random.below(3)) - 1;
  case 2:
    return known.empty() ? 0 : random.oneOf(known);
  default:
    return random.oneOf(plainFloats);
  }
}

uint64_t Values::number(const Use &use, uint64_t old) {
  const Scalar &scalar = use.parameter.type.scalar;
  uint64_t bits = 0;
  if (scalar.kind == Scalar::Float)
    bits = std::bit_cast<uint64_t>(floating(use, std::bit_cast<double>(old)));
  else if (scalar.kind == Scalar::Bool)
    bits = random.below(2);
  else if (scalar.names.empty())
    bits = integer(use, old);
  else
    bits = random.oneOf(scalar.names).bits ^ (scalar.isFlagSet ? old : 0);
  return normalised(scalar, bits);
}

/// Another argument of the test or a word of one, which a key must often
/// equal; or else a text from elsewhere.
std::string Values::knownText(const Use &use) {
  if (!use.sequence.empty() && random.chance(2)) {
    for (const Argument &other : random.oneOf(use.sequence).arguments) {
      StringRef text = other.bytes;
      if (text.empty() || random.chance(4))
        continue;
      StringRef word =
          text.drop_front(random.below(text.size())).drop_until(isAlnum);
      while (word.begin() != text.begin() && isAlnum(word.begin()[-1]))
        word = text.drop_front(word.begin() - text.begin() - 1);
      return (random.chance(2) ? text : word.take_while(isAlnum)).str();
    }
  }
  if (!vocabulary.examples.empty() && random.chance(2))
    return random.oneOf(vocabulary.examples);
  if (!remembered.empty())
    return random.oneOf(remembered);
  return TextMutator{random, std::bind_front(&Values::dictionaryFor, this, use)}
      .token();
}

void Values::changeText(const Use &use, std::string &text) {
  TextMutator{random, std::bind_front(&Values::dictionaryFor, this, use),
              std::bind_front(&Values::knownText, this, use), maxTextSize}
      .change(text);
}

void Values::changeArray(const Use &use, std::string &bytes) {
  const Type &type = use.parameter.type;
  size_t count = bytes.size() / type.elementSize();
  bool canGrow = type.isPointer() && (type.isConst || use.parameter.hasLength);
  if (canGrow && random.chance(3))
    count = std::min(1 + random.below(count + 3), maxElements);
  bytes.resize(count * type.elementSize());
  size_t index = random.below(count);
  setElement(type, bytes, index, number(use, elementAt(type, bytes, index)));
}

Argument Values::make(const Use &use) {
  const Parameter &parameter = use.parameter;
  const Type &type = parameter.type;
  Argument argument;
  if (parameter.lengthOf) {
    argument.kind = Argument::Whole;
  } else if (type.form == Type::Number) {
    argument.bits =
        type.scalar.isFlagSet && random.chance(2) ? 0 : number(use, 0);
  } else if (type.form == Type::Array) {
    argument.bytes.resize(type.elementSize());
    if (type.isConst || parameter.hasLength)
      changeArray(use, argument.bytes);
  } else if (type.form == Type::Texts) {
    argument.bytes = plainWord(random) + '\0';
  } else if (type.form == Type::Buffer && parameter.hasLength &&
             !random.chance(3)) {
    argument.bits = random.oneOf(bufferSizes);
  } else {
    argument.bytes = random.chance(2) ? knownText(use) : plainWord(random);
    if (!parameter.hasLength)
      std::erase(argument.bytes, '\0');
  }
  return argument;
}

void Values::change(const Use &use, Argument &argument) {
  const Parameter &parameter = use.parameter;
  const Type &type = parameter.type;
  if (argument.kind == Argument::Null || random.chance(25)) {
    argument = make(use);
  } else if (parameter.lengthOf) {
    argument.kind = random.chance(2) ? Argument::Whole : Argument::Value;
    argument.bits =
        argument.kind == Argument::Whole ? 0 : number(use, argument.bits);
  } else if (type.form == Type::Number) {
    argument.bits = number(use, argument.bits);
  } else if (type.form == Type::Array) {
    changeArray(use, argument.bytes);
  } else if (type.form == Type::Buffer && random.chance(2)) {
    argument.bits =
        random.chance(2) ? random.oneOf(bufferSizes) : random.below(24);
  } else {
    for (size_t times = 1 + random.below(1 + random.below(4)); times-- > 0;)
      changeText(use, argument.bytes);
    argument.bytes.resize(std::min(argument.bytes.size(), maxTextSize));
    // A string of C ends at its first zero, and a view of one would too.
    if (isTextual(type) && !parameter.hasLength)
      std::erase(argument.bytes, '\0');
    if (type.form == Type::Texts &&
        (random.chance(3) || !argument.bytes.ends_with('\0')))
      argument.bytes += '\0';
  }
}

} // namespace covpath::testgen::sequences
