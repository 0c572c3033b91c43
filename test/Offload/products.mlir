// Upstream has no host code for these atomics, so the powers of two are the reference.
// RUN: vyre-opt %s --vyre-offload --vyre-lower-to-llvm=chip=sm_80 -o %t
// DEFINE: %{run} = mlir-runner %t --entry-point-result=void --shared-libs=%runtimes | FileCheck %s
// RUN: env VYRE_DEVICE=cpu %{run}
// RUN: env VYRE_DEVICE=sim VYRE_CHECK=1 %{run}

memref.global "private" @singles : memref<2xf32> = dense<1.0>
memref.global "private" @halves : memref<2xf16> = dense<1.0>
memref.global "private" @two : memref<f32> = dense<2.0>

func.func @multiply(%singles: memref<2xf32>, %halves: memref<2xf16>, %factor: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.forall (%i) in (7) {
    %single = memref.load %factor[] : memref<f32>
    %half = arith.truncf %single : f32 to f16
    %0 = memref.atomic_rmw mulf %half, %halves[%c1] : (f16, memref<2xf16>) -> f16
    %1 = memref.generic_atomic_rmw %singles[%c0] : memref<2xf32> {
    ^bb0(%old: f32):
      %new = arith.divf %old, %single : f32
      memref.atomic_yield %new : f32
    }
  }
  %singlesNow = vector.load %singles[%c0] : memref<2xf32>, vector<2xf32>
  %halvesNow = vector.load %halves[%c0] : memref<2xf16>, vector<2xf16>
  %wide = arith.extf %halvesNow : vector<2xf16> to vector<2xf32>
  vector.print %singlesNow : vector<2xf32>
  vector.print %wide : vector<2xf32>
  return
}

func.func @main() {
  %singles = memref.get_global @singles : memref<2xf32>
  %halves = memref.get_global @halves : memref<2xf16>
  %two = memref.get_global @two : memref<f32>
  // CHECK: ( 0.0078125, 1 )
  // CHECK: ( 1, 128 )
  call @multiply(%singles, %halves, %two) : (memref<2xf32>, memref<2xf16>, memref<f32>) -> ()
  // With a factor that overlaps, the host runs the loop.
  %first = memref.reinterpret_cast %singles to offset: [0], sizes: [], strides: [] : memref<2xf32> to memref<f32>
  // CHECK: ( 1, 1 )
  // CHECK: ( 1, 1 )
  call @multiply(%singles, %halves, %first) : (memref<2xf32>, memref<2xf16>, memref<f32>) -> ()
  return
}
