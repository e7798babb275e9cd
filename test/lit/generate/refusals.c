// What cannot get tests is named with its reason, and the rest goes on.
//
// RUN: cp %s code.c && %cc -c code.c
// RUN: covpath generate --binary code.o '*' -o tests.c | FileCheck %s
// CHECK: Refused
// CHECK-NEXT: length: parameter `list` is const node *, and it holds a pointer that is no C string
// CHECK-NEXT: apply: parameter `action` is int (*)(int), and
// CHECK-NEXT: fixed: parameter `list` is const node *const, and
// CHECK-NEXT: grid: parameter `rows` is volatile node *const restrict (*)[2][3], and
// CHECK-NEXT: pun: parameter `value` is either, and it is or holds a union
// CHECK-NEXT: many: it takes a variable number of arguments
// CHECK-NEXT: peek: parameter `data` is const void *, of no known size
// CHECK-NEXT: raw: it returns void *
// CHECK-NEXT: lacking: it needs elsewhere, table. Name the code that defines them with --binary
// CHECK: of 1 function: 0.0% before, 100.0% after
//
// Data comes from a file without functions, and code from another object or a library.
// RUN: echo 'const int table[4] = {5, 6, 7, 8};' > table.c
// RUN: echo 'int elsewhere(int n) { return n * 3; }' > other.c
// RUN: mkdir all && cd all && %cc -c ../code.c ../table.c ../other.c && cd ..
// RUN: covpath generate --binary all lacking -o tests.c | FileCheck %s --check-prefix=ONE
// ONE: of 1 function: 0.0% before, 100.0% after
// RUN: run-as-written tests.c
// RUN: %clang -c table.c && %clang -shared other.c -o libother.so
// RUN: covpath generate --binary code.o lacking --link '-L. -lother table.o' -o tests.c \
// RUN:   | FileCheck %s --check-prefix=ONE
// RUN: run-as-written tests.c
//
// --param overrules a guess.
// RUN: covpath generate --binary code.o peek --param 'peek:data=[2]' -o tests.c | FileCheck %s --check-prefix=ONE
// RUN: grep -F 'char data[2];' tests.c && %clang tests.c all/*.o -o tests && ./tests
//
// DEFINE: %{bad} = exits 2 covpath generate --binary code.o >> errors
// RUN: %{bad} -o t.c
// RUN: %{bad} first
// RUN: %{bad} nothing -o t.c
// RUN: %{bad} length -o t.c
// RUN: %{bad} first -o t.c --framework gtest
// RUN: %{bad} first -o no/t.c
// RUN: %{bad} first -o t.c --update-answers
// RUN: %{bad} first -o t.c --param first
// RUN: %{bad} first -o t.c --param 'first:items=[m]'
// RUN: %{bad} first -o t.c --param 'first:n=[3]'
// RUN: %{bad} first -o t.c --param 'first:items=out'
// RUN: %{bad} first -o t.c --param 'frist:items=one'
// RUN: %{bad} first -o t.c --assume first=missing
// RUN: %{bad} first -o t.c --assume first=peek
// RUN: %{bad} first -o t.c --budget 0
// RUN: %{bad} first -o t.c --cc no-such-clang
// RUN: %cc -gline-tables-only -c code.c && %{bad} first -o t.c
// RUN: FileCheck %s --check-prefix=BAD < errors
// RUN: test ! -e t.c
// BAD: name the functions that get tests
// BAD: name the file of tests with -o
// BAD: the pattern nothing matches no function
// BAD: refusing length: parameter `list`
// BAD-NEXT: none of the functions can get tests
// BAD: GoogleTest is C++, but t.c is a file of C
// BAD: there is no folder no
// BAD: there is no file t.c to update
// BAD: --param first: give FUNCTION:NAME=SHAPE
// BAD: `m` is no number, nor a parameter
// BAD: `n` is no pointer
// BAD: `items` cannot be an output
// BAD: it names none of the functions
// BAD: no binary has a function `missing`
// BAD: `peek` must take the same parameters as `first`
// BAD: --budget must be more than 0
// BAD: no-such-clang
// BAD: Compile it with full -g

struct node { struct node *next; };
union either { int whole; float real; };
extern const int table[4];
int elsewhere(int);

int length(const struct node *list) { return list ? 1 + length(list->next) : 0; }
int apply(int (*action)(int)) { return action(1); }
int fixed(const struct node *const list) { return !list; }
int grid(volatile struct node *const restrict (*rows)[2][3]) { return !rows; }
int pun(union either value) { return value.whole; }
int many(int count, ...) { return count; }
int peek(const void *data) { return ((const char *)data)[1] == 'k' ? 1 : 0; }
void *raw(void) { return 0; }
int lacking(unsigned n) { return n < 4 && elsewhere(table[n]) == 21 ? 1 : 0; }
int first(const int *items, int n) { return n > 0 ? items[0] : -1; }

// With -o -, the tests go to standard output, and the summary, without colour, elsewhere.
// RUN: %cc -c code.c && covpath generate --binary code.o first --framework c -o - 2> summary > t.c
// RUN: grep '^Function  *Tests' summary && %clang t.c all/*.o -o tests && ./tests
//
// covpath.ini cannot add a function to those that are run.
// RUN: echo 'function = *' > covpath.ini
// RUN: covpath generate --binary code.o first -o t.c | FileCheck %s --check-prefix=NAMED
// NAMED-NOT: Refused
// NAMED: of 1 function
