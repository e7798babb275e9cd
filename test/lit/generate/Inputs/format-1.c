// Written by `covpath generate` (format 1, checksum b5553d96).
// Build and run it, in this file's folder:
//
//   cc -o k_test k_test.c kinds.c -lm && ./k_test
//
// Each answer is what the code gave, so check that it is right. You can edit
// and add rows; `covpath generate --update-answers` then renews the answers.

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
  RED = 1,
  GREEN,
  BLUE = -7,
} colour;

typedef struct {
  unsigned int read : 1;
  unsigned int mode : 3;
  int level : 4;
} flags;

struct point {
  float x;
  float y;
};

struct person {
  const char *name;
  char initials[4];
  struct { short year; } born;
  struct point home;
  long class;
};

int warmth(colour c);
flags raise_level(flags f);
struct point middle(struct point a, struct point b);
struct person older(struct person who);
int trace(int (*grid)[3]);
int corner(const int (*rows)[4]);
long dot(size_t n, const short *a, const short *b);
void reverse(int *items, int length);
void shout(char *text);
bool spell(unsigned int digit, char *word, size_t size);
int zeros(const void *data, size_t size);
char *copy_of(const char *text);
const int *larger(const int *a, const int *b);
int skip_blanks(const char *text, const char **end);
long double halve(long double x);
int extremes(int64_t low, uint64_t high, double ratio);
int answer(void);
int count_stars(const char *from, const char *to);
void put_dot(char **cursor);

static const char *test_name;
static size_t test_row;
static int test_rows, test_failures;

static void covpath_start_row(const char *name, size_t index) {
  test_name = name;
  test_row = index + 1;
  ++test_rows;
}

static void start_failure(const char *what) {
  ++test_failures;
  fprintf(stderr, "%s, row %zu: %s is ", test_name, test_row, what);
}

static void expect_number(const char *what, long long actual, long long expected) {
  if (actual != expected) {
    start_failure(what);
    fprintf(stderr, "%lld, not %lld\n", actual, expected);
  }
}

// Another compiler, or another order of operations, rounds in another way.
static int is_near(double actual, double expected, double tolerance) {
  double size = expected < 0 ? -expected : expected;
  if (isnan(expected))
    return isnan(actual);
  if (isinf(expected) || isnan(actual))
    return actual >= expected && actual <= expected;
  tolerance *= size < 1e-6 ? 1e-6 : size;
  return actual >= expected - tolerance && actual <= expected + tolerance;
}

static void expect_near(const char *what, double actual, double expected,
                        double tolerance) {
  if (!is_near(actual, expected, tolerance)) {
    start_failure(what);
    fprintf(stderr, "%.17g, not %.17g\n", actual, expected);
  }
}

static void expect_text(const char *what, const char *actual,
                        const char *expected) {
  size_t at = 0;
  while (actual && expected && actual[at] && actual[at] == expected[at])
    ++at;
  if (actual && expected ? actual[at] != expected[at] : actual != expected) {
    start_failure(what);
    fprintf(stderr, "\"%s\", not \"%s\"\n", actual ? actual : "NULL",
            expected ? expected : "NULL");
  }
}

// covpath:warmth
struct warmth_case {
  colour c;
  int expected;
};

static const struct warmth_case warmth_cases[] = {
  // line 22: `c` is RED
  // a result that is not zero or empty
  {RED, 2},
  // line 22: `c` is BLUE
  {BLUE, 0},
  // line 22: `c` takes the default
  {GREEN, 1},
};

static void run_warmth_cases(void) {
  for (size_t i = 0; i < sizeof warmth_cases / sizeof warmth_cases[0]; ++i) {
    const struct warmth_case *row = &warmth_cases[i];
    covpath_start_row("warmth", i);
    int result = warmth(row->c);
    expect_number("result", result, row->expected);
  }
}

// covpath:raise_level
struct raise_level_case {
  flags f;
  flags expected;
};

