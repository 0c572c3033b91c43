// RUN: vyre-opt %s --vyre-convert-to-nvvm=chip=sm_80 | FileCheck %s --implicit-check-not=vyre. --implicit-check-not=noalias

!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>
!shared = !vyre.buffer<64 x i32, read_write, workgroup>

// CHECK: gpu.module @vyre_kernels [#nvvm.target<O = 3, chip = "sm_80", features = "+ptx70">]
// CHECK-SAME: attributes {vyre.kernels}

// The arguments, the scratch buffers and the status block.
// CHECK-LABEL: llvm.func @vyre_abi(
// CHECK-SAME: %arg0: !llvm.ptr<1>, %arg1: i32, %arg2: i8, %arg3: i32,
// CHECK-SAME: %arg4: !llvm.ptr<1>, %arg5: i32, %arg6: !llvm.ptr<1>, %arg7: i32)
// CHECK-SAME: nvvm.kernel, nvvm.maxntid = array<i32: 1024>
// CHECK: llvm.zext %arg3 : i32 to i64
vyre.program @abi(%b: !w, %small: i8, %i: i32) {
  %s = vyre.scratch "s" %i : i32 -> !rw
  vyre.store %i, %b[%i] in_bounds : !w
}

// Workgroup memory is a global, and subgroup ops are instructions.
// CHECK: llvm.mlir.global internal @vyre_tile$shared0() {addr_space = 3
// CHECK-LABEL: llvm.func @vyre_tile(
// CHECK-SAME: nvvm.reqntid = array<i32: 16, 4>
// CHECK: nvvm.barrier
// CHECK: nvvm.vote.sync ballot
// CHECK: nvvm.shfl.sync bfly
// CHECK: nvvm.redux.sync umax
// CHECK: nvvm.bar.warp.sync
vyre.program @tile(%i: i32) workgroup_size(16, 4) {
  %tile = vyre.alloc : !shared
  vyre.store %i, %tile[%i] in_bounds : !shared
  vyre.barrier workgroup
  %first = vyre.is_leader workgroup
  %0 = vyre.subgroup.ballot %first
  %1 = vyre.subgroup.shuffle xor %0, %i : i32
  %2 = vyre.subgroup.reduce maxu %1 : i32
  vyre.subgroup.barrier
}

// A global id is made of the special registers of its axis.
// CHECK-LABEL: llvm.func @vyre_global_id(
// CHECK-DAG: %[[LOCAL:.*]] = nvvm.read.ptx.sreg.tid.y
// CHECK-DAG: %[[WIDTH:.*]] = nvvm.read.ptx.sreg.ntid.y
// CHECK-DAG: %[[GROUP:.*]] = nvvm.read.ptx.sreg.ctaid.y
// CHECK: %[[BASE:.*]] = llvm.mul %[[GROUP]], %[[WIDTH]]
// CHECK: llvm.add %[[BASE]], %[[LOCAL]]
vyre.program @global_id() { %id = vyre.global_id y }

// Each other id and size is stored in turn.
// CHECK-LABEL: llvm.func @vyre_ids(
// CHECK: %[[LOCAL:.*]] = nvvm.read.ptx.sreg.tid.x
// CHECK: llvm.store %[[LOCAL]],
// CHECK: %[[WIDTH:.*]] = nvvm.read.ptx.sreg.ntid.y
// CHECK: llvm.store %[[WIDTH]],
// CHECK: %[[GROUP:.*]] = nvvm.read.ptx.sreg.ctaid.z
// CHECK: llvm.store %[[GROUP]],
// CHECK: %[[GROUPS:.*]] = nvvm.read.ptx.sreg.nctaid.x
// CHECK: llvm.store %[[GROUPS]],
// CHECK: %[[ALL:.*]] = llvm.mul
// CHECK: llvm.store %[[ALL]],
vyre.program @ids(%out: !w, %i: i32) {
  %0 = vyre.local_id x
  vyre.store %0, %out[%i] in_bounds : !w
  %1 = vyre.workgroup_size y
  vyre.store %1, %out[%i] in_bounds : !w
  %2 = vyre.workgroup_id z
  vyre.store %2, %out[%i] in_bounds : !w
  %3 = vyre.grid_size x
  vyre.store %3, %out[%i] in_bounds : !w
  %4 = vyre.global_size x
  vyre.store %4, %out[%i] in_bounds : !w
}

// Lanes and subgroups divide the local id, and the last subgroup may be short.
// CHECK-LABEL: llvm.func @vyre_lanes(
// CHECK: llvm.urem
// CHECK: llvm.udiv
// CHECK: llvm.intr.umin
vyre.program @lanes() workgroup_size(40) {
  %lane = vyre.lane_id
  %subgroup = vyre.subgroup_id
  %size = vyre.subgroup_size
}
