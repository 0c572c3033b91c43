// REQUIRES: plugin
// RUN: mlir-opt %s --load-dialect-plugin=%lib/VyrePlugin.so \
// RUN:   --load-pass-plugin=%lib/VyrePlugin.so \
// RUN:   --pass-pipeline='builtin.module(vyre.program(vyre-simplify))' | FileCheck %s

// The attributes load dialects whose names sort after Vyre's. Its own patterns
// must apply all the same.
module attributes {test.a = !wasmssa.funcref, test.b = #xegpu.cache_hint<cached>,
                   test.c = #xevm.target} {
  // CHECK-LABEL: @holds(
  // CHECK-NEXT: }
  vyre.program @holds() level(work) {
    %true = arith.constant true
    vyre.require %true, "never"
  }
}
