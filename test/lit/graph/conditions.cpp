// A condition is quoted as written, and its outcomes are the right way round:
// each function is run so that only its true outcomes are taken.
// RUN: measure %s 'graphs covered' | %exactly
#include <type_traits>
int sink;
struct Item {
  int size;
  Item *next;
  bool operator!() const { return true; }
  bool operator==(const Item &) const { return false; }
};
#define IS_EMPTY(item) (!(item)->size)
#define IS_LAST(item) ((item)->next == nullptr)
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define BOTH(a, b) ((a) && (b))
#define CHECK(a) if (a) return
#define NEVER 0
template <typename A, typename B> int pick(A a, B) { return a; }

void negation(int a) { if (!a) sink++; }
void negated_group(int a) { if (!(a > 5)) sink++; }
void twice_negated(int a) { if (!!a) sink++; }
void negated_operand(int a) { if (!a == 1) sink++; }
void negated_loop(int a) { while (!a) return; }
void negated_value(int a, int b) { sink = !a && b; }
void within_negation(int a, int b) { if (!(a && !b)) sink++; }
void overloaded(Item a) { if (!a) sink++; }
void rewritten(Item a) { if (a != a) sink++; }
void assignment(int a) { while ((sink = a)) return; }
void declaration(int a) { if (int b = a) sink++; }
void for_test(int a) { for (int i = 0; a; i++) return; }
void ternary(int a) { sink = 1, sink += a + 1 ? a : sink; }
void argument(int a) { pick(a, a > 0 ? sink : a); }
void arguments(int a) { if (pick<int, int>(a, a) > 0 && a) sink++; }
void cast(int a) { if ((bool)(a + 1)) sink++; }
void constant_operand(int a) { if (a || NEVER) sink++; }
void spread(int a) {
  if (a + /* a comment with ) and && */
          1 > // another
      ')' - 100)
    sink++;
}
void hinted(int a) { if (!a) [[unlikely]] sink++; }
void extension(int a) { if (__extension__ !a) sink++; }
void tested_choice(int a, int b) { if (!a ? b : a) sink++; }
void split(int a) {
  if (
#ifdef NEVER
      !a
#else
      a
#endif
  )
    sink++;
}
void macro(Item *item) { if (IS_LAST(item)) sink++; }
void macro_negates(Item *item) { if (IS_EMPTY(item)) sink++; }
void macro_within(int a, int b) { if (MAX(a, b) > 0) sink++; }
void macro_argument(int a, int b) { pick(MAX(a, b), a && b); }
void macro_of_two(int a, int b) { if (BOTH(a, b)) sink++; }
void macro_statement(int a) { CHECK(a > 0); sink++; }

int main() {
  Item item{};
  negation(0), negated_group(0), twice_negated(1), negated_operand(0);
  negated_loop(0), negated_value(0, 0), within_negation(1, 0), overloaded(item);
  rewritten(item), assignment(1), declaration(1), for_test(1), ternary(1);
  argument(1), arguments(1), cast(1), constant_operand(1), spread(1);
  macro(&item), macro_negates(&item), macro_within(2, 1), macro_of_two(1, 1);
  hinted(0), extension(0), tested_choice(0, 1), split(1);
  macro_statement(1), macro_argument(2, 1);
  return 0;
}

// CHECK: Item::operator!() const: 0. | 0
// CHECK-NEXT: Item::operator==(Item const&) const: 0. | 0
// CHECK-NEXT: int pick<int, bool>(int, bool): 0. | 0
// CHECK-NEXT: negation(int): 0(!a)>2,1 1. 2. | 0-2
// CHECK-NEXT: negated_group(int): 0(!(a > 5))>2,1 1. 2. | 0-2
// CHECK-NEXT: twice_negated(int): 0(!!a)>1,2 1. 2. | 0-1
// CHECK-NEXT: negated_operand(int): 0(!a == 1)>1,2 1. 2. | 0-1
// CHECK-NEXT: negated_loop(int): 0(!a)>1,2 1. 2. | 0-1
// CHECK-NEXT: negated_value(int, int): 0(!a)>2,1 1. 2>1 | 0-2 2-1
// CHECK-NEXT: within_negation(int, int): 0(a)>1,2 1(!b)>3,2 2. 3. | 0-1 1-3
// CHECK-NEXT: overloaded(Item): 0(!a)>2,1 1. 2. | 0-2
// CHECK-NEXT: rewritten(Item): 0(a != a)>1,2 1. 2. | 0-1
// CHECK-NEXT: assignment(int): 0(sink = a)>1,2 1. 2. | 0-1
// CHECK-NEXT: declaration(int): 0(int b = a)>1,2 1. 2. | 0-1
// CHECK-NEXT: for_test(int): 0(a)>1,2 1. 2. | 0-1
// CHECK-NEXT: ternary(int): 0(a + 1)>1,2 1>3 2>3 3. | 0-1 1-3
// CHECK-NEXT: argument(int): 0(a > 0)>1,2 1>3 2>3 3. | 0-1 1-3
// CHECK-NEXT: arguments(int): 0(pick<int, int>(a, a) > 0)>1,2 1(a)>3,4 2. 3. 4. | 0-1 1-3
// CHECK-NEXT: cast(int): 0((bool)(a + 1))>1,2 1. 2. | 0-1
// CHECK-NEXT: constant_operand(int): 0(a)>1,2 1. 2. | 0-1
// CHECK-NEXT: spread(int): 0(a + 1 > ')' - 100)>1,2 1. 2. | 0-1
// CHECK-NEXT: hinted(int): 0(!a)>2,1 1. 2. | 0-2
// CHECK-NEXT: extension(int): 0(__extension__ !a)>2,1 1. 2. | 0-2
// CHECK-NEXT: tested_choice(int, int): 0(!a)>2,1 1>3 2>3 3(!a ? b : a)>4,5 4. 5. | 0-2 2-3 3-4
// CHECK-NEXT: split(int): 0(a != 0)>1,2 1. 2. | 0-1
// CHECK-NEXT: macro(Item*): 0(IS_LAST(item))>1,2 1. 2. | 0-1
// CHECK-NEXT: macro_negates(Item*): 0(item->size != 0)>1,2 1. 2. | 0-2
// CHECK-NEXT: macro_within(int, int): 0(a > b)>1,2 1>3 2>3 3(MAX(a, b) > 0)>4,5 4. 5. | 0-1 1-3 3-4
// CHECK-NEXT: macro_argument(int, int): 0(a > b)>1,2 1>3 2>3 3(a)>4,5 4>5 5. | 0-1 1-3 3-4 4-5
// CHECK-NEXT: macro_of_two(int, int): 0(a != 0)>1,2 1(b != 0)>3,4 2. 3. 4. | 0-1 1-3
// CHECK-NEXT: macro_statement(int): 0(a > 0)>1,2 1. 2. | 0-1
// CHECK-NEXT: main: 0. | 0
