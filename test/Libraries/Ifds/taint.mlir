// RUN: vyre-opt %s --vyre-taint="source=input sink=run sanitizer=check device=cpu" --verify-diagnostics -o /dev/null
// RUN: vyre-taint %s --source input --sink run --sanitizer check --solve --device sim | FileCheck %s

func.func private @input() -> i32
func.func private @check(i32) -> i32
func.func private @run(i32)

// expected-note @below {{taints parameter 2}}
func.func private @put(%to: memref<4xi32>, %value: i32) {
  %zero = arith.constant 0 : index
  // expected-note @below {{taints memory from}}
  memref.store %value, %to[%zero] : memref<4xi32>
  return
}

func.func @main(%n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %clean = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  // expected-note @below {{taints (temporary)}}
  %x = call @input() : () -> i32
  // expected-note @below {{taints (temporary)}}
  // expected-note @below {{taints memory from}}
  call @put(%a, %x) : (memref<4xi32>, i32) -> ()
  call @put(%b, %clean) : (memref<4xi32>, i32) -> ()
  %last:2 = scf.for %i = %zero to %n step %one iter_args(%p = %clean, %q = %clean) -> (i32, i32) {
    // expected-note @below {{taints (temporary)}}
    %fromA = memref.load %a[%i] : memref<4xi32>
    %fromB = memref.load %b[%i] : memref<4xi32>
    // expected-note @below {{taints (temporary)}}
    scf.yield %fromA, %fromB : i32, i32
  }
  // CHECK: taint.mlir:[[@LINE+2]]: tainted data reaches run
  // expected-warning @below {{tainted data reaches 'run'}}
  call @run(%last#0) : (i32) -> ()
  call @run(%last#1) : (i32) -> ()
  %checked = call @check(%x) : (i32) -> i32
  call @run(%checked) : (i32) -> ()
  return
}
// CHECK: sinks 3, reached 1
