// RUN: vyre-opt %s --vyre-defer-branches | FileCheck %s
// RUN: vyre-opt %s --vyre-defer-branches %remarks | FileCheck %s --check-prefix=REMARK
// RUN: vyre-opt %s --vyre-defer-branches=prefetch=0 | not grep vyre.prefetch

!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>

// Elements are listed by a test, and a loop of its own inserts and stores.
// CHECK-LABEL: @deferred(
// CHECK: vyre.expand
// CHECK: vyre.bitset.test
// CHECK: scf.for
// CHECK: vyre.bitset.insert
// CHECK: vyre.prefetch %out
// CHECK: vyre.store %{{.*}}, %out
vyre.program @deferred(%seen: !rw, %out: !w, %m: i32, %n: i32) level(distributed) {
  vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {
    // REMARK: [Passed]{{.*}}defer-branches
    %first = vyre.bitset.insert %seen[%e] : !rw
    scf.if %first { vyre.store %e, %out[%e] : !w }
  }
}

// A branch stays if it is not last, or needs more than scalars.
// CHECK-LABEL: @kept(
// CHECK-NOT: scf.for
vyre.program @kept(%bits: !r, %out: !w, %m: i32, %n: i32) level(distributed) {
  // Something follows the branch.
  vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {
    %set = vyre.bitset.test %bits[%e] : !r
    scf.if %set { vyre.store %e, %out[%e] : !w }
    vyre.store %m, %out[%e] : !w
  }
  vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {
    %part = vyre.slice %out[%e, %n] : !w -> !w
    %set = vyre.bitset.test %bits[%e] : !r
    // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}it takes a buffer
    scf.if %set { vyre.store %e, %part[%m] : !w }
  }
}

// A branch on anything but a bit may be easy to predict.
// CHECK-LABEL: @no_bit(
// CHECK-NOT: scf.for
vyre.program @no_bit(%bits: !r, %out: !w, %m: i32, %n: i32) level(distributed) {
  vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {
    %less = arith.cmpi ult, %e, %n : i32
    scf.if %less { vyre.store %e, %out[%e] : !w }
  }
}
