/* Calls sign() for each argument, or for each word of standard input. The words
 * exit, crash and hang do that. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int sign(int);

static void handle(const char *word) {
  if (strcmp(word, "exit") == 0)
    exit(3);
  if (strcmp(word, "crash") == 0)
    abort();
  if (strcmp(word, "hang") == 0)
    pause();
  printf("sign %d\n", sign(atoi(word)));
  fflush(stdout);
}

int main(int count, char **words) {
  char word[64];
  if (count > 1 && strncmp(words[1], "--file=", 7) == 0 &&
      freopen(words[1] + 7, "r", stdin))
    count = 1;
  for (int i = 1; i < count; ++i)
    handle(words[i]);
  while (count == 1 && scanf("%63s", word) == 1)
    handle(word);
  return 0;
}
