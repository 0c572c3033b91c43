// RUN: vyre-opt %s --vyre-schedule-rows | FileCheck %s

!in = !vyre.buffer<i32, read>
!out = !vyre.buffer<i32, read_write>

// One check serves the loop, and a copy keeps its own for when that fails.
// CHECK-LABEL: @strided(
// CHECK: vyre.load %x[%{{[a-z0-9_]*}}] :
// CHECK: } else {
// CHECK: vyre.load %x[%{{.*}}] in_bounds
vyre.program @strided(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(distributed) {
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

// CHECK-LABEL: @not_a_line(
// CHECK-NOT: %x[%{{.*}}] in_bounds
vyre.program @not_a_line(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(distributed) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %i = %zero to %n {
    %sum = scf.for unsigned %k = %zero to %width step %one iter_args(%before = %zero) -> i32 : i32 {
      %index = arith.xori %k, %i : i32
      %term = vyre.load %x[%index] : !in
      %after = arith.addi %before, %term : i32
      scf.yield %after : i32
    }
    vyre.store %sum, %y[%i] : !out
  }
}

// CHECK-LABEL: @columns(
// CHECK: %sums{{.*}} = vyre.alloc : !vyre.buffer<16 x i32
// CHECK: vyre.store %new{{.*}}, %sums
vyre.program @columns(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(distributed) {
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
// CHECK-NOT: %sums
vyre.program @columns_meet(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(distributed) {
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

// CHECK-LABEL: @divided(
// CHECK-NOT: arith.remui
// CHECK: scf.for
// CHECK: vyre.store %{{.*}} in_bounds
// CHECK-NOT: arith.remui
vyre.program @divided(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(distributed) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %divisor = arith.maxui %width, %one : i32
  vyre.forall %i = %zero to %n {
    %row = arith.divui %i, %divisor : i32
    %column = arith.remui %i, %divisor : i32
    vyre.store %row, %y[%column] : !out
  }
}

// The division must still fault.
// CHECK-LABEL: @may_divide_by_zero(
// CHECK: vyre.forall
// CHECK-NEXT: arith.divui
// CHECK-NEXT: arith.remui
vyre.program @may_divide_by_zero(%ends: !in, %x: !in, %y: !out, %n: i32, %width: i32) level(distributed) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %divisor = arith.maxui %width, %one : i32
  vyre.forall %i = %zero to %n {
    %row = arith.divui %i, %width : i32
    %column = arith.remui %i, %width : i32
    vyre.store %row, %y[%column] : !out
  }
}
