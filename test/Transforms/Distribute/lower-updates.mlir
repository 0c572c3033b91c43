// RUN: vyre-opt %s --vyre-lower-updates | FileCheck %s

!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>

// A test is atomic only where something may write the bitset meanwhile.
// CHECK-LABEL: @bitsets(
// CHECK: vyre.load %quiet
// CHECK: vyre.atomic.load %bits{{.*}} relaxed device
// CHECK: vyre.atomic.rmw or {{.*}} relaxed workgroup in_bounds
// CHECK: vyre.barrier grid
// CHECK: vyre.load %bits
vyre.program @bitsets(%quiet: !r, %bits: !rw, %i: i32) {
  %0 = vyre.bitset.test %quiet[%i] : !r
  %1 = vyre.bitset.test %bits[%i] : !rw
  %2 = vyre.bitset.insert %bits[%i] within workgroup in_bounds : !rw
  vyre.barrier grid
  %3 = vyre.bitset.test %bits[%i] : !rw
}

// A push takes a slot and stores if that fits; updates keep their scope.
// CHECK-LABEL: @queues(
// CHECK: %[[SLOT:.*]] = vyre.atomic.rmw add %c1_i32, %count
// CHECK: %[[FITS:.*]] = arith.cmpi ult, %[[SLOT]],
// CHECK: scf.if %[[FITS]]
// CHECK-NEXT: vyre.store %i, %queue[%[[SLOT]]] in_bounds
// CHECK: vyre.atomic.rmw add %i, %count{{.*}} relaxed system
// CHECK: vyre.atomic.rmw maxs %i, %count[%i] relaxed device
vyre.program @queues(%queue: !w, %count: !rw, %i: i32) {
  vyre.queue.push %i to %queue, %count : !w, !rw
  %0 = vyre.queue.reserve %i from %count within system : !rw
  vyre.reduce maxs %i into %count[%i] : !rw
}

// Another device may write a bitset of system scope at any time.
// CHECK-LABEL: @shared_with_host(
// CHECK: vyre.atomic.load %bits{{.*}} relaxed system
vyre.program @shared_with_host(%bits: !r, %i: i32) {
  %0 = vyre.bitset.test %bits[%i] within system : !r
}
