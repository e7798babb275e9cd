// The text and the JSON of `covpath affected`.

#pragma once

#include "changes/Selection.h"

namespace covpath::changes {

void writeAffectedText(raw_ostream &out, const Selection &selection,
                       bool showsAll);
void writeAffectedJson(raw_ostream &out, const Selection &selection);

/// "3 of 20 tests are affected: parse changed (2), it is new (1)".
std::string affectedSummary(const Selection &selection);

} // namespace covpath::changes
