// RUN: vyre-opt %s --vyre-remove-barriers | FileCheck %s --implicit-check-not=vyre.barrier
// RUN: vyre-opt %s --vyre-remove-barriers %remarks | FileCheck %s --check-prefix=REMARK

!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>

// A barrier between reads of one buffer, or writes of another, goes.
// CHECK-LABEL: @unrelated(
vyre.program @unrelated(%a: !rw, %b: !rw, %i: i32) {
  vyre.store %i, %a[%i] : !rw
  %0 = vyre.load %b[%i] : !rw
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}it orders nothing
  vyre.barrier grid
  %1 = vyre.load %b[%i] : !rw
}

// A barrier between a read and a write stays, even through a slice.
// CHECK-LABEL: @read_then_write(
// CHECK: vyre.barrier workgroup
vyre.program @read_then_write(%b: !rw, %i: i32) {
  %part = vyre.slice %b[%i, %i] : !rw -> !r
  %0 = vyre.load %part[%i] : !r
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}it orders accesses to 'b'
  vyre.barrier workgroup
  vyre.store %i, %b[%i] : !rw
}

// A barrier stays before a release, which publishes what it orders.
// CHECK-LABEL: @next_to_release(
// CHECK: vyre.barrier workgroup
vyre.program @next_to_release(%data: !w, %flag: !w, %i: i32) {
  vyre.store %i, %data[%i] : !w
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}it is next to a fence, an acquire or a release
  vyre.barrier workgroup
  vyre.atomic.store %i, %flag[%i] release device : !w
}

// Of barriers in a row, one of the widest stays.
// CHECK-LABEL: @one_of_two(
// CHECK: vyre.barrier grid
vyre.program @one_of_two(%b: !rw, %i: i32) {
  vyre.store %i, %b[%i] : !rw
  vyre.barrier workgroup
  vyre.barrier grid
  vyre.barrier grid
  %0 = vyre.load %b[%i] : !rw
}

// A barrier stays between the writes of two rounds.
// CHECK-LABEL: @across_rounds(
// CHECK: vyre.barrier grid
vyre.program @across_rounds(%b: !rw, %n: i32) {
  scf.for %i = %n to %n step %n : i32 {
    vyre.barrier grid
    vyre.store %i, %b[%i] : !rw
  }
}

// Each workgroup has a leader of its own.
// CHECK-LABEL: @leaders(
// CHECK: vyre.is_leader workgroup
// CHECK: vyre.barrier grid
vyre.program @leaders(%a: !w, %b: !w, %i: i32) {
  %first = vyre.is_leader grid
  scf.if %first { vyre.store %i, %a[%i] : !w }
  vyre.barrier grid
  scf.if %first { vyre.store %i, %a[%i] : !w }
  %each = vyre.is_leader workgroup
  scf.if %each { vyre.store %i, %b[%i] : !w }
  vyre.barrier grid
  scf.if %each { vyre.store %i, %b[%i] : !w }
}