static const struct raise_level_case raise_level_cases[] = {
  // line 30: `f.read` is false
  // a result that is not zero or empty
  {{0, 3, 4}, {0, 3, 4}},
  // line 30: `f.mode == 5` is true, then `f.level < -2` is true
  // line 30: `f.level < -2` is true, then line 32 runs; and 1 more
  // line 30: `f.mode == 5` with equal sides
  {{1, 5, -3}, {1, 5, 7}},
  // line 30: `f.read` is true, then `f.mode == 5` is false
  // line 30: `f.mode == 5` with a smaller left side
  {{1, 2, -3}, {1, 2, -3}},
  // line 30: `f.mode == 5` with a larger left side
  {{1, 6, -3}, {1, 6, -3}},
  // line 30: `f.mode == 5` is true, then `f.level < -2` is false
  // line 30: `f.level < -2` with equal sides
  {{1, 5, -2}, {1, 5, -2}},
  // line 30: `f.level < -2` with a larger left side
  {{1, 5, 2}, {1, 5, 2}},
};

static void run_raise_level_cases(void) {
  for (size_t i = 0; i < sizeof raise_level_cases / sizeof raise_level_cases[0]; ++i) {
    const struct raise_level_case *row = &raise_level_cases[i];
    covpath_start_row("raise_level", i);
    flags result = raise_level(row->f);
    expect_number("result.read", result.read, row->expected.read);
    expect_number("result.mode", result.mode, row->expected.mode);
    expect_number("result.level", result.level, row->expected.level);
  }
}

// covpath:middle
struct middle_case {
  struct point a;
  struct point b;
  struct point expected;
};

static const struct middle_case middle_cases[] = {
  // line 36: `a.x == b.x + 12.5f` is true
  // line 36: `a.x == b.x + 12.5f` with equal sides
  {{12.5f, 1.5f}, {0.0f, 2.5f}, {12.5f, 1.5f}},
  // line 36: `a.x == b.x + 12.5f` is false
  // line 36: `a.x == b.x + 12.5f` with a smaller left side
  {{1.5f, 2.5f}, {1.0f, 3.5f}, {1.25f, 3.0f}},
  // line 36: `a.x == b.x + 12.5f` with a larger left side
  {{2.0f, 1.5f}, {-11.0f, 2.5f}, {-4.5f, 2.0f}},
};

static void run_middle_cases(void) {
  for (size_t i = 0; i < sizeof middle_cases / sizeof middle_cases[0]; ++i) {
    const struct middle_case *row = &middle_cases[i];
    covpath_start_row("middle", i);
    struct point result = middle(row->a, row->b);
    expect_near("result.x", (double)result.x, (double)row->expected.x, 1e-5);
    expect_near("result.y", (double)result.y, (double)row->expected.y, 1e-5);
  }
}

// covpath:older
struct older_case {
  struct person who;
  struct person expected;
};

