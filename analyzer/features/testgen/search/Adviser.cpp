// Asks a language model for inputs.

#include "testgen/search/Adviser.h"

#include "report/Sentences.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// Together they fit a context of 8,000 tokens.
constexpr size_t maxCodeBytes = 9000, maxStatementBytes = 6000, maxOpen = 8;

/// With the numbers of its lines. A small file is shown whole, for its types
/// and macros.
std::string codeOf(const graph::Project &project,
                   ArrayRef<FunctionId> functions) {
  std::string code;
  std::set<std::pair<FileId, uint32_t>> shown;
  for (FunctionId id : functions) {
    const graph::Function &function = project.functions[id];
    const source::SourceText &text =
        *project.files[function.location.file].text;
    bool isSmall = text.contents().size() < maxCodeBytes / 2;
    for (uint32_t line = isSmall ? 1 : function.location.line;
         line <= (isSmall ? text.lineCount() : function.lastLine()) &&
         code.size() < maxCodeBytes;
         ++line)
      if (!text.line(line).trim().empty() &&
          shown.insert({function.location.file, line}).second)
        code += fmt::format("{} {}\n", line,
                            text.line(line).rtrim().take_front(300));
  }
  return code;
}

} // namespace

ModelTally &ModelTally::operator+=(const ModelTally &other) {
  searchAlone += other.searchAlone;
  modelAlone += other.modelAlone;
  both += other.both;
  inputs += other.inputs;
  illegal += other.illegal;
  return *this;
}

Expected<json::Array> Adviser::ask(const graph::Project &project,
                                   const Coverage &coverage,
                                   const Question &question, Notes &notes) {
  std::string context = "You write test inputs for C and C++ code.\n";
  if (!topic.empty())
    context += fmt::format("\nTopic: {}\n", topic);
  if (!statement.empty())
    context +=
        fmt::format("\nStatement:\n{}\n",
                    StringRef(statement).take_front(maxStatementBytes).trim());
  std::string form = fmt::format(
      "\nReply with JSON alone: {{\"inputs\": [...]}}. Each input is {}.\n",
      question.form);
  ArrayRef open = ArrayRef(question.open).take_front(maxOpen);
  std::vector<FunctionId> functions;
  for (RequirementId id : open)
    functions.push_back(functionOf(coverage, id));
  append_range(functions, question.functions);
  std::string text = context + "\nCode:\n" + codeOf(project, functions);
  if (!question.known.empty())
    text += formatv(
        "\nInputs so far:\n{0}\n",
        json::Value(json::Object{{"inputs", json::Array(question.known)}}));
  if (open.empty())
    text += "\nGive some new, natural and legal inputs, as a teacher would: "
            "usual cases, and edge cases.\n";
  else
    text += fmt::format(
        "\nNo input does any of this yet:\n{}\nGive legal inputs that do.\n",
        join(report::describeAll(project, coverage, open), "\n"));
  // The search's state is left out, so that a run repeats even if that differs.
  return client.ask({text + form, "inputs", question.schema,
                     context + codeOf(project, question.functions) + form +
                         (open.empty() ? "first" : "stalled")},
                    notes);
}

std::vector<RequirementId> openIn(const Coverage &coverage,
                                  ArrayRef<FunctionId> functions,
                                  const BitVector &covered) {
  std::vector<RequirementId> open;
  for (FunctionId function : functions)
    for (const Requirement &requirement : coverage.requirementsOf(function))
      if (RequirementId id = coverage.idOf(requirement);
          !covered[static_cast<size_t>(id)] &&
          is_contained({Status::Open, Status::Covered}, requirement.status))
        open.push_back(id);
  return open;
}

} // namespace covpath::testgen
