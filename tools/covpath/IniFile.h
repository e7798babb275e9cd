// Reads the keys and values of an INI file, as people save one.

#pragma once

#include "support/Support.h"

namespace covpath::tool {

struct IniEntry {
  size_t line;
  std::string section; ///< Empty before the first heading.
  std::string key;     ///< Empty for a heading.
  std::string value;
};

Expected<std::vector<IniEntry>> readIni(const std::string &path);

} // namespace covpath::tool
