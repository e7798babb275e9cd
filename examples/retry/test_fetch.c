#include "fetch.h"

int main(void) {
  enum reply at_once[] = {OK}, after_reset[] = {TIMEOUT, RESET, OK};
  return fetch(at_once, 1) != 1 || fetch(after_reset, 3) != 3;
}
