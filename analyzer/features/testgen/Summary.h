// Says what `covpath generate` has done, and what each test is for.

#pragma once

#include "testgen/Generator.h"
#include "testgen/Update.h"

namespace covpath::testgen {

/// The tests of one subject, each with a comment.
Table tableOf(const Generation &generation, size_t subject);

void writeGeneration(raw_ostream &out, const Generation &generation);

void writeGenerationJson(raw_ostream &out, const Generation &generation);

/// Only its findings.
void writeGenerationSarif(raw_ostream &out, const Generation &generation);
void writeUpdate(raw_ostream &out, const graph::Project &project,
                 const Update &update);

} // namespace covpath::testgen
