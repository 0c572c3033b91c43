// RUN: vyre-opt %s --split-input-file --allow-unregistered-dialect --vyre-inline-calls --verify-diagnostics | FileCheck %s

// Helpers that only programs call go; one that the host calls stays.
// CHECK-NOT: @inner
func.func private @inner(%n: i32) -> i32 {
  %square = arith.muli %n, %n : i32
  return %square : i32
}
// CHECK-NOT: @outer
func.func private @outer(%n: i32) -> i32 {
  %square = call @inner(%n) : (i32) -> i32
  %same = call @shared(%square) : (i32) -> i32
  return %same : i32
}
// CHECK: func.func private @shared
func.func private @shared(%n: i32) -> i32 { return %n : i32 }

// CHECK: func.func @host
// CHECK-NEXT: call @shared
func.func @host(%n: i32) -> i32 {
  %same = call @shared(%n) : (i32) -> i32
  return %same : i32
}

// CHECK: vyre.program @p
// CHECK-NEXT: %[[SQUARE:.*]] = arith.muli %n, %n
// CHECK-NEXT: vyre.store %[[SQUARE]]
vyre.program @p(%out: !vyre.buffer<i32, write>, %n: i32) {
  %square = func.call @outer(%n) : (i32) -> i32
  vyre.store %square, %out[%n] : !vyre.buffer<i32, write>
}

// -----

// A helper needs a body.
func.func private @external()
vyre.program @p() {
  // expected-error @below {{cannot run on a device, since @external has no body}}
  func.call @external() : () -> ()
}

// -----

// A helper must not recurse.
func.func @again() {
  // expected-error @below {{since @again calls itself}}
  call @again() : () -> ()
  return
}
vyre.program @p() { func.call @again() : () -> () }

// -----

func.func @blocks() {
  cf.br ^next
^next:
  return
}
// A helper of several blocks keeps them, in a region.
// CHECK-LABEL: vyre.program @several_blocks
// CHECK-NEXT: scf.execute_region
// CHECK-NEXT: cf.br
// CHECK: scf.yield
vyre.program @several_blocks() {
  func.call @blocks() : () -> ()
}

// -----

// A name inside an unknown op keeps its helper.
// CHECK-LABEL: func.func private @named
// CHECK: vyre.program @beside_unknown
// CHECK-NOT: func.call
// CHECK: "other.use"
func.func private @named() { return }
vyre.program @beside_unknown() { func.call @named() : () -> () }
"other.region"() ({ "other.use"() {callee = @named} : () -> () }) : () -> ()
