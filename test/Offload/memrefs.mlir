// Views, temporary memory, atomics and vectors give what upstream's serial lowering does.
// Its maths needs libdevice, which comes with the CUDA Toolkit.
// REQUIRES: ptxas
// RUN: %agree %s | FileCheck %s --implicit-check-not=remark --implicit-check-not=warning

!strided = memref<?x?xi32, strided<[?, ?], offset: ?>>

memref.global "private" constant @primes : memref<4xindex> = dense<[2, 3, 5, 7]>

func.func private @printMemrefI32(memref<*xi32>)
func.func private @printMemrefF32(memref<*xf32>)

func.func private @prime(%i: index) -> index {
  %primes = memref.get_global @primes : memref<4xindex>
  %prime = memref.load %primes[%i] : memref<4xindex>
  return %prime : index
}

func.func @number(%m: !strided) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : !strided
  %columns = memref.dim %m, %c1 : !strided
  scf.forall (%i, %j) in (%rows, %columns) {
    %first = arith.muli %i, %columns : index
    %place = arith.addi %first, %j : index
    %value = arith.index_cast %place : index to i32
    memref.store %value, %m[%i, %j] : !strided
  }
  return
}

func.func @views() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<4x6xi32>
  %any = memref.cast %m : memref<4x6xi32> to memref<*xi32>
  %whole = memref.cast %m : memref<4x6xi32> to !strided
  call @number(%whole) : (!strided) -> ()
  // Backwards on both axes, with gaps that must keep their values.
  %back = memref.subview %m[3, 4] [2, 3] [-2, -2]
      : memref<4x6xi32> to memref<2x3xi32, strided<[-12, -2], offset: 22>>
  %cast = memref.cast %back : memref<2x3xi32, strided<[-12, -2], offset: 22>> to !strided
  call @number(%cast) : (!strided) -> ()
  // CHECK: [5, 7, 4, 9, 3, 11],
  // CHECK: [2, 19, 1, 21, 0, 23]]
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()

  // Two views of one memref that interleave share an argument.
  %even = memref.subview %m[0, 0] [4, 3] [1, 2] : memref<4x6xi32> to memref<4x3xi32, strided<[6, 2]>>
  %odd = memref.subview %m[0, 1] [4, 3] [1, 2]
      : memref<4x6xi32> to memref<4x3xi32, strided<[6, 2], offset: 1>>
  scf.forall (%i, %j) in (4, 3) {
    %value = memref.load %odd[%i, %j] : memref<4x3xi32, strided<[6, 2], offset: 1>>
    memref.store %value, %even[%i, %j] : memref<4x3xi32, strided<[6, 2]>>
  }
  // CHECK: [7, 7, 9, 9, 11, 11],
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()

  // Views that are made in the loop, and a copy through memory of the item's own.
  call @number(%whole) : (!strided) -> ()
  scf.forall (%i) in (4) {
    %row = memref.subview %m[%i, 0] [1, 6] [1, 1] : memref<4x6xi32> to memref<6xi32, strided<[1], offset: ?>>
    %tile = memref.expand_shape %row [[0, 1]] output_shape [2, 3]
        : memref<6xi32, strided<[1], offset: ?>> into memref<2x3xi32, strided<[3, 1], offset: ?>>
    %turned = memref.transpose %tile (a, b) -> (b, a)
        : memref<2x3xi32, strided<[3, 1], offset: ?>> to memref<3x2xi32, strided<[1, 3], offset: ?>>
    %own = memref.alloca() : memref<3x2xi32>
    memref.copy %turned, %own : memref<3x2xi32, strided<[1, 3], offset: ?>> to memref<3x2xi32>
    %flat = memref.collapse_shape %own [[0, 1]] : memref<3x2xi32> into memref<6xi32>
    memref.copy %flat, %row : memref<6xi32> to memref<6xi32, strided<[1], offset: ?>>
  }
  // CHECK: [6, 9, 7, 10, 8, 11],
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  memref.dealloc %m : memref<4x6xi32>
  return
}

func.func @elements(%yes: i1, %narrow: i5) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %places = memref.alloc() : memref<4xindex>
  %flags = memref.alloc() : memref<4xi1>
  scf.forall (%i) in (4) {
    %prime = func.call @prime(%i) : (index) -> index
    %shift = arith.index_cast %narrow : i5 to index
    %place = arith.addi %prime, %shift : index
    memref.store %place, %places[%i] : memref<4xindex>
    %isLarge = arith.cmpi ugt, %prime, %c3 : index
    %flag = arith.xori %isLarge, %yes : i1
    memref.store %flag, %flags[%i] : memref<4xi1>
  }
  %place = memref.load %places[%c0] : memref<4xindex>
  %signed = arith.index_cast %place : index to i64
  %first = memref.load %flags[%c1] : memref<4xi1>
  %last = memref.load %flags[%c3] : memref<4xi1>
  // CHECK: -7
  // CHECK-NEXT: 1
  // CHECK-NEXT: 0
  vector.print %signed : i64
  vector.print %first : i1
  vector.print %last : i1
  return
}

