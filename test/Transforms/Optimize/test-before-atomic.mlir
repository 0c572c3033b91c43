// RUN: vyre-opt %s --vyre-test-before-atomic | FileCheck %s --implicit-check-not=vyre.atomic.load
// RUN: vyre-opt %s --vyre-test-before-atomic %remarks | FileCheck %s --check-prefix=REMARK

!rw = !vyre.buffer<i32, read_write>
!shared = !vyre.buffer<64 x i32, read_write, workgroup>

// A minimum is made only if it would change what was read.
// CHECK-LABEL: @idempotent(
// CHECK: %[[SEEN:.*]] = vyre.atomic.load %b[%i] relaxed system in_bounds
// CHECK-NEXT: arith.minui %[[SEEN]], %i
// CHECK: scf.if
// CHECK-NEXT: vyre.atomic.rmw minu
// CHECK: else
// CHECK-NEXT: scf.yield %[[SEEN]]
vyre.program @idempotent(%b: !rw, %i: i32) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}it is skipped when it would change nothing
  %0 = vyre.atomic.rmw minu %i, %b[%i] relaxed system : !rw
}

// An addition, a release and an atomic on workgroup memory stay.
// CHECK-LABEL: @kept(
vyre.program @kept(%b: !rw, %i: i32) {
  %tile = vyre.alloc : !shared
  %0 = vyre.atomic.rmw add %i, %b[%i] relaxed device : !rw
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}it orders other accesses
  %1 = vyre.atomic.rmw or %i, %b[%i] release device : !rw
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}in workgroup memory it costs no more than the test
  %2 = vyre.atomic.rmw or %i, %tile[%i] relaxed workgroup : !shared
}

// After a fence, even a write that changes nothing may release.
// CHECK-LABEL: @fenced(
vyre.program @fenced(%b: !rw, %i: i32) {
  vyre.fence release device
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}the program has fences
  %0 = vyre.atomic.rmw or %i, %b[%i] relaxed device : !rw
}
