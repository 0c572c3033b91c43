// Upstream's lowering would call libdevice for these, which need no library.

// RUN: vyre-compile %s --emit=ptx | FileCheck %s --implicit-check-not=__nv_ --implicit-check-not=.extern --implicit-check-not=.approx
// RUN: vyre-compile %s --chip=sm_75,sm_90 -o %t.vyre
// RUN: vyre-run program %t.vyre --entry f32 --arg b=zeros:13 --arg x=-2.5 --arg y=4 --print b --device cpu | FileCheck %s --check-prefix=FLOAT
// RUN: vyre-run program %t.vyre --entry f32 --arg b=zeros:13 --arg x=-2.5 --arg y=4 --print b --device sim | FileCheck %s --check-prefix=FLOAT
// RUN: vyre-run program %t.vyre --entry f64 --arg b=zeros:13 --arg x=-2.5 --arg y=4 --print b --device cpu | FileCheck %s --check-prefix=FLOAT
// RUN: vyre-run program %t.vyre --entry f64 --arg b=zeros:13 --arg x=-2.5 --arg y=4 --print b --device sim | FileCheck %s --check-prefix=FLOAT
// RUN: vyre-run program %t.vyre --entry integers --arg b=zeros:4 --arg x=-12 --print b --device cpu | FileCheck %s --check-prefix=INTEGER
// RUN: vyre-run program %t.vyre --entry integers --arg b=zeros:4 --arg x=-12 --print b --device sim | FileCheck %s --check-prefix=INTEGER

// FLOAT: b = 2.5, -2, -4, -3, -6, -2, -3, 2, -2, -2.5, 4, -2.5, 4{{$}}
// INTEGER: b = 12, 0, 2, 61{{$}}

!f32s = !vyre.buffer<f32, write>
// CHECK: .entry vyre_f32(
vyre.program @f32(%b: !f32s, %x: f32, %y: f32) level(work) {
  %i0 = arith.constant 0 : i32
  %0 = math.absf %x : f32
  vyre.store %0, %b[%i0] : !f32s
  %i1 = arith.constant 1 : i32
  %1 = math.ceil %x : f32
  vyre.store %1, %b[%i1] : !f32s
  %i2 = arith.constant 2 : i32
  %2 = math.copysign %y, %x : f32
  vyre.store %2, %b[%i2] : !f32s
  %i3 = arith.constant 3 : i32
  %3 = math.floor %x : f32
  vyre.store %3, %b[%i3] : !f32s
  %i4 = arith.constant 4 : i32
  %4 = math.fma %x, %y, %y : f32
  vyre.store %4, %b[%i4] : !f32s
  %i5 = arith.constant 5 : i32
  %5 = math.roundeven %x : f32
  vyre.store %5, %b[%i5] : !f32s
  %i6 = arith.constant 6 : i32
  %6 = math.round %x : f32
  vyre.store %6, %b[%i6] : !f32s
  %i7 = arith.constant 7 : i32
  %7 = math.sqrt %y : f32
  vyre.store %7, %b[%i7] : !f32s
  %i8 = arith.constant 8 : i32
  %8 = math.trunc %x : f32
  vyre.store %8, %b[%i8] : !f32s
  %i9 = arith.constant 9 : i32
  %9 = arith.minnumf %x, %y : f32
  vyre.store %9, %b[%i9] : !f32s
  %i10 = arith.constant 10 : i32
  %10 = arith.maxnumf %x, %y : f32
  vyre.store %10, %b[%i10] : !f32s
  %i11 = arith.constant 11 : i32
  %11 = arith.minimumf %x, %y : f32
  vyre.store %11, %b[%i11] : !f32s
  %i12 = arith.constant 12 : i32
  %12 = arith.maximumf %x, %y : f32
  vyre.store %12, %b[%i12] : !f32s
}

!f64s = !vyre.buffer<f64, write>
// CHECK: .entry vyre_f64(
vyre.program @f64(%b: !f64s, %x: f64, %y: f64) level(work) {
  %i0 = arith.constant 0 : i32
  %0 = math.absf %x : f64
  vyre.store %0, %b[%i0] : !f64s
  %i1 = arith.constant 1 : i32
  %1 = math.ceil %x : f64
  vyre.store %1, %b[%i1] : !f64s
  %i2 = arith.constant 2 : i32
  %2 = math.copysign %y, %x : f64
  vyre.store %2, %b[%i2] : !f64s
  %i3 = arith.constant 3 : i32
  %3 = math.floor %x : f64
  vyre.store %3, %b[%i3] : !f64s
  %i4 = arith.constant 4 : i32
  %4 = math.fma %x, %y, %y : f64
  vyre.store %4, %b[%i4] : !f64s
  %i5 = arith.constant 5 : i32
  %5 = math.roundeven %x : f64
  vyre.store %5, %b[%i5] : !f64s
  %i6 = arith.constant 6 : i32
  %6 = math.round %x : f64
  vyre.store %6, %b[%i6] : !f64s
  %i7 = arith.constant 7 : i32
  %7 = math.sqrt %y : f64
  vyre.store %7, %b[%i7] : !f64s
  %i8 = arith.constant 8 : i32
  %8 = math.trunc %x : f64
  vyre.store %8, %b[%i8] : !f64s
  %i9 = arith.constant 9 : i32
  %9 = arith.minnumf %x, %y : f64
  vyre.store %9, %b[%i9] : !f64s
  %i10 = arith.constant 10 : i32
  %10 = arith.maxnumf %x, %y : f64
  vyre.store %10, %b[%i10] : !f64s
  %i11 = arith.constant 11 : i32
  %11 = arith.minimumf %x, %y : f64
  vyre.store %11, %b[%i11] : !f64s
  %i12 = arith.constant 12 : i32
  %12 = arith.maximumf %x, %y : f64
  vyre.store %12, %b[%i12] : !f64s
}

!integers = !vyre.buffer<i64, write>
// CHECK: .entry vyre_integers(
vyre.program @integers(%b: !integers, %x: i64) level(work) {
  %i0 = arith.constant 0 : i32
  %0 = math.absi %x : i64
  vyre.store %0, %b[%i0] : !integers
  %i1 = arith.constant 1 : i32
  %1 = math.ctlz %x : i64
  vyre.store %1, %b[%i1] : !integers
  %i2 = arith.constant 2 : i32
  %2 = math.cttz %x : i64
  vyre.store %2, %b[%i2] : !integers
  %i3 = arith.constant 3 : i32
  %3 = math.ctpop %x : i64
  vyre.store %3, %b[%i3] : !integers
}
