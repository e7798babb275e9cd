// Works out which part of an input each of a program's reads has taken.

#include "testgen/programs/data/Scan.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// Empty if the text starts with none.
StringRef numberAt(StringRef text, bool mayHavePoint) {
  size_t sign = text.starts_with("-") || text.starts_with("+") ? 1 : 0;
  size_t size = sign + text.drop_front(sign).take_while(isDigit).size();
  if (StringRef fraction = text.substr(size + 1).take_while(isDigit);
      mayHavePoint && text.substr(size).starts_with(".") && !fraction.empty())
    size += 1 + fraction.size();
  return text.take_front(size == sign ? 0 : size);
}

/// Takes what the conversion has read from the start of `taken`. `next` is what
/// must follow it.
std::optional<StringRef> convert(const Conversion &conversion, StringRef next,
                                 StringRef &taken) {
  for (char letter : conversion.before)
    if (isSpace(letter))
      taken = taken.ltrim();
    else if (!taken.consume_front({&letter, 1}))
      return std::nullopt;
  if (conversion.kind != Conversion::Letter &&
      conversion.kind != Conversion::Line)
    taken = taken.ltrim();
  StringRef text = taken.take_until([&](char letter) {
    return (conversion.kind == Conversion::Line ? letter == '\n'
                                                : isSpace(letter)) ||
           (!isSpace(letter) && next.starts_with({&letter, 1}));
  });
  if (conversion.kind == Conversion::Letter)
    text = taken.take_front();
  else if (conversion.kind <= Conversion::Decimal)
    text = numberAt(taken, conversion.kind == Conversion::Decimal);
  if (conversion.kind == Conversion::Line ? taken.empty() : text.empty())
    return std::nullopt;
  taken = taken.drop_front(text.size());
  return text;
}

/// A line may be read bit by bit, and `ungetc` gives a part of it back.
void addPiece(std::vector<Piece> &pieces, Piece piece) {
  Piece *last = pieces.empty() ? nullptr : &pieces.back();
  if (last && last->text.end() > piece.text.begin())
    last->text = last->text.drop_back(std::min<size_t>(
        last->text.size(), last->text.end() - piece.text.begin()));
  if (last && last->kind == Conversion::Line &&
      piece.kind == Conversion::Line && last->text.end() == piece.text.begin())
    last->text = {last->text.data(), last->text.size() + piece.text.size()};
  else
    pieces.push_back(piece);
}

} // namespace

ReadSite parseFormat(StringRef format, ArrayRef<std::string> names) {
  ReadSite site;
  for (StringRef rest = format; rest.contains('%');) {
    Conversion conversion{.before = rest.split('%').first.str()};
    rest = rest.split('%').second;
    bool isStored = !rest.starts_with("*");
    rest = rest.ltrim("*0123456789hlLqjztm");
    if (rest.empty())
      break;
    char letter = rest.front();
    if (letter == 'd' || letter == 'i' || letter == 'u')
      conversion.kind = Conversion::Integer;
    else if (StringRef("aefg").contains(toLower(letter)))
      conversion.kind = Conversion::Decimal;
    else if (letter == 'c')
      conversion.kind = format == "%c" ? Conversion::Line : Conversion::Letter;
    else if (rest.starts_with("[^"))
      conversion.kind = Conversion::Line;
    rest =
        letter == '[' ? rest.drop_front().split(']').second : rest.drop_front();
    if (isStored && letter != '%' && !names.empty())
      conversion.name = std::exchange(names, names.drop_front()).front();
    if (letter != 'n' && letter != '%')
      site.push_back(std::move(conversion));
  }
  return site;
}

Scan scan(StringRef text, ArrayRef<format::harness::Read> reads,
          ArrayRef<ReadSite> sites) {
  Scan result{.rest = text};
  const char *failedAt = nullptr;
  for (const format::harness::Read &read : reads) {
    if (read.site >= sites.size())
      continue;
    StringRef taken = text.slice(read.begin, read.end);
    result.rest = text.substr(read.end);
    ArrayRef site = sites[read.site];
    for (uint32_t index = 0; index < site.size(); ++index) {
      Source source{read.site, index, read.caller};
      std::optional<StringRef> piece = convert(
          site[index],
          index + 1 < site.size() ? StringRef(site[index + 1].before) : "",
          taken);
      if (!piece && !result.failure) {
        result.failure = {source, 0};
        failedAt = taken.begin();
      }
      if (!piece)
        break;
      addPiece(result.pieces, {source, site[index].kind, *piece});
    }
  }
  std::erase_if(result.pieces,
                [](const Piece &piece) { return piece.text.trim().empty(); });
  if (result.failure)
    result.failure->second = count_if(result.pieces, [&](const Piece &piece) {
      return piece.text.begin() < failedAt;
    });
  return result;
}

StringRef Columns::head() const {
  StringRef text = signature;
  if (!text.ends_with("N"))
    return text;
  StringRef step = text.substr(text.drop_back().find_last_of("NW") + 1);
  while (step.size() > 1 && text.ends_with(step) &&
         text.drop_back(step.size()).ends_with("N"))
    text = text.drop_back(step.size());
  return text;
}

Columns columnsOf(StringRef text) {
  Columns columns;
  for (StringRef rest = text.trim(); !rest.empty();) {
    bool maySign =
        columns.signature.empty() || !isAlpha(columns.signature.back());
    StringRef number =
                  maySign || isDigit(rest.front()) ? numberAt(rest, true) : "",
              word = rest.take_while(isAlpha),
              blanks = rest.take_while(isSpace);
    if (number.starts_with("+"))
      number = "";
    if (word.empty() && StringRef(columns.signature).ends_with(" ") &&
        rest.substr(1).starts_with(" "))
      word = rest.take_front();
    StringRef part = !number.empty() ? number : word;
    if (!part.empty())
      columns.parts.push_back(part);
    columns.signature += !part.empty()     ? (number.empty() ? 'W' : 'N')
                         : !blanks.empty() ? ' '
                                           : rest.front();
    rest = rest.drop_front(std::max<size_t>({part.size(), blanks.size(), 1}));
  }
  return columns;
}

} // namespace covpath::testgen::programs
