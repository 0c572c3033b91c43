// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-distribute | FileCheck %s

!w = !vyre.buffer<i32, write>
// A parallel op alone needs no barrier.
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
// A fixpoint becomes a while loop, whose scratch buffer is hoisted and cleared.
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
// Atomics on a task's own scratch get workgroup scope, and others do not.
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

!rw = !vyre.buffer<i32, read_write>
// With the group schedule all compute each range, so none may be written meanwhile.
// CHECK-LABEL: @group(
// CHECK: vyre.expand %quiet = %m to %n schedule(group) {
// CHECK: vyre.expand %written = %m to %n {
vyre.program @group(%ends: !rw, %out: !rw, %m: i32, %n: i32) level(work) {
  vyre.expand %quiet = %m to %n schedule(group) {
    %end = vyre.load %ends[%quiet] : !rw
    vyre.range %m to %end
  } do (%e: i32) { vyre.store %e, %out[%e] : !rw }
  vyre.expand %written = %m to %n schedule(group) {
    %end = vyre.load %ends[%written] : !rw
    vyre.range %m to %end
  } do (%e: i32) { vyre.store %e, %ends[%e] : !rw }
}

// -----

!w = !vyre.buffer<i32, write>
// A core-level program stays as it is.
// CHECK-LABEL: @core(
// CHECK-NEXT: vyre.store
vyre.program @core(%out: !w, %n: i32) { vyre.store %n, %out[%n] : !w }

// -----

!rw = !vyre.buffer<i32, read_write>
// The scratch buffers of all tasks are allocated before the launch.
vyre.program @unknown_length(%m: i32, %n: i32) level(work) {
  vyre.tasks %t = %m to %n {
    // expected-error @below {{has a length that the runtime cannot compute}}
    %s = vyre.scratch "s" %t : i32 -> !rw
  }
}
