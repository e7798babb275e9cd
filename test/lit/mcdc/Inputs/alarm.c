int alarm_on(int a, int b, int c, int d) {
  return (a && b) || (c && d);
}

int is_large(int n) {
  return n > 5 &&
         n > 2;
}
