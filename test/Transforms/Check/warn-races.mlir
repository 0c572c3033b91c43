// RUN: vyre-opt %s --verify-diagnostics --vyre-warn-races

!rw = !vyre.buffer<i32, read_write>
!shared = !vyre.buffer<64 x i32, read_write, workgroup>

// Several workgroups reach one element with atomics of workgroup scope.
vyre.program @narrow_scope(%b: !rw, %n: i32) {
  %local = vyre.local_id
  // expected-warning @below {{workgroup scope is too narrow for 'b', where other workgroups may use the same element; use 'device'}}
  %0 = vyre.atomic.rmw add %n, %b[%local] relaxed workgroup : !rw
  // expected-warning @below {{workgroup scope is too narrow for 'b'}}
  %1 = vyre.queue.reserve %n from %b within workgroup : !rw
}

// No warning: each workgroup has elements of its own.
vyre.program @own_element(%b: !rw, %n: i32) {
  %group = vyre.workgroup_id
  %part = vyre.slice %b[%group, %n] : !rw -> !rw
  %tile = vyre.alloc : !shared
  %0 = vyre.atomic.rmw add %n, %b[%group] relaxed workgroup : !rw
  %1 = vyre.atomic.rmw add %n, %part[%n] relaxed workgroup : !rw
  %2 = vyre.atomic.rmw add %n, %tile[%n] relaxed workgroup : !shared
}

// A plain store meets an atomic load.
vyre.program @mixed(%b: !rw, %n: i32) {
  // expected-warning @below {{plain store to 'b' may race with an atomic access; make it atomic, or put a barrier between them}}
  vyre.store %n, %b[%n] : !rw
  // expected-note @below {{the atomic access is here}}
  %0 = vyre.atomic.load %b[%n] relaxed device : !rw
}

// One item's plain load meets another's update.
vyre.program @mixed_items(%b: !rw, %m: i32, %n: i32) level(work) {
  vyre.forall %i = %m to %n {
    // expected-warning @below {{plain load from 'b' may race with an atomic access; make it atomic, or move it to another parallel op}}
    %x = vyre.load %b[%i] : !rw
    // expected-note @below {{the atomic access is here}}
    vyre.reduce add %x into %b[%n] : !rw
  }
}

// No warning: a barrier parts the accesses.
vyre.program @barrier_between(%b: !rw, %n: i32) {
  vyre.store %n, %b[%n] : !rw
  vyre.barrier grid
  vyre.reduce add %n into %b[%n] : !rw
}

// No warning: neither access writes.
vyre.program @only_reads(%b: !rw, %n: i32) {
  %0 = vyre.load %b[%n] : !rw
  %1 = vyre.atomic.load %b[%n] relaxed device : !rw
}

// No warning: the elements differ.
vyre.program @other_elements(%b: !rw) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %0 = vyre.load %b[%zero] : !rw
  vyre.reduce add %one into %b[%one] : !rw
}

// No warning: a release publishes the plain store.
vyre.program @published(%b: !rw, %m: i32, %n: i32) {
  vyre.store %n, %b[%m] : !rw
  vyre.atomic.store %n, %b[%n] release device : !rw
}

// No warning: sequential code is ordered with the parallel ops.
vyre.program @sequential(%b: !rw, %m: i32, %n: i32) level(work) {
  vyre.store %m, %b[%n] : !rw
  vyre.forall %i = %m to %n { vyre.reduce add %i into %b[%n] : !rw }
  %sum = vyre.load %b[%n] : !rw
}
