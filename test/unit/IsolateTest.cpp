// A task that crashes or hangs loses only itself.

#include "support/Isolate.h"

#include <gtest/gtest.h>

#include <unistd.h>

using namespace covpath;

namespace {

TEST(Isolate, KeepsWhatEachTaskSent) {
  std::array<TaskOutput, 3> outputs;
  std::string big(1 << 20, 'x');
  runIsolated(
      outputs.size(), 2, 600,
      [&](size_t index, SendBytes send) {
        send(big);
        if (index == 0)
          std::abort();
        if (index == 1)
          throw std::bad_alloc();
      },
      [&](size_t index, TaskOutput output) {
        outputs[index] = std::move(output);
        return true;
      });
  for (const TaskOutput &output : outputs)
    EXPECT_TRUE(output.bytes == big);
  EXPECT_EQ(outputs[0].ending, TaskOutput::Crashed);
  EXPECT_EQ(outputs[1].ending, TaskOutput::Crashed);
  EXPECT_EQ(outputs[2].ending, TaskOutput::Finished);
}

TEST(Isolate, KillsATaskThatHangsAndStopsWhenAsked) {
  std::vector<TaskOutput::Ending> endings;
  runIsolated(
      5, 1, 0.01, [](size_t, SendBytes) { pause(); },
      [&](size_t, const TaskOutput &output) {
        endings.push_back(output.ending);
        return false;
      });
  EXPECT_EQ(endings, std::vector{TaskOutput::TimedOut});
}

} // namespace
