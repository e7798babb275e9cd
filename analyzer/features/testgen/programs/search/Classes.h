// The classes of inputs that a teacher would try. A wrong solution often fails
// on one of them, where the model solution has no branch.

#pragma once

#include "testgen/execute/Dictionary.h"
#include "testgen/programs/data/Form.h"

namespace covpath::testgen::programs {

/// Each class is a `Feature` of its kind, with a hash for a number.
std::vector<uint32_t> classesOf(const Form &form, const Dictionary &dictionary,
                                const Tokens &tokens, const Output &output);

/// The class of inputs for which a comparison's operands have this relation.
uint32_t classOfRelation(size_t compare, unsigned relation);

/// For an input that is worth a test only because it is another one.
uint32_t classOfItsOwn(uint64_t hash);

/// Whether it is only another class together with a kind of answer.
bool isCombination(uint32_t feature);

} // namespace covpath::testgen::programs
