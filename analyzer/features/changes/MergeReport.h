// The text, the Markdown and the JSON of `covpath merge-check`.

#pragma once

#include "versions/Merge.h"

namespace covpath::changes {

void writeMergeText(raw_ostream &out, const versions::Versions &versions,
                    const versions::MergeResult &result);
void writeMergeMarkdown(raw_ostream &out, const versions::Versions &versions,
                        const versions::MergeResult &result);
void writeMergeJson(raw_ostream &out, const versions::Versions &versions,
                    const versions::MergeResult &result);

} // namespace covpath::changes
