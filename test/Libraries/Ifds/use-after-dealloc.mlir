// REQUIRES: build
// RUN: use-after-dealloc %s 2>&1 | FileCheck %s --implicit-check-not=warning:

func.func private @same(%buffer: memref<4xf32>) -> memref<4xf32> {
  return %buffer : memref<4xf32>
}

func.func private @release(%buffer: memref<4xf32>) {
  memref.dealloc %buffer : memref<4xf32>
  return
}

// Both buffers go through `same`, and only one has been freed.
func.func @callers(%i: index) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  call @release(%a) : (memref<4xf32>) -> ()
  %freed = call @same(%a) : (memref<4xf32>) -> memref<4xf32>
  %live = call @same(%b) : (memref<4xf32>) -> memref<4xf32>
  %0 = memref.load %live[%i] : memref<4xf32>
  // CHECK: :[[@LINE+6]]:{{.*}} warning: use after dealloc
  // CHECK: :9:{{.*}} note: starts at argument 0
  // CHECK: :17:{{.*}} note: reaches the result of memref.alloc
  // CHECK: :18:{{.*}} note: reaches argument 0
  // CHECK: :5:{{.*}} note: reaches (result)
  // CHECK: :18:{{.*}} note: reaches the result of func.call
  %1 = memref.load %freed[%i] : memref<4xf32>
  return
}

func.func @loops(%n: index, %stop: i1) {
  %one = arith.constant 1 : index
  %outer = memref.alloc() : memref<4xf32>
  %view = memref.cast %outer : memref<4xf32> to memref<?xf32>
  scf.for %i = %one to %n step %one {
    %inner = memref.alloc() : memref<4xf32>
    %0 = memref.load %inner[%i] : memref<4xf32>
    memref.dealloc %inner : memref<4xf32>
    // CHECK: :[[@LINE+1]]:{{.*}} warning: use after dealloc
    %1 = memref.load %view[%i] : memref<?xf32>
    scf.if %stop {
      // CHECK: :[[@LINE+1]]:{{.*}} warning: use after dealloc
      memref.dealloc %outer : memref<4xf32>
    }
  }
  return
}

func.func @branches(%i: index, %stop: i1) {
  %a = memref.alloc() : memref<4xf32>
  cf.cond_br %stop, ^free, ^use
^free:
  memref.dealloc %a : memref<4xf32>
  return
^use:
  %0 = memref.load %a[%i] : memref<4xf32>
  return
}

func.func @swaps(%n: index, %given: memref<4xf32>, %other: memref<4xf32>) {
  %last = scf.for %i = %n to %n step %n iter_args(%old = %given) -> memref<4xf32> {
    %new = memref.alloc() : memref<4xf32>
    memref.copy %old, %new : memref<4xf32> to memref<4xf32>
    memref.dealloc %old : memref<4xf32>
    scf.yield %new : memref<4xf32>
  }
  memref.dealloc %last : memref<4xf32>
  memref.dealloc %other : memref<4xf32>
  return
}
