// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-insert-checks | FileCheck %s

!r = !vyre.buffer<i32, read>
// CHECK-LABEL: @access(
// CHECK-SAME: "load from 'b'"{{.*}}"stop"
// CHECK: %[[LENGTH:.*]] = vyre.length %b
// CHECK: %[[FITS:.*]] = arith.cmpi ult, %i, %[[LENGTH]]
// CHECK: scf.if %[[FITS]]
// CHECK-NEXT: vyre.load %b[%i] in_bounds
// CHECK: else
// CHECK: vyre.atomic.cas %c0_i32{{.*}}, %c1_i32
// CHECK: scf.yield %c0_i32
// CHECK: vyre.atomic.cas %c0_i32{{.*}}, %c2_i32
// CHECK-NOT: vyre.trap
vyre.program @access(%b: !r, %i: i32) {
  %x = vyre.load %b[%i] : !r
  vyre.trap "stop"
}

// -----

// CHECK-LABEL: @division(
// CHECK: vyre.atomic.cas
// CHECK: arith.cmpi ne, %m, %c-2147483648_i32
// CHECK: %[[SAFE:.*]] = arith.select %{{.*}}, %n, %c1_i32
// CHECK: arith.divsi %m, %[[SAFE]]
vyre.program @division(%m: i32, %n: i32) { %x = arith.divsi %m, %n : i32 }

// -----

!r = !vyre.buffer<i32, read>
// CHECK-LABEL: @nothing_to_check(
// CHECK-NOT: vyre.status
vyre.program @nothing_to_check(%b: !r, %i: i32) {
  %three = arith.constant 3 : i32
  %size = vyre.grid_size
  %0 = vyre.load %b[%i] in_bounds : !r
  %1 = arith.remsi %i, %three : i32
  %2 = arith.divui %i, %size : i32
}

// -----

!rw = !vyre.buffer<i32, read_write>
// expected-error @below {{must be scheduled, and its updates lowered, before checks are inserted}}
vyre.program @too_early(%b: !rw, %i: i32) { vyre.bitset.set %b[%i] : !rw }
