// Finds the tests of each function, in child processes.

#ifndef COVPATH_GENERATE_EXPLORER_H
#define COVPATH_GENERATE_EXPLORER_H

#include "criteria/Coverage.h"
#include "generate/Builder.h"
#include "generate/Search.h"

namespace covpath::generate {

struct Test {
  signature::DataValue input;
  std::vector<std::string> aims; ///< Other than requirements, in words.

  signature::Answer answer;
  llvm::BitVector covered; ///< Of its function's requirements.

  static void fields(auto &self, auto &io) { io(self.input, self.aims); }
};

/// An input that is no test, and why.
struct Failure {
  harness::Outcome::Kind kind;
  std::string call, what, file;
  uint32_t line;

  static void fields(auto &self, auto &io) {
    io(self.kind, self.call, self.what, self.file, self.line);
  }
};

struct Discovery {
  struct Shape {
    signature::DataType::Extent extent;
    uint64_t count;
    bool isOutput;

    static void fields(auto &self, auto &io) {
      io(self.extent, self.count, self.isOutput);
    }
  };

  std::vector<Test> tests;
  std::vector<Failure> failures;
  std::vector<Shape> shapes; ///< Of the parameters, once fitted.
  Ending ending = Ending::Settled;

  static void fields(auto &self, auto &io) {
    io(self.tests, self.failures, self.shapes, self.ending);
  }
};

struct Effort {
  double seconds; ///< For each function.
  uint64_t seed;
  size_t parallel;
  /// Takes how many functions are done.
  llvm::function_ref<void(size_t)> onProgress;
};

/// Each list has an element for each subject. `open` has a bit for each
/// requirement. It fits the subjects' shapes, and leaves the answers unset.
llvm::Expected<std::vector<Discovery>>
explore(const graph::Project &project, const Programs &programs,
        llvm::MutableArrayRef<Subject> subjects,
        llvm::ArrayRef<Tracker> trackers, llvm::ArrayRef<llvm::BitVector> open,
        const Effort &effort);

} // namespace covpath::generate

#endif
