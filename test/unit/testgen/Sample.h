// Takes a few lines of C as far as a running harness, for the stages' tests.

#pragma once

#include "criteria/Measure.h"
#include "process/Child.h"
#include "support/Paths.h"
#include "testgen/Pipeline.h"

#include <gtest/gtest.h>

namespace covpath::testgen {

template <typename T> T mustGet(Expected<T> result) {
  if (!result)
    throw std::runtime_error(llvm::toString(result.takeError()));
  return std::move(*result);
}

inline DataValue numbers(std::initializer_list<uint64_t> all) {
  DataValue value;
  for (uint64_t bits : all)
    value.parts.push_back({bits});
  return value;
}

class Sample {
public:
  /// Each function of `source` becomes a subject.
  explicit Sample(const std::string &source) {
    std::string path = scratch.path("sample.c"),
                object = scratch.path("sample.o");
    EXPECT_FALSE(writeFile(path, source));
    std::string plugin = "-fpass-plugin=" TEST_PLUGIN;
    format::Launch compile{
        {TEST_CLANG, "-g", plugin, "-c", path, "-o", object}};
    EXPECT_EQ(mustGet(process::run(compile)).output, "");
    data = mustGet(store::loadData({}, object));
    project.emplace(
        mustGet(graph::buildProject(data, {.keepsTestCode = true}, notes)));
    coverage =
        criteria::measure(data, *project, {}, mustGet(parseCriterion("edge")));
    options = {
        .request = {.patterns = {"*"}, .isForC = true},
        .path = scratch.path("tests.c"),
        .callSeconds = 60,
        .toolchain = {.compiler = {TEST_CLANG}, .library = TEST_HARNESS}};
    pipeline = mustGet(Pipeline::start(data, *project, options, notes));
    llvm::cantFail(pipeline->build());
    harness.emplace(mustGet(Harness::start(pipeline->programs, subjects())));
  }

  const std::vector<Subject> &subjects() const {
    return pipeline->subjects.chosen;
  }
  uint32_t indexOf(StringRef name) const {
    return llvm::find_if(
               subjects(),
               [&](const Subject &one) { return one.symbol.name == name; }) -
           subjects().begin();
  }
  const Signature &signatureOf(StringRef name) const {
    return subjects().at(indexOf(name)).signature;
  }
  TestCase call(StringRef name, DataValue arguments) const {
    tidyArguments(signatureOf(name), arguments);
    return TestCase::ofCall(indexOf(name), std::move(arguments));
  }

  /// With all of the function's requirements open.
  Evaluator &evaluatorFor(StringRef name, bool mayFlip = false) {
    uint32_t index = indexOf(name);
    tracker.emplace(data, *project, coverage, subjects().at(index), index);
    goals.emplace(*tracker, *project, pipeline->programs.main.code,
                  signatureOf(name),
                  llvm::BitVector(tracker->requirements.size(), true), mayFlip);
    return evaluator.emplace(*harness, *goals);
  }

  static constexpr Budget ample{2'000'000,
                                std::chrono::steady_clock::time_point::max()};

  process::ScratchFolder scratch = mustGet(process::ScratchFolder::create());
  Notes notes;
  store::Data data;
  std::optional<graph::Project> project;
  Coverage coverage;
  Options options;
  std::unique_ptr<Pipeline> pipeline;
  std::optional<Harness> harness;
  std::optional<Tracker> tracker;
  std::optional<Goals> goals;
  std::optional<Evaluator> evaluator;
};

} // namespace covpath::testgen
