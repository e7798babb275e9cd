// Renews the answers of a file's sequences.

#include "testgen/sequences/emit/Renewal.h"

#include "source/SourceText.h"
#include "testgen/data/Stamp.h"
#include "testgen/sequences/emit/Support.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace covpath::testgen::sequences {
namespace {

/// A check that ends its test hides those after it until the next run.
constexpr int maxRuns = 4;

struct Edit {
  size_t size;
  std::string text;
};

/// Compilers give a macro that spans lines its first line, or its last.
std::optional<ptrdiff_t> findCheck(const source::SourceText &text,
                                   uint32_t line, StringRef macro) {
  for (ptrdiff_t at = text.tokenFrom(line + 1, 1); at-- > 0;) {
    std::optional<ptrdiff_t> end = text.partner(at + 1);
    if (text[at].text == macro && end)
      return text[*end].line >= line ? std::optional(at) : std::nullopt;
  }
  return std::nullopt;
}

/// The part of the check that must change, and what it must become.
std::optional<std::pair<source::Span, std::string>>
changeFor(const source::SourceText &text, ptrdiff_t at, StringRef answer) {
  StringRef macro = text[at].text;
  for (auto [one, other] : {std::pair{"CHECK_TRUE", "CHECK_FALSE"},
                            std::pair{"CHECK_NULL", "CHECK_NOT_NULL"}})
    if (macro == one || macro == other)
      return {{{at, at}, macro == one ? other : one}};
  if (answer == "NULL" || answer == "no exception")
    return std::nullopt;
  ptrdiff_t end = *text.partner(at + 1), first = end;
  while (first > at + 2 && text[first - 1].text != ",")
    first = std::min(first - 1, text.partner(first - 1).value_or(first));
  if (first <= at + 2 || first == end)
    return std::nullopt;
  return {{{first, end - 1}, answer.str()}};
}

} // namespace

size_t applyAnswers(std::string &text, StringRef printed) {
  static const Regex failure(":([0-9]+): (CHECK_[A-Z_]+)" + actualMarker.str() +
                             "(.*)$");
  source::SourceText source(text);
  std::map<size_t, Edit, std::greater<>> edits;
  SmallVector<StringRef> groups;
  for (StringRef line : split(printed, '\n')) {
    uint32_t number = 0;
    if (!failure.match(line, &groups) || !to_integer(groups[1], number))
      continue;
    std::optional<ptrdiff_t> at = findCheck(source, number, groups[2]);
    if (auto change = at ? changeFor(source, *at, groups[3]) : std::nullopt) {
      StringRef old = source[change->first];
      edits.try_emplace(old.data() - source.contents().data(),
                        Edit{old.size(), change->second});
    }
  }
  for (const auto &[offset, edit] : edits)
    text.replace(offset, edit.size, edit.text);
  return edits.size();
}

Expected<Renewal> renewChecks(const Destination &destination,
                              const process::Confinement &confinement,
                              std::string text, double seconds) {
  if (!StringRef(Outline(text).build).contains(destination.name))
    return failure("the command in the first comment of {0} must build {0} and "
                   "end in `&& ./PROGRAM`",
                   destination.name);
  bool wasUnedited = originOf(text) == Origin::Unedited;
  Renewal renewal{std::move(text)};
  for (int runs = 1;; ++runs) {
    BuiltFile file = COVPATH_TRY(BuiltFile::build(destination, renewal.text));
    if (file.trial.result != Trial::Finished)
      return failure("{} does not build: {}", destination.name,
                     file.trial.complaint);
    process::Completion run = COVPATH_TRY(file.run(confinement, seconds));
    size_t changed =
        runs == maxRuns ? 0 : applyAnswers(renewal.text, run.output);
    renewal.changed += changed;
    if (changed != 0)
      continue;
    if (!run.succeeded())
      renewal.complaint = "the program ends with " + run.text();
    for (StringRef line : split(run.output, '\n'))
      if (line.contains(actualMarker))
        renewal.complaint = line;
    break;
  }
  if (wasUnedited)
    renewal.text = stamped(std::move(renewal.text));
  return renewal;
}

} // namespace covpath::testgen::sequences
