// New tests of a function that has some still check something: they fail one that only ever refuses.
// RUN: git init -q . && cp %s code.c && %cc -c code.c && mkdir tests
// RUN: echo 'int octal(const char *); int main(void) { return octal("017") != 15; }' >tests/old.c
// RUN: %clang tests/old.c code.o -o old && ./old
// RUN: covpath generate --binary code.o octal -o more.c && run-as-written more.c
// RUN: echo 'int octal(const char *text) { return -1; }' >refuses.c && %clang more.c refuses.c -o more
// RUN: not ./more

int octal(const char *text) {
  int value = 0;
  for (int i = 0; i < 3; ++i) {
    if (text[i] < '0' || text[i] > '7')
      return -1;
    value = value * 8 + text[i] - '0';
  }
  return value;
}
