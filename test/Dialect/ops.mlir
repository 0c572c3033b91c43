// Every op survives the custom form, the generic form and bytecode.

// RUN: vyre-opt %s -o %t.custom
// RUN: FileCheck %s < %t.custom
// RUN: vyre-opt %t.custom | diff %t.custom -
// RUN: vyre-opt %s --mlir-print-op-generic --mlir-print-debuginfo | vyre-opt | diff %t.custom -
// RUN: vyre-opt %s --emit-bytecode | vyre-opt | diff %t.custom -

!r = !vyre.buffer<i32, read>
!rw = !vyre.buffer<i32, read_write>

// CHECK-LABEL: vyre.program @signature(
// CHECK-SAME: %a: !vyre.buffer<i8, read>, %b: !vyre.buffer<4294967295 x f64, write>
// CHECK-SAME: %{{.*}}: i16 as "two words", %{{.*}}: f32 as "0")
// CHECK-SAME: workgroup_size(8, 4, 2) attributes {note = 1 : i32} {
vyre.program @signature(%a: !vyre.buffer<i8, read, global>,
    %b: !vyre.buffer<4294967295xf64, write>, %c: i16 as "two words", %0: f32)
    workgroup_size(8, 4, 2) attributes {note = 1 : i32} {}

// CHECK-LABEL: @launch(
vyre.program @launch(%n: i32, %wide: i64) {
  // CHECK-NEXT: vyre.default_grid %n, %n
  vyre.default_grid %n, %n
  // CHECK-NEXT: vyre.scratch "a" %n : i32 -> !vyre.buffer<i32, read_write>
  %a = vyre.scratch "a" %n : i32 -> !rw
  // CHECK-NEXT: vyre.scratch "b" %wide uninitialized : i64 ->
  %b = vyre.scratch "b" %wide uninitialized : i64 -> !rw
  // CHECK-NEXT: %[[FIRST:.*]] = vyre.is_leader grid
  %first = vyre.is_leader grid
  // CHECK-NEXT: vyre.require %[[FIRST]], "{} of {}"(%n, %wide : i32, i64)
  vyre.require %first, "{} of {}"(%n, %wide : i32, i64)
  // CHECK-NEXT: vyre.require %[[FIRST]], "plain"{{$}}
  vyre.require %first, "plain"
  // CHECK-NEXT: vyre.region "outer" -> i32, i64 {
  // CHECK-NEXT:   vyre.region "inner" {
  // CHECK-NEXT:     vyre.trap "full"
  // CHECK-NEXT:   }
  // CHECK-NEXT:   vyre.yield %n, %wide : i32, i64
  %pair:2 = vyre.region "outer" -> i32, i64 {
    vyre.region "inner" { vyre.trap "full" }
    vyre.yield %n, %wide : i32, i64
  }
  // CHECK: vyre.status : !vyre.buffer<64 x i32, read_write>
  %status = vyre.status : !vyre.buffer<64 x i32, read_write>
  // CHECK-NEXT: vyre.fault 3, %n, %n in %status : !vyre.buffer<64 x i32, read_write>
  vyre.fault 3, %n, %n in %status : !vyre.buffer<64 x i32, read_write>
  // CHECK-NEXT: vyre.pause %n
  vyre.pause %n
  // CHECK-NEXT: vyre.watch %n, %n{{$}}
  vyre.watch %n, %n
  // CHECK-NEXT: vyre.watch %n, %n in %a : !vyre.buffer<i32, read_write>
  vyre.watch %n, %n in %a : !rw
  // CHECK-NEXT: vyre.is_cpu
  %cpu = vyre.is_cpu
}

