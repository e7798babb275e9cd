// The stage `subject`: types from debug information, and guesses at shapes.

#include "Sample.h"
#include "testgen/subject/Signatures.h"

#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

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

TEST(Subject, PassesStructsAsEachProcessorDoes) {
  process::ScratchFolder scratch = mustGet(process::ScratchFolder::create());
  std::string path = scratch.path("structs.c");
  ASSERT_FALSE(writeFile(path, R"(
    struct pair { long a; int b; };
    struct vector { double x, y, z; };
    struct large { long a, b, c; };
    void f(struct pair p, struct vector v, struct large l, int n) {})"));
  // Each argument's offset, after a `&` if its address is passed.
  for (auto [target, expected] :
       {std::pair{"x86_64-linux-gnu", "0 8 &16 &48 80 "},
        {"aarch64-linux-gnu", "0 16 &48 80 "}}) {
    format::Launch compile{{TEST_CLANG, "-target", target, "-g", "-S",
                            "-emit-llvm", path, "-o", path + ".ll"}};
    ASSERT_EQ(mustGet(process::run(compile)).output, "");
    llvm::LLVMContext context;
    llvm::SMDiagnostic problem;
    auto module = llvm::parseIRFile(path + ".ll", problem, context);
    ASSERT_TRUE(module);
    Signature signature = mustGet(readSignature(*module->getFunction("f")));
    std::string found;
    for (const Passing &passing : signature.passing)
      found += fmt::format("{}{} ", passing.kind == Passing::Address ? "&" : "",
                           passing.offset);
    EXPECT_EQ(found, expected) << target;
  }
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
