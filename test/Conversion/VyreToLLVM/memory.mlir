// RUN: vyre-compile %s --emit=ptx | FileCheck %s
// RUN: vyre-compile %s --emit=ptx --chip=sm_75 | FileCheck %s

!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>

// CHECK-LABEL: .entry vyre_fences(
// CHECK: fence.{{acquire|acq_rel}}.cta;
// CHECK: fence.{{release|acq_rel}}.gpu;
// CHECK: fence.acq_rel.sys;
// CHECK: fence.sc.cta;
// CHECK: fence.sc.gpu;
// CHECK: fence.sc.sys;
vyre.program @fences(%b: !w, %i: i32) {
  vyre.fence acquire workgroup
  vyre.store %i, %b[%i] : !w
  vyre.fence release device
  vyre.store %i, %b[%i] : !w
  vyre.fence acq_rel system
  vyre.store %i, %b[%i] : !w
  vyre.fence seq_cst workgroup
  vyre.store %i, %b[%i] : !w
  vyre.fence seq_cst device
  vyre.store %i, %b[%i] : !w
  vyre.fence seq_cst system
}

// A `red` cannot acquire.
// CHECK-LABEL: .entry vyre_unused_results(
// CHECK: red.relaxed.gpu.global.add.u32
// CHECK: red.release.sys.global.xor.b32
// CHECK: atom.acquire.gpu.global.add.u32
// CHECK: atom.relaxed.gpu.global.exch.b32
vyre.program @unused_results(%b: !rw, %i: i32) {
  %0 = vyre.atomic.rmw add %i, %b[%i] relaxed device in_bounds : !rw
  %1 = vyre.atomic.rmw xor %i, %b[%i] release system in_bounds : !rw
  %2 = vyre.atomic.rmw add %i, %b[%i] acquire device in_bounds : !rw
  %3 = vyre.atomic.rmw exchange %i, %b[%i] relaxed device in_bounds : !rw
}

// With `noalias` on the argument, LLVM would reuse the first value.
// CHECK-LABEL: .entry vyre_reload(
// CHECK: ld.global.b32
// CHECK: bar.sync
// CHECK: st.global.b32
// CHECK: bar.sync
// CHECK: ld.global.b32
vyre.program @reload(%b: !rw, %out: !w, %i: i32) {
  %id = vyre.local_id x
  %before = vyre.load %b[%i] in_bounds : !rw
  vyre.barrier workgroup
  %writes = arith.cmpi eq, %id, %before : i32
  scf.if %writes { vyre.store %i, %b[%i] in_bounds : !rw }
  vyre.barrier workgroup
  %after = vyre.load %b[%i] in_bounds : !rw
  vyre.store %after, %out[%id] in_bounds : !w
}

// CHECK-LABEL: .entry vyre_grid_barrier(
// CHECK: ld.global.nc.b32
// CHECK: bar.sync
// CHECK: atom.release.gpu.global.add.u32
// CHECK: ld.acquire.gpu.global.b32
// CHECK: bar.sync
// CHECK: ld.global.b32
vyre.program @grid_barrier(%in: !r, %b: !rw, %out: !w, %i: i32) {
  %id = vyre.global_id x
  %x = vyre.load %in[%id] in_bounds : !r
  vyre.store %x, %b[%id] in_bounds : !rw
  vyre.barrier grid
  %y = vyre.load %b[%i] in_bounds : !rw
  vyre.store %y, %out[%id] in_bounds : !w
}

// CHECK-LABEL: .entry vyre_spin_wait(
// CHECK: [[LOOP:\$L__BB[0-9_]+]]:{{([^$]|[[:space:]])*}}ld.acquire.gpu.global.b32
// CHECK: bra{{.*}}[[LOOP]];
vyre.program @spin_wait(%flag: !r, %i: i32) {
  scf.while : () -> () {
    %seen = vyre.atomic.load %flag[%i] acquire device in_bounds : !r
    %waits = arith.cmpi ne, %seen, %i : i32
    scf.condition(%waits)
  } do { scf.yield }
}
