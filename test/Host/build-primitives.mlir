// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-build-primitives | FileCheck %s --implicit-check-not=vyre.primitive

// A primitive becomes its program, in its place and under its own name.
// CHECK-LABEL: vyre.program @sums({{.*}} level(work)
// CHECK: vyre.scan
vyre.primitive @sums = "scan"

// Programs and host code stay as they are.
// CHECK-LABEL: vyre.program @own() {
// CHECK-NEXT: }
// CHECK-NEXT: func.func private @host()
vyre.program @own() {}
func.func private @host()

// -----

// A name that no stock primitive has is an error.
// expected-error @below {{'dfs'}}
vyre.primitive @dfs
