// Turns the data of the tests that a change does not affect into data of the
// new build, so that a folder again holds one version of the code.

#pragma once

#include "changes/Selection.h"
#include "run/Recorder.h"

namespace covpath::changes {

/// The recorder must be open.
Error carryOver(const Impact &impact, const Selection &selection,
                run::Recorder &recorder);

} // namespace covpath::changes
