// A trace that is being read, wherever it lies.

#include "store/OpenTrace.h"

#include "store/Unpacked.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace covpath::store {

std::shared_ptr<Unpacked> noneUnpacked() {
  return std::make_shared<Unpacked>();
}

OpenTrace::OpenTrace(const Data &data, const TraceFile &file,
                     TraceDecoder::Mode mode, Notes &damage)
    : file(file), damage(damage) {
  if (Error error = open(data, mode))
    damage.push_back(fmt::format("{} is left out: {}",
                                 file.archive ? *file.archive : file.path,
                                 toString(std::move(error))));
}

Expected<StringRef> OpenTrace::load(const Data &data) {
  if (!file.archive) {
    std::shared_ptr<MemoryBuffer> buffer =
        COVPATH_TRY(errorOrToExpected(MemoryBuffer::getFile(
            file.path, false, /*RequiresNullTerminator=*/false)));
    owner = buffer;
    return buffer->getBuffer();
  }
  auto traces = data.unpacked->traces.get(*file.archive, [&] {
    Unpacked::Traces read;
    read.fault = toString(readWholeTraces(*file.archive).moveInto(read.all));
    for (const WholeTrace &trace : read.all)
      read.bytes += trace.bytes.size();
    return read;
  });
  if (file.position >= traces->all.size())
    return failure("{}", traces->fault);
  owner = traces;
  return traces->all[file.position].bytes;
}

Error OpenTrace::open(const Data &data, TraceDecoder::Mode mode) {
  StringRef bytes = COVPATH_TRY(load(data));
  TraceInfo info = COVPATH_TRY(readTraceInfo(bytes));
  StringRef blocks = bytes.substr(format::headerSize(info.header));
  if (info.packing) {
    auto unpacked = std::make_shared<std::string>(
        COVPATH_TRY(data.unpacked->packed.blocksOf(file.path, bytes, info)));
    blocks = *unpacked;
    owner = unpacked;
  }
  test = info.test;
  decoder.emplace(blocks, info.header, mode);
  return Error::success();
}

format::EventList OpenTrace::listEvents() {
  format::EventList list =
      decoder ? store::listEvents(*decoder) : format::EventList();
  close();
  return list;
}

void OpenTrace::close() {
  if (decoder && decoder->damage())
    damage.push_back(fmt::format("only a part of {} (test '{}') is used: {}",
                                 file.path, test, decoder->damage()));
  decoder.reset();
  owner.reset();
}

} // namespace covpath::store
