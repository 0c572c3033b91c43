// RUN: vyre-opt %s --loop-invariant-code-motion | FileCheck %s

!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>

// What is the same for all items moves out, and what uses the item stays.
// CHECK-LABEL: @forall(
// CHECK-NEXT: %same = arith.muli
// CHECK-NEXT: vyre.forall
// CHECK-NEXT: %own = arith.addi
vyre.program @forall(%m: i32, %n: i32) level(work) {
  vyre.forall %i = %m to %n {
    %same = arith.muli %m, %n : i32
    %own = arith.addi %same, %i : i32
  }
}

// Both regions of an expand are loops.
// CHECK-LABEL: @expand(
// CHECK-DAG: %end = arith.muli
// CHECK-DAG: %same = arith.addi
// CHECK: vyre.expand
vyre.program @expand(%m: i32, %n: i32) level(work) {
  vyre.expand %i = %m to %n {
    %end = arith.muli %m, %n : i32
    vyre.range %i to %end
  } do (%e: i32) { %same = arith.addi %m, %n : i32 }
}

// So are the predicate and the body of a find.
// CHECK-LABEL: @find(
// CHECK-DAG: %hit = arith.cmpi
// CHECK-DAG: %same = arith.addi
// CHECK: vyre.find
vyre.program @find(%m: i32, %n: i32) level(work) {
  vyre.find %i = %m to %n { vyre.range %i to %n } where (%e: i32) {
    %hit = arith.cmpi ult, %m, %n : i32
    vyre.yield %hit : i1
  } do (%e: i32) { %same = arith.addi %m, %n : i32 }
}

// So are both regions of a scan.
// CHECK-LABEL: @scan(
// CHECK-DAG: %each = arith.muli
// CHECK-DAG: %same = arith.addi
// CHECK: vyre.scan
vyre.program @scan(%m: i32, %n: i32) level(work) {
  %sum = vyre.scan %i = %m to %n -> i32 {
    %each = arith.muli %m, %n : i32
    vyre.yield %each : i32
  } do (%i: i32, %before: i32, %value: i32) { %same = arith.addi %m, %n : i32 }
}

// A value moves out of a fixpoint and of tasks, as far as its operands allow.
// CHECK-LABEL: @nested(
// CHECK-NEXT: %same = arith.muli
// CHECK-NEXT: vyre.tasks
// CHECK-NEXT: %own = arith.addi
// CHECK-NEXT: vyre.fixpoint
// CHECK-NEXT: %more = arith.cmpi
vyre.program @nested(%m: i32, %n: i32) level(work) {
  vyre.tasks %t = %m to %n {
    %last = vyre.fixpoint (%k = %m) : i32 {
      %same = arith.muli %m, %n : i32
      %own = arith.addi %same, %t : i32
      %more = arith.cmpi ult, %k, %own : i32
      vyre.repeat %more, %own : i32
    }
  }
}

// A load could fault where there are no items, so it stays.
// CHECK-LABEL: @load(
// CHECK-NEXT: vyre.forall
// CHECK-NEXT: vyre.load
vyre.program @load(%in: !r, %out: !w, %m: i32, %n: i32) level(work) {
  vyre.forall %i = %m to %n {
    %x = vyre.load %in[%m] : !r
    vyre.store %x, %out[%i] : !w
  }
}

// A remainder moves only if its divisor cannot be zero.
// CHECK-LABEL: @remainders(
// CHECK: %safe = arith.remui
// CHECK-NEXT: vyre.forall
// CHECK-NEXT: %unsigned = arith.remui
// CHECK-NEXT: %signed = arith.remsi
vyre.program @remainders(%m: i32, %n: i32) level(work) {
  %seven = arith.constant 7 : i32
  vyre.forall %i = %m to %n {
    %safe = arith.remui %m, %seven : i32
    %unsigned = arith.remui %m, %n : i32
    %signed = arith.remsi %m, %n : i32
  }
}

// A sum wraps to zero, whatever its flag promises.
// CHECK-LABEL: @wrapped_divisor(
// CHECK: vyre.forall
// CHECK-NEXT: %rest = arith.remui
vyre.program @wrapped_divisor(%m: i32, %n: i32) level(work) {
  %one = arith.constant 1 : i32
  %next = arith.addi %n, %one overflow<nuw> : i32
  vyre.forall %i = %m to %next {
    %rest = arith.remui %m, %next : i32
  }
}

// What uses a remainder that stays must stay too.
// CHECK-LABEL: @after_remainder(
// CHECK-NEXT: vyre.forall
// CHECK-NEXT: %rest = arith.remui
// CHECK-NEXT: %twice = arith.addi
vyre.program @after_remainder(%m: i32, %n: i32) level(work) {
  vyre.forall %i = %m to %n {
    %rest = arith.remui %m, %n : i32
    %twice = arith.addi %rest, %rest : i32
  }
}
