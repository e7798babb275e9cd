// The plainest inputs are full of zeros and repeats, for which many wrong
// answers are right. This makes their values small and distinct, where it can.

#ifndef COVPATH_GENERATE_ENLIVEN_H
#define COVPATH_GENERATE_ENLIVEN_H

#include "signature/DataValue.h"

namespace covpath::generate {

/// `answerTo` gives nothing for an input that will not do.
signature::DataValue
enliven(const signature::DataType &arguments, signature::DataValue input,
        signature::Answer answer,
        llvm::function_ref<
            std::optional<signature::Answer>(const signature::DataValue &)>
            answerTo);

} // namespace covpath::generate

#endif
