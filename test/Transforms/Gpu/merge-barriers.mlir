// RUN: vyre-opt %s --vyre-merge-barriers | FileCheck %s

!rw = !vyre.buffer<i32, read_write>

// The last to arrive copies the counter, and then lets the others go.
// CHECK-LABEL: @counter(
// CHECK-NOT: barrier grid
// CHECK: vyre.atomic.rmw add {{.*}} acq_rel device
// CHECK: vyre.load %count[
// CHECK: vyre.store {{.*}}[%c34_i32{{.*}}]
// CHECK: vyre.atomic.store {{.*}} release device
// CHECK: vyre.barrier workgroup
// CHECK-NOT: %count
// CHECK: vyre.load {{.*}}[%c34_i32{{.*}}]
// CHECK-NOT: barrier grid
// CHECK: vyre.barrier workgroup
// CHECK-NEXT: arith.cmpi
vyre.program @counter(%count: !rw, %n: i32) level(distributed) {
  %zero = arith.constant 0 : i32
  scf.while : () -> () {
    %old = vyre.atomic.rmw add %n, %count[%zero] relaxed device in_bounds : !rw
    vyre.barrier grid
    %total = vyre.load %count[%zero] in_bounds : !rw
    vyre.barrier grid
    %more = arith.cmpi ult, %total, %n : i32
    scf.condition(%more)
  } do { scf.yield }
}

// Only an element at a constant index is copied.
// CHECK-LABEL: @element_varies(
// CHECK: barrier grid
// CHECK-NEXT: vyre.load %count
// CHECK-NEXT: barrier grid
vyre.program @element_varies(%count: !rw, %n: i32) level(distributed) {
  scf.for %i = %n to %n step %n : i32 {
    %old = vyre.atomic.rmw add %n, %count[%i] relaxed device in_bounds : !rw
    vyre.barrier grid
    %total = vyre.load %count[%i] in_bounds : !rw
    vyre.barrier grid
  }
}

// A barrier that also orders a write stays.
// CHECK-LABEL: @orders_a_write_too(
// CHECK: barrier grid
// CHECK-NEXT: vyre.load %count
// CHECK-NEXT: vyre.store
// CHECK-NEXT: barrier grid
vyre.program @orders_a_write_too(%count: !rw, %other: !rw, %n: i32) level(distributed) {
  %zero = arith.constant 0 : i32
  scf.for %i = %n to %n step %n : i32 {
    %x = vyre.load %other[%i] in_bounds : !rw
    %old = vyre.atomic.rmw add %x, %count[%zero] relaxed device in_bounds : !rw
    vyre.barrier grid
    %total = vyre.load %count[%zero] in_bounds : !rw
    vyre.store %total, %other[%i] in_bounds : !rw
    vyre.barrier grid
  }
}

// In the first round, no barrier comes before the load.
// CHECK-LABEL: @nothing_to_copy_it(
// CHECK: vyre.load %count
// CHECK-NEXT: barrier grid
// CHECK-NEXT: vyre.atomic.rmw
// CHECK-NEXT: barrier grid
vyre.program @nothing_to_copy_it(%count: !rw, %n: i32) level(distributed) {
  %zero = arith.constant 0 : i32
  scf.for %i = %n to %n step %n : i32 {
    %total = vyre.load %count[%zero] in_bounds : !rw
    vyre.barrier grid
    %old = vyre.atomic.rmw add %total, %count[%zero] relaxed device in_bounds : !rw
    vyre.barrier grid
  }
}

// Outside a loop, a barrier is passed only once.
// CHECK-LABEL: @no_loop(
// CHECK: barrier grid
// CHECK-NEXT: vyre.load %count
// CHECK-NEXT: barrier grid
vyre.program @no_loop(%count: !rw, %n: i32) level(distributed) {
  %zero = arith.constant 0 : i32
  vyre.barrier grid
  %total = vyre.load %count[%zero] in_bounds : !rw
  vyre.barrier grid
  %old = vyre.atomic.rmw add %total, %count[%zero] relaxed device in_bounds : !rw
}

// The last to arrive also resets the counter, so one grid barrier is left of three.
// CHECK-LABEL: @reset(
// CHECK-NOT: barrier grid
// CHECK: vyre.load %count[
// CHECK: vyre.store %{{.*}}, %count[
// CHECK: vyre.atomic.store {{.*}} release device
// CHECK-NOT: barrier grid
// CHECK-NOT: %count[
// CHECK: scf.condition
vyre.program @reset(%count: !rw, %n: i32) level(distributed) {
  %zero = arith.constant 0 : i32
  %leader = vyre.is_leader grid
  scf.while : () -> () {
    %old = vyre.atomic.rmw add %n, %count[%zero] relaxed device in_bounds : !rw
    vyre.barrier grid
    %total = vyre.load %count[%zero] in_bounds : !rw
    vyre.barrier grid
    scf.if %leader { vyre.store %zero, %count[%zero] in_bounds : !rw }
    vyre.barrier grid
    %more = arith.cmpi ult, %total, %n : i32
    scf.condition(%more)
  } do { scf.yield }
}

// The last barrier stays if it orders another buffer too.
// CHECK-LABEL: @reset_beside_a_load(
// CHECK: vyre.load %other[
// CHECK: vyre.store %{{.*}}, %count[
// CHECK: vyre.barrier grid
vyre.program @reset_beside_a_load(%count: !rw, %other: !rw, %n: i32) level(distributed) {
  %zero = arith.constant 0 : i32
  %leader = vyre.is_leader grid
  scf.while : () -> () {
    %old = vyre.atomic.rmw add %n, %count[%zero] relaxed device in_bounds : !rw
    %older = vyre.atomic.rmw add %n, %other[%n] relaxed device in_bounds : !rw
    vyre.barrier grid
    %total = vyre.load %count[%zero] in_bounds : !rw
    %limit = vyre.load %other[%n] in_bounds : !rw
    vyre.barrier grid
    scf.if %leader { vyre.store %zero, %count[%zero] in_bounds : !rw }
    vyre.barrier grid
    %more = arith.cmpi ult, %total, %limit : i32
    scf.condition(%more)
  } do { scf.yield }
}
