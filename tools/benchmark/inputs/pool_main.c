/* The main program round a `handle` that prints what it makes of one input.
 *
 * Without arguments, the input is standard input. Otherwise each argument is a
 * file of input, which gets a process of its own, and one line is printed for
 * each: a hash of its output and its exit status. */

#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

void handle(const char *input, size_t size);

static int handleFile(FILE *file) {
  static char input[1 << 16];
  handle(input, fread(input, 1, sizeof(input) - 1, file));
  return fflush(stdout);
}

static unsigned long hashRun(const char *path) {
  int ends[2], status = 0;
  if (pipe(ends) != 0)
    _exit(2);
  if (fork() == 0) {
    struct itimerval patience = {{0, 0}, {0, 200000}};
    setitimer(ITIMER_PROF, &patience, NULL);
    dup2(ends[1], STDOUT_FILENO);
    _exit(handleFile(fopen(path, "rb")));
  }
  close(ends[1]);
  unsigned long hash = 0;
  unsigned char bytes[4096];
  for (ssize_t size; (size = read(ends[0], bytes, sizeof(bytes))) > 0;)
    for (ssize_t i = 0; i < size; ++i)
      hash = (hash + bytes[i] + 1) * 0x100000001b3;
  close(ends[0]);
  wait(&status);
  return hash + status;
}

int main(int count, char **words) {
  for (int i = 1; i < count; ++i) {
    printf("%lx\n", hashRun(words[i]));
    fflush(stdout);
  }
  return count == 1 ? handleFile(stdin) : 0;
}
