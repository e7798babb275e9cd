// Finds the fields of a program's inputs, and their layout.

#include "testgen/programs/search/Learning.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace covpath::testgen::programs {
namespace {

/// A line of more numbers is a list. Lines that come in a fixed number up to
/// this are each of their own kind.
constexpr size_t maxColumns = 3, maxFixedLines = 4, maxDigits = 18;

/// The pieces of one source, in each example.
using Samples = std::vector<std::vector<Piece>>;

/// A long one, or one in binary, is rather a text of digits.
bool isOrdinaryNumber(StringRef text) {
  return columnsOf(text).signature == "N" && text.size() <= maxDigits &&
         (text.size() < 4 || !text.trim("01").empty() || text.count('1') < 2);
}

class FieldFinder {
public:
  FieldFinder(Form &form, const Dictionary &dictionary)
      : form(form), dictionary(dictionary) {}

  void addReader(Source source, const Samples &samples, bool sharesFields) {
    mayShare = sharesFields;
    const Conversion &conversion = form.sites[source.site][source.conversion];
    Form::Reader &reader = form.readers[source];
    isArgument = source.site + 2 == form.sites.size();
    if (conversion.kind == Conversion::Line)
      reader.sorting = sortingOf(samples);
    std::map<std::string, std::vector<StringRef>> bySort;
    for (ArrayRef<Piece> pieces : samples)
      for (auto [index, piece] : enumerate(pieces))
        bySort[Form::sortOf(reader.sorting, piece, index)].push_back(
            piece.text);
    if (bySort.empty())
      bySort[""];
    for (const auto &[sort, texts] : bySort) {
      std::string name = conversion.name.empty() ? "input" : conversion.name;
      reader.splits[sort] = splitOf(
          conversion, sort.empty() ? name : fmt::format("{}.{}", name, sort),
          texts);
    }
    if (source.conversion != 0 || !StringRef(conversion.before).trim().empty())
      for (const Form::Split &split : make_second_range(reader.splits))
        form.fields[split.fields.front()].gap =
            conversion.before.empty() ? " " : conversion.before;
  }

private:
  Form::Sorting sortingOf(const Samples &samples) const {
    using enum Form::Sorting;
    size_t most = 0, least = SIZE_MAX;
    // Only the first line of all can count the others.
    bool hasKeywords = true,
         startsWithNumbers =
             all_of(form.fields, std::mem_fn(&Field::isArgument));
    for (ArrayRef<Piece> pieces : samples) {
      most = std::max(most, pieces.size());
      least = std::min(least, pieces.size());
      startsWithNumbers &=
          !pieces.empty() && columnsOf(pieces[0].text).head() == "N";
      for (const Piece &piece : pieces)
        hasKeywords &=
            is_contained(dictionary.words, Form::sortOf(Keyword, piece, 0));
    }
    if (isArgument)
      return least == most ? Position : Signature;
    if (most <= 1)
      return None;
    return hasKeywords                              ? Keyword
           : least == most && most <= maxFixedLines ? Position
           : startsWithNumbers                      ? FirstLine
                                                    : None;
  }

  /// Reads into one variable share a field, as a loop's first and later ones
  /// do.
  uint32_t fieldFor(const std::string &name, bool isNumber,
                    bool isLetter = false) {
    auto found = find_if(form.fields, [&](const Field &field) {
      return field.name == name && field.isNumber == isNumber && mayShare;
    });
    if (found != form.fields.end())
      return found - form.fields.begin();
    std::string own = name;
    for (int number = 2;
         is_contained(map_range(form.fields, std::mem_fn(&Field::name)), own);
         ++number)
      own = fmt::format("{}{}", name, number);
    form.fields.push_back(
        {own, isNumber, isArgument, isLetter ? Range{1, 1} : Range()});
    return form.fields.size() - 1;
  }

