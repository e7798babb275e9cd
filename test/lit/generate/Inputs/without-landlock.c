// Runs a command as on a kernel that has no Landlock.
#include <errno.h>
#include <seccomp.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SYS_landlock_create_ruleset, 0);
  return argc < 2 || seccomp_load(filter) != 0 ? 99 : execvp(argv[1], argv + 1);
}
