// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-convert-to-cpu | FileCheck %s --implicit-check-not=vyre.

!rw = !vyre.buffer<i32, read_write>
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

!shared = !vyre.buffer<64 x i32, read_write, workgroup>
// expected-error @below {{cannot run on the CPU, since it uses workgroup memory; the simulator runs it without a GPU}}
vyre.program @tile() { %tile = vyre.alloc : !shared }

// -----

// expected-error @below {{since it uses subgroups}}
vyre.program @lanes() { %lane = vyre.lane_id }

// -----

// expected-error @below {{since it has workgroup barriers at a fixed workgroup size}}
vyre.program @fixed() workgroup_size(2) { vyre.barrier workgroup }
