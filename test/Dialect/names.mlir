// Values have names, which survive text, bytecode and the passes.

// RUN: vyre-opt %s -o %t.mlir && FileCheck %s < %t.mlir
// RUN: vyre-opt %t.mlir | diff %t.mlir -
// RUN: vyre-opt %s --emit-bytecode | vyre-opt | diff %t.mlir -
// RUN: vyre-opt %s --vyre-distribute --vyre-gather-pushes --vyre-schedule-gpu --vyre-lower-updates \
// RUN:   --vyre-simplify --cse --vyre-insert-checks | FileCheck %s --check-prefix=LOWERED

!r = !vyre.buffer<i32, read>
!rw = !vyre.buffer<i32, read_write>

// A value that has only a number is called after what makes it.
// CHECK-LABEL: @made_up(
// CHECK-NEXT: %visited = vyre.scratch "visited"
// CHECK-NEXT: %visited_length = vyre.length %visited
// CHECK-NEXT: %lane = vyre.lane_id
// CHECK-NEXT: %global_id_y = vyre.global_id y
// CHECK-NEXT: %0 = arith.addi %lane, %global_id_y
vyre.program @made_up(%n: i32) {
  %0 = vyre.scratch "visited" %n : i32 -> !rw
  %1 = vyre.length %0 : !rw
  %2 = vyre.lane_id
  %3 = vyre.global_id y
  %4 = arith.addi %2, %3 : i32
}

// So are the arguments of regions.
// CHECK-LABEL: @arguments(
// CHECK-NEXT: vyre.expand %item =
// CHECK: do (%element: i32, %carried: i32)
vyre.program @arguments(%m: i32, %n: i32) level(work) {
  vyre.expand %0 = %m to %n { vyre.range %m to %n carry(%0 : i32) } do (%1: i32, %2: i32) {}
}

// The user's names stay, even on upstream's ops, and passes name what they make.
// CHECK-LABEL: @chosen(
// CHECK-NEXT: vyre.forall %node =
// CHECK-NEXT: %degree = vyre.load %degrees[%node]
// CHECK-NEXT: %doubled = arith.addi %degree, %degree
// LOWERED-LABEL: @chosen(
// LOWERED: %queue_private = vyre.alloc
// LOWERED: scf.for unsigned %node =
// LOWERED: %degree{{[_0-9]*}} = vyre.load %degrees[%node]
// LOWERED: %doubled = arith.addi %degree
vyre.program @chosen(%degrees: !r, %queue: !rw, %count: !rw, %m: i32, %n: i32) level(work) {
  vyre.forall %node = %m to %n {
    %degree = vyre.load %degrees[%node] : !r
    %doubled = arith.addi %degree, %degree : i32
    vyre.queue.push %doubled to %queue, %count : !rw, !rw
  }
}
