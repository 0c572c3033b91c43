// RUN: vyre-opt %s --vyre-privatize-reductions | FileCheck %s --check-prefixes=CHECK,GPU
// RUN: vyre-opt %s --vyre-privatize-reductions=target=cpu | FileCheck %s --implicit-check-not=vyre.subgroup
// RUN: vyre-opt %s --vyre-privatize-reductions %remarks | FileCheck %s --check-prefix=REMARK

!rw = !vyre.buffer<i32, read_write>

// A reduction into one element leaves the loop; one into the item's stays.
// CHECK: %least_private = vyre.alloc {{.*}} private>
// CHECK: vyre.forall
// CHECK-NOT: vyre.reduce minu
// CHECK: arith.minui
// CHECK: vyre.reduce add %i into %each
// CHECK-NEXT: }
// GPU: vyre.subgroup.reduce minu
// CHECK: vyre.reduce minu
vyre.program @sums(%least: !rw, %each: !rw, %m: i32, %n: i32) level(distributed) {
  vyre.forall %i = %m to %n {
    // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}each invocation accumulates on its own
    vyre.reduce minu %i into %least[%m] : !rw
    // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}the element depends on the item
    vyre.reduce add %i into %each[%i] : !rw
  }
}
