// What `covpath affected` and `covpath run --affected` share.

#pragma once

#include "Command.h"
#include "changes/Impact.h"

namespace covpath::tool {

void addTrustOption(po::options_description &options,
                    changes::ImpactRequest &request);

} // namespace covpath::tool
