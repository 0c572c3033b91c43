// RUN: vyre-opt %s --vyre-serialize-items --vyre-watch-accesses | FileCheck %s

!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>

// The events are 0 for items that open, 3 for the next, 6 for a write and 4 for
// the close. What nobody writes is not watched.
// CHECK-LABEL: vyre.program @copy({{.*}} level(distributed)
// CHECK: vyre.watch %c0_i32
// CHECK: scf.for unsigned %[[FORWARD:.*]] = %m to %n
// CHECK: %[[ITEM:.*]] = arith.select %{{.*}}, %{{.*}}, %[[FORWARD]]
// CHECK-NEXT: vyre.watch %c3_i32, %[[ITEM]]
// CHECK-NEXT: vyre.load
// CHECK-NEXT: vyre.store
// CHECK-NEXT: vyre.watch %c6_i32, %[[ITEM]] in %to
// CHECK-NEXT: }
// CHECK-NEXT: vyre.watch %c4_i32
vyre.program @copy(%from: !r, %to: !w, %m: i32, %n: i32) level(work) {
  vyre.forall %i = %m to %n {
    %x = vyre.load %from[%i] : !r
    vyre.store %x, %to[%i] : !w
  }
}
