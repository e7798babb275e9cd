// A file of named queries. docs/queries.md has its format.
//
// It looks like an INI file, but a value is the whole rest of its line, since
// it may hold any C.

#include "query/Saved.h"

#include "scenario/Points.h"
#include "support/Lines.h"
#include "support/Paths.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace covpath::query {
namespace {

constexpr StringLiteral queriesFormat = "1";

struct Section {
  size_t line;
  std::string name, function;
  std::vector<std::string> points;
  bool isOrdered = false;
};

Error readEntry(StringRef text, std::vector<Section> &sections) {
  std::string key = text.split('=').first.trim().lower();
  StringRef value = text.split('=').second.trim();
  if (!text.contains('=') ||
      !is_contained({"format", "function", "ordered", "at"}, key))
    return failure("'{}' is not understood. A line is [NAME], function = NAME, "
                   "ordered = true or at = POINT",
                   text);
  if (key == "format")
    return value == queriesFormat
               ? Error::success()
               : failure("this covpath reads the format {}, and not '{}'",
                         queriesFormat.str(), value);
  if (sections.empty())
    return failure("a query starts with its name, as in [A retry succeeds]");
  Section &section = sections.back();
  if (key == "at")
    section.points.push_back(value.str());
  else if (key == "function" &&
           !std::exchange(section.function, value.str()).empty())
    return failure("a query is about one function");
  else if (key == "ordered" &&
           !is_contained({"true", "false", "yes", "no"}, value.lower()))
    return failure("ordered is true or false, and not '{}'", value);
  else if (key == "ordered")
    section.isOrdered = is_contained({"true", "yes"}, value.lower());
  return Error::success();
}

Expected<std::vector<Section>> readSections(const std::string &path) {
  std::vector<Section> sections;
  for (const TextLine &line : COVPATH_TRY(readLines(path))) {
    std::string plain = join(split(line.text, "\xc2\xa0"), " ");
    StringRef text = StringRef(plain).trim();
    if (text.empty() || text.starts_with("#") || text.starts_with(";"))
      continue;
    if (!text.starts_with("[") || !text.ends_with("]")) {
      if (Error error = readEntry(text, sections))
        return failure("{}:{}: {}", path, line.number,
                       toString(std::move(error)));
      continue;
    }
    std::string name = text.drop_front().drop_back().trim().str();
    if (name.empty() || std::ranges::count(sections, name, &Section::name) != 0)
      return failure("{}:{}: each query needs a name of its own", path,
                     line.number);
    sections.push_back({line.number, name});
  }
  return sections;
}

} // namespace

Expected<std::vector<SavedQuery>> readQueries(const Subject &subject,
                                              const std::string &path,
                                              std::optional<FunctionId> only) {
  std::vector<SavedQuery> queries;
  auto add = [&](const Section &section) -> Error {
    if (section.function.empty())
      return failure("it needs a line function = NAME");
    FunctionId function =
        COVPATH_TRY(scenario::findFunction(subject.project, section.function));
    if (only.value_or(function) == function)
      queries.push_back(
          {section.name, COVPATH_TRY(scenario::makeQuery(
                             subject.data, subject.project, function,
                             section.points, section.isOrdered))});
    return Error::success();
  };
  for (const Section &section : COVPATH_TRY(readSections(path)))
    if (Error error = add(section))
      return failure("{}:{}: in [{}], {}", path, section.line, section.name,
                     toString(std::move(error)));
  if (queries.empty())
    return failure("{} has no query{}", path,
                   only ? " about " + subject.project.functions[*only].name
                        : "");
  return queries;
}

Error saveQuery(const graph::Project &project, const std::string &path,
                StringRef name, const Query &query) {
  name = name.trim();
  if (name.empty() || printable(name) != name)
    return failure("a query's name must be one line of text");
  std::string text = fmt::format(
      "# Path queries, for `covpath query --queries`.\nformat = {}\n",
      queriesFormat.str());
  if (sys::fs::exists(path)) {
    if (std::ranges::count(COVPATH_TRY(readSections(path)), name,
                           &Section::name) != 0)
      return failure("{} has a query called [{}] already. Remove it, or choose "
                     "another name",
                     path, name);
    text = StringRef(COVPATH_TRY(readText(path))).rtrim().str() + "\n";
  }
  text += fmt::format("\n[{}]\nfunction = {}\n{}", name,
                      scenario::nameOf(project, query.function),
                      query.isOrdered ? "ordered = true\n" : "");
  for (const scenario::Point &point : query.points)
    text +=
        fmt::format("at = {}\n", scenario::anchoredText(project, query, point));
  if (Error error = writeToOutput(path, [&](raw_ostream &out) {
        out << text;
        return Error::success();
      }))
    return failure("cannot write {}", toString(std::move(error)));
  return Error::success();
}

} // namespace covpath::query
