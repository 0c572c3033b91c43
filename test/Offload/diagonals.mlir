// The sparsifier calls the loop over rows parallel, though they all add to the same diagonals.
// RUN: vyre-opt %s --sparsification-and-bufferization=parallelization-strategy=dense-outer-loop \
// RUN:   --sparse-storage-specifier-to-llvm -o %t.mlir
// RUN: vyre-opt %t.mlir --vyre-offload | FileCheck %s

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#same = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: vyre.program @diagonals_loop
// CHECK: vyre.{{reduce|atomic}}
func.func @diagonals(%a: tensor<9x9xf64, #csr>, %y: tensor<17xf64>) -> tensor<17xf64> {
  %r = linalg.generic {indexing_maps = [#same, affine_map<(i, j) -> (i + j)>],
                       iterator_types = ["reduction", "reduction"]}
      ins(%a : tensor<9x9xf64, #csr>) outs(%y : tensor<17xf64>) {
  ^bb0(%x: f64, %old: f64):
    %new = arith.addf %old, %x : f64
    linalg.yield %new : f64
  } -> tensor<17xf64>
  return %r : tensor<17xf64>
}

// CHECK-LABEL: vyre.program @rows_loop
// CHECK-NOT: vyre.{{reduce|atomic}}
func.func @rows(%a: tensor<9x9xf64, #csr>, %y: tensor<9x9xf64>) -> tensor<9x9xf64> {
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<9x9xf64, #csr>) outs(%y : tensor<9x9xf64>) {
  ^bb0(%x: f64, %old: f64):
    %new = arith.addf %old, %x : f64
    linalg.yield %new : f64
  } -> tensor<9x9xf64>
  return %r : tensor<9x9xf64>
}
