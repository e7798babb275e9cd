// The files of analyzer/html/assets, which the build embeds.

#ifndef COVPATH_HTML_ASSETS_H
#define COVPATH_HTML_ASSETS_H

#include <span>
#include <string_view>

namespace covpath::html {

struct Asset {
  std::string_view name, bytes;
};

std::span<const Asset> assets();

} // namespace covpath::html

#endif
