// What writing tests and updating them share: the stages up to running code.

#pragma once

#include "testgen/SearchTasks.h"
#include "testgen/emit/Editor.h"
#include "testgen/emit/Validator.h"

namespace covpath::testgen {

struct Options {
  Request request;
  std::string path; ///< Of the file of tests; or "-".
  /// With any, all tests are sequences of calls to what they declare.
  std::vector<std::string> headers;
  /// False where the code cannot be confined, and the user has not allowed
  /// that.
  bool maySequence = true;
  bool prefersGoogleTest = true;
  Effort effort{};
  double callSeconds = 0;
  /// Without a compiler, it is the clang that compiled the code if that is
  /// installed, and else `spareClang`.
  Toolchain toolchain;
  std::string spareClang;
  std::vector<std::string> binaries;
  std::string statement; ///< Its text.
  Adviser *adviser = nullptr;
};

class Pipeline : public Context {
public:
  /// Chooses the subjects.
  static Expected<std::unique_ptr<Pipeline>>
  start(const store::Data &data, const graph::Project &project,
        const Options &options, Notes &notes);

  /// Builds the programs. That may leave no subject.
  Error build();
  Style style() const;
  Validator makeValidator() const {
    return {*this, subjects, style(), options.path, options.callSeconds};
  }
  /// For each subject that has a table in the file, a table without rows.
  std::vector<SubjectTable> tablesIn(const Editor &file) const;

  void noteRefusals();
  /// The error for when no subject is left.
  Error refuseAll();
  void noteIfSourcesDiffer(const Harness &harness);

  const Options &options;
  Notes &notes;
  Effort tableEffort = options.effort; ///< Less, if it must share a total.
  Subjects subjects;
  Programs programs;

private:
  Pipeline(const store::Data &data, const graph::Project &project,
           const Options &options, process::ScratchFolder scratch, Notes &notes)
      : Context{data, project, options.toolchain, options.binaries,
                std::move(scratch)},
        options(options), notes(notes) {}
};

} // namespace covpath::testgen
