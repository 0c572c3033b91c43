// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-lower-requirements | FileCheck %s

// What the runtime can check moves to the start.
// CHECK-LABEL: @by_host(
// CHECK-NEXT: %[[FITS:.*]] = arith.cmpi ule, %m, %n
// CHECK-NEXT: vyre.require %[[FITS]]
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: scf.for
// CHECK-NOT: vyre.require
vyre.program @by_host(%m: i32, %n: i32) {
  %one = arith.constant 1 : i32
  scf.for %i = %m to %n step %one : i32 {
    %fits = arith.cmpi ule, %m, %n : i32
    vyre.require %fits, "too many"
  }
}

// -----

!r = !vyre.buffer<i32, read>
// What depends on a load becomes a trap.
// CHECK-LABEL: @by_device(
// CHECK: scf.if
// CHECK-NEXT: vyre.trap "? is not below 9"
vyre.program @by_device(%b: !r, %n: i32) {
  %nine = arith.constant 9 : i32
  %x = vyre.load %b[%n] : !r
  %fits = arith.cmpi ult, %x, %nine : i32
  vyre.require %fits, "{} is not below {}"(%x, %nine : i32, i32)
}

// -----

// What is always false is an error.
vyre.program @never() {
  %no = arith.constant false
  %most = arith.constant -1 : i32
  // expected-error @below {{4294967295 is too many}}
  vyre.require %no, "{} is too many"(%most : i32)
}

// -----

// An unknown step is checked, and a bad one runs no round.
// CHECK-LABEL: @any_step(
// CHECK: scf.if %[[BAD:.*]] {
// CHECK-NEXT: vyre.trap "the step of 'scf.for' is not positive"
// CHECK: %[[BEGIN:.*]] = arith.select %[[BAD]], %n, %m
// CHECK-NEXT: scf.for %{{.*}} = %[[BEGIN]] to %n step %step
vyre.program @any_step(%m: i32, %n: i32, %step: i32) {
  scf.for %i = %m to %n step %step : i32 {}
}

// -----

// A step that is known to be positive needs no check.
// CHECK-LABEL: @positive_steps(
// CHECK-NOT: vyre.trap
vyre.program @positive_steps(%m: i32, %n: i32) {
  %size = vyre.global_size
  scf.for unsigned %i = %m to %n step %size : i32 {}
  %large = arith.constant 3000000000 : i32
  scf.for unsigned %i = %m to %n step %large : i32 {}
}

// -----

// A step that is known to be negative is an error.
vyre.program @counts_down(%m: i32, %n: i32) {
  %down = arith.constant -2 : i32
  // expected-error @below {{expected a positive step, found -2}}
  scf.for %i = %m to %n step %down : i32 {}
}
