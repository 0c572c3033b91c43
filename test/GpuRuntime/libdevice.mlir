// REQUIRES: libdevice, vyre-sim
// RUN: mlir-opt %s %stock | %run | FileCheck %s
// RUN: env -u CUDA_ROOT mlir-opt %s %stock -o %t.mlir
// RUN: %exits 1 %run %t.mlir | FileCheck %s --check-prefix=UNLINKED

// UNLINKED: the simulator cannot run the PTX: {{.*}} '__nv_sin'
// UNLINKED: set CUDA_ROOT

func.func @main() {
  %c1 = arith.constant 1 : index
  %large = arith.constant 1.0e22 : f64
  %cell = gpu.alloc host_shared () : memref<f64>
  memref.store %large, %cell[] : memref<f64>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x = memref.load %cell[] : memref<f64>
    %sine = math.sin %x : f64
    // CHECK: -0.85220084976719
    gpu.printf "%.14f\n", %sine : f64
    gpu.terminator
  }
  return
}
