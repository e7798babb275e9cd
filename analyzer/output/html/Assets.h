// The files of html/assets, which the build embeds.

#pragma once

#include <span>
#include <string_view>

namespace covpath::html {

struct Asset {
  std::string_view name, bytes;
};

std::span<const Asset> assets();

} // namespace covpath::html
