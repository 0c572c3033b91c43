// RUN: vyre-opt %s --vyre-demote-atomics | FileCheck %s --implicit-check-not=vyre.atomic
// RUN: vyre-opt %s --vyre-demote-atomics %remarks | FileCheck %s --check-prefix=REMARK

!rw = !vyre.buffer<i32, read_write>

// Atomics of workgroup scope become plain, and wider ones stay.
// CHECK-LABEL: @distributed(
// CHECK-NEXT: vyre.load
// CHECK-NEXT: arith.maxsi
// CHECK-NEXT: vyre.store
// CHECK: arith.select
// CHECK: vyre.atomic.rmw add
vyre.program @distributed(%b: !rw, %m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}one thread has the element to itself
  %0 = vyre.atomic.rmw maxs %n, %b[%m] relaxed workgroup : !rw
  %1 = vyre.atomic.cas %m, %n, %b[%m] acq_rel workgroup : !rw
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}other threads may share it
  %2 = vyre.atomic.rmw add %n, %b[%m] relaxed device : !rw
}

// The workgroup of a core-level program may span threads.
// CHECK-LABEL: @core(
// CHECK-NEXT: vyre.atomic.rmw
vyre.program @core(%b: !rw, %n: i32) { %0 = vyre.atomic.rmw add %n, %b[%n] relaxed workgroup : !rw }
