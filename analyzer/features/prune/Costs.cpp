// Reads a cost file, as people type it or spreadsheets save it.

#include "prune/Costs.h"

#include "support/Lines.h"
#include "support/Text.h"

#include "llvm/Support/Regex.h"

#include <cmath>

using namespace llvm;

namespace covpath::prune {
namespace {

constexpr StringRef separators = ";\t,";
constexpr double maxCost = 1e9;

struct Row {
  std::string name;
  StringRef cost;
  char separator = 0; ///< 0 if the line has none.
};

/// Takes a field in quotes off the start of `line`.
std::optional<std::string> takeQuoted(StringRef &line) {
  std::string text;
  for (StringRef rest = line; rest.consume_front("\"");) {
    size_t end = rest.find('"');
    if (end == StringRef::npos)
      break;
    text += rest.take_front(end);
    rest = rest.substr(end + 1);
    if (!rest.starts_with("\"")) {
      line = rest.ltrim(' ');
      return text;
    }
    text += '"';
  }
  return std::nullopt;
}

Row splitRow(StringRef line, function_ref<bool(StringRef)> isKnown) {
  auto rowAt = [&](size_t at) {
    return Row{validUtf8(line.take_front(at).trim()),
               line.substr(at + 1).trim(), line[at]};
  };
  StringRef rest = line;
  if (std::optional<std::string> name = takeQuoted(rest);
      name && (rest.empty() || separators.contains(rest.front())))
    return {validUtf8(*name), rest.substr(1).trim(),
            rest.empty() ? '\0' : rest.front()};
  for (size_t at = line.size();
       (at = line.find_last_of(separators, at)) != StringRef::npos;)
    if (isKnown(rowAt(at).name))
      return rowAt(at);
  for (char separator : separators)
    if (line.contains(separator))
      return rowAt(line.rfind(separator));
  return {validUtf8(line)};
}

/// A comma is a decimal one, unless it is the separator and stands bare.
std::optional<double> numberIn(const Row &row) {
  static const Regex number("^[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)"
                            "([eE][-+]?[0-9]+)?$");
  StringRef rest = row.cost;
  std::optional<std::string> quoted = takeQuoted(rest);
  std::string text = (quoted && rest.empty() ? *quoted : row.cost).trim().str();
  if (!number.match(text) ||
      (row.separator == ',' && !quoted && row.cost.contains(',')))
    return std::nullopt;
  std::ranges::replace(text, ',', '.');
  return std::strtod(text.c_str(), nullptr);
}

Expected<uint64_t> costIn(const Row &row) {
  if (row.cost.empty())
    return failure(
        "there is no cost. Write a test's name, a comma and a number");
  std::optional<double> cost = numberIn(row);
  if (!cost)
    return failure("the cost '{}' is not a number. Write a test's name and one "
                   "number, as in `a,1.5` or `a;1,5`",
                   row.cost);
  if (!(*cost >= 0 && *cost <= maxCost))
    return failure("the cost {} is not between 0 and {:.0f}", row.cost,
                   maxCost);
  auto millionths = static_cast<uint64_t>(std::llround(*cost * unitCost));
  return *cost > 0 ? std::max<uint64_t>(millionths, 1) : 0;
}

/// In a file that also has the other mark, `1,200` may well mean 1200.
Error checkThousands(const std::string &path,
                     ArrayRef<std::pair<size_t, StringRef>> costs) {
  static const Regex grouped("^\"?[1-9][0-9]?[0-9]?[.,][0-9][0-9][0-9]\"?$");
  auto uses = [&](char mark) {
    return any_of(make_second_range(costs),
                  [&](StringRef cost) { return cost.contains(mark); });
  };
  if (uses('.') && uses(','))
    for (auto [line, cost] : costs)
      if (grouped.match(cost))
        return failure(
            "{}:{}: the cost {} is ambiguous, since the file has both points "
            "and commas. Write it without a separator for thousands",
            path, line, cost);
  return Error::success();
}

} // namespace

Expected<Costs> readCosts(const std::string &path,
                          function_ref<bool(StringRef)> isKnown, Notes &notes) {
  std::vector<TextLine> lines = COVPATH_TRY(readLines(path));
  Costs costs;
  std::map<std::string, size_t> lineOf;
  std::vector<std::string> unknown;
  std::vector<std::pair<size_t, StringRef>> written;
  bool mayBeHeader = true;
  for (const TextLine &line : lines) {
    // Spreadsheets pad short and empty rows with separators.
    StringRef text = StringRef(line.text).rtrim(";,\t ");
    Row row = splitRow(text, isKnown);
    bool known = isKnown(row.name);
    if (!known && (text.empty() || text.starts_with("#") || text == "sep="))
      continue;
    if (std::exchange(mayBeHeader, false) && !known && !row.cost.empty() &&
        row.cost.find_first_of("0123456789") != 0 && !numberIn(row))
      continue;
    Expected<uint64_t> cost = costIn(row);
    if (!cost)
      return failure("{}:{}: {}", path, line.number,
                     toString(cost.takeError()));
    if (auto [first, isNew] = lineOf.try_emplace(row.name, line.number); !isNew)
      return failure("{}:{}: {} already has a cost, on line {}", path,
                     line.number, shellWord(row.name), first->second);
    written.emplace_back(line.number, row.cost);
    if (known)
      costs[row.name] = *cost;
    else
      unknown.push_back(
          fmt::format("{} (line {})", shellWord(row.name), line.number));
  }
  COVPATH_TRY(checkThousands(path, written));
  if (!unknown.empty())
    notes.push_back(fmt::format("{} names {} that the data does not hold: {}",
                                path, counted(unknown.size(), "test"),
                                shortList(unknown)));
  return costs;
}

} // namespace covpath::prune
