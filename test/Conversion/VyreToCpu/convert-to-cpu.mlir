// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-convert-to-cpu | FileCheck %s --implicit-check-not=vyre.

!rw = !vyre.buffer<i32, read_write>
// An entry takes its arguments and a context, and calls back for a barrier.
// CHECK: llvm.func @vyre_entry(%arg0: !llvm.ptr, %arg1: !llvm.ptr)
// CHECK-SAME: no-builtins
// CHECK: llvm.atomicrmw umin {{.*}} acq_rel
// CHECK: llvm.intr.prefetch
// CHECK: llvm.call %
vyre.program @entry(%b: !rw, %i: i32) {
  %0 = vyre.atomic.rmw minu %i, %b[%i] acq_rel device in_bounds : !rw
  vyre.prefetch %b[%i] : !rw
  vyre.barrier grid
}

// -----

// A thread loops over its workgroups and their invocations, which gives the ids.
// CHECK-LABEL: llvm.func @vyre_ids(
// CHECK: ^{{.*}}(%[[GROUP:.*]]: i32):
// CHECK: ^{{.*}}(%[[LOCAL:.*]]: i32):
// CHECK: %[[BASE:.*]] = llvm.mul %[[GROUP]],
// CHECK: llvm.add %[[BASE]], %[[LOCAL]]
// CHECK: %[[BOTH:.*]] = llvm.or %[[LOCAL]], %[[GROUP]]
// CHECK: llvm.icmp "eq" %[[BOTH]],
vyre.program @ids() {
  %id = vyre.global_id
  %first = vyre.is_leader grid
}

// -----

// The checker is called with the element's address, or zero if there is none.
// CHECK-LABEL: llvm.func @vyre_watched(
// CHECK: %[[ADDRESS:.*]] = llvm.ptrtoint
// CHECK: %[[VALUE:.*]] = llvm.select %{{.*}}, %[[ADDRESS]],
// CHECK: llvm.call %{{.*}}, %[[VALUE]])
vyre.program @watched(%b: !vyre.buffer<i32, read>, %i: i32) level(distributed) {
  vyre.watch %i, %i in %b : !vyre.buffer<i32, read>
}

// -----

!shared = !vyre.buffer<64 x i32, read_write, workgroup>
// Workgroup memory needs the invocations of a workgroup to run together.
// expected-error @below {{cannot run on the CPU, since it uses workgroup memory; the simulator runs it without a GPU}}
vyre.program @tile() { %tile = vyre.alloc : !shared }

// -----

// So do subgroups.
// expected-error @below {{since it uses subgroups}}
vyre.program @lanes() { %lane = vyre.lane_id }

// -----

// So do the barriers of a workgroup of several.
// expected-error @below {{since it has workgroup barriers at a fixed workgroup size}}
vyre.program @fixed() workgroup_size(2) { vyre.barrier workgroup }
