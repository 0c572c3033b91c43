// RUN: vyre-opt %s --vyre-schedule-gpu | FileCheck %s --implicit-check-not='vyre.{{forall|expand|find|scan|tasks}} '
// RUN: vyre-opt %s --vyre-schedule-gpu %remarks | FileCheck %s --check-prefix=REMARK
// RUN: vyre-opt %s --vyre-schedule-gpu='balance=0 own-bits=0' %remarks | count 0

!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>

// Invocations stride over the items.
// CHECK-LABEL: @forall(
// CHECK-DAG: vyre.global_id
// CHECK-DAG: %[[SIZE:.*]] = vyre.global_size
// CHECK: scf.for unsigned %[[I:.*]] = %{{.*}} to %n step %[[SIZE]]
// CHECK-NEXT: vyre.store %[[I]]
vyre.program @forall(%out: !w, %m: i32, %n: i32) level(distributed) {
  vyre.forall %i = %m to %n { vyre.store %i, %out[%i] : !w }
}

// A ballot gathers a word of the items' own bits, which needs no atomic.
// CHECK-LABEL: @own_bit(
// CHECK-NOT: vyre.bitset.set
// CHECK: vyre.subgroup.ballot
// CHECK-NOT: vyre.reduce
// CHECK: vyre.store %{{.*}}, %bits
vyre.program @own_bit(%bits: !rw, %m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}a ballot gathers the items' own bits
  vyre.forall %i = %m to %n { vyre.bitset.set %bits[%i] : !rw }
}

// Own bits stay atomic if other bits of the bitset are set too.
// CHECK-LABEL: @other_bits(
// CHECK-COUNT-2: vyre.bitset.set
vyre.program @other_bits(%bits: !rw, %m: i32, %n: i32) level(distributed) {
  vyre.forall %i = %m to %n {
    vyre.bitset.set %bits[%i] : !rw
    vyre.bitset.set %bits[%n] : !rw
  }
}

// A lane, a subgroup or the workgroup takes a row, by its length.
// CHECK-LABEL: @balanced(
// CHECK: vyre.alloc {{.*}} workgroup>
// CHECK: vyre.subgroup.ballot
// CHECK: vyre.subgroup.scan add
// CHECK: vyre.barrier workgroup
vyre.program @balanced(%out: !w, %m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}a lane, a subgroup or a workgroup takes a row
  vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) { vyre.store %e, %out[%e] : !w }
}

// The workgroup does not share rows that carry too much.
// CHECK-LABEL: @heavy_rows(
// CHECK-NOT: vyre.barrier
vyre.program @heavy_rows(%m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}rows carry too many values
  vyre.expand %i = %m to %n {
    vyre.range %m to %i carry(%i, %i, %i, %i, %i, %i, %i, %i : i32, i32, i32, i32, i32, i32, i32, i32)
  } do (%e: i32, %0: i32, %1: i32, %2: i32, %3: i32, %4: i32, %5: i32, %6: i32, %7: i32) {}
}

// With the thread schedule, lanes do not cooperate.
// CHECK-LABEL: @thread(
// CHECK-NOT: vyre.subgroup.
vyre.program @thread(%m: i32, %n: i32) level(distributed) {
  vyre.expand %i = %m to %n schedule(thread) { vyre.range %m to %i } do (%e: i32) {}
}

// A first region that writes runs on one lane.
// CHECK-LABEL: @team(
// CHECK: scf.if
// CHECK-NEXT: vyre.queue.reserve
// CHECK: vyre.subgroup.shuffle index
// CHECK: scf.for {{.*}} step %c32_i32
vyre.program @team(%b: !rw, %m: i32, %n: i32) level(distributed) {
  vyre.expand %i = %m to %n schedule(team) {
    %first = vyre.queue.reserve %i from %b : !rw
    vyre.range %first to %n
  } do (%e: i32) {}
}

// The subgroup helps to search, and the body stands there once.
// CHECK-LABEL: @find(
// CHECK: scf.while
// CHECK: vyre.subgroup.ballot
// CHECK: vyre.trap "found"
// CHECK-NOT: vyre.trap
vyre.program @find(%m: i32, %n: i32) level(distributed) {
  vyre.find %i = %m to %n { vyre.range %m to %i } where (%e: i32) {
    %hit = arith.cmpi eq, %e, %n : i32
    vyre.yield %hit : i1
  } do (%e: i32) { vyre.trap "found" }
}

// Workgroups exchange their sums at a grid barrier.
// CHECK-LABEL: @scan(
// CHECK: vyre.barrier grid
// CHECK: vyre.subgroup.scan add
vyre.program @scan(%m: i32, %n: i32) level(distributed) {
  %sum = vyre.scan %i = %m to %n -> i32 { vyre.yield %i : i32 } do (%i: i32, %a: i32, %b: i32) {}
}

// A task's scan stays within its workgroup.
// CHECK-LABEL: @scan_in_task(
// CHECK-NOT: vyre.barrier grid
// CHECK: vyre.subgroup.scan add
vyre.program @scan_in_task(%m: i32, %n: i32) level(distributed) {
  vyre.tasks %t = %m to %n {
    %sum = vyre.scan %i = %m to %t -> i32 { vyre.yield %i : i32 } do (%i: i32, %a: i32, %b: i32) {}
  }
}
