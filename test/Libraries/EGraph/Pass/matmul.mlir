// Chains of products get the optimal order, also through the plugin.
// REQUIRES: plugin
// RUN: %python %S/Inputs/chains.py > %t.mlir
// RUN: mlir-opt %t.mlir --load-pass-plugin=%lib/VyrePlugin.so --pass-pipeline='builtin.module(vyre-saturate{patterns=builtin:matmul})' \
// RUN:   | %python %S/Inputs/chains.py check
// RUN: not %python %S/Inputs/chains.py check < %t.mlir

// RUN: vyre-opt %s --vyre-saturate=patterns=builtin:matmul | FileCheck %s
// RUN: vyre-opt %s --vyre-saturate=patterns=builtin:matmul --one-shot-bufferize=bufferize-function-boundaries \
// RUN:   --convert-linalg-to-loops --vyre-lower-to-llvm \
// RUN:   | mlir-runner --entry-point-result=void --shared-libs=%runtimes | FileCheck %s --check-prefix=VALUE

!tall = tensor<3x1xi32>
!wide = tensor<1x3xi32>
!square = tensor<3x3xi32>

// CHECK-LABEL: func.func @from_zero
// CHECK: linalg.matmul ins(%arg1, %arg0
// CHECK: linalg.matmul ins(%arg0, {{.*}} outs(%arg2
func.func @from_zero(%a: !tall, %b: !wide, %start: !tall) -> !tall {
  %zero = arith.constant dense<0> : !square
  %0 = linalg.matmul ins(%a, %b : !tall, !wide) outs(%zero : !square) -> !square
  %1 = linalg.matmul ins(%0, %a : !square, !tall) outs(%start : !tall) -> !tall
  return %1 : !tall
}

// What the first product adds to is multiplied too.
// CHECK-LABEL: func.func @from_other
// CHECK-NEXT: linalg.matmul ins(%arg0, %arg1
func.func @from_other(%a: !tall, %b: !wide, %other: !square, %start: !tall) -> !tall {
  %0 = linalg.matmul ins(%a, %b : !tall, !wide) outs(%other : !square) -> !square
  %1 = linalg.matmul ins(%0, %a : !square, !tall) outs(%start : !tall) -> !tall
  return %1 : !tall
}

// VALUE: 196
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %a = arith.constant dense<[[1], [2], [3]]> : !tall
  %b = arith.constant dense<[[4, 5, 6]]> : !wide
  %start = arith.constant dense<100> : !tall
  %0 = call @from_zero(%a, %b, %start) : (!tall, !wide, !tall) -> !tall
  %1 = tensor.extract %0[%c2, %c0] : !tall
  vector.print %1 : i32
  return
}