func.func @atomics() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %real = arith.constant 1.0 : f32
  %counts = memref.alloc() : memref<3xi32>
  %reals = memref.alloc() : memref<3xf32>
  %next = memref.alloc() : memref<i32>
  %slots = memref.alloc() : memref<20xi32>
  memref.store %zero, %next[] : memref<i32>
  scf.forall (%i) in (3) {
    memref.store %zero, %counts[%i] : memref<3xi32>
    memref.store %real, %reals[%i] : memref<3xf32>
  }
  scf.forall (%i) in (20) {
    %bin = arith.remui %i, %c3 : index
    %number = arith.index_cast %i : index to i32
    %value = arith.sitofp %number : i32 to f32
    %0 = memref.atomic_rmw addi %one, %counts[%bin] : (i32, memref<3xi32>) -> i32
    %2 = memref.atomic_rmw maxnumf %value, %reals[%c1] : (f32, memref<3xf32>) -> f32
    %3 = memref.atomic_rmw addf %value, %reals[%c2] : (f32, memref<3xf32>) -> f32
    %slot = memref.atomic_rmw addi %one, %next[] : (i32, memref<i32>) -> i32
    %place = arith.index_cast %slot : i32 to index
    memref.store %slot, %slots[%place] : memref<20xi32>
  }
  %a = memref.cast %counts : memref<3xi32> to memref<*xi32>
  %b = memref.cast %reals : memref<3xf32> to memref<*xf32>
  %c = memref.cast %slots : memref<20xi32> to memref<*xi32>
  // CHECK: [7, 7, 6]
  // CHECK: [1, 19, 191]
  // CHECK: 17, 18, 19]
  call @printMemrefI32(%a) : (memref<*xi32>) -> ()
  call @printMemrefF32(%b) : (memref<*xf32>) -> ()
  call @printMemrefI32(%c) : (memref<*xi32>) -> ()
  return
}

func.func @vectors(%scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %pad = arith.constant -1.0 : f32
  %ramp = arith.constant dense<[0.0, 1.0, 2.0, 3.0]> : vector<4xf32>
  %turn = arith.constant dense<[3, 2, 1, 0]> : vector<4xi32>
  %scales = vector.broadcast %scale : f32 to vector<4xf32>
  %x = memref.alloc() : memref<10xf32>
  %y = memref.alloc() : memref<3xvector<4xf32>>
  %z = memref.alloc() : memref<12xf16>
  scf.parallel (%i) = (%c0) to (%c10) step (%c4) {
    %number = arith.index_cast %i : index to i32
    %first = arith.sitofp %number : i32 to f32
    %firsts = vector.broadcast %first : f32 to vector<4xf32>
    %values = vector.fma %ramp, %scales, %firsts : vector<4xf32>
    %left = arith.subi %c10, %i : index
    %mask = vector.create_mask %left : vector<4xi1>
    vector.maskedstore %x[%i], %mask, %values : memref<10xf32>, vector<4xi1>, vector<4xf32>
  }
  scf.parallel (%i) = (%c0) to (%c10) step (%c4) {
    %values = vector.transfer_read %x[%i], %pad : memref<10xf32>, vector<4xf32>
    %mask = vector.create_mask %i : vector<4xi1>
    %turned = vector.gather %x[%c1][%turn], %mask, %ramp
        : memref<10xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %sum = arith.addf %values, %turned : vector<4xf32>
    %row = arith.divui %i, %c4 : index
    memref.store %sum, %y[%row] : memref<3xvector<4xf32>>
    %grown = math.exp2 %values : vector<4xf32>
    %halves = arith.truncf %grown : vector<4xf32> to vector<4xf16>
    vector.store %halves, %z[%i] : memref<12xf16>, vector<4xf16>
  }
  %c2 = arith.constant 2 : index
  %last = memref.load %y[%c2] : memref<3xvector<4xf32>>
  // CHECK: ( 12, 16, 3, 1 )
  vector.print %last : vector<4xf32>
  %halves = vector.load %z[%c0] : memref<12xf16>, vector<12xf16>
  %singles = arith.extf %halves : vector<12xf16> to vector<12xf32>
  // CHECK-NEXT: ( 1, 4, 16, 64, 16, 64, 256, 1024, 256, 1024, 0.5, 0.5 )
  vector.print %singles : vector<12xf32>
  return
}

func.func @main() {
  %yes = arith.constant true
  %narrow = arith.constant -9 : i5
  %scale = arith.constant 2.0 : f32
  call @views() : () -> ()
  call @elements(%yes, %narrow) : (i1, i5) -> ()
  call @atomics() : () -> ()
  call @vectors(%scale) : (f32) -> ()
  return
}
