// What `vyre-bench sparse` times. Each function takes a matrix and four dense operands, so that one
// call serves all.

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32}>
#wide = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!matrix = tensor<?x?xf64, #csr>
!dense = tensor<?x?xf64>
!vector = tensor<?xf64>
#each = affine_map<(i) -> (i)>

func.func @spmv(%a: !matrix, %x: !vector, %y: !vector, %p: !vector, %q: !vector) -> !vector
    attributes {llvm.emit_c_interface} {
  %result = linalg.matvec ins(%a, %x : !matrix, !vector) outs(%y : !vector) -> !vector
  return %result : !vector
}

func.func @spmm(%a: !matrix, %x: !dense, %y: !dense, %p: !vector, %q: !vector) -> !dense
    attributes {llvm.emit_c_interface} {
  %result = linalg.matmul ins(%a, %x : !matrix, !dense) outs(%y : !dense) -> !dense
  return %result : !dense
}

// Each stored element becomes the product of a row of x and one of y.
func.func @sddmm(%a: !matrix, %x: !dense, %y: !dense, %p: !vector, %q: !vector) -> !matrix
    attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0.0 : f64
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>,
                       affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %y : !dense, !dense) outs(%a : !matrix) {
  ^bb0(%left: f64, %right: f64, %stored: f64):
    %term = sparse_tensor.unary %stored : f64 to f64 present = {
    ^bb0(%unused: f64):
      %product = arith.mulf %left, %right : f64
      sparse_tensor.yield %product : f64
    } absent = {}
    %sum = sparse_tensor.reduce %stored, %term, %zero : f64 {
    ^bb0(%before: f64, %next: f64):
      %after = arith.addf %before, %next : f64
      sparse_tensor.yield %after : f64
    }
    linalg.yield %sum : f64
  } -> !matrix
  return %result : !matrix
}

// The same as @spmv, with the sparsifier's default of 64-bit positions and coordinates.
func.func @spmv_wide(%a: tensor<?x?xf64, #wide>, %x: !vector, %y: !vector, %p: !vector, %q: !vector)
    -> !vector attributes {llvm.emit_c_interface} {
  %result = linalg.matvec ins(%a, %x : tensor<?x?xf64, #wide>, !vector) outs(%y : !vector) -> !vector
  return %result : !vector
}

func.func private @dot(%x: !vector, %y: !vector, %cell: tensor<f64>) -> f64 {
  %zero = arith.constant 0.0 : f64
  %cleared = linalg.fill ins(%zero : f64) outs(%cell : tensor<f64>) -> tensor<f64>
  %sum = linalg.dot ins(%x, %y : !vector, !vector) outs(%cleared : tensor<f64>) -> tensor<f64>
  %result = tensor.extract %sum[] : tensor<f64>
  return %result : f64
}

// a * x + b * y, into y.
func.func private @mix(%a: f64, %x: !vector, %b: f64, %y: !vector) -> !vector {
  %result = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%x : !vector) outs(%y : !vector) {
  ^bb0(%p: f64, %q: f64):
    %first = arith.mulf %a, %p : f64
    %second = arith.mulf %b, %q : f64
    %sum = arith.addf %first, %second : f64
    linalg.yield %sum : f64
  } -> !vector
  return %result : !vector
}

// Ten rounds of conjugate gradients for (a + 4096) x = r.
func.func @solve(%a: !matrix, %r0: !vector, %x0: !vector, %p: !vector, %q0: !vector) -> !vector
    attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %shift = arith.constant 4096.0 : f64
  %cell = bufferization.alloc_tensor() : tensor<f64>
  %p0 = call @mix(%one, %r0, %zero, %p) : (f64, !vector, f64, !vector) -> !vector
  %norm0 = call @dot(%r0, %r0, %cell) : (!vector, !vector, tensor<f64>) -> f64
  %own = bufferization.alloc_tensor() : tensor<f64>
  %other = bufferization.alloc_tensor() : tensor<f64>
  %last:5 = scf.for %round = %c0 to %c10 step %c1
      iter_args(%x = %x0, %r = %r0, %d = %p0, %q = %q0, %norm = %norm0)
      -> (!vector, !vector, !vector, !vector, f64) {
    %q1 = func.call @mix(%shift, %d, %zero, %q) : (f64, !vector, f64, !vector) -> !vector
    %q2 = linalg.matvec ins(%a, %d : !matrix, !vector) outs(%q1 : !vector) -> !vector
    %curve = func.call @dot(%d, %q2, %own) : (!vector, !vector, tensor<f64>) -> f64
    %alpha = arith.divf %norm, %curve : f64
    %minus = arith.negf %alpha : f64
    %x1 = func.call @mix(%alpha, %d, %one, %x) : (f64, !vector, f64, !vector) -> !vector
    %r1 = func.call @mix(%minus, %q2, %one, %r) : (f64, !vector, f64, !vector) -> !vector
    %norm1 = func.call @dot(%r1, %r1, %other) : (!vector, !vector, tensor<f64>) -> f64
    %beta = arith.divf %norm1, %norm : f64
    %d1 = func.call @mix(%one, %r1, %beta, %d) : (f64, !vector, f64, !vector) -> !vector
    scf.yield %x1, %r1, %d1, %q2, %norm1 : !vector, !vector, !vector, !vector, f64
  }
  return %last#0 : !vector
}

func.func @elementwise(%a: !matrix, %x: !dense, %y: !dense, %p: !vector, %q: !vector) -> !dense
    attributes {llvm.emit_c_interface} {
  %result = linalg.add ins(%x, %y : !dense, !dense) outs(%y : !dense) -> !dense
  return %result : !dense
}

func.func @row_sums(%a: !matrix, %x: !dense, %y: !dense, %p: !vector, %q: !vector) -> !vector
    attributes {llvm.emit_c_interface} {
  %result = linalg.reduce {arith.addf} ins(%x : !dense) outs(%p : !vector) dimensions = [1]
  return %result : !vector
}