static const struct older_case older_cases[] = {
  // line 42: `who.name` is false
  {{NULL, "", {0}, {0.0f, 0.0f}, 2}, {NULL, "", {0}, {0.0f, 0.0f}, 2}},
  // line 42: `who.initials[1] == 'L'` is true, then `who.born.year == 1815` is true (line 43)
  // line 43: `who.born.year == 1815` is true, then line 45 runs; and 2 more
  // line 42: `strcmp(who.name, "Ada?\?/\"*/") == 0` with equal sides
  {{"Ada?\?/\"*/", "bL", {1815}, {0.0f, 0.0f}, 2}, {"Ada?\?/\"*/", "bL", {1814}, {0.0f, 0.0f}, 2}},
  // line 42: `who.initials[1] == 'L'` is true, then `who.born.year == 1815` is false (line 43)
  // line 43: `who.born.year == 1815` with a smaller left side
  {{"Ada?\?/\"*/", "bL", {0}, {0.0f, 0.0f}, 2}, {"Ada?\?/\"*/", "bL", {0}, {0.0f, 0.0f}, 2}},
  // line 42: `who.name` is true, then `strcmp(who.name, "Ada?\?/\"*/") == 0` is false
  // line 42: `strcmp(who.name, "Ada?\?/\"*/") == 0` with a smaller left side
  {{"", "bL", {1815}, {0.0f, 0.0f}, 2}, {"", "bL", {1815}, {0.0f, 0.0f}, 2}},
  // line 42: `strcmp(who.name, "Ada?\?/\"*/") == 0` with a larger left side
  {{"a", "bL", {1815}, {0.0f, 0.0f}, 2}, {"a", "bL", {1815}, {0.0f, 0.0f}, 2}},
  // line 42: `strcmp(who.name, "Ada?\?/\"*/") == 0` is true, then `who.initials[1] == 'L'` is false
  // line 42: `who.initials[1] == 'L'` with a smaller left side
  {{"Ada?\?/\"*/", "", {1815}, {0.0f, 0.0f}, 2}, {"Ada?\?/\"*/", "", {1815}, {0.0f, 0.0f}, 2}},
  // line 42: `who.initials[1] == 'L'` with a larger left side
  {{"Ada?\?/\"*/", "bc", {1815}, {0.0f, 0.0f}, 2}, {"Ada?\?/\"*/", "bc", {1815}, {0.0f, 0.0f}, 2}},
  // line 43: `who.born.year == 1815` with a larger left side
  {{"Ada?\?/\"*/", "bL", {1818}, {0.0f, 0.0f}, 2}, {"Ada?\?/\"*/", "bL", {1818}, {0.0f, 0.0f}, 2}},
};

static void run_older_cases(void) {
  for (size_t i = 0; i < sizeof older_cases / sizeof older_cases[0]; ++i) {
    const struct older_case *row = &older_cases[i];
    covpath_start_row("older", i);
    struct person result = older(row->who);
    expect_text("result.name", result.name, row->expected.name);
    for (size_t j = 0; j < sizeof row->expected.initials / sizeof row->expected.initials[0]; ++j) {
      expect_number("result.initials[j]", result.initials[j], row->expected.initials[j]);
    }
    expect_number("result.born.year", result.born.year, row->expected.born.year);
    expect_near("result.home.x", (double)result.home.x, (double)row->expected.home.x, 1e-5);
    expect_near("result.home.y", (double)result.home.y, (double)row->expected.home.y, 1e-5);
    expect_number("result.class", result.class, row->expected.class);
  }
}

// covpath:trace grid=[3]
struct trace_case {
  int grid[3][3];
  int expected;
  int grid_after[3][3];
};

static const struct trace_case trace_cases[] = {
  // line 48: `grid[2][2] > 40` is true, then line 48 runs
  // line 48: `grid[2][2] > 40` with sides that differ by 1
  {{{1}, {0}, {0, 0, 41}}, 1, {{2}, {0}, {0, 0, 41}}},
  // line 48: `grid[2][2] > 40` is false
  // line 48: `grid[2][2] > 40` with a smaller left side
  {{{0}}, 0, {{0}}},
  // line 48: `grid[2][2] > 40` with equal sides
  {{{0}, {0}, {0, 1, 40}}, 0, {{0}, {0}, {0, 1, 40}}},
};

static void run_trace_cases(void) {
  for (size_t i = 0; i < sizeof trace_cases / sizeof trace_cases[0]; ++i) {
    const struct trace_case *row = &trace_cases[i];
    struct trace_case copy = *row;
    covpath_start_row("trace", i);
    int result = trace(copy.grid);
    expect_number("result", result, row->expected);
    for (size_t j = 0; j < sizeof row->grid_after / sizeof row->grid_after[0]; ++j) {
      for (size_t k = 0; k < sizeof row->grid_after[j] / sizeof row->grid_after[j][0]; ++k) {
        expect_number("grid[j][k]", copy.grid[j][k], row->grid_after[j][k]);
      }
    }
  }
}

// covpath:corner rows=[5]
struct corner_case {
  int rows[5][4];
  int expected;
};

