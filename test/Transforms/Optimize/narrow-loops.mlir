// RUN: vyre-opt %s --vyre-narrow-loops=limit=77 | FileCheck %s
// RUN: vyre-opt %s --vyre-narrow-loops=limit=77 %remarks | FileCheck %s --check-prefix=REMARK

!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>

// Rounds with few items run as one task.
// CHECK-LABEL: @by_items(
// CHECK: vyre.fixpoint
// CHECK: arith.cmpi {{.*}}%c77_i64
// CHECK: scf.if
// CHECK: vyre.tasks
// CHECK: vyre.fixpoint
// CHECK: vyre.forall
// CHECK: } else {
// CHECK: vyre.forall
vyre.program @by_items(%a: !w, %b: !w, %m: i32, %n: i32) level(work) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}one workgroup runs rounds of size up to 77
  %last:3 = vyre.fixpoint (%k = %m, %x = %a, %y = %b) : i32, !w, !w {
    vyre.forall %i = %m to %k { vyre.store %i, %x[%i] : !w }
    %next = arith.addi %k, %k : i32
    %more = arith.cmpi ult, %next, %n : i32
    vyre.repeat %more, %next, %y, %x : i32, !w, !w
  }
}

// The estimate of the work counts in place of the items.
// CHECK-LABEL: @by_estimate(
// CHECK: vyre.tasks
vyre.program @by_estimate(%m: i32, %n: i32) level(work) {
  %more = arith.cmpi ult, %m, %n : i32
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}one workgroup
  %last = vyre.fixpoint (%k = %m) : i32 work(%k) {
    vyre.forall %i = %m to %n {}
    vyre.repeat %more, %n : i32
  }
}

// Each of these loops stays, for the reason in its remark.
// CHECK-LABEL: @declined(
// CHECK-NOT: scf.if
vyre.program @declined(%b: !rw, %m: i32, %n: i32) level(work) {
  %more = arith.cmpi ult, %m, %n : i32
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}it holds another fixpoint
  vyre.fixpoint {
    vyre.fixpoint {
      vyre.forall %i = %m to %n {}
      vyre.repeat %more
    }
    vyre.repeat %more
  }
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}all rounds have the same number of items
  vyre.fixpoint {
    vyre.forall %i = %m to %n {}
    vyre.repeat %more
  }
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}the number of items is not known when a round starts
  vyre.fixpoint {
    vyre.store %m, %b[%m] : !rw
    %k = vyre.load %b[%n] : !rw
    vyre.forall %i = %m to %k {}
    vyre.repeat %more
  }
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}it holds tasks
  vyre.fixpoint {
    vyre.tasks %i = %m to %n {}
    vyre.repeat %more
  }
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}it carries buffers that it does not merely swap
  %last:2 = vyre.fixpoint (%k = %m, %x = %b) : i32, !rw work(%k) {
    vyre.forall %i = %m to %k {}
    %rest = vyre.slice %x[%m, %n] : !rw -> !rw
    vyre.repeat %more, %k, %rest : i32, !rw
  }
}
