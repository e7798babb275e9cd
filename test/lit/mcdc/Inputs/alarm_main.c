int alarm_on(int a, int b, int c, int d);
int is_large(int n);

/* Takes a word such as TFTT. */
int main(int count, char **words) {
  const char *v = words[1];
  alarm_on(v[0] == 'T', v[1] == 'T', v[2] == 'T', v[3] == 'T');
  is_large(v[0] == 'T' ? 9 : 0);
  return 0;
}
