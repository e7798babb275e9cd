// covpath.ini, which holds a project's options.

#pragma once

#include "Command.h"

#include <boost/program_options/variables_map.hpp>

namespace covpath::tool {

void addConfigOptions(po::options_description &options);

/// Adds the file's values for `command` to those of its command line, which
/// win. It checks the keys for all of `commands`.
Error applyConfig(const Commands &commands, StringRef command,
                  const po::options_description &options,
                  po::variables_map &values);

} // namespace covpath::tool
