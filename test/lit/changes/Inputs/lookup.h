struct token {
  int kind, size;
};

int find(int key);
int is_error(int code);
struct token lex(void);
int is_number(struct token token);
void trace(void);

static inline int factor(int n) {
  return 2;
}

static inline int twice(int n) {
  return n % 100 * factor(n);
}
