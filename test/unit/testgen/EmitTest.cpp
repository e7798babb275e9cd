// The stage `emit`: what is written is what is read back.

#include "Sample.h"
#include "testgen/emit/RowCompiler.h"
#include "testgen/select/Oracle.h"

namespace covpath::testgen {
namespace {

TEST(Emit, ReadsRandomRowsBackAsTheyWereWritten) {
  Sample sample(R"(
    enum tone { low = -1, high = 5 };
    struct note { enum tone tone; int beats : 3; float pitch; const char *name; unsigned char raw[3]; };
    int count(const struct note *notes, int n, double scale, const char *title) {
      int some = 0;
      for (int i = 0; i < n; ++i)
        some += notes[i].beats;
      return some + (scale > 0) + *title;
    })");
  const Subject &subject = sample.subjects().front();
  Table table{"count", subject.signature};
  Mutator mutator(subject.signature, Dictionary(), 1);
  for (DataValue input = mutator.plainInput(2); table.rows.size() < 100;) {
    input = mutator.mutate(input, mutator.plainInput(3));
    sample.harness->confirm(
        table.rows.emplace_back(TestCase::ofCall(0, input)));
    ASSERT_TRUE(table.rows.back().hasAnswered());
  }

  Validator validator = sample.pipeline->makeValidator();
  Validated written =
      mustGet(validator.validate(SubjectTable{&subject, table}));
  EXPECT_TRUE(written.refusals.empty() && written.wrongRows.empty());

  Editor editor(sample.options.path, written.text);
  StoredTable stored = mustGet(editor.read("count", 0, subject.signature));
  std::string command =
      mustGet(validator.commandFor(written.text, {}, sample.notes));
  ASSERT_EQ(llvm::toString(compileRows(editor, stored, validator.destination(),
                                       command, {{TEST_CLANG}})),
            "");
  ASSERT_EQ(stored.rows.size(), table.rows.size());
  for (auto [row, test] : llvm::zip(stored.rows, table.rows)) {
    EXPECT_EQ(row.test.input(), test.input()) << "line " << row.line;
    row.test.observed() = test.observed();
    EXPECT_FALSE(editor.setAnswer(stored, row));
  }
  EXPECT_EQ(editor.result(), written.text);
}

} // namespace
} // namespace covpath::testgen
