// RUN: vyre-opt %s --vyre-inline-regions --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

!w = !vyre.buffer<i32, write>

// The regions go, and the locations name them from the outermost on.
// CHECK-LABEL: @nested(
// CHECK-NEXT: %[[SUM:.*]] = arith.addi {{.*}}vyre.region = "outer"{{.*}}vyre.region = "inner"{{.*}}"sum.cpp":7:1
// CHECK-NEXT: vyre.store %[[SUM]]
// CHECK-NOT: vyre.region
vyre.program @nested(%out: !w, %n: i32) {
  %a = vyre.region "outer" -> i32 {
    %b = vyre.region "inner" -> i32 {
      %sum = arith.addi %n, %n : i32 loc("sum.cpp":7:1)
      vyre.yield %sum : i32
    }
    vyre.yield %b : i32
  }
  vyre.store %a, %out[%n] : !w
}
