// Turns a file that a person typed, or that a spreadsheet saved, into text.

#include "support/Lines.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace covpath {

StringRef withoutByteOrderMark(StringRef bytes) {
  bytes.consume_front("\xef\xbb\xbf");
  return bytes;
}

Expected<std::string> readText(const std::string &path) {
  auto file = MemoryBuffer::getFile(path);
  if (!file)
    return failure("cannot read {}: {}", path, file.getError().message());
  StringRef text = (*file)->getBuffer();
  std::string converted;
  if (ArrayRef bytes(text.data(), text.size()); hasUTF16ByteOrderMark(bytes)) {
    if (!convertUTF16ToUTF8String(bytes, converted))
      return failure("{} is not valid UTF-16. Save it as UTF-8", path);
    text = converted;
  }
  if (text.contains('\0'))
    return text.str();
  std::string lines = join(split(withoutByteOrderMark(text), "\r\n"), "\n");
  std::ranges::replace(lines, '\r', '\n');
  return lines;
}

Expected<std::vector<TextLine>> readLines(const std::string &path) {
  std::string text = COVPATH_TRY(readText(path));
  std::vector<TextLine> lines;
  size_t number = 0;
  for (StringRef line : split(text, '\n')) {
    ++number;
    if (line.contains('\0'))
      return failure("{}:{}: this is not text. Save the file as UTF-8", path,
                     number);
    // Joined files have a mark at the start of each part.
    line = withoutByteOrderMark(line).trim();
    if (!line.empty())
      lines.push_back({number, line.str()});
  }
  return lines;
}

} // namespace covpath
