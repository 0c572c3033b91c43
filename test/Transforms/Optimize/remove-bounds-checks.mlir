// RUN: vyre-opt %s --vyre-remove-bounds-checks | FileCheck %s --implicit-check-not=in_bounds
// RUN: vyre-opt %s --vyre-remove-bounds-checks %remarks | FileCheck %s --check-prefix=REMARK

!r = !vyre.buffer<i32, read>
!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>
!shared = !vyre.buffer<64 x i32, read_write, workgroup>

// An item is below its bound, but not the next one, nor another length.
// CHECK-LABEL: @items(
vyre.program @items(%a: !w, %b: !w, %m: i32) level(work) {
  %one = arith.constant 1 : i32
  %n = vyre.length %a : !w
  vyre.forall %i = %m to %n {
    // CHECK: %a[%{{.*}}] in_bounds
    // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}the index is in bounds
    vyre.store %i, %a[%i] : !w
    // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}nothing bounds the index by the length
    vyre.store %i, %b[%i] : !w
    %next = arith.addi %i, %one : i32
    vyre.store %i, %a[%next] : !w
  }
}

// What the runtime checks bounds items, but not what is loaded.
// CHECK-LABEL: @required(
vyre.program @required(%offsets: !r, %bits: !rw, %m: i32, %n: i32) level(work) {
  %one = arith.constant 1 : i32
  %lanes = arith.constant 32 : i32
  %length = vyre.length %offsets : !r
  %longer = arith.cmpi ult, %n, %length : i32
  vyre.require %longer, "offsets"
  %needed = arith.ceildivui %n, %lanes : i32
  %words = vyre.length %bits : !rw
  %enough = arith.cmpi ule, %needed, %words : i32
  vyre.require %enough, "bits"
  vyre.forall %i = %m to %n {
    %next = arith.addi %i, %one : i32
    // CHECK: %offsets[%{{.*}}] in_bounds
    %end = vyre.load %offsets[%next] : !r
    // CHECK: %bits[%{{.*}}] in_bounds
    vyre.bitset.set %bits[%i] : !rw
    vyre.bitset.set %bits[%end] : !rw
  }
}

// Execution goes on after a requirement that fails on the device.
// CHECK-LABEL: @trapped(
vyre.program @trapped(%b: !rw) {
  %i = vyre.global_id
  %n = vyre.length %b : !rw
  %fits = arith.cmpi ult, %i, %n : i32
  vyre.require %fits, "index"
  vyre.store %i, %b[%i] : !rw
}

// Only a strict unsigned comparison proves it, and only where it holds.
// CHECK-LABEL: @conditions(
vyre.program @conditions(%b: !w, %i: i32) {
  %n = vyre.length %b : !w
  %fits = arith.cmpi ult, %i, %n : i32
  // CHECK: %b[%i] in_bounds
  // CHECK-NEXT: else
  scf.if %fits { vyre.store %i, %b[%i] : !w } else { vyre.store %i, %b[%i] : !w }
  %signed = arith.cmpi slt, %i, %n : i32
  scf.if %signed { vyre.store %i, %b[%i] : !w }
  %atMost = arith.cmpi ule, %i, %n : i32
  scf.if %atMost { vyre.store %i, %b[%i] : !w }
  // A signed loop may start below zero.
  scf.for %j = %i to %n step %i : i32 { vyre.store %j, %b[%j] : !w }
}

// A mask of 63 fits 64 elements; a minimum with 64 and an id below 65 do not.
// CHECK-LABEL: @masks(
vyre.program @masks(%i: i32) workgroup_size(65) {
  %tile = vyre.alloc : !shared
  %c63 = arith.constant 63 : i32
  %c64 = arith.constant 64 : i32
  %low = arith.andi %i, %c63 : i32
  // CHECK: vyre.store %c63_i32, {{.*}} in_bounds
  vyre.store %c63, %tile[%low] : !shared
  %capped = arith.minui %i, %c64 : i32
  vyre.store %i, %tile[%capped] : !shared
  %local = vyre.local_id
  vyre.store %i, %tile[%local] : !shared
}

// No length is above the greatest number.
// CHECK-LABEL: @greatest(
vyre.program @greatest(%b: !w, %x: i64) {
  %index = arith.constant 7 : i32
  %low = arith.constant 7 : i64
  %high = arith.constant -1 : i64
  %above = arith.cmpi ule, %low, %x : i64
  %below = arith.cmpi ule, %x, %high : i64
  scf.if %above { scf.if %below { vyre.store %index, %b[%index] : !w } }
}

// An element is below the end of its row, which says nothing of the item.
// CHECK-LABEL: @elements(
vyre.program @elements(%b: !w, %m: i32, %n: i32) level(work) {
  %end = vyre.length %b : !w
  vyre.expand %i = %m to %n { vyre.range %i to %end carry(%i : i32) } do (%e: i32, %row: i32) {
    // CHECK: %b[%e] in_bounds
    vyre.store %m, %b[%e] : !w
    vyre.store %m, %b[%row] : !w
  }
}

// A remainder is below a constant divisor, and a select needs both sides to fit.
// CHECK-LABEL: @arithmetic(
vyre.program @arithmetic(%i: i32) {
  %tile = vyre.alloc : !shared
  %c64 = arith.constant 64 : i32
  %rest = arith.remui %i, %c64 : i32
  // CHECK: %tile[%rest] in_bounds
  vyre.store %i, %tile[%rest] : !shared
  %any = arith.remui %rest, %i : i32
  vyre.store %i, %tile[%any] : !shared
  %odd = arith.trunci %i : i32 to i1
  %either = arith.select %odd, %rest, %i : i32
  vyre.store %i, %tile[%either] : !shared
}
