// A test of a whole program, as plain data.

#pragma once

#include "testgen/data/TestCase.h"

namespace covpath::testgen::programs {

using Texts = std::vector<std::string>;

struct Input {
  Texts arguments;  ///< Those after the ones that every run gets.
  std::string text; ///< For standard input.

  bool operator==(const Input &) const = default;
  static void fields(auto &self, auto &io) { io(self.arguments, self.text); }
};

struct Output {
  std::string text; ///< From standard output.
  uint32_t status = 0;

  bool operator==(const Output &) const = default;
  static void fields(auto &self, auto &io) { io(self.text, self.status); }
};

/// One number, word or line of an input.
struct Token {
  uint32_t field = 0; ///< An index into `Form::fields`.
  std::string text;
  std::string gap; ///< What stood before it. The form may overrule that.

  static void fields(auto &self, auto &io) {
    io(self.field, self.text, self.gap);
  }
};
using Tokens = std::vector<Token>;

/// Where two cover the same, the earlier is preferred.
enum class Origin : uint8_t { Example, Model, Solver, Fuzzer, Last = Fuzzer };

inline StringRef nameOf(Origin origin) {
  return std::array{"example", "model", "solver",
                    "fuzzer"}[static_cast<size_t>(origin)];
}

/// An input that is legal, with its answer.
struct Specimen {
  Input input;
  Tokens tokens; ///< None if the input has no form.
  Output output;
  Origin origin = Origin::Fuzzer;
  uint32_t cost = 0;
  std::vector<uint32_t> features; ///< Those for which it was kept.
  std::vector<uint32_t> traits;   ///< All its classes, and its known kills.

  static void fields(auto &self, auto &io) {
    io(self.input, self.tokens, self.output, self.origin, self.cost,
       self.features, self.traits);
  }
};

} // namespace covpath::testgen::programs
