// A task that crashes or hangs loses only itself.

#include "process/Workers.h"

#include <gtest/gtest.h>
#include <unistd.h>

using namespace covpath;
using namespace covpath::process;

namespace {

TEST(Workers, KeepWhatEachTaskSentAndWhyItFailed) {
  std::array<TaskResult<std::string>, 4> results;
  std::string big(1 << 20, 'x');
  runTasks<std::string>(
      results.size(), {600, 2},
      [&](size_t index, Send<std::string> send) -> llvm::Error {
        send(big);
        send("");
        if (index == 0)
          std::abort();
        if (index == 1)
          throw std::runtime_error("thrown");
        return index == 2 ? failure("returned") : llvm::Error::success();
      },
      [&](size_t index, TaskResult<std::string> result) {
        results[index] = std::move(result);
        return true;
      });
  for (const TaskResult<std::string> &result : results)
    EXPECT_TRUE((result.replies == std::vector<std::string>{big, ""}));
  EXPECT_EQ(results[0].failure, "signal 6 (Aborted)");
  EXPECT_EQ(results[1].failure, "thrown");
  EXPECT_EQ(results[2].failure, "returned");
  EXPECT_EQ(results[3].failure, "");
}

TEST(Workers, KillATaskThatHangsAndStopWhenAsked) {
  std::vector<bool> timedOut;
  runTasks<uint32_t>(
      5, {0.01},
      [](size_t, Send<uint32_t>) {
        pause();
        return llvm::Error::success();
      },
      [&](size_t, const TaskResult<uint32_t> &result) {
        timedOut.push_back(result.hasTimedOut);
        return false;
      });
  EXPECT_EQ(timedOut, std::vector{true});
}

TEST(Workers, TheDeadlineEndsATaskThatSendsNothing) {
  TaskResult<uint32_t> only;
  runTasks<uint32_t>(
      1, {.seconds = 0, .deadline = after(0.05)},
      [](size_t, Send<uint32_t> send) {
        sleep(20);
        send(1);
        return Error::success();
      },
      [&](size_t, TaskResult<uint32_t> result) {
        only = std::move(result);
        return true;
      });
  EXPECT_TRUE(only.hasTimedOut);
  EXPECT_TRUE(only.replies.empty());
}

} // namespace
