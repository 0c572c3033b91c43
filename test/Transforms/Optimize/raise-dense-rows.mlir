// RUN: vyre-opt %s --vyre-raise-rows | FileCheck %s

!in = !vyre.buffer<i32, read>
!out = !vyre.buffer<i32, read_write>

// The element is loaded before the row and stored after it, if there is a round.
// CHECK-LABEL: @accumulator(
// CHECK: vyre.fold add
// CHECK: scf.if
// CHECK-NEXT: vyre.load %y[%i]
// CHECK: } do (
// CHECK: scf.if
// CHECK-NEXT: vyre.store
vyre.program @accumulator(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %i = %zero to %n {
    %end = vyre.load %ends[%i] : !in
    scf.for unsigned %e = %zero to %end step %one : i32 {
      %old = vyre.load %y[%i] : !out
      %term = vyre.load %x[%e] : !in
      %new = arith.addi %old, %term : i32
      vyre.store %new, %y[%i] : !out
    }
  }
}

// A round may read what the one before has stored.
// CHECK-LABEL: @accumulator_is_read(
// CHECK: scf.for
// CHECK-NEXT: vyre.load %y[%i]
vyre.program @accumulator_is_read(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %i = %zero to %n {
    %end = vyre.load %ends[%i] : !in
    scf.for unsigned %e = %zero to %end step %one : i32 {
      %old = vyre.load %y[%i] : !out
      %term = vyre.load %y[%e] : !out
      %new = arith.addi %old, %term : i32
      vyre.store %new, %y[%i] : !out
    }
  }
}

// CHECK-LABEL: @consecutive(
// CHECK: vyre.fold add
vyre.program @consecutive(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %i = %zero to %n {
    %sum = scf.for unsigned %k = %zero to %width step %one iter_args(%before = %zero) -> i32 : i32 {
      %index = arith.addi %k, %i : i32
      %term = vyre.load %x[%index] : !in
      %after = arith.addi %before, %term : i32
      scf.yield %after : i32
    }
    vyre.store %sum, %y[%i] : !out
  }
}

// Lanes would gain nothing by sharing this loop.
// CHECK-LABEL: @strided(
// CHECK-NOT: vyre.fold
// CHECK: scf.for
vyre.program @strided(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %i = %zero to %n {
    %sum = scf.for unsigned %k = %zero to %width step %one iter_args(%before = %zero) -> i32 : i32 {
      %index = arith.muli %k, %i : i32
      %term = vyre.load %x[%index] : !in
      %after = arith.addi %before, %term : i32
      scf.yield %after : i32
    }
    vyre.store %sum, %y[%i] : !out
  }
}

// CHECK-LABEL: @columns(
// CHECK: vyre.forall
// CHECK: arith.remui
// CHECK: vyre.load %y
// CHECK-NEXT: scf.for {{.*}} iter_args
// CHECK-NOT: scf.for
// CHECK: vyre.store
vyre.program @columns(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %i = %zero to %n {
    %end = vyre.load %ends[%i] : !in
    %first = arith.muli %i, %width : i32
    scf.for unsigned %e = %zero to %end step %one : i32 {
      scf.for unsigned %k = %zero to %width step %one : i32 {
        %from = arith.addi %e, %k : i32
        %to = arith.addi %first, %k : i32
        %term = vyre.load %x[%from] : !in
        %old = vyre.load %y[%to] : !out
        %new = arith.addi %old, %term : i32
        vyre.store %new, %y[%to] : !out
      }
    }
  }
}

// One round's column is another's in the next round.
// CHECK-LABEL: @columns_meet(
// CHECK-NOT: arith.remui
// CHECK: scf.for
// CHECK-NEXT: scf.for
vyre.program @columns_meet(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %i = %zero to %n {
    %end = vyre.load %ends[%i] : !in
    %first = arith.muli %i, %width : i32
    scf.for unsigned %e = %zero to %end step %one : i32 {
      scf.for unsigned %k = %zero to %width step %one : i32 {
        %from = arith.addi %e, %k : i32
        %to = arith.addi %e, %k : i32
        %term = vyre.load %x[%from] : !in
        %old = vyre.load %y[%to] : !out
        %new = arith.addi %old, %term : i32
        vyre.store %new, %y[%to] : !out
      }
    }
  }
}