// CHECK-LABEL: @invocations(
vyre.program @invocations(%n: i32, %x: f64) {
  // CHECK-NEXT: vyre.local_id x
  // CHECK-NEXT: vyre.workgroup_id y
  // CHECK-NEXT: vyre.global_id z
  // CHECK-NEXT: vyre.workgroup_size{{$}}
  // CHECK-NEXT: vyre.grid_size x
  // CHECK-NEXT: vyre.global_size{{$}}
  // CHECK-NEXT: vyre.barrier workgroup
  // CHECK-NEXT: vyre.barrier grid
  %0 = vyre.local_id x
  %1 = vyre.workgroup_id y
  %2 = vyre.global_id z
  %3 = vyre.workgroup_size
  %4 = vyre.grid_size x
  %5 = vyre.global_size
  vyre.barrier workgroup
  vyre.barrier grid
  // CHECK-NEXT: vyre.lane_id
  // CHECK-NEXT: vyre.subgroup_id
  // CHECK-NEXT: vyre.subgroup_size
  // CHECK-NEXT: %[[FIRST:.*]] = vyre.is_leader workgroup
  // CHECK-NEXT: vyre.subgroup.ballot %[[FIRST]]
  // CHECK-NEXT: vyre.subgroup.shuffle xor %x, %n : f64
  // CHECK-NEXT: vyre.subgroup.reduce maxs %n : i32
  // CHECK-NEXT: vyre.subgroup.scan add %x : f64
  %6 = vyre.lane_id
  %7 = vyre.subgroup_id
  %8 = vyre.subgroup_size
  %9 = vyre.is_leader workgroup
  %10 = vyre.subgroup.ballot %9
  %11 = vyre.subgroup.shuffle xor %x, %n : f64
  %12 = vyre.subgroup.reduce maxs %n : i32
  %13 = vyre.subgroup.scan add %x : f64
  // CHECK-NEXT: vyre.subgroup.barrier
  vyre.subgroup.barrier
}

// CHECK-LABEL: @memory(
vyre.program @memory(%b: !rw, %i: i32, %v: i32) {
  // CHECK-NEXT: vyre.load %b[%i] : !vyre.buffer<i32, read_write>
  // CHECK-NEXT: vyre.load %b[%i] invariant in_bounds :
  // CHECK-NEXT: vyre.store %v, %b[%i] in_bounds {note} :
  // CHECK-NEXT: vyre.length %b :
  // CHECK-NEXT: vyre.slice %b[%i, %v] : !vyre.buffer<i32, read_write> -> !vyre.buffer<i32, read>
  // CHECK-NEXT: vyre.alloc : !vyre.buffer<8 x f32, read_write, workgroup>
  // CHECK-NEXT: vyre.alloc : !vyre.buffer<1 x i16, read_write, private>
  // CHECK-NEXT: vyre.prefetch %b[%i] :
  %0 = vyre.load %b[%i] : !rw
  %1 = vyre.load %b[%i] invariant in_bounds : !rw
  vyre.store %v, %b[%i] in_bounds {note} : !rw
  %2 = vyre.length %b : !rw
  %3 = vyre.slice %b[%i, %v] : !rw -> !r
  %4 = vyre.alloc : !vyre.buffer<8 x f32, read_write, workgroup>
  %5 = vyre.alloc : !vyre.buffer<1 x i16, read_write, private>
  vyre.prefetch %b[%i] : !rw
  // CHECK-NEXT: vyre.atomic.load %b[%i] acquire system :
  // CHECK-NEXT: vyre.atomic.store %v, %b[%i] release workgroup in_bounds :
  // CHECK-NEXT: vyre.atomic.rmw minu %v, %b[%i] relaxed device :
  // CHECK-NEXT: vyre.atomic.cas %i, %v, %b[%i] acq_rel device :
  // CHECK-NEXT: vyre.fence seq_cst device
  %6 = vyre.atomic.load %b[%i] acquire system : !rw
  vyre.atomic.store %v, %b[%i] release workgroup in_bounds : !rw
  %7 = vyre.atomic.rmw minu %v, %b[%i] relaxed device : !rw
  %8 = vyre.atomic.cas %i, %v, %b[%i] acq_rel device : !rw
  vyre.fence seq_cst device
  // CHECK-NEXT: vyre.bitset.test %b[%i] :
  // CHECK-NEXT: vyre.bitset.insert %b[%i] within workgroup in_bounds :
  // CHECK-NEXT: vyre.bitset.set %b[%i] within system :
  // CHECK-NEXT: vyre.queue.push %v to %b, %b within system :
  // CHECK-NEXT: vyre.queue.reserve %v from %b :
  // CHECK-NEXT: vyre.reduce xor %v into %b[%i] within workgroup :
  %9 = vyre.bitset.test %b[%i] within device : !rw
  %10 = vyre.bitset.insert %b[%i] within workgroup in_bounds : !rw
  vyre.bitset.set %b[%i] within system : !rw
  vyre.queue.push %v to %b, %b within system : !rw, !rw
  %11 = vyre.queue.reserve %v from %b : !rw
  vyre.reduce xor %v into %b[%i] within workgroup : !rw
}