  Form::Split splitOf(const Conversion &conversion, const std::string &name,
                      ArrayRef<StringRef> texts) {
    using Split = Form::Split;
    if (conversion.kind < Conversion::Word || texts.empty())
      return {Split::Whole,
              "",
              {fieldFor(name, conversion.kind <= Conversion::Decimal,
                        conversion.kind == Conversion::Letter)}};
    Columns first = columnsOf(texts.front());
    auto allColumns = [&](auto isSuch) {
      return all_of(texts,
                    [&](StringRef text) { return isSuch(columnsOf(text)); });
    };
    bool isAlike = allColumns(
        [&](const Columns &one) { return one.signature == first.signature; });
    bool isLine = conversion.kind == Conversion::Line;
    size_t numbers = count(first.signature, 'N');
    if (isArgument || (isAlike && first.signature == "N"))
      return {Split::Whole,
              "",
              {fieldFor(name, isLine && all_of(texts, isOrdinaryNumber))}};
    StringRef head = first.head();
    bool isList =
        head.ends_with("N") &&
        (!isAlike || first.parts.size() >
                         head.count('N') + head.count('W') + maxColumns - 1) &&
        allColumns([&](const Columns &one) { return one.head() == head; });
    if (isList && head == "N")
      return {Split::List, "N", {fieldFor(name, true)}};
    if (!isList && (!isAlike || numbers < (isLine ? 1 : 2)))
      return {Split::Whole, "", {fieldFor(name, false)}};
    Split split{isList ? Split::List : Split::Pattern,
                isList ? head.str() : first.signature};
    for (char kind : split.signature)
      if (isAlpha(kind))
        split.fields.push_back(fieldFor(
            fmt::format("{}.{}", name, split.fields.size() + 1), kind == 'N'));
    return split;
  }

  Form &form;
  const Dictionary &dictionary;
  bool isArgument = false;
  bool mayShare = true;
};

void findFields(Form &form, const Dictionary &dictionary,
                ArrayRef<Lesson> lessons) {
  std::map<Source, Samples> bySource;
  std::vector<Source> order;
  for (auto [index, lesson] : enumerate(lessons)) {
    Scan read = form.scanOf(lesson.input, lesson.reads);
    if (read.failure)
      form.mayFail.insert(
          {read.failure->first.site, read.failure->first.conversion});
    for (const Piece &piece : read.pieces) {
      auto [samples, isNew] =
          bySource.try_emplace(piece.source, lessons.size());
      samples->second[index].push_back(piece);
      if (isNew)
        order.push_back(piece.source);
    }
  }
  FieldFinder finder(form, dictionary);
  for (Source source : order) {
    Source anyCaller{source.site, source.conversion};
    const Conversion &conversion = form.sites[source.site][source.conversion];
    // A helper such as `readInt`, or one buffer for all lines, reads many
    // things.
    finder.addReader(source, bySource[source],
                     !form.readers.contains(anyCaller) &&
                         !conversion.name.empty() &&
                         conversion.kind != Conversion::Line);
    form.readers.try_emplace(anyCaller, form.readers[source]);
  }
  for (uint32_t site = 0; site < form.sites.size(); ++site) {
    for (uint32_t index = 0; index < form.sites[site].size(); ++index) {
      if (form.readers.contains({site, index}))
        continue;
      // Arguments that no example has are not made up.
      if (site + 2 < form.sites.size() ||
          (site + 1 == form.sites.size() && form.readsRest))
        finder.addReader({site, index}, {},
                         !form.sites[site][index].name.empty());
      else
        form.readers[{site, index}];
    }
  }
}

void findLayout(Form &form, Lesson &lesson) {
  Form::Parse parse = form.parse(lesson.input, lesson.reads);
  lesson.tokens = parse.tokens;
  parse.tokens.push_back({noField, "", parse.ending});
  uint32_t previous = noField;
  for (const Token &token : parse.tokens) {
    if (token.field != noField && form.fields[token.field].isArgument)
      continue;
    if (Texts &known = form.gaps[{previous, token.field}];
        !is_contained(known, token.gap))
      known.push_back(token.gap);
    if (previous != noField && token.field != noField &&
        previous != token.field)
      form.fields[token.field].gap = token.gap;
    previous = token.field;
  }
}

} // namespace

Form learnForm(const Builds &builds, MutableArrayRef<Lesson> lessons) {
  Form form{builds.sites};
  form.sites.push_back({{Conversion::Line, "", "argument"}});
  form.sites.push_back({{Conversion::Line, "", "line"}});
  form.readsRest =
      lessons.empty()
          ? builds.sites.empty() && any_of(builds.externals,
                                           [](StringRef name) {
                                             return ir::libcFunction(name).is(
                                                 ir::LibcFunction::ReadsInput);
                                           })
          : any_of(lessons, [&](const Lesson &lesson) {
              return !form.scanOf(lesson.input, lesson.reads)
                          .rest.trim()
                          .empty();
            });
  findFields(form, builds.dictionary, lessons);
  for (Lesson &lesson : lessons)
    findLayout(form, lesson);
  inferLimits(form, builds, lessons);
  return form;
}

} // namespace covpath::testgen::programs
