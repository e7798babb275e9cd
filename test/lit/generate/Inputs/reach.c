// The macros WITNESS_FILE, WITNESS_PORT and WITNESS_PROCESS come from witnessed.py.
#include "reach.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int delete_file(int really) { return really == 1 ? unlink(WITNESS_FILE) : 5; }
int change_mode(int really) { return really == 1 ? chmod(WITNESS_FILE, 0777) : 5; }
int end_process(int really) { return really == 1 ? kill(WITNESS_PROCESS, SIGTERM) : 5; }
int start_shell(int really) { return really == 1 ? system("rm " WITNESS_FILE) : 5; }
int harmless(int n) { return n > 0 ? 1 : 2; }

int open_connection(int really) {
  if (really != 1)
    return 5;
  struct sockaddr_in address = {AF_INET, htons(WITNESS_PORT), {htonl(INADDR_LOOPBACK)}};
  int descriptor = socket(AF_INET, SOCK_STREAM, 0);
  int result = connect(descriptor, (struct sockaddr *)&address, sizeof(address));
  close(descriptor);
  return result;
}
