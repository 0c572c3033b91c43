// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-distribute | FileCheck %s

!w = !vyre.buffer<i32, write>
// CHECK-LABEL: @one_op(
// CHECK-SAME: level(distributed)
// CHECK-NEXT: vyre.forall
// CHECK-NOT: vyre.barrier
vyre.program @one_op(%out: !w, %m: i32, %n: i32) level(work) {
  vyre.forall %i = %m to %n { vyre.store %i, %out[%i] : !w }
}

// -----

!rw = !vyre.buffer<i32, read_write>
// The leader alone updates, and shares what it got.
// CHECK-LABEL: @sequential(
// CHECK: %[[CELL:.*]] = vyre.scratch "broadcast"
// CHECK: %[[LEADER:.*]] = vyre.is_leader grid
// CHECK: scf.if %[[LEADER]]
// CHECK-NEXT: %[[OLD:.*]] = vyre.queue.reserve
// CHECK: vyre.store %[[OLD]], %[[CELL]]
// CHECK: vyre.barrier grid
// CHECK: %[[SHARED:.*]] = vyre.load %[[CELL]]
// CHECK: vyre.forall %{{.*}} = %[[SHARED]] to
vyre.program @sequential(%b: !rw, %n: i32) level(work) {
  %first = vyre.queue.reserve %n from %b : !rw
  vyre.forall %i = %first to %n { vyre.store %i, %b[%i] : !rw }
}

// -----

!rw = !vyre.buffer<i32, read_write>
// CHECK-LABEL: @loop(
// CHECK: %[[SEEN:.*]] = vyre.scratch "seen" %n uninitialized
// CHECK: scf.while
// CHECK: vyre.forall
// CHECK: vyre.store %c0_i32{{.*}}, %[[SEEN]]
// CHECK: vyre.barrier grid
// CHECK: vyre.bitset.set %[[SEEN]]
// CHECK: vyre.barrier grid
// CHECK: scf.condition
vyre.program @loop(%m: i32, %n: i32) level(work) {
  %more = arith.cmpi ult, %m, %n : i32
  vyre.fixpoint {
    %seen = vyre.scratch "seen" %n : i32 -> !rw
    vyre.forall %i = %m to %n { vyre.bitset.set %seen[%i] : !rw }
    vyre.repeat %more
  }
}

// -----

!rw = !vyre.buffer<i32, read_write>
// CHECK-LABEL: @tasks(
// CHECK: vyre.scratch "seen"
// CHECK: vyre.tasks
// CHECK: %[[SEEN:.*]] = vyre.slice
// CHECK-NOT: vyre.barrier grid
// CHECK: vyre.barrier workgroup
// CHECK: vyre.bitset.set %[[SEEN]][%{{.*}}] within workgroup
// CHECK-NEXT: vyre.bitset.set %all[%{{[^ ]*}}] :
vyre.program @tasks(%all: !rw, %m: i32, %n: i32) level(work) {
  vyre.tasks %t = %m to %n {
    %seen = vyre.scratch "seen" %n : i32 -> !rw
    vyre.forall %i = %m to %n {
      vyre.bitset.set %seen[%i] : !rw
      vyre.bitset.set %all[%i] : !rw
    }
  }
}

// -----

!w = !vyre.buffer<i32, write>
// CHECK-LABEL: @core(
// CHECK-NEXT: vyre.store
vyre.program @core(%out: !w, %n: i32) { vyre.store %n, %out[%n] : !w }

// -----

!rw = !vyre.buffer<i32, read_write>
vyre.program @unknown_length(%m: i32, %n: i32) level(work) {
  vyre.tasks %t = %m to %n {
    // expected-error @below {{has a length that the runtime cannot compute}}
    %s = vyre.scratch "s" %t : i32 -> !rw
  }
}
