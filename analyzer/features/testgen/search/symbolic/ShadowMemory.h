// What the memory of a real run holds, as terms, by its real addresses.

#pragma once

#include "testgen/execute/Runner.h"
#include "testgen/search/symbolic/PathCondition.h"

namespace covpath::testgen {

/// It does not see what libraries write, so each result must be checked against
/// the real one.
class ShadowMemory {
public:
  /// The runner's latest call is the run.
  ShadowMemory(const Runner &runner, PathCondition &pathCondition);

  /// At most 8 bytes. A C string of the input can be read past its end.
  std::optional<Term> load(uint64_t address, uint64_t size);
  /// Without a term, the bytes become unknown.
  void store(uint64_t address, uint64_t size, std::optional<Term> term);
  void copy(uint64_t to, uint64_t from, uint64_t size);

  /// What a constant table holds at any address that the term can take, one of
  /// which is `address`.
  std::optional<Term> lookUp(Term place, uint64_t address, uint64_t size);
  /// Keeps an input long enough to hold the address.
  void requireWithin(uint64_t address);

  std::optional<uint64_t> addressOf(const llvm::Constant &constant) const;

  /// If the term is a pointer of the input, whether it is null.
  std::optional<Term> nullnessOf(Term pointer) const;

private:
  /// Of a term, from its low end.
  struct Byte {
    Term term;
    uint8_t index;
  };
  struct Region {
    uint64_t size;
    const Contents *input;
    const llvm::GlobalVariable *constant;
  };
  using Regions = std::map<uint64_t, Region>;

  const Regions::value_type *regionAt(uint64_t address) const;
  std::optional<Byte> byteAt(uint64_t address);
  std::optional<Byte> partByte(const Slot &owner, ValuePath &path,
                               uint64_t offset);
  std::optional<Byte> valueByte(const Slot &type, ValuePath &path,
                                uint64_t offset);
  std::optional<Term> wordOf(const Slot &type, const ValuePath &path,
                             uint64_t index);
  std::optional<Term> readConstant(const llvm::GlobalVariable &global,
                                   uint64_t offset, uint64_t size);
  Term termOf(Byte byte);

  PathCondition &pathCondition;
  logic::Terms &terms;
  const llvm::DataLayout &layout;
  Regions regions;
  std::map<ValuePath, uint64_t> inputAddresses;
  llvm::DenseMap<const llvm::Value *, uint64_t> globalAddresses;
  llvm::DenseMap<uint64_t, std::optional<Byte>> written;
  llvm::DenseMap<Term, Term> nullness;
};

} // namespace covpath::testgen
