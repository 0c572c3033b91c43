// RUN: vyre-opt %s --vyre-offload --split-input-file --verify-diagnostics | FileCheck %s

// A loop that stays leaves no trace, and keeps its kind.
// CHECK-LABEL: func.func @external
// CHECK-NEXT: scf.forall
// CHECK-NEXT: func.call @log
func.func private @log(memref<?xf32>, index)
func.func @external(%m: memref<?xf32>, %n: index) {
  // expected-remark @below {{the loop stays on the host: 'func.call' op cannot run on a device, since @log has no body}}
  scf.forall (%i) in (%n) {
    // expected-note @below {{that is here}}
    func.call @log(%m, %i) : (memref<?xf32>, index) -> ()
  }
  return
}

// -----

// Its inner loops launch, so it becomes sequential.
// CHECK-LABEL: func.func @outer
// CHECK-NOT: scf.forall
// CHECK: scf.for
// CHECK: vyre.offload @outer_loop
// CHECK: vector.print
func.func @outer(%m: memref<4x?xindex>, %n: index) {
  // expected-remark @below {{'vector.print' op}}
  scf.forall (%i) in (4) {
    scf.forall (%j) in (%n) {
      memref.store %j, %m[%i, %j] : memref<4x?xindex>
    }
    // expected-note @below {{that is here}}
    vector.print %i : index
  }
  return
}

// -----

func.func @complex(%m: memref<4xcomplex<f32>>, %n: memref<4xcomplex<f32>>) {
  // expected-remark @below {{takes 'memref<4xcomplex<f32>>' from outside the loop, which no program can}}
  scf.forall (%i) in (4) {
    // expected-note @below {{that is here}}
    %value = memref.load %m[%i] : memref<4xcomplex<f32>>
    memref.store %value, %n[%i] : memref<4xcomplex<f32>>
  }
  return
}

// -----

func.func @growing(%m: memref<4xf32>) {
  // expected-remark @below {{'memref.alloc' op has no fixed size}}
  scf.forall (%i) in (4) {
    // expected-note @below {{that is here}}
    %own = memref.alloc(%i) : memref<?xf32>
    memref.dealloc %own : memref<?xf32>
  }
  return
}

// -----

func.func @large(%m: memref<4xf32>) {
  // expected-remark @below {{private memory}}
  scf.forall (%i) in (4) {
    %own = memref.alloca() : memref<100000xf32>
    %value = memref.load %own[%i] : memref<100000xf32>
    memref.store %value, %m[%i] : memref<4xf32>
  }
  return
}

// -----

func.func @tensors(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-remark @below {{works on tensors; bufferize it first}}
  %result = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {}
  }
  return %result : tensor<4xf32>
}

// -----

func.func @enclosed(%m: memref<4xindex>) {
  omp.parallel {
    // expected-remark @below {{the loop stays as it is: it stands in 'omp.parallel'}}
    scf.forall (%i) in (4) {
      memref.store %i, %m[%i] : memref<4xindex>
    }
    omp.terminator
  }
  return
}

// -----

// A sequential loop that fills an array keeps the loop around it on the host.
// CHECK-LABEL: func.func @serial
// CHECK: scf.for
// CHECK: vyre.device.sync write(%arg0
// CHECK-NEXT: scf.for
// CHECK: vyre.offload
func.func @serial(%m: memref<?xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %round = %c0 to %n step %c1 {
    scf.for %i = %c0 to %n step %c1 {
      memref.store %round, %m[%i] : memref<?xindex>
    }
    scf.forall (%i) in (%n) {
      memref.store %i, %m[%i] : memref<?xindex>
    }
  }
  return
}
