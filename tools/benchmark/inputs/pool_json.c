/* Parses JSON with cJSON, and prints it again. */

#include "cJSON.h"

#include <stdio.h>

void handle(const char *input, size_t size) {
  const char *end = NULL;
  cJSON *value = cJSON_ParseWithLengthOpts(input, size + 1, &end, 1);
  printf("%s\n%td\n", value ? cJSON_Print(value) : "error", end - input);
}
