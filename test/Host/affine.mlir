// Upstream's affine passes move no access to a host op's operand across it.
// REQUIRES: plugin
// RUN: mlir-opt %s --load-dialect-plugin=%lib/VyrePlugin.so \
// RUN:   --pass-pipeline='builtin.module(func.func(affine-loop-invariant-code-motion,affine-loop-fusion,affine-scalrep))' \
// RUN:   | FileCheck %s

vyre.program @p(%data: !vyre.buffer<i32, read_write>) {}
func.func private @use(i32)

// CHECK-LABEL: @hoisting(
func.func @hoisting(%kept: !vyre.handle<i32>) {
  %launched = memref.alloc() : memref<1xi32>
  %downloaded = memref.alloc() : memref<1xi32>
  // CHECK: affine.for
  // CHECK-NEXT: vyre.launch
  // CHECK-NEXT: vyre.device.download
  // CHECK-COUNT-2: affine.load
  affine.for %i = 0 to 3 {
    vyre.launch @p(data = %launched : memref<1xi32>)
    vyre.device.download %kept to %downloaded : !vyre.handle<i32>, memref<1xi32>
    %one = affine.load %launched[0] : memref<1xi32>
    %other = affine.load %downloaded[0] : memref<1xi32>
    %sum = arith.addi %one, %other : i32
    func.call @use(%sum) : (i32) -> ()
  }
  return
}

// CHECK-LABEL: @fusing(
// CHECK: affine.store
// CHECK: vyre.launch
// CHECK: affine.load
func.func @fusing(%value: i32, %out: memref<4xi32>) {
  %data = memref.alloc() : memref<4xi32>
  affine.for %i = 0 to 4 { affine.store %value, %data[%i] : memref<4xi32> }
  vyre.launch @p(data = %data : memref<4xi32>)
  affine.for %i = 0 to 4 {
    %element = affine.load %data[%i] : memref<4xi32>
    affine.store %element, %out[%i] : memref<4xi32>
  }
  return
}
