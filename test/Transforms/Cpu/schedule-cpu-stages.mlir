// RUN: vyre-opt %s --vyre-schedule-cpu | FileCheck %s
// RUN: vyre-opt %s --vyre-schedule-cpu %remarks | FileCheck %s --check-prefix=REMARK
// RUN: vyre-opt %s --vyre-schedule-cpu=prefetch=0 | FileCheck %s --check-prefix=OFF

!r = !vyre.buffer<i32, read>
!rw = !vyre.buffer<i32, read_write>
!wide = !vyre.buffer<i64, read_write>
!cell = !vyre.buffer<1 x i32, read_write, private>

// The second stage follows the first in one loop, and takes its index from it.
// CHECK-LABEL: @two_stages(
// CHECK: %[[KEY:.*]] = vyre.load %keys
// CHECK-NEXT: vyre.prefetch %counts[%[[KEY]]]
// CHECK-NEXT: vyre.store %[[KEY]], %[[KEPT:.*]][%[[AHEAD:[a-z0-9]*]]]
// CHECK-NOT: scf.for
// CHECK: %[[BEHIND:.*]] = arith.subi %[[AHEAD]],
// CHECK: %[[OLD_KEY:.*]] = vyre.load %[[KEPT]][%[[BEHIND]]]
// CHECK: vyre.store %n, %counts[%[[OLD_KEY]]]
// OFF: vyre.prefetch %counts[%[[KEY:.*]]]
// OFF-NEXT: vyre.store %n, %counts[%[[KEY]]]
vyre.program @two_stages(%keys: !r, %counts: !rw, %m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}runs in 2 stages
  vyre.forall %i = %m to %n {
    %key = vyre.load %keys[%i] : !r
    vyre.prefetch %counts[%key] : !rw
    vyre.store %n, %counts[%key] : !rw
  }
}

// The items that take the branch are counted, with no branch.
// CHECK-LABEL: @final_branch(
// CHECK: %[[KEY:.*]] = vyre.load %keys
// CHECK-NEXT: %[[WANTED:.*]] = arith.cmpi ult, %[[KEY]], %m
// CHECK-NOT: scf.if
// CHECK: arith.extui %[[WANTED]]
// CHECK: scf.for
// CHECK: vyre.prefetch %counts
vyre.program @final_branch(%keys: !r, %counts: !rw, %m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}runs in 3 stages
  vyre.forall %i = %m to %n {
    %key = vyre.load %keys[%i] : !r
    %wanted = arith.cmpi ult, %key, %m : i32
    scf.if %wanted {
      vyre.prefetch %counts[%key] : !rw
      vyre.store %n, %counts[%key] : !rw
    }
  }
}

// Only the key is kept. Its fields are computed again, and the limit once.
// CHECK-LABEL: @fields(
// CHECK: arith.maxui
// CHECK: scf.for
// CHECK-NOT: arith.maxui
// CHECK: %[[KEY:.*]] = vyre.load %keys
// CHECK: vyre.prefetch %counts
// CHECK-NEXT: vyre.store %[[KEY]], %[[KEPT:[a-z0-9]*]][
// CHECK-NOT: vyre.store
// CHECK: %[[OLD_KEY:.*]] = vyre.load %[[KEPT]]
// CHECK: arith.muli %[[OLD_KEY]], %m
vyre.program @fields(%keys: !r, %counts: !rw, %m: i32, %n: i32) level(distributed) {
  vyre.forall %i = %m to %n {
    %wanted = arith.cmpi ne, %i, %m : i32
    scf.if %wanted {
      %limit = arith.maxui %m, %n : i32
      %key = vyre.load %keys[%i] : !r
      %first = arith.muli %key, %m : i32
      %second = arith.addi %first, %n : i32
      vyre.prefetch %counts[%first] : !rw
      vyre.store %limit, %counts[%first] : !rw
      vyre.store %limit, %counts[%second] : !rw
    }
  }
}

// Items that overlap would share their private memory, so there is one stage.
// CHECK-LABEL: @own_memory(
// CHECK: vyre.prefetch %keys
// CHECK-NEXT: vyre.load %keys
vyre.program @own_memory(%keys: !r, %m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}an item has a buffer of its own
  vyre.forall %i = %m to %n {
    %cell = vyre.alloc : !cell
    vyre.store %i, %cell[%m] : !cell
    vyre.prefetch %keys[%i] : !r
    %key = vyre.load %keys[%i] : !r
    %own = vyre.load %cell[%key] : !cell
  }
}

// There is one stage if too much would have to be kept between two.
// CHECK-LABEL: @many_values(
// CHECK-NOT: vyre.alloc
vyre.program @many_values(%data: !wide, %m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}items keep too many values
  vyre.forall %i = %m to %n {
    %0 = vyre.load %data[%i] : !wide
    %1 = vyre.load %data[%i] : !wide
    %2 = vyre.load %data[%i] : !wide
    %3 = vyre.load %data[%i] : !wide
    %4 = vyre.load %data[%i] : !wide
    %5 = vyre.load %data[%i] : !wide
    %6 = vyre.load %data[%i] : !wide
    %7 = vyre.load %data[%i] : !wide
    %8 = vyre.load %data[%i] : !wide
    %9 = vyre.load %data[%i] : !wide
    %10 = vyre.load %data[%i] : !wide
    %11 = vyre.load %data[%i] : !wide
    %12 = vyre.load %data[%i] : !wide
    %13 = vyre.load %data[%i] : !wide
    %14 = vyre.load %data[%i] : !wide
    %15 = vyre.load %data[%i] : !wide
    %16 = vyre.load %data[%i] : !wide
    vyre.prefetch %data[%i] : !wide
    vyre.store %0, %data[%i] : !wide
    vyre.store %1, %data[%i] : !wide
    vyre.store %2, %data[%i] : !wide
    vyre.store %3, %data[%i] : !wide
    vyre.store %4, %data[%i] : !wide
    vyre.store %5, %data[%i] : !wide
    vyre.store %6, %data[%i] : !wide
    vyre.store %7, %data[%i] : !wide
    vyre.store %8, %data[%i] : !wide
    vyre.store %9, %data[%i] : !wide
    vyre.store %10, %data[%i] : !wide
    vyre.store %11, %data[%i] : !wide
    vyre.store %12, %data[%i] : !wide
    vyre.store %13, %data[%i] : !wide
    vyre.store %14, %data[%i] : !wide
    vyre.store %15, %data[%i] : !wide
    vyre.store %16, %data[%i] : !wide
  }
}
