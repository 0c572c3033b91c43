// RUN: vyre-opt %s --vyre-embed-programs --allow-unregistered-dialect | FileCheck %s --implicit-check-not='{{^ *(%.* = )?vyre\.}}' --implicit-check-not=@outer

// A module with nothing of Vyre's stays as it is, with a warning.
// RUN: echo 'func.func private @f()' | vyre-opt --vyre-embed-programs 2>&1 | FileCheck %s --check-prefix=NONE --implicit-check-not=llvm.
// NONE: warning: found no 'vyre.program' to embed
// NONE: func.func private @f()

// Programs become one artifact, and their helpers go.
// CHECK-DAG: llvm.mlir.global private constant @vyre_artifact
// CHECK-DAG: llvm.func @vyreLaunchEmbedded
vyre.program @p(%data: !vyre.buffer<i32, read>) { func.call @outer() : () -> () }

func.func @outer() {
  call @inner() : () -> ()
  return
}
func.func @inner() {
  vyre.trap "reached"
  return
}

// An inliner may have taken all its calls.
func.func @outer_of_none(%data: !vyre.buffer<i32, read>) { return }

// An unknown op with one region might be a symbol table.
// CHECK-LABEL: func.func private @named
// CHECK: "other.region"
func.func private @named() { return }
vyre.program @q() { func.call @named() : () -> () }
func.func @opaque() {
  "other.region"() ({ "other.use"() {callee = @named} : () -> () }) : () -> ()
  return
}

// A launch becomes a call, and the code around it stays as it was.
// CHECK-LABEL: func.func @host(%{{.*}}: !llvm.ptr) -> !llvm.ptr
// CHECK: arith.addi
// CHECK: scf.for
// CHECK-NEXT: llvm.intr.stacksave
// CHECK: llvm.call @vyreLaunchEmbedded
// CHECK-NEXT: llvm.intr.stackrestore
// CHECK-NEXT: "other.op"
func.func @host(%kept: !vyre.handle<i32>) -> !vyre.handle<i32> {
  %c1 = arith.constant 1 : index
  %unfolded = arith.addi %c1, %c1 : index
  scf.for %i = %c1 to %unfolded step %c1 {
    %status = vyre.launch @p(data = %kept : !vyre.handle<i32>)
    "other.op"(%status) : (i32) -> ()
  }
  return %kept : !vyre.handle<i32>
}
