// Prints how many records of a data folder are in exact order.

#include "store/Events.h"

using namespace covpath::store;

namespace {

struct Counter : EventVisitor {
  void onEvent(uint32_t, EventId, uint64_t) override { ++count; }
  void onGap() override {}

  uint64_t count = 0;
};

} // namespace

int main(int count, char **arguments) {
  llvm::ExitOnError check("count_steps: ");
  std::vector<std::string> folders(arguments + 1, arguments + count);
  Data data = check(loadData(folders, {}));
  Counter counter;
  for (const Recording &recording : data.recordings)
    readEventsInOrder(data, recording, counter);
  llvm::outs() << counter.count << "\n";
}