static const struct corner_case corner_cases[] = {
  // line 51: `i < 5` is true, then `rows[i][3] == 9` is true (line 52)
  // line 51: `corner` is entered, then `i < 5` is true; and 3 more
  // line 51: `i < 5` with a smaller left side
  {{{0, 0, 0, 10}, {0, 0, 0, 9}}, 1},
  // line 52: `rows[i][3] == 9` is false, then `i < 5` is false (line 51)
  // line 51: `i < 5` with equal sides
  // line 52: `rows[i][3] == 9` with a smaller left side
  {{{0}}, -1},
};

static void run_corner_cases(void) {
  for (size_t i = 0; i < sizeof corner_cases / sizeof corner_cases[0]; ++i) {
    const struct corner_case *row = &corner_cases[i];
    covpath_start_row("corner", i);
    int result = corner(row->rows);
    expect_number("result", result, row->expected);
  }
}

// covpath:dot a=[n] b=[n]
struct dot_case {
  size_t n;
  short a[8];
  short b[8];
  long expected;
};

static const struct dot_case dot_cases[] = {
  // line 58: `dot` is entered, then `i < n` is true (line 59)
  // line 59: `i < n` is true, then `a[i] != b[i]` is true (line 60); and 6 more
  // line 59: `i < n` with equal sides
  {3, {2, 2, 1}, {1, 2, 3}, 5},
  // line 58: `dot` is entered, then `i < n` is false (line 59)
  {0, {0}, {0}, 0},
};

static void run_dot_cases(void) {
  for (size_t i = 0; i < sizeof dot_cases / sizeof dot_cases[0]; ++i) {
    const struct dot_case *row = &dot_cases[i];
    covpath_start_row("dot", i);
    long result = dot(row->n, row->a, row->b);
    expect_number("result", result, row->expected);
  }
}

// covpath:reverse items=[length]
struct reverse_case {
  int items[8];
  int items_is_null;
  int length;
  int items_after[8];
};

static const struct reverse_case reverse_cases[] = {
  // line 66: `!items` is false, then `length < 0` is true
  {{0}, 0, -1, {0}},
  // line 66: `!items` is true
  {{0}, 1, 0, {0}},
  // line 66: `length < 0` is false, then `i < length / 2` is true (line 68)
  // line 68: `i < length / 2` is true, then line 68 runs; and 4 more
  // line 66: `length < 0` with a larger left side
  {{2, 3, 4, 5}, 0, 4, {5, 4, 3, 2}},
  // line 66: `length < 0` is false, then `i < length / 2` is false (line 68)
  // line 66: `length < 0` with equal sides
  {{0}, 0, 0, {0}},
};

static void run_reverse_cases(void) {
  for (size_t i = 0; i < sizeof reverse_cases / sizeof reverse_cases[0]; ++i) {
    const struct reverse_case *row = &reverse_cases[i];
    struct reverse_case copy = *row;
    covpath_start_row("reverse", i);
    reverse(row->items_is_null ? NULL : copy.items, row->length);
    for (size_t j = 0; j < sizeof row->items_after / sizeof row->items_after[0]; ++j) {
      expect_number("items[j]", copy.items[j], row->items_after[j]);
    }
  }
}

// covpath:shout text=string[16]
struct shout_case {
  char text[16];
  char text_after[16];
};

static const struct shout_case shout_cases[] = {
  // line 76: `*text` is true, then `*text >= 'a'` is false (line 77)
  // line 77: `*text >= 'a'` is false, then line 76 runs; and 2 more
  // line 77: `*text >= 'a'` with sides that differ by 1
  {"`", "`"},
  // line 77: `*text >= 'a'` is true, then `*text <= 'z'` is false
  // line 77: `*text <= 'z'` is false, then line 76 runs; and 1 more
  // line 77: `*text <= 'z'` with sides that differ by 1
  {"{", "{"},
  // line 77: `*text >= 'a'` is true, then `*text <= 'z'` is true
  // line 77: `*text <= 'z'` is true, then line 76 runs; and 2 more
  // line 77: `*text >= 'a'` with equal sides
  {"za", "ZA"},
};

