#include <stdio.h>

int main(void) {
  int days, now, top = 0, when = 0;
  scanf("%d", &days);
  for (int day = 1; day <= days; day++) {
    scanf("%d", &now);
    if (now > top) {
      top = now;
      when = day;
    }
  }
  printf("%d %d\n", top, when);
}
