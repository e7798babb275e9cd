// Turns a file that a person typed, or that a spreadsheet saved, into text.

#include "support/Lines.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace covpath {

StringRef withoutByteOrderMark(StringRef bytes) {
  bytes.consume_front("\xef\xbb\xbf");
  return bytes;
}

Expected<std::vector<TextLine>> readLines(const std::string &path) {
  auto file = MemoryBuffer::getFile(path);
  if (!file)
    return failure("cannot read {}: {}", path, file.getError().message());
  StringRef rest = (*file)->getBuffer();
  std::string converted;
  if (ArrayRef bytes(rest.data(), rest.size()); hasUTF16ByteOrderMark(bytes)) {
    if (!convertUTF16ToUTF8String(bytes, converted))
      return failure("{} is not valid UTF-16. Save it as UTF-8", path);
    rest = converted;
  }
  std::vector<TextLine> lines;
  for (size_t number = 1; !rest.empty(); ++number) {
    StringRef line = rest.substr(0, rest.find_first_of("\r\n"));
    rest = rest.substr(line.size());
    rest = rest.substr(rest.starts_with("\r\n") ? 2 : 1);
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
