// RUN: vyre-opt %s --vyre-privatize-bitsets | FileCheck %s
// RUN: vyre-opt %s --vyre-privatize-bitsets %remarks | FileCheck %s --check-prefix=REMARK

!rw = !vyre.buffer<i32, read_write>

// A thread sets bits in its copy, and merges that at the end.
// CHECK-LABEL: @copied(
// CHECK: %[[COPIES:.*]] = vyre.scratch "bitset_copies"
// CHECK: %[[COPY:.*]] = vyre.slice %[[COPIES]]
// CHECK: vyre.expand
// CHECK: vyre.store %{{.*}}, %[[COPY]]
// CHECK: } else {
// CHECK-NEXT: vyre.bitset.set %bits
// CHECK: vyre.reduce or %{{.*}} into %bits
vyre.program @copied(%bits: !rw, %m: i32, %n: i32) level(distributed) {
  vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {
    // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}does so in a copy
    vyre.bitset.set %bits[%e] : !rw
  }
}

// No copy is made of a thread's own bitset, an item's slice, or for an insertion.
// CHECK-LABEL: @kept(
// CHECK-NOT: vyre.scratch
vyre.program @kept(%bits: !rw, %m: i32, %n: i32) level(distributed) {
  vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {
    // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}one thread has the bitset to itself
    vyre.bitset.set %bits[%e] within workgroup : !rw
    %part = vyre.slice %bits[%m, %e] : !rw -> !rw
    // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}not known before the launch
    vyre.bitset.set %part[%e] : !rw
    // An insertion must know at once who was first.
    %first = vyre.bitset.insert %bits[%e] : !rw
  }
}
