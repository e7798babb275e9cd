// The list of subcommands, for the program and for its manual.

#include "Config.h"

namespace covpath::tool {

Commands allCommands() {
  Commands commands;
  for (auto make :
       {makeRun, makeReport, makeTrace, makeGraph, makeProve, makeMutate,
        makePrune, makeGenerate, makeQuery, makeServe, makeAffected,
        makeMergeCheck, makeCompare, makeFlags, makeDoctor, makeClean})
    commands.push_back(make());
  return commands;
}

po::options_description optionsOf(Command &command) {
  po::options_description options("Options");
  options.add_options()("help,h", "show this help");
  addConfigOptions(options);
  command.addOptions(options);
  return options;
}

} // namespace covpath::tool
