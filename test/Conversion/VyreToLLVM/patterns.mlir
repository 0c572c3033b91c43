// What each op that both devices have becomes.

// RUN: vyre-opt %s --vyre-convert-to-nvvm | FileCheck %s --check-prefixes=CHECK,GPU
// RUN: vyre-opt %s --vyre-convert-to-cpu | FileCheck %s --check-prefixes=CHECK,CPU

!rw = !vyre.buffer<i64, read_write>
!status = !vyre.buffer<64 x i32, read_write>

// The CPU's faults share one function, in which the first one wins.
// CPU-LABEL: llvm.func internal preserve_mostcc @vyre$record_fault(
// CPU: llvm.cmpxchg
// CPU: llvm.cond_br
// CPU: llvm.store %arg2
// CPU: llvm.store %arg3

// A GPU records a fault in one piece of assembly, and the CPU by a call.
// CHECK-LABEL: @vyre_fault(
// GPU: llvm.inline_asm has_side_effects {{.*}}atom.relaxed.gpu.global.cas.b32{{.*}}@first st.global.b32
// CPU: %[[SITE:.*]] = llvm.mlir.constant(77 : i32)
// CPU: llvm.call preserve_mostcc @vyre$record_fault(%{{.*}}, %[[SITE]],
vyre.program @fault(%i: i32, %n: i32) level(distributed) {
  %status = vyre.status : !status
  vyre.fault 77, %i, %n in %status : !status
}

// Plain accesses are aligned to their element, and keep `invariant`.
// CHECK-LABEL: @vyre_plain(
// CHECK: %[[X:.*]] = llvm.load %{{.*}} invariant {alignment = 8 : i64}
// CHECK: llvm.store %[[X]], %{{.*}} {alignment = 8 : i64}
vyre.program @plain(%a: !rw, %b: !rw, %i: i32) level(distributed) {
  %x = vyre.load %a[%i] invariant in_bounds : !rw
  vyre.store %x, %b[%i] in_bounds : !rw
}

// A slice is cut to its source, and a length is a field of the descriptor.
// CHECK-LABEL: @vyre_slice(
// CHECK: %[[OFFSET:.*]] = llvm.intr.umin
// CHECK: %[[REST:.*]] = llvm.sub %{{.*}}, %[[OFFSET]]
// CHECK: llvm.intr.umin(%{{.*}}, %[[REST]])
// CHECK: llvm.getelementptr {{.*}}, i64
vyre.program @slice(%b: !rw, %i: i32, %n: i32) level(distributed) {
  %part = vyre.slice %b[%i, %n] : !rw -> !rw
  %length = vyre.length %part : !rw
}

// Private memory is on the stack.
// CHECK-LABEL: @vyre_private(
// CHECK: llvm.mlir.constant(5 : i32)
// CHECK: llvm.alloca %{{.*}} x i16 {alignment = 2 : i64}
vyre.program @private() level(distributed) {
  %own = vyre.alloc : !vyre.buffer<5 x i16, read_write, private>
}

// Atomics keep their ordering, and on a GPU their scope.
// CHECK-LABEL: @vyre_atomics(
// GPU: llvm.load %{{.*}} atomic syncscope("device") acquire
// GPU: llvm.store %{{.*}} atomic syncscope("block") release
// GPU: llvm.inline_asm {{.*}}"atom.relaxed.sys.global.max.s64
// GPU: llvm.cmpxchg {{.*}} syncscope("device") acq_rel acquire
// GPU: llvm.fence syncscope("device") seq_cst
// CPU: llvm.load %{{.*}} atomic acquire
// CPU: llvm.store %{{.*}} atomic {{.*}}release
// CPU: llvm.atomicrmw max {{.*}} monotonic
// CPU: llvm.cmpxchg {{.*}} acq_rel acquire
// CPU: llvm.fence seq_cst
vyre.program @atomics(%b: !rw, %i: i32) level(distributed) {
  %x = vyre.atomic.load %b[%i] acquire device in_bounds : !rw
  vyre.atomic.store %x, %b[%i] release workgroup in_bounds : !rw
  %y = vyre.atomic.rmw maxs %x, %b[%i] relaxed system in_bounds : !rw
  %z = vyre.atomic.cas %x, %y, %b[%i] acq_rel device in_bounds : !rw
  vyre.fence seq_cst device
}

// Only the CPU prefetches, and only a GPU pauses or waits for its workgroup.
// CHECK-LABEL: @vyre_hints(
// GPU-NOT: prefetch
// GPU: nvvm.nanosleep
// GPU: nvvm.barrier
// CPU: llvm.intr.prefetch
// CPU-NEXT: llvm.return
vyre.program @hints(%b: !rw, %i: i32) level(distributed) {
  vyre.prefetch %b[%i] : !rw
  vyre.pause %i
  vyre.barrier workgroup
}

// The runtime deals with requirements and the default grid.
// CHECK-LABEL: @vyre_for_the_runtime(
// CHECK: llvm.icmp "ult"
// CHECK-NEXT: llvm.{{br|return}}
vyre.program @for_the_runtime(%m: i32, %n: i32) level(distributed) {
  %less = arith.cmpi ult, %m, %n : i32
  vyre.require %less, "less"
  vyre.default_grid %n
}
