// A coroutine's body is measured as written, and two that take turns keep
// their own paths.
// RUN: measure %s 'graphs open' | %exactly
// RUN: covpath trace --dir O0/covpath-out --function count --format json \
// RUN:   | show.py calls | FileCheck %s --check-prefix=TRACE
// RUN: covpath trace --dir O2/covpath-out --function count --format json \
// RUN:   | show.py calls | FileCheck %s --check-prefix=TRACE
#include <coroutine>
int sink;
struct Guard {
  ~Guard() { sink++; }
};
struct Task {
  struct promise_type {
    Task get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int) { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  using Handle = std::coroutine_handle<promise_type>;
  Handle handle;
};
struct Maybe {
  bool await_ready() { return false; }
  bool await_suspend(std::coroutine_handle<>) { return false; }
  int await_resume() { return 1; }
};

Task count(int limit) {
  for (int i = 0; i < limit; i++) {
    Guard guard;
    co_yield i;
  }
}
Task choose(int a) {
  if (a && co_await Maybe{})
    co_return;
  try {
    throw co_await Maybe{};
  } catch (int) {
    sink++;
  }
}
Task ends_in_return() {
  co_return;
}

int main() {
  Task tasks[] = {ends_in_return(), count(1), count(2), count(9), choose(0), choose(1)};
  for (int turn = 0; turn < 3; turn++)
    for (Task &task : tasks)
      if (!task.handle.done())
        task.handle.resume();
  for (Task &task : tasks)
    task.handle.destroy();
  return 0;
}

// CHECK: Guard::~Guard(): 0. | complete
// CHECK-NEXT: Task::promise_type::get_return_object(): 0. | complete
// CHECK-NEXT: Task::promise_type::initial_suspend(): 0. | complete
// CHECK-NEXT: Task::promise_type::final_suspend(): 0. | complete
// CHECK-NEXT: Task::promise_type::yield_value(int): 0. | complete
// CHECK-NEXT: Task::promise_type::return_void(): 0. | complete
// CHECK-NEXT: Task::promise_type::unhandled_exception(): 0. | 0
// CHECK-NEXT: Maybe::await_ready(): 0. | complete
// CHECK-NEXT: Maybe::await_suspend(std::__n4861::coroutine_handle<void>): 0. | complete
// CHECK-NEXT: Maybe::await_resume(): 0. | complete
// CHECK-NEXT: count(int): 0>1 1(i < limit)>2,3 2>1 3. | complete
// CHECK-NEXT: choose(int): 0(a)>1,2 1(co_await Maybe{})>3,2 2. 3. ^4. | 1-2
// CHECK-NEXT: ends_in_return(): 0. | complete
// CHECK-NEXT: main: 0>1 1(turn < 3)>2,3 2>4 3>5 4(Task &task : tasks)>6,7 5(Task &task : tasks)>8,9 6(!task.handle.done())>11,10 7>1 8>5 9. 10>4 11>10 | complete

// TRACE:      complete: True
// TRACE-NEXT: count(int) 0-1-2-1-3{{$}}
// TRACE-NEXT: count(int) 0-1-2-1-2-1-3{{$}}
// TRACE-NEXT: count(int) 0-1-2-1-2-1-2{{$}}
// TRACE-NOT:  count