static void run_shout_cases(void) {
  for (size_t i = 0; i < sizeof shout_cases / sizeof shout_cases[0]; ++i) {
    const struct shout_case *row = &shout_cases[i];
    struct shout_case copy = *row;
    covpath_start_row("shout", i);
    shout(copy.text);
    expect_text("text", copy.text, row->text_after);
  }
}

// covpath:spell word=out[size]
struct spell_case {
  unsigned int digit;
  size_t size;
  bool expected;
  char word_after[8];
};

static const struct spell_case spell_cases[] = {
  // line 82: `digit != 7` is true
  // line 82: `digit != 7` with a smaller left side
  {2, 6, false, "\000\000\000\000\000\000"},
  // line 82: `digit != 7` with a larger left side
  {8, 6, false, "\000\000\000\000\000\000"},
  // line 82: `digit != 7` is false, then `size < 6` is true
  // line 82: `digit != 7` with equal sides
  // line 82: `size < 6` with sides that differ by 1
  {7, 5, false, "\000\000\000\000\000"},
  // line 82: `digit != 7` is false, then `size < 6` is false
  // line 82: `size < 6` with equal sides
  {7, 6, true, "seven\000"},
  // line 82: `size < 6` with a larger left side
  {7, 7, true, "seven\000\000"},
};

static void run_spell_cases(void) {
  for (size_t i = 0; i < sizeof spell_cases / sizeof spell_cases[0]; ++i) {
    const struct spell_case *row = &spell_cases[i];
    char word_out[sizeof row->word_after / sizeof row->word_after[0]] = {0};
    covpath_start_row("spell", i);
    bool result = spell(row->digit, word_out, row->size);
    expect_number("result", result, row->expected);
    for (size_t j = 0; j < sizeof row->word_after / sizeof row->word_after[0]; ++j) {
      expect_number("word_out[j]", word_out[j], row->word_after[j]);
    }
  }
}

// covpath:zeros data=[size]
struct zeros_case {
  char data[8];
  size_t size;
  int expected;
};

static const struct zeros_case zeros_cases[] = {
  // line 89: `size > 3` is true, then `((const char *)data)[3] == '!'` is false
  // line 89: `size > 3` with sides that differ by 1
  // line 89: `((const char *)data)[3] == '!'` with a smaller left side
  {"abc ", 4, 0},
  // line 89: `((const char *)data)[3] == '!'` with a larger left side
  {"abcd", 4, 0},
  // line 89: `size > 3` is true, then `((const char *)data)[3] == '!'` is true
  // line 89: `((const char *)data)[3] == '!'` is true, then line 89 runs
  // line 89: `size > 3` with a larger left side
  {"abc!", 4, 1},
  // line 89: `size > 3` is false
  // line 89: `size > 3` with equal sides
  {"abc", 3, 0},
  // line 89: `size > 3` with a smaller left side
  {"", 0, 0},
};

static void run_zeros_cases(void) {
  for (size_t i = 0; i < sizeof zeros_cases / sizeof zeros_cases[0]; ++i) {
    const struct zeros_case *row = &zeros_cases[i];
    covpath_start_row("zeros", i);
    int result = zeros(row->data, row->size);
    expect_number("result", result, row->expected);
  }
}

// covpath:copy_of text=string
struct copy_of_case {
  const char *text;
  const char *expected;
};

static const struct copy_of_case copy_of_cases[] = {
  // line 92: `text[0] == '#'` is true
  // line 92: `text[0] == '#'` with equal sides
  {"#", NULL},
  // line 92: `text[0] == '#'` is false, then line 92 runs
  // line 92: `text[0] == '#'` with a smaller left side
  {"", ""},
  // line 92: `text[0] == '#'` with a larger left side
  {"a", "a"},
};

static void run_copy_of_cases(void) {
  // A result may have to be freed. It is kept, so that it is no leak.
  static const void *volatile kept[sizeof copy_of_cases / sizeof copy_of_cases[0]];
  (void)kept;
  for (size_t i = 0; i < sizeof copy_of_cases / sizeof copy_of_cases[0]; ++i) {
    const struct copy_of_case *row = &copy_of_cases[i];
    covpath_start_row("copy_of", i);
    char *result = copy_of(row->text);
    kept[i] = result;
    expect_text("result", result, row->expected);
  }
}

