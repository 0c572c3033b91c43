#sparse = #sparse_tensor.encoding<{ENCODING}>
!matrix = tensor<?x?xf64, #sparse>
!dense = tensor<?x?xf64>
!vector = tensor<?xf64>
#row = affine_map<(i) -> (i)>

func.func private @printMemrefF64(tensor<*xf64> {bufferization.access = "read"})

// Small integers, whose sums are exact in any order.
func.func @make(%rows: index, %columns: index) -> !dense {
  %empty = tensor.empty(%rows, %columns) : !dense
  %result = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
                            iterator_types = ["parallel", "parallel"]} outs(%empty : !dense) {
  ^bb0(%unused: f64):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %code = affine.apply affine_map<(i, j) -> ((i * 5 + j * 3) mod 7 - 3)>(%i, %j)
    %number = arith.index_cast %code : index to i32
    %value = arith.sitofp %number : i32 to f64
    linalg.yield %value : f64
  } -> !dense
  return %result : !dense
}

// Symmetric, with a heavy diagonal. Row i has about n / (i + 1) entries, and the last has none.
func.func @skewed(%n: index) -> !dense {
  %c1 = arith.constant 1 : index
  %empty = tensor.empty(%n, %n) : !dense
  %dense = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
                           iterator_types = ["parallel", "parallel"]} outs(%empty : !dense) {
  ^bb0(%unused: f64):
    %zero = arith.constant 0.0 : f64
    %one = arith.constant -1.0 : f64
    %heavy = arith.constant 256.0 : f64
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %i1 = arith.addi %i, %c1 : index
    %j1 = arith.addi %j, %c1 : index
    %product = arith.muli %i1, %j1 : index
    %isNear = arith.cmpi ult, %product, %n : index
    %isSame = arith.cmpi eq, %i, %j : index
    %isUsed = arith.cmpi ult, %i1, %n : index
    %isDiagonal = arith.andi %isSame, %isUsed : i1
    %other = arith.select %isNear, %one, %zero : f64
    %value = arith.select %isDiagonal, %heavy, %other : f64
    linalg.yield %value : f64
  } -> !dense
  return %dense : !dense
}

func.func private @spmv(%a: !matrix, %x: !vector, %y: !vector) -> !vector {
  %zero = arith.constant 0.0 : f64
  %cleared = linalg.fill ins(%zero : f64) outs(%y : !vector) -> !vector
  %result = linalg.matvec ins(%a, %x : !matrix, !vector) outs(%cleared : !vector) -> !vector
  return %result : !vector
}

func.func private @dot(%x: !vector, %y: !vector) -> f64 {
  %zero = arith.constant 0.0 : f64
  %empty = tensor.empty() : tensor<f64>
  %cleared = linalg.fill ins(%zero : f64) outs(%empty : tensor<f64>) -> tensor<f64>
  %sum = linalg.dot ins(%x, %y : !vector, !vector) outs(%cleared : tensor<f64>) -> tensor<f64>
  %result = tensor.extract %sum[] : tensor<f64>
  return %result : f64
}

