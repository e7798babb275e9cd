// `covpath clean`.

#include "Command.h"
#include "store/Folders.h"
#include "support/Text.h"

using namespace llvm;

namespace covpath::tool {
namespace {

class CleanCommand : public Command {
public:
  Help help() const override {
    return {"clean",
            "Remove recorded data, and nothing that covpath did not write",
            "[--dir FOLDER]",
            "  covpath clean\n"
            "  covpath clean --dir /tmp/coverage\n"};
  }

  void addOptions(po::options_description &options) override {
    options.add_options()(
        "dir", value(given, "FOLDER"),
        "a data folder; can be repeated (default: COVPATH_DIR, "
        "else every covpath-out below this directory)");
  }

  Expected<ExitStatus> run() override {
    // A script may clean before the first run, so a missing folder is no error.
    auto folders =
        COVPATH_TRY(given.empty() ? store::chooseFolders({}) : given);
    size_t total = 0;
    for (const std::string &folder : folders) {
      size_t removed = COVPATH_TRY(store::cleanFolder(folder));
      if (removed != 0)
        note(fmt::format("removed {} from {}", counted(removed, "file"),
                         folder));
      total += removed;
    }
    if (total == 0)
      note(folders.empty()
               ? "found no data to remove"
               : "found no data to remove in " + shortList(folders));
    return ExitStatus::Done;
  }

private:
  std::vector<std::string> given;
};

} // namespace

std::unique_ptr<Command> makeClean() {
  return std::make_unique<CleanCommand>();
}

} // namespace covpath::tool
