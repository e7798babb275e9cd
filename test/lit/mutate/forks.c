// Trials run in copies of a started program, where that changes nothing. The
// library here has no probes, so its constructor runs once for each real start.

// RUN: git init -q . && mkdir tests && cp %S/../run/Inputs/sign.c . && cp %s tests/main.c
// RUN: build() { %clang -shared -fPIC -DLIBRARY "$@" tests/main.c -o libearly.so; \
// RUN:   %mutating_cc sign.c tests/main.c "$@" -L. -learly -Wl,-rpath,$PWD -o program; }
// RUN: mkdir inputs && for number in -2 -1 0 1 2; do echo $number >inputs/$number; done
// RUN: verdicts() { covpath clean; covpath run --inputs inputs -- "$@"; rm starts; rm -rf logs; \
// RUN:   COVPATH_DEBUG=logs %mutants --compare-output --no-prove -j 1 >result; \
// RUN:   grep -qF '"untrusted_tests":[]' result; show.py mutants <result | sed 's/ by .*//'; }

// A script cannot serve, so it shows what the verdicts must be.
// RUN: build && verdicts sh -c 'exec ./program' | grep became >expected
// RUN: grep killed expected && test $(wc -l <starts) -gt 40

// Five surveys, five first controls and one server. Each copy has its own input,
// output, process group and thread id, and the programs that it starts have its mutant.
// RUN: verdicts ./program | grep became | diff expected - && test $(wc -l <starts) = 11
// RUN: build -DAGAIN && verdicts ./program | grep became | diff expected -
// RUN: test ! -e logs/errors.log
// RUN: test -z "$(find /proc/[0-9]*/exe -lname "$PWD/program" 2>/dev/null || true)"

// Copies must share nothing.
// RUN: refused() { build -D$1; verdicts ./program | grep became | diff expected -; grep "no fork server: $2" logs/errors.log; }
// RUN: refused THREAD 'it has started a thread' && refused OPEN 'it has opened a file' && refused MAP 'it has shared memory'

// A test that does otherwise in a copy, or in the second, gets new processes.
// RUN: for kind in PID STEPS ONCE; do build -D$kind; verdicts ./program | grep became | diff expected -; \
// RUN:   test $(wc -l <starts) -gt 40; done

#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef LIBRARY
pid_t starter;

static void *idle(void *unused) { pause(); return unused; }

__attribute__((constructor)) static void prepare(void) {
  FILE *starts = fopen("starts", "a");
  fputs("started\n", starts);
  fclose(starts);
  starter = getpid();
#if defined THREAD
  pthread_create(&(pthread_t){0}, NULL, idle, NULL);
#elif defined OPEN
  fopen("starts", "r");
#elif defined MAP
  mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
#elif defined ONCE
  char name[32];
  sprintf(name, "token%d", starter);
  fclose(fopen(name, "w"));
#endif
}
#else
extern pid_t starter;
int sign(int);

int main(int count, char **arguments) {
  if (count == 1 && getpgrp() != getpid())
    return 1;
  // glibc asks the kernel about the thread id that it has stored.
  clockid_t clock;
  if (pthread_getcpuclockid(pthread_self(), &clock) || clock_gettime(clock, &(struct timespec){0}))
    return 1;
#if defined AGAIN
  if (count == 1)
    return system("./program again");
#elif defined PID
  if (starter != getpid())
    return 1;
#elif defined STEPS
  for (int turn = 0; turn < 3 && starter != getpid(); ++turn)
    getppid();
#elif defined ONCE
  char name[32];
  sprintf(name, "token%d", starter);
  if (remove(name))
    return 1;
#endif
  int number;
  scanf("%d", &number);
  printf("%d\n", sign(number));
}
#endif
