// RUN: vyre-opt %s --split-input-file --vyre-embed-programs=cpu=none --verify-diagnostics

func.func @f() {
  // expected-error @below {{expected @missing to be a 'vyre.program' or 'vyre.primitive'}}
  vyre.launch @missing()
  return
}

// -----

// expected-note @below {{the program is here}}
vyre.program @p(%n: i32) {}
func.func @f() {
  // expected-error @below {{lacks the argument 'n'}}
  vyre.launch @p()
  return
}

// -----

// expected-note @below {{the program is here}}
vyre.program @p(%m: i32, %n: i32) {}
func.func @f() {
  // expected-error @below {{lacks the arguments 'm', 'n'}}
  vyre.launch @p()
  return
}

// -----

// expected-note @below {{the program is here}}
vyre.program @p(%out: !vyre.buffer<4 x i32, write>) {}
func.func @f(%short: memref<3xi32>) {
  // expected-error @below {{expected argument 'out' to suit '!vyre.buffer<4 x i32, write>', found 'memref<3xi32>'}}
  vyre.launch @p(out = %short : memref<3xi32>)
  return
}

// -----

// expected-note @below {{the program is here}}
vyre.primitive @scan
func.func @f(%n: i32) {
  // expected-error @below {{has the unknown argument 'n'; @scan takes values, sums, total}}
  vyre.launch @scan(n = %n : i32)
  return
}

// -----

vyre.program @p(%n: i32) {}
func.func @f(%n: i32) {
  // expected-error @below {{has two arguments named 'n'}}
  vyre.launch @p(n = %n : i32, n = %n : i32)
  return
}

// -----

vyre.program @p() {}
func.func @f(%n: i32) {
  // expected-error @below {{expected a size on at most 3 axes, found 4}}
  vyre.launch @p() grid(%n, %n, %n, %n)
  return
}

// -----

func.func @f(%gaps: memref<4xi32, strided<[2]>>, %kept: !vyre.handle<i32>) {
  // expected-error @below {{must be a contiguous memref of rank 1}}
  vyre.device.upload %gaps to %kept : memref<4xi32, strided<[2]>>, !vyre.handle<i32>
  return
}

// -----

func.func @f(%floats: memref<4xf32>, %kept: !vyre.handle<i32>) {
  // expected-error @below {{the memref and the handle have the same element type}}
  vyre.device.upload %floats to %kept : memref<4xf32>, !vyre.handle<i32>
  return
}

// -----

// expected-error @below {{expected a primitive among}}
vyre.primitive @dfs

// -----

// expected-error @below {{'scan' has no setting 'speed'}}
vyre.primitive @scan set {speed = 11}

// -----

// expected-error @below {{expected an integer or a string for the setting 'pull'}}
vyre.primitive @bfs set {pull = 0.5}

// -----

// expected-note @below {{the program is here}}
vyre.program @p() {
  // expected-error @below {{belongs to host code, not to a program}}
  vyre.launch @p()
}

// -----

func.func @id() -> i32 {
  %id = vyre.global_id
  return %id : i32
}
// expected-error @below {{is host code, but holds or calls code for a device}}
func.func @f() {
  // expected-note @below {{that is here}}
  %id = call @id() : () -> i32
  return
}

// -----

// expected-error @below {{is host code, but holds or calls code for a device}}
func.func @recursive() {
  // expected-note @below {{that is here}}
  %id = vyre.global_id
  call @recursive() : () -> ()
  return
}

// -----

// expected-error @below {{is host code, but holds or calls code for a device}}
func.func @ping() {
  // expected-note @below {{that is here}}
  %id = vyre.global_id
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}

// -----

func.func private @helper() {
  %id = vyre.global_id
  return
}
llvm.func @main() {
  // expected-error @below {{calls code for a device, but is in no program or 'func.func'}}
  func.call @helper() : () -> ()
  llvm.return
}

// -----

// expected-error @below {{a helper must be private, and hold no host op}}
func.func private @main(%kept: !vyre.handle<i32>) {
  // expected-note @below {{that is here}}
  %id = vyre.global_id
  vyre.device.free %kept : !vyre.handle<i32>
  return
}

// -----

vyre.program @p(%n: i32) {}
func.func @f(%n: i32) {
  // expected-error @below {{expected an argument as 'name = %value : type'}}
  vyre.launch @p(%n : i32)
  return
}

// -----

module {
  module @inner {
    func.func @f(%kept: !vyre.handle<i32>) {
      // expected-error @below {{not in a nested one}}
      vyre.device.free %kept : !vyre.handle<i32>
      return
    }
  }
}

// -----

// expected-error @below {{has the name of a function that host ops call}}
func.func private @vyreBufferDestroy(!vyre.handle<i32>)
func.func @f(%kept: !vyre.handle<i32>) {
  vyre.device.free %kept : !vyre.handle<i32>
  return
}

// -----

// expected-note @below {{the global is here}}
memref.global constant @fixed : memref<4xi32> = dense<0>
vyre.program @p(%in: !vyre.buffer<i32, read>, %out: !vyre.buffer<i32, write>) {}
func.func @f() {
  %fixed = memref.get_global @fixed : memref<4xi32>
  %view = memref.cast %fixed : memref<4xi32> to memref<?xi32>
  // expected-error @below {{may write argument 'out', which is a constant global; pass a copy}}
  vyre.launch @p(out = %view : memref<?xi32>, in = %fixed : memref<4xi32>)
  return
}

// -----

// expected-note @below {{the global is here}}
memref.global constant @fixed : memref<4xi32> = dense<0>
func.func @f(%kept: !vyre.handle<i32>) {
  %fixed = memref.get_global @fixed : memref<4xi32>
  // expected-error @below {{may write its memref, which is a constant global}}
  vyre.device.download %kept to %fixed : !vyre.handle<i32>, memref<4xi32>
  return
}

// -----

// It gets there through a result, a branch, a select and an argument.
vyre.program @p(%out: !vyre.buffer<i32, write>) {}
// expected-note @below {{the global is here}}
memref.global constant @fixed : memref<4xi32> = dense<0>
func.func private @get() -> memref<4xi32> {
  %fixed = memref.get_global @fixed : memref<4xi32>
  return %fixed : memref<4xi32>
}
func.func private @fill(%out: memref<4xi32>) {
  // expected-error @below {{may write argument 'out', which is a constant global}}
  vyre.launch @p(out = %out : memref<4xi32>)
  return
}
func.func @f(%first: i1, %own: memref<4xi32>) {
  %fixed = call @get() : () -> memref<4xi32>
  %either = scf.if %first -> memref<4xi32> {
    scf.yield %fixed : memref<4xi32>
  } else {
    scf.yield %own : memref<4xi32>
  }
  %chosen = arith.select %first, %own, %either : memref<4xi32>
  call @fill(%chosen) : (memref<4xi32>) -> ()
  return
}

// -----

// An unused caller does not make a public function a helper.
// expected-error @below {{is host code, but holds or calls code for a device}}
func.func @exported() -> i32 {
  // expected-note @below {{that is here}}
  %id = vyre.global_id
  return %id : i32
}
func.func private @unused() {
  call @exported() : () -> i32
  return
}

// -----

// An empty one cannot be written.
memref.global constant @none : memref<0xi32> = dense<>
func.func @f(%kept: !vyre.handle<i32>) {
  %none = memref.get_global @none : memref<0xi32>
  vyre.device.download %kept to %none : !vyre.handle<i32>, memref<0xi32>
  return
}
