// A line after a call that never returned is not passed off as covered.
// RUN: git init -q . && cp %s code.cpp && %cxx code.cpp -o code && COVPATH_TEST=throws ./code
// RUN: exits 1 covpath report --function finish --fail-under 100 | FileCheck %s
// CHECK-DAG: 1 line that never ran, since a call before it did not return: code.cpp:[[#@LINE+15]].
// CHECK-DAG: coverage is under 100%
// RUN: %json --function finish | grep '"unreached_lines":.{"file":"code.cpp","line":19'

// Only the test that gets past the call runs the line, so it stays.
// RUN: COVPATH_TEST=returns ./code 1 && covpath report --function finish --fail-under 100
// RUN: covpath prune --function finish --prefer throws --format kept | grep -x returns

int finished;
void check(int count) {
  if (count < 2)
    throw 1;
}
void finish(int count) {
  check(count);
  ++finished; }

int main(int count, char **) {
  try {
    finish(count);
  } catch (int) {
  }
}
