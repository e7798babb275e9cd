// The runtime's writer against the analyzer's reader, with and without damage.

#include "TraceWriter.h"
#include "store/Folders.h"
#include "store/TraceReader.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>
#include <random>
#include <set>

using namespace covpath;
using Events = std::vector<std::pair<uint64_t, uint64_t>>;

namespace {

/// Loops of all lengths, noise, and frames both near and far.
Events randomEvents(unsigned seed, size_t count) {
  std::mt19937_64 random(seed);
  Events events;
  uint64_t frame = uint64_t{1} << 46;
  while (events.size() < count) {
    if (random() % 8 == 0)
      frame = random() % 4 == 0 ? random() >> 17 << 3
                                : frame + 8 * (random() % 64) - 256;
    size_t period = 1 + random() % 5;
    size_t repeats = random() % 50 == 0 ? random() % 10000 : random() % 4;
    for (; repeats > 0 && events.size() >= period; --repeats)
      events.push_back(events[events.size() - period]);
    events.emplace_back(format::firstEventId +
                            (random() % 9 == 0 ? random() >> 33 : random() % 6),
                        frame);
  }
  return events;
}

std::string write(const Events &events) {
  llvm::SmallString<128> folder;
  EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("covpath-test", folder));
  auto settings = std::make_unique<rt::Settings>();
  settings->folder << folder.c_str();
  settings->test << "name";
  auto writer = std::make_unique<rt::TraceWriter>();
  writer->open(*settings, 1, 2, 3);
  for (auto [id, frame] : events)
    if (!writer->tryToExtendRun(id, frame))
      writer->append(id, frame);
  EXPECT_EQ(writer->error(), 0);
  writer->close();
  std::string path =
      llvm::cantFail(store::listFiles(folder, format::traceFile)).at(0);
  std::string bytes = (*llvm::MemoryBuffer::getFile(path))->getBuffer().str();
  llvm::cantFail(store::cleanFolder(folder));
  return bytes;
}

struct Reading {
  Events events;
  bool isDamaged = true;
};

Reading read(llvm::StringRef bytes,
             store::TraceDecoder::Mode mode = store::TraceDecoder::InOrder) {
  Reading result;
  if (auto info = llvm::expectedToOptional(store::readTraceInfo(bytes))) {
    store::TraceDecoder decoder(bytes.substr(format::headerSize(info->header)),
                                info->header, mode);
    for (store::TraceItem item; decoder.next(item);)
      result.events.emplace_back(item.values[0], item.values[1]);
    result.isDamaged = decoder.damage() != nullptr;
  }
  return result;
}

/// Damage may shorten what is read, if it is reported, but never changes it.
void expectNothingInvented(const Reading &reading, const Events &written) {
  ASSERT_LE(reading.events.size(), written.size());
  ASSERT_TRUE(std::equal(reading.events.begin(), reading.events.end(),
                         written.begin()));
  ASSERT_TRUE(reading.isDamaged || reading.events.size() == written.size());
}

TEST(Trace, ReadsBackWhatWasWritten) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Events events = randomEvents(seed, size_t{seed} * seed * 1000);
    Reading reading = read(write(events));
    EXPECT_FALSE(reading.isDamaged) << "seed " << seed;
    EXPECT_TRUE(reading.events == events) << "seed " << seed;
  }
}

std::set<uint64_t> idsIn(const Reading &reading) {
  auto ids = llvm::make_first_range(reading.events);
  return {ids.begin(), ids.end()};
}

TEST(Trace, AScanFindsTheIdsOfAWholeReading) {
  std::string bytes = write(randomEvents(2, 100000));
  for (size_t size = bytes.size(); size > 500; size -= 331) {
    Reading whole = read(bytes.substr(0, size));
    Reading scan = read(bytes.substr(0, size), store::TraceDecoder::IdsOnly);
    ASSERT_EQ(idsIn(scan), idsIn(whole));
    ASSERT_EQ(scan.isDamaged, whole.isDamaged);
  }
}

TEST(Trace, NoCutAndNoChangedByteInventsAnEvent) {
  Events events = randomEvents(1, 30000);
  std::string bytes = write(events);
  for (size_t at = 0; at < bytes.size(); ++at) {
    SCOPED_TRACE(at);
    Reading cut = read(llvm::StringRef(bytes).take_front(at));
    ASSERT_TRUE(cut.isDamaged);
    expectNothingInvented(cut, events);
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ 1 << at % 8);
    expectNothingInvented(read(changed), events);
  }
}

} // namespace
