// Each kind of parallel loop gives what upstream's serial lowering does.
// RUN: %agree %s | FileCheck %s --implicit-check-not=remark --implicit-check-not=warning
// RUN: FileCheck %s --check-prefix=IR --input-file=%t.offloaded.mlir \
// RUN:   --implicit-check-not=scf.parallel --implicit-check-not=scf.forall --implicit-check-not=affine.parallel

// IR-COUNT-11: vyre.offload
// IR-NOT: vyre.offload

func.func private @printMemrefI64(memref<*xi64>)

func.func @show(%m: memref<?x?xi64>) {
  %any = memref.cast %m : memref<?x?xi64> to memref<*xi64>
  call @printMemrefI64(%any) : (memref<*xi64>) -> ()
  return
}

func.func private @code(%i: index, %j: index) -> i64 {
  %c100 = arith.constant 100 : index
  %high = arith.muli %i, %c100 : index
  %sum = arith.addi %high, %j : index
  %wide = arith.index_cast %sum : index to i64
  return %wide : i64
}

// Bounds below zero, and steps that do not divide the range.
func.func @steps(%m: memref<?x?xi64>, %from: index, %to: index, %step: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi64>
  scf.parallel (%i, %j) = (%c1, %from) to (%rows, %to) step (%c2, %step) {
    %column = arith.subi %j, %from : index
    %code = func.call @code(%i, %j) : (index, index) -> i64
    memref.store %code, %m[%i, %column] : memref<?x?xi64>
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %below = arith.constant -3 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %m = memref.alloc(%c4, %c7) : memref<?x?xi64>
  scf.forall (%i, %j) in (4, %c7) {
    memref.store %zero, %m[%i, %j] : memref<?x?xi64>
  }
  call @steps(%m, %below, %c4, %c3) : (memref<?x?xi64>, index, index, index) -> ()
  call @steps(%m, %c4, %below, %c3) : (memref<?x?xi64>, index, index, index) -> ()
  // CHECK: [97, 0, 0, 100, 0, 0, 103],
  // CHECK: [297, 0, 0, 300, 0, 0, 303]]
  call @show(%m) : (memref<?x?xi64>) -> ()

  // A nest with a load between its levels is one range of items.
  %bias = memref.alloc() : memref<4xi64>
  affine.parallel (%i) = (0) to (4) {
    %value = func.call @code(%c0, %i) : (index, index) -> i64
    affine.store %value, %bias[3 - %i] : memref<4xi64>
  }
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    %b = memref.load %bias[%i] : memref<4xi64>
    scf.parallel (%j) = (%c0) to (%c7) step (%c1) {
      %old = memref.load %m[%i, %j] : memref<?x?xi64>
      %new = arith.addi %old, %b : i64
      memref.store %new, %m[%i, %j] : memref<?x?xi64>
    }
  }
  // CHECK: [99, 2, 2, 102, 2, 2, 105],
  call @show(%m) : (memref<?x?xi64>) -> ()

  // A triangle, with an inner reduction.
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    %sum = scf.parallel (%j) = (%i) to (%c7) step (%c1) init (%one) -> i64 {
      %value = memref.load %m[%i, %j] : memref<?x?xi64>
      scf.reduce(%value : i64) {
      ^bb0(%a: i64, %b: i64):
        %c = arith.addi %a, %b : i64
        scf.reduce.return %c : i64
      }
    }
    memref.store %sum, %bias[%i] : memref<4xi64>
  }
  %both, %bits = affine.parallel (%i) = (0) to (4) reduce ("addi", "ori") -> (i64, i64) {
    %value = affine.load %bias[%i] : memref<4xi64>
    affine.yield %value, %value : i64, i64
  }
  // CHECK: 848
  // CHECK-NEXT: 734
  vector.print %both : i64
  vector.print %bits : i64

  // Kinds that no device has, over more rounds than there are parts.
  %many = arith.constant 10007 : index
  %nan = arith.constant 0x7FC00000 : f32
  %product, %largest = scf.parallel (%i, %j) = (%c0, %c0) to (%many, %c3) step (%c1, %c1)
      init (%one, %nan) -> (i64, f32) {
    %code = func.call @code(%i, %j) : (index, index) -> i64
    %odd = arith.ori %code, %one : i64
    %real = arith.sitofp %code : i64 to f32
    scf.reduce(%odd, %real : i64, f32) {
    ^bb0(%a: i64, %b: i64):
      %c = arith.muli %a, %b : i64
      scf.reduce.return %c : i64
    }, {
    ^bb0(%a: f32, %b: f32):
      %c = arith.maxnumf %a, %b : f32
      scf.reduce.return %c : f32
    }
  }
  vector.print %product : i64
  // CHECK: 1.0006e+06
  vector.print %largest : f32

  // Bits and indexes reduce too, and no round leaves the start.
  %true = arith.constant true
  %all, %count = scf.parallel (%i) = (%c0) to (%c7) step (%c1) init (%true, %c3) -> (i1, index) {
    %small = arith.cmpi ult, %i, %c4 : index
    scf.reduce(%small, %i : i1, index) {
    ^bb0(%a: i1, %b: i1):
      %c = arith.andi %a, %b : i1
      scf.reduce.return %c : i1
    }, {
    ^bb0(%a: index, %b: index):
      %c = arith.addi %a, %b : index
      scf.reduce.return %c : index
    }
  }
  %start = scf.parallel (%i) = (%count) to (%c7) step (%c1) init (%c4) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %c = arith.muli %a, %b : index
      scf.reduce.return %c : index
    }
  }
  // CHECK-NEXT: 0
  // CHECK-NEXT: 24
  // CHECK-NEXT: 4
  vector.print %all : i1
  vector.print %count : index
  vector.print %start : index

  // Tiles, with an inner loop that is cut off at the end.
  scf.forall (%tile) in (6) {
    %i, %part = affine.delinearize_index %tile into (2, 3) : index, index
    %first = affine.apply affine_map<(d) -> (3 * d)>(%part)
    %end = affine.min affine_map<(d) -> (3 * d + 3, 7)>(%part)
    scf.for %j = %first to %end step %c1 {
      %code = func.call @code(%tile, %j) : (index, index) -> i64
      memref.store %code, %m[%i, %j] : memref<?x?xi64>
    }
  }
  // CHECK: [300, 301, 302, 403, 404, 405, 506],
  call @show(%m) : (memref<?x?xi64>) -> ()

  // What `linalg.reduce` becomes.
  %total = memref.alloca() : memref<i64>
  memref.store %one, %total[] : memref<i64>
  scf.for %i = %c0 to %c4 step %c1 {
    scf.for %j = %c0 to %c7 step %c1 {
      %value = memref.load %m[%i, %j] : memref<?x?xi64>
      %old = memref.load %total[] : memref<i64>
      %new = arith.addi %value, %old : i64
      memref.store %new, %total[] : memref<i64>
    }
  }
  %result = memref.load %total[] : memref<i64>
  // CHECK: 4050
  vector.print %result : i64
  return
}
