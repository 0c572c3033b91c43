// RUN: vyre-opt %s --canonicalize | FileCheck %s

!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>

// Static lengths and those of scratch fold, unless they are 64 bits wide.
// CHECK-LABEL: @lengths(
// CHECK-DAG: %[[EIGHT:.*]] = arith.constant 8
// CHECK: vyre.store %[[EIGHT]], %out[%n]
// CHECK: %[[LENGTH:.*]] = vyre.length
// CHECK-NEXT: vyre.store %[[LENGTH]],
vyre.program @lengths(%fixed: !vyre.buffer<8 x i32, read>, %out: !w, %n: i32, %wide: i64) {
  %a = vyre.length %fixed : !vyre.buffer<8 x i32, read>
  %s = vyre.scratch "s" %n : i32 -> !rw
  %b = vyre.length %s : !rw
  vyre.store %a, %out[%b] : !w
  %t = vyre.scratch "t" %wide : i64 -> !rw
  %c = vyre.length %t : !rw
  vyre.store %c, %out[%n] : !w
}

// Only a slice of the whole buffer folds.
// CHECK-LABEL: @slices(
// CHECK: vyre.store %i, %b[%i]
// CHECK-NEXT: vyre.slice %b[%i,
vyre.program @slices(%b: !w, %i: i32) {
  %zero = arith.constant 0 : i32
  %n = vyre.length %b : !w
  %whole = vyre.slice %b[%zero, %n] : !w -> !w
  vyre.store %i, %whole[%i] : !w
  %rest = vyre.slice %b[%i, %n] : !w -> !w
  vyre.store %i, %rest[%i] : !w
}

// A fixed workgroup has constant sizes.
// CHECK-LABEL: @fixed_sizes(
// CHECK-DAG: %[[ALL:.*]] = arith.constant 64 :
// CHECK-DAG: %[[Y:.*]] = arith.constant 4 :
// CHECK-DAG: %[[Z:.*]] = arith.constant 1 :
// CHECK-DAG: %[[LANES:.*]] = arith.constant 32 :
// CHECK: vyre.store %[[ALL]], %out[%[[Y]]]
// CHECK: vyre.store %[[LANES]], %out[%[[Z]]]
vyre.program @fixed_sizes(%out: !w) workgroup_size(16, 4) {
  %all = vyre.workgroup_size
  %y = vyre.workgroup_size y
  %z = vyre.workgroup_size z
  %lanes = vyre.subgroup_size
  vyre.store %all, %out[%y] : !w
  vyre.store %lanes, %out[%z] : !w
}

// The last subgroup has fewer lanes, so the size is no constant.
// CHECK-LABEL: @partial_subgroup(
// CHECK: vyre.subgroup_size
vyre.program @partial_subgroup(%out: !w) workgroup_size(33) {
  %lanes = vyre.subgroup_size
  vyre.store %lanes, %out[%lanes] : !w
}

// The CPU ignores the size.
// CHECK-LABEL: @hinted_size(
// CHECK: vyre.workgroup_size
vyre.program @hinted_size(%out: !w) level(distributed) workgroup_size(64) {
  %size = vyre.workgroup_size
  vyre.store %size, %out[%size] : !w
}

// Unused results and neutral updates go, but an item's insertion stays.
// CHECK-LABEL: @updates(
// CHECK-NEXT: arith.constant 0
// CHECK-NEXT: vyre.bitset.set %b[%i]
// CHECK-NEXT: vyre.reduce minu
// CHECK-NEXT: vyre.forall
// CHECK-NEXT: vyre.bitset.insert
vyre.program @updates(%b: !rw, %i: i32) level(work) {
  %zero = arith.constant 0 : i32
  %yes = arith.constant true
  vyre.require %yes, "holds"
  %unused = vyre.load %b[%i] : !rw
  %first = vyre.bitset.insert %b[%i] : !rw
  vyre.reduce add %zero into %b[%i] : !rw
  vyre.reduce minu %zero into %b[%i] : !rw
  vyre.forall %j = %zero to %i { %seen = vyre.bitset.insert %b[%j] : !rw }
}

// Parallel ops without items go.
// CHECK-LABEL: @no_items(
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0
// CHECK-NEXT: vyre.store %[[ZERO]], %out[%n]
// CHECK-NEXT: }
vyre.program @no_items(%out: !w, %n: i32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %high = arith.constant -1 : i32
  %yes = arith.constant true
  vyre.forall %i = %n to %n { vyre.trap "forall" }
  vyre.tasks %i = %n to %zero { vyre.trap "tasks" }
  vyre.expand %i = %high to %one { vyre.range %i to %n } do (%e: i32) { vyre.trap "expand" }
  vyre.find %i = %n to %n { vyre.range %i to %n }
  where (%e: i32) { vyre.yield %yes : i1 } do (%e: i32) { vyre.trap "find" }
  %sum = vyre.scan %i = %n to %n -> i32 { vyre.yield %i : i32 }
  do (%i: i32, %before: i32, %value: i32) { vyre.trap "scan" }
  vyre.store %sum, %out[%n] : !w
}

// A row carries only what its elements use.
// CHECK-LABEL: @unused_carried(
// CHECK: vyre.range %m to %n carry(%n : i32)
// CHECK-NEXT: do (%{{[^,]*}}, %{{[^,]*}}) {
vyre.program @unused_carried(%out: !w, %m: i32, %n: i32) level(work) {
  vyre.expand %i = %m to %n { vyre.range %m to %n carry(%i, %n, %m : i32, i32, i32) }
  do (%e: i32, %a: i32, %b: i32, %c: i32) { vyre.store %b, %out[%e] : !w }
}
