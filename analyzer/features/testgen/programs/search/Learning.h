// Learns the form of a program's inputs from how it reads its examples.

#pragma once

#include "testgen/programs/data/Form.h"
#include "testgen/programs/execute/Runner.h"

namespace covpath::testgen::programs {

/// An example, with what a traced run of it has shown.
struct Lesson {
  Input input;
  std::vector<wire::Read> reads;
  std::vector<wire::OperandPair> operands;
  Tokens tokens; ///< `learnForm` fills them in.
};

/// It finds the fields and the layout, and then calls `inferLimits`.
Form learnForm(const Builds &builds, MutableArrayRef<Lesson> lessons);

/// The limits are the narrowest that leave room for other inputs of the same
/// kind, since a wrong guess makes a test that fails right solutions.
void inferLimits(Form &form, const Builds &builds, ArrayRef<Lesson> lessons);

} // namespace covpath::testgen::programs
