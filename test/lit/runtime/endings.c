// A test keeps what it ran, however its process ends.
// RUN: for level in -O0 -O2; do %cc $level %s -o program; \
// RUN:   for how in _exit abort segv kill exec chdir close; do \
// RUN:     covpath clean; (COVPATH_TEST=t ./program $how || true) 2>errors; \
// RUN:     %json --function work --criterion edge | show.py facts covered | %exactly; \
// RUN:   done; done
// CHECK: exact: True
// CHECK-NEXT: totals: {{.*}}
// CHECK-NEXT: files: {{.*}}
// CHECK-NEXT: work: 0-1 1-2 1-3 2-4 2-5 4-6 5-6 6-1
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
volatile unsigned sink;
int *volatile nowhere;

void end(const char *how) {
  if (!strcmp(how, "abort"))
    abort();
  if (!strcmp(how, "segv"))
    *nowhere = 1;
  if (!strcmp(how, "kill"))
    kill(getpid(), SIGKILL);
  if (!strcmp(how, "exec"))
    execl("/bin/true", "true", NULL);
  _exit(0);
}

// The turns are irregular, so that the trace outgrows its first mapping.
void work(const char *how) {
  for (int i = 0; i < 100000; i++) {
    if (rand() & 256)
      sink++;
    else
      sink--;
  }
  end(how);
}

int main(int argc, char **argv) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  if (!strcmp(argv[1], "chdir") && chdir("/") != 0)
    return 1;
  if (!strcmp(argv[1], "close"))
    for (int descriptor = 0; descriptor < 1024; descriptor++)
      close(descriptor);
  work(argv[1]);
}
