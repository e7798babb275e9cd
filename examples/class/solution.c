#include <stdio.h>

int main(void) {
  int n, a[100], best = 0;
  scanf("%d", &n);
  for (int i = 0; i < n; i++)
    scanf("%d", &a[i]);
  for (int i = 1; i < n; i++)
    if (a[i] > a[best])
      best = i;
  printf("%d %d\n", a[best], best + 1);
}
