// Fits the shapes that were guessed to the tests that were chosen.

#ifndef COVPATH_GENERATE_FITTING_H
#define COVPATH_GENERATE_FITTING_H

#include "generate/Prober.h"
#include "signature/Guesses.h"

namespace covpath::generate {

/// Cuts each array on trial, and the inputs with it, to what the function
/// reaches. It changes the prober's signature.
void trimArrays(Prober &prober, llvm::ArrayRef<signature::Basis> bases,
                llvm::MutableArrayRef<signature::DataValue> inputs);

/// Cuts each array on trial to the size that the tests need, and marks as
/// outputs those that no test gives a value. It changes the prober's signature.
void fitShapes(Prober &prober, llvm::ArrayRef<signature::Basis> bases,
               llvm::ArrayRef<Probe> tests);

} // namespace covpath::generate

#endif
