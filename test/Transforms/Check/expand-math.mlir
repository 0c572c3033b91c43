// RUN: vyre-opt %s --vyre-expand-math | FileCheck %s

// CHECK-LABEL: @floats
vyre.program @floats(%x: f16, %low: f16, %high: f16, %n: i32) {
  // CHECK: %[[CAPPED:.*]] = arith.minimumf %x, %high
  // CHECK: arith.maximumf %[[CAPPED]], %low
  %0 = math.clampf %x to [%low, %high] : f16
  // CHECK: math.sin %x fastmath<afn>
  // CHECK: math.cos %x fastmath<afn>
  %1:2 = math.sincos %x fastmath<afn> : f16
  // A square needs no library.
  // CHECK-NOT: math.powf
  // CHECK: arith.mulf %x, %x
  %two = arith.constant 2 : i32
  %2 = math.fpowi %x, %two : f16, i32
  // CHECK: math.powf {{.*}} : f64
  // CHECK: math.copysign
  %3 = math.fpowi %x, %n : f16, i32
  // CHECK: math.exp %x
  %4 = math.exp %x : f16
}

// CHECK-LABEL: @integers
vyre.program @integers(%x: i16, %n: i16) {
  // CHECK: scf.for
  // CHECK: arith.trunci {{.*}} : i32 to i16
  // CHECK-NOT: math.ipowi
  %0 = math.ipowi %x, %n : i16
}
