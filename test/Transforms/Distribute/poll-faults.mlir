// RUN: vyre-opt %s --vyre-poll-faults | FileCheck %s --check-prefixes=CHECK,GPU
// RUN: vyre-opt %s --vyre-poll-faults=target=cpu | FileCheck %s --check-prefixes=CHECK,CPU

// CHECK-LABEL: @cannot_fault(
// CHECK-NOT: vyre.status
vyre.program @cannot_fault(%n: i32) {
  %more = arith.cmpi ne, %n, %n : i32
  scf.while : () -> () { scf.condition(%more) } do { scf.yield }
}

// CHECK-LABEL: @alone(
// CHECK-NOT: vyre.barrier
// CHECK: vyre.atomic.load {{.*}} relaxed device
// CHECK-NOT: vyre.barrier
// CHECK: scf.condition
vyre.program @alone(%n: i32) {
  %more = arith.cmpi ne, %n, %n : i32
  scf.while : () -> () { scf.condition(%more) } do {
    vyre.trap "stop"
    scf.yield
  }
}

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
