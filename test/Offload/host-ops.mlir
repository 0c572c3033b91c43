// What a loop may hold, the host's lowering takes too: in the loop's serial copy, in a helper, and
// in a loop that stays.
// Its maths needs libdevice, which comes with the CUDA Toolkit.
// REQUIRES: ptxas
// RUN: vyre-opt %s --vyre-offload --vyre-lower-to-llvm -o %t.mlir --verify-diagnostics
// RUN: env VYRE_DEVICE=cpu mlir-runner %t.mlir --entry-point-result=void --shared-libs=%runtimes | FileCheck %s
// RUN: env VYRE_DEVICE=sim VYRE_CHECK=1 mlir-runner %t.mlir --entry-point-result=void --shared-libs=%runtimes \
// RUN:   | FileCheck %s

memref.global "private" constant @start : memref<4xf32> = dense<[1.0, 8.0, 27.0, 64.0]>
memref.global "private" @work : memref<4xf32> = dense<0.0>
memref.global "private" @grid : memref<2x2xf32> = dense<[[1.0, 2.0], [3.0, 4.0]]>
memref.global "private" @flags : memref<8xi1> = dense<true>

func.func private @halve(%m: memref<4xf32>, %i: index) {
  %half = arith.constant 0.5 : f32
  %old = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%x: f32):
    %y = arith.mulf %x, %half : f32
    memref.atomic_yield %y : f32
  }
  return
}

func.func private @show(%m: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xf32>, vector<4xf32>
  vector.print %v : vector<4xf32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %two = arith.constant 2.0 : f32
  %ten = arith.constant 10.0 : f32
  %start = memref.get_global @start : memref<4xf32>
  %work = memref.get_global @work : memref<4xf32>
  %grid = memref.get_global @grid : memref<2x2xf32>

  // A constant flows together with what is written, and is not written back.
  // CHECK: ( 4, 32, 108, 256 )
  %last = scf.for %round = %c0 to %c2 step %c1 iter_args(%from = %start) -> memref<4xf32> {
    scf.forall (%i) in (4) {
      %x = memref.load %from[%i] : memref<4xf32>
      %y = arith.mulf %x, %two : f32
      memref.store %y, %work[%i] : memref<4xf32>
    }
    scf.yield %work : memref<4xf32>
  }
  call @show(%work) : (memref<4xf32>) -> ()

  // CHECK-NEXT: ( 1, 2, 3, 4 )
  scf.forall (%i) in (1) {
    %v = vector.load %start[%i] : memref<4xf32>, vector<4xf32>
    %root = math.cbrt %v : vector<4xf32>
    %whole = math.round %root : vector<4xf32>
    vector.store %whole, %work[%i] : memref<4xf32>, vector<4xf32>
  }
  call @show(%work) : (memref<4xf32>) -> ()

  // CHECK-NEXT: ( 5, 5, 5, 5 )
  scf.forall (%i) in (4) {
    %own = memref.load %work[%i] : memref<4xf32>
    %v = vector.load %grid[%c0, %c0] : memref<2x2xf32>, vector<2x2xf32>
    %sum = vector.multi_reduction <add>, %v, %own [0, 1] : vector<2x2xf32> to f32
    %kept = math.clampf %sum to [%two, %ten] : f32
    memref.store %kept, %work[%i] : memref<4xf32>
  }
  scf.forall (%i) in (4) {
    func.call @halve(%work, %i) : (memref<4xf32>, index) -> ()
  }
  call @show(%work) : (memref<4xf32>) -> ()

  // CHECK-NEXT: ( 5, 10, 5, 5 )
  %flags = memref.get_global @flags : memref<8xi1>
  // expected-remark @below {{the loop stays on the host: 'vector.load' op cannot run on a device in this form}}
  scf.forall (%i) in (2) {
    // expected-note @below {{that is here}}
    %bits = vector.load %flags[%c0] : memref<8xi1>, vector<8xi1>
    %isSet = vector.extract %bits[0] : i1 from vector<8xi1>
    scf.if %isSet {
      %old = memref.atomic_rmw mulf %two, %work[%c1] : (f32, memref<4xf32>) -> f32
    }
  }
  call @halve(%work, %c1) : (memref<4xf32>, index) -> ()
  call @show(%work) : (memref<4xf32>) -> ()
  return
}
