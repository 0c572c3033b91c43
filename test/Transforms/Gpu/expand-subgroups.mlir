// RUN: vyre-opt %s --vyre-expand-subgroups | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: vyre-opt %s --vyre-expand-subgroups=redux | FileCheck %s --check-prefixes=CHECK,REDUX

// CHECK-LABEL: @reduce(
// REDUX-NEXT: vyre.subgroup.reduce minu
// OLD-COUNT-5: vyre.subgroup.shuffle up
// OLD: vyre.subgroup.shuffle index
vyre.program @reduce(%x: i32) { %y = vyre.subgroup.reduce minu %x : i32 }

// CHECK-LABEL: @scan(
// CHECK-COUNT-5: arith.addf
// CHECK-NOT: vyre.subgroup
vyre.program @scan(%x: f32) { %y = vyre.subgroup.scan add %x : f32 }

// CHECK-LABEL: @wide(
// CHECK-COUNT-2: vyre.subgroup.shuffle down {{.*}} : i32
// CHECK: arith.bitcast {{.*}} : i64 to f64
vyre.program @wide(%x: f64, %n: i32) { %y = vyre.subgroup.shuffle down %x, %n : f64 }
