// RUN: vyre-opt %s --vyre-serialize-items | FileCheck %s

!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>

// The events are 0 for items that open, 3 for the next and 4 for the close.
// CHECK-LABEL: vyre.program @copy({{.*}} level(distributed)
// CHECK: vyre.watch %c0_i32
// CHECK: scf.for unsigned %[[FORWARD:.*]] = %m to %n
// CHECK: %[[ITEM:.*]] = arith.select %{{.*}}, %{{.*}}, %[[FORWARD]]
// CHECK-NEXT: vyre.watch %c3_i32, %[[ITEM]]
// CHECK-NEXT: vyre.load
// CHECK-NEXT: vyre.store
// CHECK-NEXT: }
// CHECK-NEXT: vyre.watch %c4_i32
vyre.program @copy(%from: !r, %to: !w, %m: i32, %n: i32) level(work) {
  vyre.forall %i = %m to %n {
    %x = vyre.load %from[%i] : !r
    vyre.store %x, %to[%i] : !w
  }
}

// A core-level program has no items, and keeps its level.
// CHECK-LABEL: @core() {
// CHECK-NEXT: }
vyre.program @core() {}
