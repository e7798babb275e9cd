// Renews the answers in a file of tests.

#include "testgen/Update.h"

#include "support/Text.h"
#include "testgen/data/Literals.h"
#include "testgen/emit/RowCompiler.h"
#include "testgen/select/Oracle.h"
#include "testgen/sequences/emit/Renewal.h"
#include "testgen/sequences/emit/Section.h"

using namespace llvm;

namespace covpath::testgen {
namespace {

/// What a run of the file may take besides its tests.
constexpr double startSeconds = 10;

Expected<Update> renewRows(Pipeline &pipeline,
                           MutableArrayRef<StoredTable> tables, Editor &file) {
  Harness harness =
      COVPATH_TRY(Harness::start(pipeline.programs, pipeline.subjects.chosen));
  std::vector<TestCase *> tests;
  for (StoredTable &table : tables) {
    harness.signatures[table.function] = table.signature;
    for (StoredRow &row : table.rows)
      tests.push_back(&row.test);
  }
  recordAnswers(harness, {}, tests);
  pipeline.noteIfSourcesDiffer(harness);

  Update update{.rows = tests.size()};
  for (StoredTable &table : tables) {
    bool canThrow =
        std::ranges::count(table.columns, Column::Thrown, &Column::role) != 0;
    for (StoredRow &row : table.rows) {
      if (const std::string &thrown = row.test.answer().thrown;
          !thrown.empty() && !canThrow)
        row.test.observed() = {
            Observation::Fault,
            fmt::format("it throws {}, for which the table has no column",
                        thrown)};
      if (row.test.hasAnswered()) {
        update.changed += file.setAnswer(table, row) ? 1 : 0;
      } else {
        file.setAside(row);
        update.setAside.push_back(findingOf(table.signature, row.test));
      }
    }
  }
  update.text = file.result();
  return update;
}

Expected<Update> updateTables(Pipeline &pipeline, Editor &file,
                              bool validates) {
  std::vector<Subject> &subjects = pipeline.subjects.chosen;
  std::vector<std::string> others = file.symbols();
  std::erase_if(subjects, [&](const Subject &subject) {
    return !is_contained(others, subject.symbol.name);
  });
  if (subjects.empty()) {
    pipeline.noteRefusals();
    return failure("{} has a table for none of these functions", file.path);
  }
  COVPATH_TRY(pipeline.build());
  if (subjects.empty())
    return pipeline.refuseAll();

  std::vector<SubjectTable> listed = pipeline.tablesIn(file);
  std::vector<StoredTable> tables;
  for (const auto &[subject, empty] : listed) {
    std::erase(others, empty.symbol);
    tables.push_back(COVPATH_TRY(file.read(
        empty.symbol, subject - subjects.data(), subject->signature)));
  }
  Validator validator = pipeline.makeValidator();
  std::string command = COVPATH_TRY(
      validator.commandFor(file.text.contents().str(), listed, pipeline.notes));
  COVPATH_TRY(compileRows(file, tables, validator.destination(), command,
                          pipeline.toolchain));
  Update update = COVPATH_TRY(renewRows(pipeline, tables, file));
  if (!others.empty()) {
    pipeline.noteRefusals();
    pipeline.notes.push_back(fmt::format(
        "the answers of {} are left as they are", shortList(others, 10)));
  }
  if (!validates)
    return update;
  update.complaint = COVPATH_TRY(
      validator.validateUpdate(update.text, command, listed, update.rows));
  if (validator.lacksFramework)
    pipeline.notes.push_back(fmt::format(
        "warning: GoogleTest is not installed, so {} was not built and run",
        file.path));
  return update;
}

} // namespace

Expected<Update> updateAnswers(Pipeline &pipeline, Editor &file) {
  StringRef old = file.text.contents();
  if (!old.contains(sequences::sectionMarker))
    return updateTables(pipeline, file, /*validates=*/true);
  Update update{old.str()};
  if (!file.symbols().empty() && pipeline.options.request.wantsTables)
    update = COVPATH_TRY(updateTables(pipeline, file, /*validates=*/false));
  sequences::Renewal renewal = COVPATH_TRY(sequences::renewChecks(
      Destination(file.path, pipeline.style().isCxx),
      pipeline.toolchain.confinement, update.text,
      startSeconds + pipeline.options.callSeconds *
                         static_cast<double>(old.count("\n}"))));
  update.text = std::move(renewal.text);
  update.changedChecks = renewal.changed;
  update.complaint = std::move(renewal.complaint);
  return update;
}

} // namespace covpath::testgen
