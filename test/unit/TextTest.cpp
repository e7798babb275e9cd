// Escaping, names and the reading of source text.

#include "support/Text.h"
#include "graph/Names.h"
#include "source/Operands.h"
#include "source/Statements.h"

#include <gtest/gtest.h>

using namespace covpath;

namespace {

TEST(Text, EscapesOnlyWhatItMust) {
  EXPECT_EQ(validUtf8("é\n\xff\xc3"), "é\n\\xff\\xc3");
  EXPECT_EQ(printable("é\n\x1b\xc2\x9b"), "é\\x0a\\x1b\\xc2\\x9b");
  EXPECT_EQ(shellWord("a/b.c"), "a/b.c");
  EXPECT_EQ(shellWord("it's $x"), "'it'\\''s $x'");
  EXPECT_EQ(shellWord(""), "''");
}

TEST(Names, InstantiationsShareAStem) {
  EXPECT_EQ(graph::Name("_Z3maxIiET_S0_S0_").stem(), "max");
  EXPECT_EQ(graph::Name("_ZN3BoxIlE3getEv").stem(), "get");
  EXPECT_EQ(graph::Name("_ZN1AlsEi").stem(), "A::operator<<");
  EXPECT_EQ(graph::Name("_ZN1AptEv").stem(), "A::operator->");
  EXPECT_EQ(graph::Name("_ZN1AC1Ev").stem(), graph::Name("_ZN1AC2Ev").stem());
  EXPECT_EQ(graph::Name("_Znot_mangled").full, "_Znot_mangled");
}

TEST(SourceText, ASearchOfLineZeroEndsInAFileWithoutTokens) {
  source::SourceText text("// Nothing");
  EXPECT_FALSE(text.isOnLine(text.tokenFrom(0, 0), 0));
  EXPECT_FALSE(source::isDefaulted(text, 0, "f"));
  EXPECT_TRUE(source::linesAffectedBy(text, 0).empty());
}

TEST(SourceText, SkipsCommentsAndDirectives) {
  source::SourceText text("\xef\xbb\xbf"
                          "f(/* ) */ 1'000, // )\r\n"
                          "#define X ) \\\r\n"
                          "   ) /* \r\n ) */\r\n"
                          "R\"x()\")x\", ')')\r\n");
  EXPECT_EQ(text.spell(0, text.partner(1).value_or(0)),
            "f( 1'000, R\"x()\")x\", ')')");
  EXPECT_EQ(text.tokenAt(1, 4), 0);
  EXPECT_EQ(text.tokenAt(5, 1), 4);
  EXPECT_EQ(text.line(2), "#define X ) \\");
  EXPECT_EQ(text.line(99), "");
}

} // namespace
