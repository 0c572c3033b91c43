// RUN: vyre-opt %s --vyre-print-uniformity | FileCheck %s

!r = !vyre.buffer<i32, read>
!rw = !vyre.buffer<i32, read_write>

// Ids and subgroup ops decide who agrees.
// CHECK-LABEL: @sources(
// CHECK-NEXT: local_id {vyre.uniform = "invocation"}
// CHECK-NEXT: workgroup_id {vyre.uniform = "workgroup"}
// CHECK-NEXT: subgroup_id {vyre.uniform = "subgroup"}
// CHECK-NEXT: grid_size {vyre.uniform = "grid"}
// CHECK-NEXT: addi {{.*}} = "workgroup"
// CHECK-NEXT: reduce {{.*}} = "subgroup"
// CHECK-NEXT: scan {{.*}} = "invocation"
// CHECK-NEXT: shuffle index {{.*}} = "subgroup"
// CHECK-NEXT: shuffle index {{.*}} = "invocation"
// CHECK-NEXT: shuffle up {{.*}} = "invocation"
// CHECK-NEXT: shuffle up {{.*}} = "grid"
vyre.program @sources(%n: i32) {
  %local = vyre.local_id
  %group = vyre.workgroup_id
  %0 = vyre.subgroup_id
  %1 = vyre.grid_size
  %2 = arith.addi %group, %n : i32
  %3 = vyre.subgroup.reduce add %local : i32
  %4 = vyre.subgroup.scan add %n : i32
  %5 = vyre.subgroup.shuffle index %local, %n : i32
  %6 = vyre.subgroup.shuffle index %local, %local : i32
  %7 = vyre.subgroup.shuffle up %local, %n : i32
  %8 = vyre.subgroup.shuffle up %n, %local : i32
}

// A value depends on the conditions that choose it.
// CHECK-LABEL: @control(
// CHECK: } {vyre.uniform = "workgroup"}
// CHECK: } {vyre.uniform = "invocation, grid"}
vyre.program @control(%m: i32, %n: i32) {
  %local = vyre.local_id
  %group = vyre.workgroup_id
  %first = arith.cmpi eq, %group, %n : i32
  %chosen = scf.if %first -> i32 { scf.yield %m : i32 } else { scf.yield %n : i32 }
  %last:2 = scf.for %i = %m to %n step %m iter_args(%a = %m, %b = %m) -> (i32, i32) : i32 {
    scf.yield %local, %i : i32, i32
  }
}

// All agree on a load if nobody may write between the barriers around it.
// CHECK-LABEL: @loads(
// CHECK: load %in{{.*}} = "grid"
// CHECK: load %b{{.*}} = "invocation"
// CHECK: load %b{{.*}} = "workgroup"
// CHECK: atomic.load %b{{.*}} = "invocation"
// CHECK: load %b{{.*}} = "grid"
// CHECK: atomic.load %in{{.*}} = "invocation"
vyre.program @loads(%in: !r, %b: !rw, %n: i32) {
  %0 = vyre.load %in[%n] : !r
  %1 = vyre.load %b[%n] : !rw
  vyre.store %n, %b[%n] : !rw
  vyre.barrier workgroup
  %2 = vyre.load %b[%n] : !rw
  %3 = vyre.atomic.load %b[%n] relaxed device : !rw
  vyre.barrier grid
  %4 = vyre.load %b[%n] : !rw
  %5 = vyre.atomic.load %in[%n] relaxed system : !r
}

// The store of one round meets the load of the next, through a slice.
// CHECK-LABEL: @back_edge(
// CHECK: vyre.load {{.*}} = "invocation"
vyre.program @back_edge(%b: !rw, %n: i32) {
  %part = vyre.slice %b[%n, %n] : !rw -> !rw
  scf.for %i = %n to %n step %n : i32 {
    %x = vyre.load %b[%n] : !rw
    vyre.barrier grid
    vyre.store %n, %part[%n] : !rw
  }
}

// Sequential code agrees within the grid or its task, and items do not.
// CHECK-LABEL: @work_level(
// CHECK: vyre.load {{.*}} = "grid"
// CHECK: vyre.load {{.*}} = "workgroup"
// CHECK: vyre.load {{.*}} = "invocation"
vyre.program @work_level(%b: !rw, %n: i32) level(work) {
  vyre.store %n, %b[%n] : !rw
  %0 = vyre.load %b[%n] : !rw
  vyre.tasks %t = %n to %n {
    %1 = vyre.load %b[%n] : !rw
    vyre.forall %i = %n to %n { %2 = vyre.load %b[%n] : !rw }
  }
}
