// RUN: vyre-opt %s --vyre-schedule-cpu | FileCheck %s --implicit-check-not='vyre.{{forall|expand|find|scan|tasks}} ' --implicit-check-not=vyre.subgroup
// RUN: vyre-opt %s --vyre-schedule-cpu %remarks | FileCheck %s --check-prefix=REMARK
// RUN: vyre-opt %s --vyre-schedule-cpu='batch=0 prefetch=0 own-bits=0' %remarks | count 0
// RUN: vyre-opt %s --vyre-schedule-cpu='prefetch=0' | not grep vyre.prefetch

!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>

// Threads take chunks, and each chunk is a counted loop.
// CHECK-LABEL: @chunks(
// CHECK-SAME: #vyre.target<cpu
// CHECK: scf.for unsigned %chunk =
// CHECK: scf.for unsigned %[[I:.*]] = %chunk to %chunk_end
// CHECK-NEXT: vyre.store %[[I]], %out[%[[I]]]
vyre.program @chunks(%out: !w, %m: i32, %n: i32) level(distributed) {
  vyre.forall %i = %m to %n { vyre.store %i, %out[%i] : !w }
}

// A thread owns the words of its items, and needs no atomic.
// CHECK-LABEL: @own_bit(
// CHECK-NOT: vyre.bitset.set
// CHECK: vyre.store %{{.*}}, %bits
vyre.program @own_bit(%bits: !rw, %m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}own
  vyre.forall %i = %m to %n { vyre.bitset.set %bits[%i] : !rw }
}

// Any other bit may be in another thread's word, so the atomic stays.
// CHECK-LABEL: @other_bit(
// CHECK: vyre.bitset.set %bits[%n] :
vyre.program @other_bit(%bits: !rw, %m: i32, %n: i32) level(distributed) {
  vyre.forall %i = %m to %n { vyre.bitset.set %bits[%n] : !rw }
}

// Another item may look at the word, so the atomic stays.
// CHECK-LABEL: @bits_also_read(
// CHECK: vyre.bitset.set %bits[%{{[^ ]*}}] :
vyre.program @bits_also_read(%bits: !rw, %m: i32, %n: i32) level(distributed) {
  vyre.forall %i = %m to %n {
    %set = vyre.bitset.test %bits[%n] : !rw
    vyre.bitset.set %bits[%i] : !rw
  }
}

// A batch prefetches its rows, and what their elements lead to.
// CHECK-LABEL: @rows(
// CHECK: vyre.prefetch %targets
// CHECK: %[[TARGET:.*]] = vyre.load %targets
// CHECK-NEXT: vyre.prefetch %out[%[[TARGET]]]
vyre.program @rows(%targets: !r, %out: !w, %m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}batch
  vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {
    // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}prefetch
    %target = vyre.load %targets[%e] : !r
    vyre.store %e, %out[%target] : !w
  }
}

// Rows that carry too much are not batched.
// CHECK-LABEL: @heavy_rows(
// CHECK-NOT: vyre.alloc
vyre.program @heavy_rows(%m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}rows carry too many values
  vyre.expand %i = %m to %n {
    vyre.range %m to %i carry(%i, %i, %i, %i, %i, %i, %i, %i : i32, i32, i32, i32, i32, i32, i32, i32)
  } do (%e: i32, %0: i32, %1: i32, %2: i32, %3: i32, %4: i32, %5: i32, %6: i32, %7: i32) {}
}

// A task is one thread's, so its scan waits for nobody.
// CHECK-LABEL: @in_tasks(
// CHECK-NOT: vyre.barrier grid
// CHECK: vyre.trap "found"
vyre.program @in_tasks(%m: i32, %n: i32) level(distributed) {
  vyre.tasks %t = %m to %n {
    %sum = vyre.scan %i = %m to %t -> i32 { vyre.yield %i : i32 } do (%i: i32, %a: i32, %b: i32) {}
    vyre.find %i = %m to %n { vyre.range %m to %i } where (%e: i32) {
      %hit = arith.cmpi eq, %e, %sum : i32
      vyre.yield %hit : i1
    } do (%e: i32) { vyre.trap "found" }
  }
}
