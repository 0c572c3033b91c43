// A comparison that the ranges decide becomes a constant.

// RUN: vyre-opt %s --int-range-optimizations | FileCheck %s

!r = !vyre.buffer<i32, read>

// Items are below their bound, and may be just below it.
// CHECK-LABEL: @items(
// CHECK: %[[TRUE:.*]] = arith.constant true
// CHECK: vyre.require %[[TRUE]], "below 8"
// CHECK: vyre.require %maybe, "below 7"
vyre.program @items(%m: i32) level(work) {
  %c7 = arith.constant 7 : i32
  %c8 = arith.constant 8 : i32
  vyre.forall %i = %m to %c8 {
    %sure = arith.cmpi ult, %i, %c8 : i32
    vyre.require %sure, "below 8"
    %maybe = arith.cmpi ult, %i, %c7 : i32
    vyre.require %maybe, "below 7"
  }
}

// Elements are within their row, and a carried value keeps its range.
// CHECK-LABEL: @rows(
// CHECK: %[[TRUE:.*]] = arith.constant true
// CHECK: vyre.require %[[TRUE]], "element"
// CHECK: vyre.require %[[TRUE]], "carried"
// CHECK: %[[MAYBE:.*]] = arith.cmpi ult, %e,
// CHECK: vyre.require %[[MAYBE]], "not an item"
vyre.program @rows(%m: i32) level(work) {
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  vyre.expand %i = %m to %c8 { vyre.range %i to %c64 carry(%i : i32) } do (%e: i32, %row: i32) {
    %0 = arith.cmpi ult, %e, %c64 : i32
    vyre.require %0, "element"
    %1 = arith.cmpi ult, %row, %c8 : i32
    vyre.require %1, "carried"
    %2 = arith.cmpi ult, %e, %c8 : i32
    vyre.require %2, "not an item"
  }
}

// Lanes and local ids are bounded by the workgroup, and a global id is not.
// CHECK-LABEL: @ids(
// CHECK: %[[TRUE:.*]] = arith.constant true
// CHECK: vyre.require %[[TRUE]], "lane"
// CHECK: vyre.require %[[TRUE]], "local"
// CHECK: %[[MAYBE:.*]] = arith.cmpi ult, %global,
// CHECK: vyre.require %[[MAYBE]], "global"
vyre.program @ids() workgroup_size(64) {
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %lane = vyre.lane_id
  %0 = arith.cmpi ult, %lane, %c32 : i32
  vyre.require %0, "lane"
  %local = vyre.local_id
  %1 = arith.cmpi ult, %local, %c64 : i32
  vyre.require %1, "local"
  %global = vyre.global_id
  %2 = arith.cmpi ult, %global, %c64 : i32
  vyre.require %2, "global"
}

// A slice is at most as long as asked, but may be shorter.
// CHECK-LABEL: @lengths(
// CHECK: %[[TRUE:.*]] = arith.constant true
// CHECK: vyre.require %[[TRUE]], "at most"
// CHECK: %[[MAYBE:.*]] = arith.cmpi eq, %n,
// CHECK: vyre.require %[[MAYBE]], "exactly"
vyre.program @lengths(%b: !r, %m: i32) {
  %c8 = arith.constant 8 : i32
  %part = vyre.slice %b[%m, %c8] : !r -> !r
  %n = vyre.length %part : !r
  %0 = arith.cmpi ule, %n, %c8 : i32
  vyre.require %0, "at most"
  %1 = arith.cmpi eq, %n, %c8 : i32
  vyre.require %1, "exactly"
}

// Bounds are unsigned: items from 2^31 on are negative as signed numbers.
// CHECK-LABEL: @large_bounds(
// CHECK: %[[TRUE:.*]] = arith.constant true
// CHECK: vyre.require %[[TRUE]], "below"
// CHECK: %[[MAYBE:.*]] = arith.cmpi sge, %i,
// CHECK: vyre.require %[[MAYBE]], "positive"
vyre.program @large_bounds() level(work) {
  %zero = arith.constant 0 : i32
  %end = arith.constant 2147483649 : i32
  vyre.forall %i = %zero to %end {
    %0 = arith.cmpi ult, %i, %end : i32
    vyre.require %0, "below"
    %1 = arith.cmpi sge, %i, %zero : i32
    vyre.require %1, "positive"
  }
}

// The bound of the first round does not hold in later ones.
// CHECK-LABEL: @growing_bound(
// CHECK: %[[MAYBE:.*]] = arith.cmpi ult, %i,
// CHECK: vyre.require %[[MAYBE]], "below 2"
vyre.program @growing_bound(%n: i32) level(work) {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %last = vyre.fixpoint (%k = %two) : i32 {
    vyre.forall %i = %zero to %k {
      %0 = arith.cmpi ult, %i, %two : i32
      vyre.require %0, "below 2"
    }
    %next = arith.addi %k, %two : i32
    %more = arith.cmpi ult, %next, %n : i32
    vyre.repeat %more, %next : i32
  }
}
