// RUN: vyre-opt %s --vyre-lower-to-llvm | FileCheck %s --implicit-check-not=memref.

// CHECK: llvm.call @malloc
func.func @grow(%array: memref<4xi32>) -> memref<8xi32> {
  %longer = memref.realloc %array : memref<4xi32> to memref<8xi32>
  return %longer : memref<8xi32>
}
