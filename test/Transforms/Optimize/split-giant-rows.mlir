// RUN: vyre-opt %s --vyre-split-giant-rows=length=500 | FileCheck %s --implicit-check-not='schedule(group)'
// RUN: vyre-opt %s --vyre-split-giant-rows=length=500 %remarks | FileCheck %s --check-prefix=REMARK

// Only a balanced expand of the whole grid, in a fixpoint, is split.
vyre.program @rows(%m: i32, %n: i32) level(work) {
  %more = arith.cmpi ult, %m, %n : i32
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}outside a fixpoint
  vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {}
  // CHECK: vyre.fixpoint
  vyre.fixpoint {
    // CHECK: arith.cmpi {{.*}}%c500_i32
    // CHECK: vyre.queue.reserve
    // CHECK: vyre.trap "split"
    // CHECK: schedule(group)
    // CHECK: vyre.trap "split"
    // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}the grid shares rows of length 500 and more
    vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) { vyre.trap "split" }
    vyre.expand %i = %m to %n schedule(team) { vyre.range %m to %i } do (%e: i32) {}
    vyre.tasks %t = %m to %n {
      vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {}
    }
    vyre.repeat %more
  }
}