// covpath:larger a=one b=one
struct larger_case {
  int a;
  int b;
  int expected;
  int expects_null;
};

static const struct larger_case larger_cases[] = {
  // line 95: `*a == *b` is true
  // line 95: `*a == *b` with equal sides
  {2, 2, 0, 1},
  // line 95: `*a == *b` is false, then `*a > *b` is true (line 97)
  // line 97: `*a > *b` is true, then line 97 runs
  // line 95: `*a == *b` with a larger left side
  {3, 2, 3, 0},
  // line 95: `*a == *b` is false, then `*a > *b` is false (line 97)
  // line 97: `*a > *b` is false, then line 97 runs
  // line 95: `*a == *b` with a smaller left side
  {2, 3, 3, 0},
};

static void run_larger_cases(void) {
  for (size_t i = 0; i < sizeof larger_cases / sizeof larger_cases[0]; ++i) {
    const struct larger_case *row = &larger_cases[i];
    covpath_start_row("larger", i);
    const int *result = larger(&row->a, &row->b);
    expect_number("!result", !result, row->expects_null);
    if (result && !row->expects_null) {
      expect_number("(*result)", (*result), row->expected);
    }
  }
}

// covpath:skip_blanks text=string end=one
struct skip_blanks_case {
  const char *text;
  const char *end;
  int expected;
  const char *end_after;
};

static const struct skip_blanks_case skip_blanks_cases[] = {
  // line 101: `skip_blanks` is entered, then `text[count] == ' '` is true (line 102)
  // line 102: `text[count] == ' '` is true, then line 102 runs; and 2 more
  // line 102: `text[count] == ' '` with equal sides
  {"  ", "", 2, ""},
  // line 101: `skip_blanks` is entered, then `text[count] == ' '` is false (line 102)
  // line 102: `text[count] == ' '` with a larger left side
  {"a", "", 0, "a"},
};

static void run_skip_blanks_cases(void) {
  for (size_t i = 0; i < sizeof skip_blanks_cases / sizeof skip_blanks_cases[0]; ++i) {
    const struct skip_blanks_case *row = &skip_blanks_cases[i];
    struct skip_blanks_case copy = *row;
    covpath_start_row("skip_blanks", i);
    int result = skip_blanks(row->text, &copy.end);
    expect_number("result", result, row->expected);
    expect_text("end", copy.end, row->end_after);
  }
}

// covpath:halve
struct halve_case {
  long double x;
  long double expected;
};

static const struct halve_case halve_cases[] = {
  // line 108: `x > 100` is true, then line 108 runs
  // line 108: `x > 100` with a larger left side
  {106.0, 53.0},
  // line 108: `x > 100` is false, then line 108 runs
  // line 108: `x > 100` with equal sides
  {100.0, 100.0},
  // line 108: `x > 100` with a smaller left side
  {1.0, 1.0},
};

static void run_halve_cases(void) {
  for (size_t i = 0; i < sizeof halve_cases / sizeof halve_cases[0]; ++i) {
    const struct halve_case *row = &halve_cases[i];
    covpath_start_row("halve", i);
    long double result = halve(row->x);
    expect_near("result", (double)result, (double)row->expected, 1e-9);
  }
}

// covpath:extremes
struct extremes_case {
  int64_t low;
  uint64_t high;
  double ratio;
  int expected;
};

static const struct extremes_case extremes_cases[] = {
  // line 111: `ratio != ratio` is true
  {2, 3, NAN, 2},
  // line 111: `ratio != ratio` is false, then `low == INT64_MIN` is false (line 113)
  // line 111: `ratio != ratio` with equal sides
  {2, 3, 1.5, 0},
  // line 113: `low == INT64_MIN` is true, then `high == UINT64_MAX` is false
  // line 111: `ratio != ratio` is false, then `low == INT64_MIN` is true (line 113)
  // line 113: `low == INT64_MIN` with equal sides
  {INT64_MIN, 2, 1.5, 0},
  // line 113: `low == INT64_MIN` is true, then `high == UINT64_MAX` is true
  // line 113: `high == UINT64_MAX` is true, then line 113 runs
  // line 113: `high == UINT64_MAX` with equal sides
  {INT64_MIN, 0xffffffffffffffffu, 1.5, 1},
};

