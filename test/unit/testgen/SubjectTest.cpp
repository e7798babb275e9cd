// The stage `subject`: types from debug information, and guesses at shapes.

#include "Sample.h"

namespace covpath::testgen {
namespace {

TEST(Subject, GuessesShapesAndLeavesTheTypesAlone) {
  Sample sample(R"(
    int sum(const int *values, int n) { int s = 0; for (int i = 0; i < n; ++i) s += values[i]; return s; }
    long span(const short *from, const short *to) { return to - from; }
    int corner(const int grid[4]) { return grid[3]; }
    int first(const char *text) { return *text; }
    int peek(const int *one) { return *one; })");
  for (auto [name, shape] : {std::pair{"sum", "[n]"},
                             {"span", "[to]"},
                             {"corner", "[4]"},
                             {"first", "string"},
                             {"peek", "one"}}) {
    const Signature &signature = sample.signatureOf(name);
    EXPECT_EQ(shapeText(signature, signature.parameters[0].shape), shape);
  }
  const Parameter &end = sample.signatureOf("span").parameters[1];
  EXPECT_EQ(declare(end.type, end.name, false), "const short *to");
  EXPECT_EQ(Slot(end).kind, DataType::Integer);
}

TEST(Subject, ReadsStructsAndSaysWhyItRefuses) {
  Sample sample(R"(
    enum tone { low = -1, high = 5 };
    struct note { enum tone tone; unsigned beats : 3; };
    union either { int a; float b; };
    int beats(struct note note) { return note.beats; }
    int pick(union either e) { return e.a; })");
  ArrayRef<Field> fields =
      sample.signatureOf("beats").parameters[0].type.fields();
  ASSERT_EQ(fields.size(), 2U);
  EXPECT_EQ(fields[0].type.enumerators().back(), Enumerator("high", 5));
  EXPECT_EQ(declare(fields[1].type, fields[1].name, false),
            "unsigned int beats : 3");
  ASSERT_EQ(sample.pipeline->subjects.refusals.size(), 1U);
  EXPECT_TRUE(
      sample.pipeline->subjects.refusals[0].reason.ends_with("holds a union"));
}

TEST(Shape, ReadsWhatItWrites) {
  DataType number = *builtinType("int");
  Signature signature{"f",
                      {{{pointerTo(*builtinType("char")), "p"}},
                       {{number, "n"}},
                       {{number, "m"}}}};
  for (const char *text : {"one", "out", "[3]", "out[3]", "[n]", "[n*m]",
                           "string[9]", "out string[9]"}) {
    EXPECT_EQ(llvm::toString(applyShape(signature, "p", text)), "");
    EXPECT_EQ(shapeText(signature, signature.parameters[0].shape), text);
  }
  for (const char *text : {"[0]", "[p]", "string[n]", "two", "[3"})
    EXPECT_NE(llvm::toString(applyShape(signature, "p", text)), "") << text;
}

} // namespace
} // namespace covpath::testgen