// CHECK-LABEL: @work(
// CHECK-SAME: level(work) workgroup_size(64) {
vyre.program @work(%mask: !r, %m: i32, %n: i32, %x: f32) level(work) workgroup_size(64) {
  %yes = arith.constant true
  // CHECK: vyre.forall %{{.*}} = %m to %n in %mask : !vyre.buffer<i32, read> {
  // CHECK-NEXT: } {note}
  vyre.forall %i = %m to %n in %mask : !r {} {note}
  // CHECK-NEXT: vyre.expand %[[I:.*]] = %m to %n schedule(team) {
  // CHECK-NEXT:   vyre.range %[[I]] to %n carry(%[[I]], %x : i32, f32)
  // CHECK-NEXT: } do (%{{.*}}: i32, %{{.*}}: i32, %{{.*}}: f32) {
  vyre.expand %i = %m to %n schedule(team) {
    vyre.range %i to %n carry(%i, %x : i32, f32)
  } do (%e: i32, %item: i32, %y: f32) {}
  // CHECK: vyre.expand %{{.*}} = %m to %n in %mask : !vyre.buffer<i32, read> {
  vyre.expand %i = %m to %n in %mask : !r schedule(balanced) {
    vyre.range %i to %n
  } do (%e: i32) {}
  // CHECK:      vyre.find %{{.*}} = %m to %n {
  // CHECK-NEXT:   vyre.range %m to %n{{$}}
  // CHECK-NEXT: } where (%{{.*}}: i32) {
  // CHECK-NEXT:   vyre.yield %true : i1
  // CHECK-NEXT: } do (%{{.*}}: i32) {
  vyre.find %i = %m to %n { vyre.range %m to %n }
  where (%e: i32) { vyre.yield %yes : i1 } do (%e: i32) {}
  // CHECK:      vyre.scan %[[I:.*]] = %m to %n -> i32 {
  // CHECK-NEXT:   vyre.yield %[[I]] : i32
  // CHECK-NEXT: } do (%{{.*}}: i32, %{{.*}}: i32, %{{.*}}: i32) {
  %sum = vyre.scan %i = %m to %n -> i32 { vyre.yield %i : i32 }
  do (%i: i32, %before: i32, %value: i32) {}
  // CHECK:      vyre.tasks %{{.*}} = %m to %n {
  // CHECK-NEXT:   vyre.fixpoint {
  // CHECK-NEXT:     vyre.repeat %true{{$}}
  vyre.tasks %t = %m to %n { vyre.fixpoint { vyre.repeat %yes } }
  // CHECK:      vyre.fixpoint (%[[B:.*]] = %mask, %[[K:.*]] = %n) : !vyre.buffer<i32, read>, i32 work(%[[K]]) {
  // CHECK-NEXT:   vyre.repeat %true, %[[B]], %[[K]] : !vyre.buffer<i32, read>, i32
  %last:2 = vyre.fixpoint (%b = %mask, %k = %n) : !r, i32 work(%k) {
    vyre.repeat %yes, %b, %k : !r, i32
  }
}
