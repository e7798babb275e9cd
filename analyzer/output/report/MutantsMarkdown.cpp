// A mutation analysis, for a pull request.

#include "report/MarkdownWriter.h"
#include "report/MutantText.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::report {

void writeMutantsMarkdown(raw_ostream &out, const graph::Project &project,
                          const mutants::Analysis &analysis, Detail detail) {
  MarkdownWriter writer(out, detail);
  auto [before, percent, after] = summaryText(analysis);
  out << "## covpath mutants\n\n";
  if (project.changes)
    out << "Lines changed since "
        << MarkdownWriter::codeSpan(project.changes->revision()) << ", ";
  out << before << "**" << percent << "**" << after << '\n';
  writer.writeBlock(caveatsOf(analysis));
  std::vector<std::string> lines;
  for (const mutants::Mutant &mutant : analysis.mutants) {
    if (mutant.status != mutants::MutantStatus::Survived)
      continue;
    lines.push_back(mutantText(project, mutant));
    lines.push_back(fmt::format("    in {}", sourceLineOf(project, mutant)));
    lines.push_back("    unnoticed by " +
                    shortList(analysis.namesOf(mutant.reachedBy)));
    if (!writer.showsAll && lines.size() > MarkdownWriter::maxListLines)
      break;
  }
  writer.writeList("Surviving mutants", analysis.totals().survived, lines);
  if (analysis.idleTests)
    writer.writeList("Tests that kill no mutant", analysis.idleTests->size(),
                     *analysis.idleTests);
}

} // namespace covpath::report
