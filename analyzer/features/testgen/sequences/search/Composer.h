// Grows and changes sequences at random, such that each stays well typed.

#pragma once

#include "testgen/sequences/search/Corpus.h"

namespace covpath::testgen::sequences {

class Composer {
public:
  Composer(const Interface &interface, const Corpus &corpus, Values &values,
           Random &random);

  /// Makes these about as likely as all other operations together.
  void favour(ArrayRef<OperationId> operations);

  /// A call of the operation, after whatever makes its arguments. It is empty
  /// if they cannot be made.
  Sequence around(OperationId operation);
  /// Likewise, of an operation that has been called little or not at all.
  Sequence fresh();
  Sequence changed(const Specimen &specimen);

private:
  bool append(Sequence &sequence, OperationId operation, unsigned depth,
              std::optional<Variable> subject = {});
  std::optional<Argument> argumentFor(Sequence &sequence, OperationId operation,
                                      const Parameter &parameter,
                                      ArrayRef<Argument> earlier,
                                      unsigned depth);
  std::optional<Variable> existing(const Sequence &sequence, size_t end,
                                   const Parameter &parameter,
                                   ArrayRef<Argument> avoided);
  std::optional<Variable> borrow(Sequence &sequence,
                                 const Parameter &parameter);
  std::optional<Variable> produce(Sequence &sequence,
                                  const Parameter &parameter, unsigned depth);

  void insertCall(Sequence &sequence);
  void changeValue(Sequence &sequence);
  void changeObject(Sequence &sequence);
  void changeOperation(Sequence &sequence);
  void repeatCalls(Sequence &sequence);

  const Interface &interface;
  const Corpus &corpus;
  Values &values;
  Random &random;
  std::vector<OperationId> callable;
  /// The operations that give an object of each class, and that take one.
  IdVector<ClassId, std::vector<OperationId>> producers, consumers;
};

} // namespace covpath::testgen::sequences
