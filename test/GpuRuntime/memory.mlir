// RUN: mlir-opt %s %stock -o %t.mlir
// RUN: %run %t.mlir | FileCheck %s --match-full-lines
//
// The way to a real driver, with the simulator behind libcuda's symbols.
// RUN: env LD_LIBRARY_PATH=%build/unittests/libcuda VYRE_DEVICE=cuda VYRE_CHECK=0 %run %t.mlir \
// RUN:   | FileCheck %s --match-full-lines

!ints = memref<4xi32>
!halves = memref<4xf16>

module attributes {gpu.container_module} {
gpu.module @kernels {
  gpu.func @add(%to: !ints, %from: !ints) kernel {
    %i = gpu.thread_id x
    %a = memref.load %to[%i] : !ints
    %b = memref.load %from[%i] : !ints
    %sum = arith.addi %a, %b : i32
    memref.store %sum, %to[%i] : !ints
    gpu.return
  }
}

func.func @show(%values: !ints) {
  %c0 = arith.constant 0 : index
  %all = vector.load %values[%c0] : !ints, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}

// Two streams fill a buffer each, and a third waits for both.
func.func @streams(%host: !ints) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %hundred = arith.constant 100 : i32
  %left = gpu.wait async
  %a, %t0 = gpu.alloc async [%left] () : !ints
  %t1 = gpu.memcpy async [%t0] %a, %host : !ints, !ints
  %right = gpu.wait async
  %b, %t2 = gpu.alloc async [%right] () : !ints
  %t3 = gpu.memset async [%t2] %b, %hundred : !ints, i32
  %both = gpu.wait async [%t1, %t3]
  %t4 = gpu.launch_func async [%both] @kernels::@add blocks in (%c1, %c1, %c1)
      threads in (%c4, %c1, %c1) args(%a : !ints, %b : !ints)
  // An empty grid does nothing.
  %t5 = gpu.launch_func async [%t4] @kernels::@add blocks in (%c0, %c1, %c1)
      threads in (%c4, %c1, %c1) args(%a : !ints, %b : !ints)
  %t6 = gpu.memcpy async [%t5] %b, %a : !ints, !ints
  %t7 = gpu.memcpy async [%t6] %host, %b : !ints, !ints
  %t8 = gpu.dealloc async [%t7] %a : !ints
  %t9 = gpu.dealloc async [%t8] %b : !ints
  gpu.wait [%t9]
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %host = memref.alloc() : !ints
  %counting = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  vector.store %counting, %host[%c0] : !ints, vector<4xi32>
  call @streams(%host) : (!ints) -> ()
  // CHECK: ( 101, 102, 103, 104 )
  call @show(%host) : (!ints) -> ()

  // The buffer stays registered after a part of it has come and gone.
  %whole = memref.cast %host : !ints to memref<*xi32>
  %odd = memref.subview %host[1] [2] [2] : !ints to memref<2xi32, strided<[2], offset: 1>>
  %part = memref.cast %odd : memref<2xi32, strided<[2], offset: 1>> to memref<*xi32>
  gpu.host_register %part : memref<*xi32>
  gpu.host_register %whole : memref<*xi32>
  gpu.host_unregister %part : memref<*xi32>
  %shared = gpu.alloc host_shared () : !ints
  vector.store %counting, %shared[%c0] : !ints, vector<4xi32>
  gpu.launch_func @kernels::@add blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1)
      args(%shared : !ints, %host : !ints)
  gpu.host_unregister %whole : memref<*xi32>
  // CHECK-NEXT: ( 102, 104, 106, 108 )
  call @show(%shared) : (!ints) -> ()

  %halves = gpu.alloc host_shared () : !halves
  %value = arith.constant 1.5 : f16
  %t0 = gpu.wait async
  %t1 = gpu.memset async [%t0] %halves, %value : !halves, f16
  gpu.wait [%t1]
  %narrow = vector.load %halves[%c0] : !halves, vector<4xf16>
  %wide = arith.extf %narrow : vector<4xf16> to vector<4xf32>
  // CHECK-NEXT: ( 1.5, 1.5, 1.5, 1.5 )
  vector.print %wide : vector<4xf32>
  return
}
}
