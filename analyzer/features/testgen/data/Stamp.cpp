// The line by which covpath knows a file as its own, and as unedited.

#include "testgen/data/Stamp.h"

#include "support/Lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

constexpr StringLiteral opening = "// Written by `covpath generate` (format ";
constexpr StringLiteral middle = ", checksum ";
constexpr size_t checksumSize = 8;

/// Where the version starts.
size_t findStamp(StringRef text) {
  size_t at = text.find(opening);
  // A licence may come first, but a file that only quotes the line is not ours.
  StringRef before = withoutByteOrderMark(text.take_front(at)).rtrim(" \t");
  bool startsLine =
      before.empty() || before.ends_with("\n") || before.ends_with("\r");
  return at != StringRef::npos && startsLine ? at + opening.size()
                                             : StringRef::npos;
}

} // namespace

std::string stampLine(unsigned version) {
  return fmt::format("{}{}{}{:{}}).", opening.str(), version, middle.str(), "",
                     checksumSize);
}

std::string stamped(std::string text) {
  size_t at = text.find(middle, findStamp(text));
  if (at == std::string::npos)
    return text;
  at += middle.size();
  std::string rest = text;
  rest.erase(at, checksumSize);
  std::erase_if(rest, isSpace);
  return text.replace(
      at, checksumSize,
      fmt::format("{:08x}", crc32(arrayRefFromStringRef(rest))));
}

Origin originOf(StringRef text) {
  StringRef rest = text.substr(findStamp(text));
  unsigned version = 0;
  if (rest.consumeInteger(10, version))
    return Origin::Foreign;
  if (version > sequencesFormat)
    return Origin::Newer;
  return rest.starts_with(middle) && stamped(text.str()) == text
             ? Origin::Unedited
             : Origin::Edited;
}

} // namespace covpath::testgen
