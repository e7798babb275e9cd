// What a program's examples show of each field of its inputs.

#pragma once

#include "testgen/programs/search/Learning.h"

#include "llvm/ADT/Sequence.h"

namespace covpath::testgen::programs {

struct Evidence {
  Evidence(Form &form, const Builds &builds, ArrayRef<Lesson> lessons);

  llvm::iota_range<uint32_t> ids() const {
    return llvm::seq<uint32_t>(form.fields.size());
  }
  bool allExamples(llvm::function_ref<bool(const Tokens &)> isSuch) const;
  /// How often a token of `second` directly follows one of `first`.
  size_t neighbours(uint32_t first, uint32_t second) const;
  /// Whether a field's texts should only be reused, never varied. That holds
  /// for commands, of which the program may leave one to its `else`, and for
  /// lines of no one pattern in which it looks for numbers.
  bool isFromFixedSet(uint32_t id) const;

  Form &form;
  const Builds &builds;
  ArrayRef<Lesson> lessons;
  /// For each field, the texts of its tokens in all examples.
  std::vector<std::vector<StringRef>> samples;
};

} // namespace covpath::testgen::programs
