// Switches a mutant on, and tells `covpath mutate` what a test runs. See
// format/Trial.h.

#pragma once

#include "format/Abi.h"
#include "format/Trial.h"

namespace covpath::rt {

/// Takes the values of COVPATH_TRIAL and COVPATH_MUTANT, which may be null.
void startMutating(const char *trialPath, const char *mutant);
/// If so, the process records nothing.
bool isMutating();
bool isInTrial();

/// Does nothing outside a trial.
void addNote(format::TrialNote::Kind kind, uint64_t subject, uint32_t site = 0,
             uint8_t bits = 0);

void attachSites(const abi::Sites &sites);
/// `visit` is as `abi::VisitSite` describes it.
void visitSite(const abi::Sites &sites, uint64_t visit);

} // namespace covpath::rt