static void run_extremes_cases(void) {
  for (size_t i = 0; i < sizeof extremes_cases / sizeof extremes_cases[0]; ++i) {
    const struct extremes_case *row = &extremes_cases[i];
    covpath_start_row("extremes", i);
    int result = extremes(row->low, row->high, row->ratio);
    expect_number("result", result, row->expected);
  }
}

// covpath:answer
struct answer_case {
  int expected;
};

static const struct answer_case answer_cases[] = {
  // line 116: `answer` is entered
  // a result that is not zero or empty
  {42},
};

static void run_answer_cases(void) {
  for (size_t i = 0; i < sizeof answer_cases / sizeof answer_cases[0]; ++i) {
    const struct answer_case *row = &answer_cases[i];
    covpath_start_row("answer", i);
    int result = answer();
    expect_number("result", result, row->expected);
  }
}

// covpath:count_stars from=[to]
struct count_stars_case {
  char from[8];
  size_t to;
  int expected;
};

static const struct count_stars_case count_stars_cases[] = {
  // line 119: `count_stars` is entered, then `from < to` is false (line 120)
  // line 120: `from < to` with equal sides
  {"", 0, 0},
  // line 120: `from < to` is true, then `*from == '*'` is true (line 121)
  // line 121: `*from == '*'` is true, then line 120 from column 21 runs; and 3 more
  // line 120: `from < to` with a smaller left side
  {"*", 1, 1},
  // line 120: `from < to` is true, then `*from == '*'` is false (line 121)
  // line 121: `*from == '*'` is false, then line 120 from column 10 runs; and 1 more
  // line 121: `*from == '*'` with a smaller left side
  {"a ", 2, 0},
};

static void run_count_stars_cases(void) {
  for (size_t i = 0; i < sizeof count_stars_cases / sizeof count_stars_cases[0]; ++i) {
    const struct count_stars_case *row = &count_stars_cases[i];
    covpath_start_row("count_stars", i);
    int result = count_stars(row->from, row->from + row->to);
    expect_number("result", result, row->expected);
  }
}

// covpath:put_dot cursor=one
struct put_dot_case {
  char *cursor;
  char *cursor_after;
};

static const struct put_dot_case put_dot_cases[] = {
  // line 127: `**cursor != 0` is true
  // line 127: `**cursor != 0` with a larger left side
  {(char[]){"a"}, (char[]){""}},
  // line 127: `**cursor != 0` is false
  // line 127: `**cursor != 0` with equal sides
  {(char[]){""}, (char[]){""}},
};

static void run_put_dot_cases(void) {
  for (size_t i = 0; i < sizeof put_dot_cases / sizeof put_dot_cases[0]; ++i) {
    const struct put_dot_case *row = &put_dot_cases[i];
    struct put_dot_case copy = *row;
    covpath_start_row("put_dot", i);
    put_dot(&copy.cursor);
    expect_text("cursor", copy.cursor, row->cursor_after);
  }
}

int main(void) {
  run_warmth_cases();
  run_raise_level_cases();
  run_middle_cases();
  run_older_cases();
  run_trace_cases();
  run_corner_cases();
  run_dot_cases();
  run_reverse_cases();
  run_shout_cases();
  run_spell_cases();
  run_zeros_cases();
  run_copy_of_cases();
  run_larger_cases();
  run_skip_blanks_cases();
  run_halve_cases();
  run_extremes_cases();
  run_answer_cases();
  run_count_stars_cases();
  run_put_dot_cases();
  printf("%d tests, %d wrong answers\n", test_rows, test_failures);
  return test_failures != 0;
}
