#include "lookup.h"
#include <stdio.h>

int find(int key) { return key == 1 ? 0 : -1; }

int is_error(int code) { return code < 0; }

struct token lex(void) { return (struct token){.kind = 1}; }

int is_number(struct token token) { return token.kind > 0; }

void trace(void) { printf("%s:%d\n", __FILE__, __LINE__); }
