// The data of a whole file's page.

#include "html/FileData.h"

#include "html/TestSets.h"
#include "report/Json.h"
#include "source/Statements.h"

using namespace llvm;
using namespace covpath::report;

namespace covpath::html {
namespace {

/// What each line has beside its status, such as an outcome that no test takes.
using Remarks = std::map<uint32_t, std::set<std::pair<StringRef, std::string>>>;

Remarks remarksOn(const Contents &contents, const FileView &file) {
  Remarks remarks;
  for (const FunctionView &view : file.functions) {
    for (const Requirement &edge : contents.edges().requirementsOf(view.id)) {
      const graph::Node &from = view.function->nodes[edge.path.front()];
      if (from.edges.size() < 2 || from.decision.file != file.id ||
          edge.status == Status::Covered ||
          (edge.status == Status::Excluded && !edge.isJustified()))
        continue;
      std::string text =
          graph::edgeBetween(*view.function, edge.path[0], edge.path[1]).clause;
      remarks[from.decision.line].emplace(
          statusName(edge.status),
          edge.reason.empty() ? text : text + ", because " + edge.reason);
    }
  }
  if (contents.mutation)
    for (const mutants::Mutant &mutant : contents.mutation->mutants)
      if (mutant.status == mutants::MutantStatus::Survived &&
          mutant.location.file == file.id)
        remarks[mutant.location.line].emplace("survived", mutant.description);
  return remarks;
}

} // namespace

void writeFilePage(json::OStream &json, const Contents &contents,
                   const FileView &file) {
  const source::SourceText &text = *file.file->text;
  std::string whole;
  for (uint32_t line = 1; line <= text.lineCount(); ++line)
    whole.append(text.line(line).rtrim()).push_back('\n');
  TestSets sets;
  json.object([&] {
    json.attribute("text", validUtf8(whole));
    writeList(json, "marks", file.lines, [&](const auto &line) {
      json.value(
          {line.first, stateOf(line.second), sets.indexOf(line.second.tests)});
    });
    sets.write(json);
    writeList(json, "functions", file.functions, [&](const FunctionView &view) {
      const graph::Function &function = *view.function;
      json.value({static_cast<uint32_t>(view.id),
                  source::endOfFunction(text, function.location.line,
                                        function.lastLine())});
    });
    writeList(json, "remarks", remarksOn(contents, file),
              [&](const auto &line) {
                for (const auto &[kind, remark] : line.second)
                  json.value({line.first, kind, printable(remark)});
              });
  });
}

} // namespace covpath::html
