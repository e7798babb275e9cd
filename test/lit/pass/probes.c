// A probe is a load and a branch to a cold call, and only checkpoints have one.
// RUN: %cc -O2 -S -emit-llvm %s -o once.ll && opt -passes=verify -disable-output once.ll
// RUN: FileCheck %s --implicit-check-not=covpath.marker --implicit-check-not=inaccessiblemem <once.ll
// RUN: %cc -O0 -S -emit-llvm %s -o - | opt -passes=verify -S | grep -c 'call.*@covpath.record' | grep -x 1
//
// A second run of the pass changes nothing.
// RUN: %cc -O0 -S -emit-llvm once.ll -o - | grep -c 'section "covpath_maps"' | grep -x 1
//
// Another target is left alone, with a warning.
// RUN: %cc --target=riscv64-linux-gnu -S -emit-llvm %s -o other.ll 2>&1 | grep 'only Linux on x86-64'
// RUN: not grep '@covpath' other.ll

// CHECK-DAG: @covpath.seen = internal global [{{[0-9]+}} x i8] zeroinitializer
// CHECK-DAG: @covpath.map = internal constant {{.*}} c"covp-map\03{{.*}} section "covpath_maps"
// CHECK-DAG: @covpath.module = internal global {{.*}} section "covpath_modules_v1"

// CHECK-LABEL: define {{.*}} @three_branches(
// CHECK: %[[SEEN:.*]] = load i8, {{.*}} !nosanitize
// CHECK: icmp eq i8 %[[SEEN]], 0
// CHECK-NEXT: br {{.*}} !prof
// CHECK: call preserve_allcc void @covpath.record(
// CHECK-NOT: call {{.*}} @covpath.record
// CHECK: ret i32
int three_branches(int a, int b, int c) {
  if (a)
    b++;
  if (b)
    c++;
  if (c)
    a++;
  return a;
}
