// `confine FOLDER PROGRAM [ARGUMENT...]` runs a program that can change no file
// outside the folder, and can reach neither the network nor another process.
//
// Landlock guards the files' contents and names, and a seccomp filter refuses
// the rest. Neither needs privileges or namespaces, so both work in containers.

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <initializer_list>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

/// These are newer than some systems' headers. Each came with the version of
/// Landlock that stands beside it.
constexpr long referVersion = 2, truncateVersion = 3, scopeVersion = 6;
constexpr uint64_t referAccess = 1 << 13, truncateAccess = 1 << 14,
                   signalScope = 1 << 1;
struct Ruleset {
  uint64_t files, network, scopes;
};

[[noreturn]] void fail(const char *what, int error = errno) {
  fprintf(stderr, "%s: %s\n", what, strerror(error));
  _exit(126);
}

void allow(int ruleset, const char *path, uint64_t access) {
  landlock_path_beneath_attr rule{access, open(path, O_PATH | O_CLOEXEC)};
  if (syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule,
              0) != 0)
    fail(path);
}

void restrictFiles(const char *folder, long version) {
  uint64_t writing = LANDLOCK_ACCESS_FS_WRITE_FILE |
                     (version >= truncateVersion ? truncateAccess : 0);
  uint64_t devices =
      LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;
  uint64_t changing =
      writing | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
      LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
      LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
      LANDLOCK_ACCESS_FS_MAKE_SYM | (version >= referVersion ? referAccess : 0);
  Ruleset handled{changing | devices, 0,
                  version >= scopeVersion ? signalScope : 0};
  int ruleset =
      syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);
  allow(ruleset, folder, changing);
  for (const char *device : {"/dev/null", "/dev/full"})
    if (access(device, F_OK) == 0)
      allow(ruleset, device, writing);
  if (syscall(SYS_landlock_restrict_self, ruleset, 0) != 0)
    fail("Landlock");
  close(ruleset);
}

/// Root keeps only its right to read any file.
void dropCapabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct held[2]{}, kept[2]{};
  syscall(SYS_capget, &header, held);
  kept[0].permitted = kept[0].effective =
      held[0].effective & 1U << CAP_DAC_READ_SEARCH;
  if (syscall(SYS_capset, &header, kept) != 0)
    fail("capset");
}

/// libseccomp passes over a call that this processor lacks.
void restrictCalls(long version) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  auto refuse = [&](std::initializer_list<int> calls, auto... conditions) {
    for (int call : calls)
      if (int error = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), call,
                                       sizeof...(conditions), conditions...))
        fail("seccomp", -error);
  };
  // A pair of sockets stays possible, but neither end can be aimed elsewhere.
  refuse({SCMP_SYS(socket), SCMP_SYS(connect), SCMP_SYS(bind),
          SCMP_SYS(io_uring_setup)});
  refuse({SCMP_SYS(socketpair)}, scmp_arg_cmp{1, SCMP_CMP_MASKED_EQ, 0xf, 2});
  // Landlock does not guard a file's attributes.
  constexpr int fchmodat2 = 452, setxattrat = 463, removexattrat = 466;
  refuse({SCMP_SYS(chmod),        SCMP_SYS(fchmod),
          SCMP_SYS(fchmodat),     fchmodat2,
          SCMP_SYS(chown),        SCMP_SYS(fchown),
          SCMP_SYS(lchown),       SCMP_SYS(fchownat),
          SCMP_SYS(utime),        SCMP_SYS(utimes),
          SCMP_SYS(futimesat),    SCMP_SYS(utimensat),
          SCMP_SYS(setxattr),     SCMP_SYS(lsetxattr),
          SCMP_SYS(fsetxattr),    setxattrat,
          SCMP_SYS(removexattr),  SCMP_SYS(lremovexattr),
          SCMP_SYS(fremovexattr), removexattrat});
  refuse({SCMP_SYS(shmget), SCMP_SYS(shmat), SCMP_SYS(shmctl), SCMP_SYS(semget),
          SCMP_SYS(semop), SCMP_SYS(semtimedop), SCMP_SYS(semctl),
          SCMP_SYS(msgget), SCMP_SYS(msgsnd), SCMP_SYS(msgrcv),
          SCMP_SYS(msgctl), SCMP_SYS(mq_open), SCMP_SYS(mq_unlink),
          SCMP_SYS(add_key), SCMP_SYS(keyctl), SCMP_SYS(setpriority),
          SCMP_SYS(ioprio_set)});
  refuse({SCMP_SYS(prlimit64), SCMP_SYS(sched_setaffinity),
          SCMP_SYS(sched_setparam), SCMP_SYS(sched_setscheduler),
          SCMP_SYS(sched_setattr)},
         scmp_arg_cmp{0, SCMP_CMP_NE, 0});
  refuse({SCMP_SYS(ioctl)},
         scmp_arg_cmp{1, SCMP_CMP_MASKED_EQ, UINT32_MAX, TIOCSTI});
  if (version < truncateVersion)
    refuse({SCMP_SYS(truncate)});
  // `raise` and `abort` need tgkill.
  if (version < scopeVersion)
    refuse({SCMP_SYS(kill), SCMP_SYS(tkill), SCMP_SYS(rt_sigqueueinfo),
            SCMP_SYS(pidfd_send_signal)});
  if (int error = seccomp_load(filter))
    fail("seccomp", -error);
}

} // namespace

int main(int count, char **words) {
  if (count < 3)
    fail("usage: confine FOLDER PROGRAM [ARGUMENT...]", EINVAL);
  long version = syscall(SYS_landlock_create_ruleset, nullptr, 0,
                         LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
    fail("Landlock");
  restrictFiles(words[1], version);
  dropCapabilities();
  restrictCalls(version);
  execvp(words[2], words + 2);
  fail(words[2]);
}
