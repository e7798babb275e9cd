// Makes a whole trace in memory. The runtime's writer, which must leave a valid
// file at every moment, makes the same items.

#pragma once

#include "store/TraceReader.h"

namespace covpath::store {

class TraceEncoder {
public:
  explicit TraceEncoder(const TraceInfo &info);

  void add(const TraceItem &item);
  /// The file's bytes, not packed.
  std::string finish() &&;

private:
  void addEvent(uint32_t id, uint64_t frameAddress);
  void addControl(format::Control kind, ArrayRef<uint64_t> operands);
  /// `slot` stands before the numbers, unless it is negative.
  void addItem(format::Op op, int slot, ArrayRef<uint64_t> numbers);
  void endBlock();

  format::TraceHeader header;
  std::string file, payload;
  std::unique_ptr<format::Predictor> predictor =
      std::make_unique<format::Predictor>();
  uint32_t sum, run = 0;
  uint64_t frame = 0;
};

} // namespace covpath::store
