// Upstream's passes must leave alone what other invocations can observe.

// RUN: vyre-opt %s --canonicalize --cse --loop-invariant-code-motion | FileCheck %s

!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>

// Atomic loads are not merged.
// CHECK-LABEL: @atomic_loads(
// CHECK-COUNT-2: vyre.atomic.load
vyre.program @atomic_loads(%b: !rw, %i: i32) {
  %x = vyre.atomic.load %b[%i] relaxed device : !rw
  %y = vyre.atomic.load %b[%i] relaxed device : !rw
  vyre.store %x, %b[%y] : !rw
}

// Plain loads are merged, but not across a barrier or a fence.
// CHECK-LABEL: @plain_loads(
// CHECK-NEXT: vyre.load
// CHECK-NEXT: vyre.barrier
// CHECK-NEXT: vyre.load
// CHECK-NEXT: vyre.fence
// CHECK-NEXT: vyre.load
vyre.program @plain_loads(%b: !rw, %i: i32) {
  %x = vyre.load %b[%i] : !rw
  %same = vyre.load %b[%i] : !rw
  vyre.barrier workgroup
  %y = vyre.load %b[%i] : !rw
  vyre.fence acquire device
  %z = vyre.load %b[%i] : !rw
  vyre.store %x, %b[%same] : !rw
  vyre.store %y, %b[%z] : !rw
}

// The load of a spin wait stays in its loop.
// CHECK-LABEL: @spin_wait(
// CHECK-NEXT: scf.while
// CHECK-NEXT: vyre.atomic.load
vyre.program @spin_wait(%flag: !r, %i: i32) {
  scf.while : () -> () {
    %seen = vyre.atomic.load %flag[%i] acquire device : !r
    %waits = arith.cmpi ne, %seen, %i : i32
    scf.condition(%waits)
  } do { scf.yield }
}

// A subgroup op stays in a loop that only some lanes may run.
// CHECK-LABEL: @subgroup_op_stays(
// CHECK-NEXT: scf.for
// CHECK-NEXT: vyre.subgroup.reduce
vyre.program @subgroup_op_stays(%out: !w, %m: i32, %n: i32) {
  scf.for %i = %m to %n step %m : i32 {
    %sum = vyre.subgroup.reduce add %n : i32
    vyre.store %sum, %out[%i] : !w
  }
}

// Scratch buffers are not merged.
// CHECK-LABEL: @allocations_differ(
// CHECK-COUNT-2: vyre.scratch
vyre.program @allocations_differ(%n: i32) {
  %a = vyre.scratch "s" %n : i32 -> !rw
  %b = vyre.scratch "s" %n : i32 -> !rw
  vyre.queue.push %n to %a, %b : !rw, !rw
}
