// The data of a whole file's page. assets/types.d.ts describes the fields.

#pragma once

#include "html/Site.h"
#include "report/LineView.h"

namespace covpath::html {

void writeFilePage(llvm::json::OStream &json, const Contents &contents,
                   const report::FileView &file);

} // namespace covpath::html
