#include "fetch.h"

int fetch(const enum reply *replies, int count) {
  int timeouts = 0;
  int connections = 1;
  for (int i = 0; i < count; i++) {
    if (replies[i] == OK)
      return i + 1;
    if (replies[i] == TIMEOUT)
      timeouts++;
    if (replies[i] == RESET || timeouts == 3) {
      connections++;
      timeouts = 0;
    }
    if (connections > 2)
      break;
  }
  return -1;
}
