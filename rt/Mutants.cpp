// Switches a mutant on, and tells `covpath mutate` what a test runs.

#include "Mutants.h"

#include "Settings.h"
#include "System.h"

#include <csignal>
#include <pthread.h>

namespace covpath::rt {
namespace {

format::TrialPage *trial;
const char *switches;
int64_t endlessSteps = INT64_MAX;

/// Reads a number in hex, and the separator after it.
uint64_t takeHex(const char *&text) {
  uint64_t value = 0;
  for (; *text && *text != '.' && *text != ','; ++text)
    value = value * 16 + (*text <= '9' ? *text - '0' : (*text | 32) - 'a' + 10);
  text += *text ? 1 : 0;
  return value;
}

} // namespace

extern "C" {
int64_t *covpathStepsLeft = &endlessSteps;

[[noreturn]] void covpathKillProcess() {
  systemCall(SYS_kill, systemCall(SYS_getpid), SIGKILL);
  __builtin_trap();
}
}

namespace {

void countFork() {
  if (__atomic_sub_fetch(&trial->forksLeft, 1, __ATOMIC_RELAXED) >= 0)
    return;
  trial->stepsLeft = INT64_MIN / 2;
  covpathKillProcess();
}

} // namespace

void startMutating(const char *trialPath, const char *mutant) {
  switches = mutant;
  if (!trialPath)
    return;
  switches = "";
  // A process that has outlived its trial finds no page.
  auto *page = static_cast<format::TrialPage *>(
      File(trialPath, O_RDWR).mapLazily(sizeof(format::TrialPage)));
  if (!page || page->version != format::trialVersion)
    return;
  trial = page;
  switches = trial->switches.data();
  covpathStepsLeft = &trial->stepsLeft;
  pthread_atfork(countFork, nullptr, nullptr);
}

bool isMutating() { return switches != nullptr; }
bool isInTrial() { return trial != nullptr; }

void addNote(format::TrialNote::Kind kind, uint64_t subject, uint32_t site,
             uint8_t bits) {
  if (!trial)
    return;
  uint64_t index = __atomic_fetch_add(&trial->noteCount, 1, __ATOMIC_RELAXED);
  if (index >= trial->notes.size())
    return;
  format::TrialNote &note = trial->notes[index];
  note.subject = subject;
  note.site = site;
  note.bits = bits;
  __atomic_thread_fence(__ATOMIC_RELEASE);
  note.kind = kind;
}

void attachSites(const abi::Sites &sites) {
  if (trial) {
    uint32_t watched = trial->isSurvey != 0 ? sites.count : sites.entryCount;
    for (uint32_t site = 0; site < watched; ++site)
      sites.states[site] = UINT8_MAX;
  }
  for (const char *text = switches; text && *text;) {
    uint64_t map = takeHex(text), site = takeHex(text),
             mutation = takeHex(text) % 8;
    if (map == sites.module->mapId && site < sites.count)
      sites.states[site] = (mutation + 1) << 8 | 1U << mutation;
  }
}

void visitSite(const abi::Sites &sites, uint64_t visit) {
  auto site = static_cast<uint32_t>(visit >> 16);
  auto all = static_cast<uint8_t>(visit >> 8),
       seen = static_cast<uint8_t>(visit);
  uint16_t &state = sites.states[site];
  addNote(format::TrialNote::Visited, sites.module->mapId, site, state & seen);
  __atomic_and_fetch(&state, 0xff00 | (all & ~seen), __ATOMIC_RELAXED);
}

} // namespace covpath::rt
