// A reason names the call or the line that stores what a condition reads.
// RUN: cp %s stores.cpp && %cxx -w -c stores.cpp
// RUN: covpath prove --binary stores.o --root . | grep because | %exactly

void reach();
int errors;
struct Stack {
  int size, limit;
  void clear();
  void restart();
};
void Stack::clear() { size = 0; }
void reset(Stack *stack) { stack->size = 0; }
void forgive() { errors = 0; }
int limitOf(Stack *stack) { return stack->limit; }
#define EMPTY(stack) ((stack)->size = 0)

void byArgument(Stack *stack) {
  stack->size = 3;
  reset(stack);
  limitOf(stack);
  if (stack->size)
    reach();
}
void byAddress(Stack stack) {
  reset(&stack);
  forgive();
  if (stack.size)
    reach();
}
void byName(Stack *stack) {
  reset(stack);
  forgive();
  if (errors)
    reach();
}
void byMember(Stack &stack) {
  stack.clear();
  if (stack.size)
    reach();
}
void Stack::restart() {
  clear();
  if (size)
    reach();
}
void byMacro(Stack *all, int index) {
  Stack *stack = all + index;
  if (index)
    EMPTY(stack);
  if ((*stack).size)
    reach();
}

// CHECK: because line 19 sets `stack->size = 3` and line 20 calls `reset(stack)`, so `stack->size` (line 22) is always false
// CHECK: because line 26 calls `reset(&stack)`, so `stack.size` (line 28) is always false
// CHECK: because line 33 calls `forgive()`, so `errors` (line 34) is always false
// CHECK: because line 38 calls `stack.clear()`, so `stack.size` (line 39) is always false
// CHECK: because line 43 calls `clear()`, so `size` (line 44) is always false
// CHECK: because line 48 sets `stack = all + index` and line 50 runs, so `(*stack).size` (line 51) is false
