// A region of exclusion that does not pair up gets a warning.
// RUN: %cc %s -o program && ./program
// RUN: exits 0 covpath report | FileCheck %s
// CHECK: markers.c:[[@LINE+4]]: EXCL_STOP has no EXCL_START
// CHECK: markers.c:[[@LINE+4]]: EXCL_START has no EXCL_STOP, so it holds to the end of the file
// CHECK: Covered Open Excluded Coverage
// CHECK: 100.0% (1 covered, 0 open, 1 excluded)
int main(void) { return 0; } // LCOV_EXCL_STOP
// LCOV_EXCL_START
int idle(void) { return 1; }
