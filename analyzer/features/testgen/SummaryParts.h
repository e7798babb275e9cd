// What the summaries of tables and of sequences share, in text and in JSON.

#pragma once

#include "testgen/Generator.h"

namespace covpath::testgen {

using Section = std::vector<std::string>;

/// Writes nothing if it has no lines.
void writeSection(raw_ostream &out, const std::string &heading,
                  const Section &lines);

/// As reports show a file that a fault names.
std::string shownPath(const graph::Project &project, const std::string &file);
/// "file:line: what", or without a line only the last.
std::string placed(const graph::Project &project, const std::string &file,
                   uint32_t line, const std::string &what);

/// A requirement that is no longer covered is open again.
Status statusGiven(const Requirement &requirement, bool isCovered);
/// If the requirements that are covered were those of `covered`.
Totals totalsGiven(const Coverage &coverage, FunctionId function,
                   const llvm::BitVector &covered);

/// Those that the file could cover.
std::vector<FunctionId> functionsOf(const Generation &generation);
/// `covered` has a bit for each requirement of the project.
Totals totalsOf(const Generation &generation, FunctionId function,
                const llvm::BitVector &covered);
Totals totalsOf(const Generation &generation, const llvm::BitVector &covered);

/// The functions that neither a table nor a sequence could be written for.
std::vector<Refusal> refusalsOf(const Generation &generation);

/// The public functions that could be called, but that no test calls.
std::vector<std::string> uncalledIn(const sequences::Result &result);

/// They write nothing if no model was asked.
void writeTally(raw_ostream &out, const std::optional<ModelTally> &tally);
void writeTallyJson(llvm::json::OStream &json,
                    const std::optional<ModelTally> &tally);

/// A crash, a hang or undefined behaviour, with the code or input that shows
/// it.
struct ShownFinding {
  std::string kind, what, file;
  uint32_t line;
  std::string code;
};

void writeFindings(llvm::json::OStream &json, const graph::Project &project,
                   ArrayRef<ShownFinding> findings);
void writeFindingsSarif(raw_ostream &out, const graph::Project &project,
                        ArrayRef<ShownFinding> findings);

void writeSequences(raw_ostream &out, const Generation &generation);
void addSequenceCaveats(Section &lines, const Generation &generation);

} // namespace covpath::testgen
