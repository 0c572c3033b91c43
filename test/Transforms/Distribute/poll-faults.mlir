// RUN: vyre-opt %s --vyre-poll-faults | FileCheck %s --check-prefixes=CHECK,GPU
// RUN: vyre-opt %s --vyre-poll-faults=target=cpu | FileCheck %s --check-prefixes=CHECK,CPU

// A program that cannot fault does not poll.
// CHECK-LABEL: @cannot_fault(
// CHECK-NOT: vyre.status
vyre.program @cannot_fault(%n: i32) {
  %more = arith.cmpi ne, %n, %n : i32
  scf.while : () -> () { scf.condition(%more) } do { scf.yield }
}

// An invocation that waits for nobody polls alone.
// CHECK-LABEL: @alone(
// CHECK-NOT: vyre.barrier
// CHECK: vyre.atomic.load {{.*}} relaxed device
// CHECK-NOT: vyre.{{barrier|subgroup.ballot}}
// CHECK: scf.condition
vyre.program @alone(%n: i32) {
  %more = arith.cmpi ne, %n, %n : i32
  scf.while : () -> () { scf.condition(%more) } do {
    vyre.trap "stop"
    scf.yield
  }
}

// A subgroup leaves together, by a ballot.
// CHECK-LABEL: @with_subgroup(
// CHECK: vyre.atomic.load
// GPU: vyre.subgroup.ballot
// CHECK: scf.condition
vyre.program @with_subgroup(%n: i32) {
  %more = arith.cmpi ne, %n, %n : i32
  scf.while : () -> () { scf.condition(%more) } do {
    %x = vyre.subgroup.reduce add %n : i32
    vyre.trap "stop"
    scf.yield
  }
}

// A workgroup leaves together, on its leader's word.
// CHECK-LABEL: @with_workgroup(
// GPU: vyre.is_leader workgroup
// CHECK: vyre.atomic.load
// GPU: vyre.barrier workgroup
// CPU-NOT: vyre.barrier
// CHECK: scf.condition
vyre.program @with_workgroup(%n: i32) {
  %more = arith.cmpi ne, %n, %n : i32
  scf.while : () -> () { scf.condition(%more) } do {
    vyre.barrier workgroup
    vyre.trap "stop"
    scf.yield
  }
}

// The grid reads the flag between two barriers.
// CHECK-LABEL: @with_grid(
// CHECK: vyre.barrier grid
// CHECK: vyre.atomic.load
// CHECK: vyre.barrier grid
// CHECK: scf.condition
vyre.program @with_grid(%n: i32) {
  %more = arith.cmpi ne, %n, %n : i32
  scf.while : () -> () { scf.condition(%more) } do {
    vyre.barrier grid
    vyre.trap "stop"
    scf.yield
  }
}

// A spin wait polls in each round, and counts none.
// CHECK-LABEL: @spin_wait(
// CHECK: scf.while : () -> ()
// CHECK: vyre.atomic.load %status
vyre.program @spin_wait(%flag: !vyre.buffer<i32, read>, %n: i32) {
  scf.while : () -> () {
    %seen = vyre.atomic.load %flag[%n] acquire device : !vyre.buffer<i32, read>
    %waits = arith.cmpi ne, %seen, %n : i32
    scf.condition(%waits)
  } do { scf.yield }
}

// A counted loop ends anyway, and polls only if it has a grid barrier.
// CHECK-LABEL: @counted(
// CHECK: scf.for
// CHECK-NEXT: vyre.trap
// CHECK: scf.while
// CHECK: vyre.atomic.load %status
vyre.program @counted(%m: i32, %n: i32) {
  scf.for %i = %m to %n step %m : i32 { vyre.trap "stop" }
  scf.for %i = %m to %n step %m : i32 { vyre.barrier grid }
}
