// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-insert-checks | FileCheck %s

!r = !vyre.buffer<i32, read>
// A load out of bounds records a fault and gives zero; a trap records one too.
// CHECK-LABEL: @access(
// CHECK-SAME: "load from 'b'"{{.*}}"stop"
// CHECK: %[[LENGTH:.*]] = vyre.length %b
// CHECK: %[[FITS:.*]] = arith.cmpi ult, %i, %[[LENGTH]]
// CHECK: scf.if %[[FITS]]
// CHECK-NEXT: vyre.load %b[%i] in_bounds
// CHECK: else
// CHECK: vyre.fault 1, %i, %[[LENGTH]] in %status
// CHECK: scf.yield %c0_i32
// CHECK: vyre.fault 2,
// CHECK-NOT: vyre.trap
vyre.program @access(%b: !r, %i: i32) {
  %x = vyre.load %b[%i] : !r
  vyre.trap "stop"
}

// -----

// Division by zero is a fault, and the hardware never sees a divisor that traps.
// CHECK-LABEL: @division(
// CHECK: vyre.fault 1,
// CHECK: arith.cmpi ne, %m, %c-2147483648_i32
// CHECK: %[[SAFE:.*]] = arith.select %{{.*}}, %n, %c1_i32
// CHECK: arith.divsi %m, %[[SAFE]]
vyre.program @division(%m: i32, %n: i32) { %x = arith.divsi %m, %n : i32 }

// -----

!r = !vyre.buffer<i32, read>
// Promised accesses and safe divisors get no check.
// CHECK-LABEL: @nothing_to_check(
// CHECK-SAME: vyre.faults = []
// CHECK-NOT: scf.if
// CHECK: arith.remsi %i, %c3_i32
// CHECK-NEXT: arith.divui %i, %size
vyre.program @nothing_to_check(%b: !r, %i: i32) {
  %three = arith.constant 3 : i32
  %size = vyre.grid_size
  %0 = vyre.load %b[%i] in_bounds : !r
  %1 = arith.remsi %i, %three : i32
  %2 = arith.divui %i, %size : i32
}

// -----

// A shift by the width or more shifts out all bits. One by less stays.
// CHECK-LABEL: @shifts(
// CHECK: %[[FITS:.*]] = arith.cmpi ule, %n, %c31_i32
// CHECK: arith.select %[[FITS]], %{{.*}}, %c0_i32
// CHECK: %[[MOST:.*]] = arith.minui %n, %c31_i32
// CHECK-NEXT: arith.shrsi %m, %[[MOST]]
// CHECK-NEXT: arith.constant 31
// CHECK-NEXT: arith.shrui
// CHECK-NEXT: }
vyre.program @shifts(%m: i32, %n: i32) {
  %0 = arith.shli %m, %n : i32
  %1 = arith.shrsi %m, %n : i32
  %most = arith.constant 31 : i32
  %2 = arith.shrui %m, %most : i32
}

// -----

!rw = !vyre.buffer<i32, read_write>
// Updates must have been lowered.
// expected-error @below {{must be scheduled, and its updates lowered, before checks are inserted}}
vyre.program @too_early(%b: !rw, %i: i32) { vyre.bitset.set %b[%i] : !rw }
