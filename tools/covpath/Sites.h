// What `covpath report --format html` and `covpath serve` share.

#pragma once

#include "Inputs.h"
#include "html/Site.h"

namespace covpath::tool {

/// The three that a site needs, and then those that were asked for or else the
/// usual others.
std::vector<std::string> siteCriteria(ArrayRef<std::string> asked);

/// One that is not shown first finds most of its proofs in the cache, and gets
/// less time.
prove::Settings forLesserCriterion(prove::Settings settings);

/// It measures the chosen one first. `finish` gets each, and whether it is that
/// one.
Expected<std::vector<Coverage>>
measureAll(Inputs &inputs, ArrayRef<Criterion> criteria, size_t chosen,
           function_ref<Error(Coverage &, bool)> finish);

/// It fills in `writePruning`.
Error writeWholeSite(html::SiteFolder &folder, html::Contents contents,
                     size_t parallel);

} // namespace covpath::tool
