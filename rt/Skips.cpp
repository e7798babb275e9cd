// Reads a skip list, and says which cases it names.

#include "Skips.h"

#include "System.h"
#include "format/SkipList.h"
#include "format/Trial.h"

#include <bit>
#include <cerrno>
#include <span>

namespace covpath::rt {
namespace {

constexpr size_t maxListSize = size_t{64} << 20;

/// The hashes of the names, by open addressing. A free slot holds 0.
std::span<uint64_t> slots;
/// A name may follow its program's and a colon. This is the hash of those two.
uint64_t programPrefix;
bool runsOnlyNamed;

uint64_t &slotOf(uint64_t hash) {
  size_t index = hash % slots.size();
  while (slots[index] != 0 && slots[index] != hash)
    index = (index + 1) % slots.size();
  return slots[index];
}

bool isLineEnd(char letter) { return letter == '\n' || letter == '\r'; }
bool isBlank(char letter) { return letter == ' ' || letter == '\t'; }

/// Cuts the next line out of `rest`, without its outer blanks.
const char *takeLine(char *&rest) {
  while (isBlank(*rest))
    ++rest;
  char *line = rest;
  while (*rest && !isLineEnd(*rest))
    ++rest;
  char *end = rest;
  rest += *rest ? 1 : 0;
  while (end != line && isBlank(end[-1]))
    --end;
  *end = 0;
  return line;
}

/// Returns what is wrong with the list, or null.
const char *parseList(std::span<char> text, Settings &settings) {
  size_t lines = 1;
  for (char letter : text) {
    if (letter == 0)
      return ": it is not UTF-8 text; nothing is skipped";
    lines += isLineEnd(letter) ? 1 : 0;
  }
  size_t size = std::bit_ceil(2 * lines) + 1;
  auto *table = static_cast<uint64_t *>(mapMemory(size * sizeof(uint64_t)));
  if (!table)
    return ": out of memory; nothing is skipped";
  slots = {table, size};
  char *rest = text.data() + (after(text.data(), "\xef\xbb\xbf") ? 3 : 0);
  while (*rest) {
    const char *line = takeLine(rest);
    if (const char *version = after(line, format::skipListHeading);
        version && !equal(version, format::skipListVersion))
      return ": a later covpath wrote it; nothing is skipped";
    if (const char *glob = after(line, format::testFunctionOption))
      settings.testFunctions << '\n' << glob;
    else if (const char *caller = after(line, format::testCallerOption))
      settings.testCallers << '\n' << caller;
    else if (equal(line, format::onlyOption))
      runsOnlyNamed = true;
    else if (*line && *line != '#')
      slotOf(format::nameHash(line)) = format::nameHash(line);
  }
  return nullptr;
}

} // namespace

void readSkipList(const char *path, Settings &settings) {
  constexpr char problem[] = "cannot read the skip list ";
  File file(path, O_RDONLY);
  auto *text = static_cast<char *>(mapMemory(maxListSize + 1, -1, 0, Lazily));
  size_t size = 0;
  while (size_t part = text ? file.read(text + size, maxListSize - size) : 0)
    size += part;
  int error = !text ? ENOMEM : size == maxListSize ? EFBIG : file.error();
  if (error == ENOENT) {
    warn(problem, path, ": no such file; nothing is skipped");
  } else if (error != 0) {
    warn(problem, path, "; nothing is skipped", error);
  } else if (const char *fault = parseList({text, size}, settings)) {
    warn(problem, path, fault);
    slots = {};
  }
  if (text)
    systemCall(SYS_munmap, text, maxListSize + 1);
  programPrefix =
      format::nameHash(":", format::nameHash(settings.program.data()));
}

bool hasSkipList() { return !slots.empty(); }

bool isSkipped(const char *name) {
  if (!hasSkipList() || !name)
    return false;
  bool isNamed = slotOf(format::nameHash(name)) != 0 ||
                 slotOf(format::nameHash(name, programPrefix)) != 0;
  return isNamed != runsOnlyNamed;
}

} // namespace covpath::rt
