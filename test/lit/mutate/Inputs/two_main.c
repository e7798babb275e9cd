/* Takes a function's initial, its argument and its right answer. It logs its
 * runs. While the file `stall` exists, it stalls at a wrong answer of `half`. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int half(int), positive(int);

int main(int count, char **words) {
  FILE *log = fopen("log", "a");
  fprintf(log, "%s\n", words[1]);
  fclose(log);
  int answer = (*words[1] == 'h' ? half : positive)(atoi(words[2]));
  int isWrong = count > 3 && answer != atoi(words[3]);
  if (isWrong && *words[1] == 'h' && remove("stall") == 0)
    pause();
  return isWrong;
}
