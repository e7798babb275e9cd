// The variables of a sequence of calls, and the freeing of those that it owns.

#pragma once

#include "Harness.h"

#include <span>

extern "C" {
/// The driver's. Calls a thunk, and returns 0 if that has thrown.
int covpath_invoke(uint32_t thunk, covpath::harness::Cell *operands,
                   covpath::harness::Cell *result);
}

namespace covpath::harness::variables {

void begin();
void define(uint32_t variable, Holding holding, const Cell &value);
void *pointerOf(uint32_t variable);
/// False if its call has not made it, or if it is null or has been freed.
bool isUsable(uint32_t variable);

/// Ends the test. If it `frees`, it first calls the destructor of each variable
/// that still holds memory, and lists those in the reply.
void release(bool frees);

} // namespace covpath::harness::variables
