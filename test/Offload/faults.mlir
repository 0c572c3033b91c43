// A failed launch stops the program with its message, after what was printed.
// RUN: vyre-opt %s --vyre-offload --vyre-lower-to-llvm=chip=sm_80 -o %t
// DEFINE: %{run} = mlir-runner %t --entry-point-result=void --shared-libs=%runtimes -e

// RUN: %exits 1 env VYRE_DEVICE=cpu %{run} outside | FileCheck %s --check-prefix=OUTSIDE
// RUN: %exits 1 env VYRE_DEVICE=sim %{run} outside | FileCheck %s --check-prefix=OUTSIDE
// OUTSIDE: 7
// OUTSIDE-NEXT: vyre: error: {{.*}}out of bounds: index 4294967295, length 4 at {{.*}}faults.mlir:[[#@LINE+10]]:
// OUTSIDE-NOT: 7
func.func @outside() {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %m = memref.alloc() : memref<4xi32>
  vector.print %seven : i32
  scf.forall (%i) in (4) {
    %before = arith.subi %i, %c1 : index

    memref.store %seven, %m[%before] : memref<4xi32>
  }
  vector.print %seven : i32
  return
}

// RUN: %exits 1 env VYRE_DEVICE=cpu %{run} row | FileCheck %s --check-prefix=ROW
// ROW: vyre: error: {{.*}}the loop's counter is an index, and is negative or too large
memref.global "private" constant @ends : memref<2xindex> = dense<[2, 4294967298]>
func.func @row() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ends = memref.get_global @ends : memref<2xindex>
  %m = memref.alloc() : memref<2x4xindex>
  scf.forall (%i) in (2) {
    %end = memref.load %ends[%i] : memref<2xindex>
    scf.for %j = %c0 to %end step %c1 {
      memref.store %end, %m[%i, %j] : memref<2x4xindex>
    }
  }
  return
}

// RUN: %exits 1 env VYRE_DEVICE=sim VYRE_CHECK=1 %{run} race | FileCheck %s --check-prefix=RACE
// RACE: vyre: error: {{.*}}race
// RUN: %exits 1 env VYRE_DEVICE=tpu %{run} race | FileCheck %s --check-prefix=DEVICE
// DEVICE: vyre: error: the default device: expected the device auto, cuda, cpu or sim
func.func @race() {
  %m = memref.alloc() : memref<index>
  scf.forall (%i) in (64) {
    memref.store %i, %m[] : memref<index>
  }
  return
}
