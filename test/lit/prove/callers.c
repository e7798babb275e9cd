// What the callers of a static function rule out, each beside a twin that they do not.
// RUN: proofs %s

#include <setjmp.h>
#include <stddef.h>

int sink;
void other(void), keep(void *), later(void (*)(int));
struct text { const char *start; int size; };

static void constant(int n) {
  if (n == 3)
    sink = 1; // DEAD
  if (n == 2)
    sink = 2;
}
void passes_constants(void) { constant(1); constant(2); }

static void tested(struct text *text) {
  if (text == NULL)
    sink = 1; // DEAD
  else if (text->size < 0)
    sink = 2; // DEAD
  else if (text->start == NULL)
    sink = 3;
}
static void between(struct text *text) { tested(text); }
void tests(struct text *text) {
  if (text && text->size >= 0)
    between(text);
}

static void changed(struct text *text) {
  if (text->size < 0)
    sink = 1;
}
void changes(struct text *text) {
  if (text->size >= 0) {
    other();
    changed(text);
  }
}

static void apart(int *a, int *b) {
  *a = 1, *b = sink;
  if (*a != 1)
    sink = 1; // DEAD
}
static void together(int *a, int *b) {
  *a = 1, *b = sink;
  if (*a != 1)
    sink = 1;
}
void passes_locals(void) { int a, b; apart(&a, &b); together(&a, &b); together(&a, &a); }

// A copy of a structure is another object than the original.
struct big { long parts[8]; };
static void copied(struct big copy, struct big *original) {
  copy.parts[0] = 1;
  if (original->parts[0] == 0)
    sink = 1;
  if (copy.parts[1] != 0)
    sink = 2; // DEAD
}
void copies(void) { struct big big = {{0}}; copied(big, &big); }

static void in_loop(int turn) {
  if (turn < 0)
    sink = 1; // DEAD
  if (turn == 5000)
    sink = 2;
}
void loops(int n) { for (int turn = 0; turn < n; ++turn) in_loop(turn); }

static void recurses(const int *p, int depth) {
  if (!p)
    sink = 1; // DEAD
  if (depth == 50)
    sink = 2;
  else
    recurses(p, depth + 1);
}
void starts_recursion(void) { recurses(&sink, 0); }

static void escapes(int n) {
  if (n)
    sink = 1;
}
void hands_over(void) { escapes(0); later(escapes); }

static void pointed_to(int n) {
  if (n == 2)
    sink = 1; // DEAD
  if (n == 1)
    sink = 2;
}
static void (*const table[])(int) = {pointed_to, constant};
void dispatches(unsigned which) { pointed_to(0); table[which & 1](1); }

static void in_assembly(int n) {
  if (n)
    sink = 1;
}
void assembles(void) { in_assembly(0); __asm__("# in_assembly"); }

static jmp_buf again;
static void after_jump(int n) {
  if (n)
    sink = 1;
}
void jumps(void) { volatile int n = 0; setjmp(again); after_jump(n); n = 1; other(); }

static void protected(int n) {
  if (n)
    sink = 1;
}
static void protects(void (*call)(int)) { if (!setjmp(again)) call(1); }
void calls_protected(void) { protects(protected); }

// Private variables.
static int mode = 1, given_away = 1, counter;
static const struct { int kind; const char *name; } rows[2000] = {{2, "a"}, {4, "b"}};
void sets_mode(int loud) { mode = loud ? 2 : 1; keep(&given_away); ++counter; }
void reads(int *p, int index) {
  if (mode == 3)
    sink = 1; // DEAD
  if (mode == 2)
    sink = 2;
  if (given_away == 3)
    sink = 3;
  if (rows[index].kind == 3)
    sink = 4; // DEAD
  if (rows[index].kind == 0)
    sink = 5;
  counter = 0, *p = index;
  if (counter != 0)
    sink = 6; // DEAD
  other();
  if (counter != 0)
    sink = 7;
}

static union { int whole; char bytes[4]; } mixed;
void writes_byte(void) { mixed.bytes[1] = 1; }
void reads_whole(void) {
  if (mixed.whole == 256)
    sink = 1;
}