// a * x + b * y, into y.
func.func private @mix(%a: f64, %x: !vector, %b: f64, %y: !vector) -> !vector {
  %result = linalg.generic {indexing_maps = [#row, #row], iterator_types = ["parallel"]}
      ins(%x : !vector) outs(%y : !vector) {
  ^bb0(%p: f64, %q: f64):
    %first = arith.mulf %a, %p : f64
    %second = arith.mulf %b, %q : f64
    %sum = arith.addf %first, %second : f64
    linalg.yield %sum : f64
  } -> !vector
  return %result : !vector
}

// Conjugate gradients, from x = 0.
func.func @solve(%a: !matrix, %b: !vector, %n: index) -> (!vector, i32) {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %small = arith.constant 1.0e-16 : f64
  %none = arith.constant 0 : i32
  %step = arith.constant 1 : i32
  %0 = bufferization.alloc_tensor(%n) : !vector
  %x0 = linalg.fill ins(%zero : f64) outs(%0 : !vector) -> !vector
  %r0 = bufferization.alloc_tensor() copy(%b) : !vector
  %p0 = bufferization.alloc_tensor() copy(%b) : !vector
  %q0 = bufferization.alloc_tensor(%n) : !vector
  %norm0 = call @dot(%b, %b) : (!vector, !vector) -> f64
  %last:6 = scf.while (%x = %x0, %r = %r0, %p = %p0, %q = %q0, %norm = %norm0, %k = %none)
      : (!vector, !vector, !vector, !vector, f64, i32) -> (!vector, !vector, !vector, !vector, f64, i32) {
    %again = arith.cmpf ogt, %norm, %small : f64
    scf.condition(%again) %x, %r, %p, %q, %norm, %k : !vector, !vector, !vector, !vector, f64, i32
  } do {
  ^bb0(%x: !vector, %r: !vector, %p: !vector, %q: !vector, %norm: f64, %k: i32):
    %q1 = func.call @spmv(%a, %p, %q) : (!matrix, !vector, !vector) -> !vector
    %curve = func.call @dot(%p, %q1) : (!vector, !vector) -> f64
    %alpha = arith.divf %norm, %curve : f64
    %minus = arith.negf %alpha : f64
    %x1 = func.call @mix(%alpha, %p, %one, %x) : (f64, !vector, f64, !vector) -> !vector
    %r1 = func.call @mix(%minus, %q1, %one, %r) : (f64, !vector, f64, !vector) -> !vector
    %norm1 = func.call @dot(%r1, %r1) : (!vector, !vector) -> f64
    %beta = arith.divf %norm1, %norm : f64
    %p1 = func.call @mix(%one, %r1, %beta, %p) : (f64, !vector, f64, !vector) -> !vector
    %k1 = arith.addi %k, %step : i32
    scf.yield %x1, %r1, %p1, %q1, %norm1, %k1 : !vector, !vector, !vector, !vector, f64, i32
  }
  return %last#0, %last#5 : !vector, i32
}

func.func @spmm(%a: !matrix, %b: !dense, %c: !dense) -> !dense {
  %result = linalg.matmul ins(%a, %b : !matrix, !dense) outs(%c : !dense) -> !dense
  return %result : !dense
}

func.func @sddmm(%s: !matrix, %a: !dense, %b: !dense, %c: !dense) -> !dense {
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (i, k)>,
                       affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%s, %a, %b : !matrix, !dense, !dense) outs(%c : !dense) {
  ^bb0(%sample: f64, %p: f64, %q: f64, %sum: f64):
    %product = arith.mulf %p, %q : f64
    %term = arith.mulf %sample, %product : f64
    %next = arith.addf %sum, %term : f64
    linalg.yield %next : f64
  } -> !dense
  return %result : !dense
}

func.func @rowSums(%m: !dense, %n: index) -> !vector {
  %zero = arith.constant 0.0 : f64
  %empty = tensor.empty(%n) : !vector
  %cleared = linalg.fill ins(%zero : f64) outs(%empty : !vector) -> !vector
  %sums = linalg.reduce {arith.addf} ins(%m : !dense) outs(%cleared : !vector) dimensions = [1]
  return %sums : !vector
}

func.func @show(%m: !dense) {
  %any = tensor.cast %m : !dense to tensor<*xf64>
  call @printMemrefF64(%any) : (tensor<*xf64>) -> ()
  return
}

func.func @main() {
  %n = arith.constant 200 : index
  %width = arith.constant 37 : index
  %full = call @skewed(%n) : (index) -> !dense
  %a = sparse_tensor.convert %full : !dense to !matrix
  %thin = call @make(%n, %width) : (index, index) -> !dense
  %x = call @rowSums(%thin, %n) : (!dense, index) -> !vector
  %y = bufferization.alloc_tensor(%n) : !vector
  %b = call @spmv(%a, %x, %y) : (!matrix, !vector, !vector) -> !vector
  %anyB = tensor.cast %b : !vector to tensor<*xf64>
  call @printMemrefF64(%anyB) : (tensor<*xf64>) -> ()

  %start = call @make(%n, %width) : (index, index) -> !dense
  %product = call @spmm(%a, %thin, %start) : (!matrix, !dense, !dense) -> !dense
  call @show(%product) : (!dense) -> ()
  %square = call @make(%n, %n) : (index, index) -> !dense
  %sampled = call @sddmm(%a, %thin, %product, %square) : (!matrix, !dense, !dense, !dense) -> !dense
  call @show(%sampled) : (!dense) -> ()

  // The solution is x again, but for the empty last row.
  %solution, %rounds = call @solve(%a, %b, %n) : (!matrix, !vector, index) -> (!vector, i32)
  %rounded = linalg.generic {indexing_maps = [#row], iterator_types = ["parallel"]} outs(%solution : !vector) {
  ^bb0(%value: f64):
    %whole = math.round %value : f64
    %size = math.absf %whole : f64
    linalg.yield %size : f64
  } -> !vector
  %anyX = tensor.cast %rounded : !vector to tensor<*xf64>
  call @printMemrefF64(%anyX) : (tensor<*xf64>) -> ()
  vector.print %rounds : i32
  return
}
