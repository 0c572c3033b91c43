// RUN: vyre-opt %s --vyre-widen-integers | FileCheck %s --implicit-check-not=i24 --implicit-check-not=index

// An i24 lives zero-extended in an i32.
// CHECK-LABEL: @odd(
// CHECK: %[[X:.*]] = arith.andi %n, %c16777215_i32
// CHECK: %[[SUM:.*]] = arith.addi %[[X]], %[[X]] : i32
// CHECK: %[[KEPT:.*]] = arith.andi %[[SUM]], %c16777215_i32
// CHECK: %[[FLIPPED:.*]] = arith.xori %[[KEPT]], %c8388608_i32
// CHECK: %[[SIGNED:.*]] = arith.subi %[[FLIPPED]], %c8388608_i32
// CHECK: arith.extsi %[[SIGNED]] : i32 to i64
vyre.program @odd(%n: i32) {
  %x = arith.trunci %n : i32 to i24
  %sum = arith.addi %x, %x : i24
  %wide = arith.index_cast %sum : i24 to index
}

// Logic on i1 stays, but arithmetic and conversions use i32.
// CHECK-LABEL: @bits(
// CHECK: %[[WHOLE:.*]] = arith.fptoui %x : f32 to i32
// CHECK: %[[CUT:.*]] = arith.minui %[[WHOLE]], %c1_i32
// CHECK: %[[BIT:.*]] = arith.trunci %[[CUT]] : i32 to i1
// CHECK-NEXT: arith.andi %[[BIT]], %[[BIT]] : i1
// CHECK-NEXT: arith.cmpi eq, %[[BIT]], %[[BIT]] : i1
// CHECK: arith.muli {{.*}} : i32
vyre.program @bits(%x: f32) {
  %bit = arith.fptoui %x : f32 to i1
  %both = arith.andi %bit, %bit : i1
  %same = arith.cmpi eq, %bit, %bit : i1
  %product = arith.muli %bit, %bit : i1
}

// Widths that processors have stay.
// CHECK-LABEL: @usual(
// CHECK-NEXT: arith.addi %a, %a : i8
// CHECK-NEXT: arith.divsi %b, %b : i16
// CHECK-NEXT: }
vyre.program @usual(%a: i8, %b: i16) {
  %sum = arith.addi %a, %a : i8
  %one = arith.divsi %b, %b : i16
}
