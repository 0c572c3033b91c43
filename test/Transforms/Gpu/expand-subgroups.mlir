// RUN: vyre-opt %s --vyre-expand-subgroups | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: vyre-opt %s --vyre-expand-subgroups=redux | FileCheck %s --check-prefixes=CHECK,REDUX

// A reduction is one instruction, or else a scan and a broadcast.
// CHECK-LABEL: @reduce(
// REDUX-NEXT: vyre.subgroup.reduce minu
// OLD-COUNT-5: vyre.subgroup.shuffle up
// OLD: vyre.subgroup.shuffle index
vyre.program @reduce(%x: i32) { %y = vyre.subgroup.reduce minu %x : i32 }

// A scan takes five steps of shuffles.
// CHECK-LABEL: @scan(
// CHECK-COUNT-5: arith.addf
// CHECK-NOT: vyre.subgroup
vyre.program @scan(%x: f32) { %y = vyre.subgroup.scan add %x : f32 }

// A value of 64 bits moves as two words.
// CHECK-LABEL: @wide(
// CHECK-COUNT-2: vyre.subgroup.shuffle down {{.*}} : i32
// CHECK: arith.bitcast {{.*}} : i64 to f64
vyre.program @wide(%x: f64, %n: i32) { %y = vyre.subgroup.shuffle down %x, %n : f64 }

// A ballot and a shuffle of i32 are instructions already.
// CHECK-LABEL: @kept(
// CHECK-NEXT: vyre.subgroup.shuffle xor %x, %x : i32
// CHECK-NEXT: arith.cmpi
// CHECK-NEXT: vyre.subgroup.ballot
// CHECK-NEXT: }
vyre.program @kept(%x: i32) {
  %y = vyre.subgroup.shuffle xor %x, %x : i32
  %same = arith.cmpi eq, %x, %y : i32
  %bits = vyre.subgroup.ballot %same
}
