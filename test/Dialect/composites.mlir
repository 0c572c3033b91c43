// RUN: vyre-opt %s | vyre-opt | FileCheck %s
// RUN: vyre-opt %s --mlir-print-op-generic | vyre-opt | FileCheck %s
// RUN: vyre-opt %s --emit-bytecode | vyre-opt | FileCheck %s

!in = !vyre.buffer<i32, read>
!out = !vyre.buffer<i32, read_write>

vyre.program @all(%keys: !in, %out: !out, %m: i32, %n: i32, %x: f32) level(work) {
  // CHECK: vyre.fold minf, add ordered %{{.*}} = %m to %n in %keys : !vyre.buffer<i32, read> {
  // CHECK: } of (%{{.*}}: i32, %{{.*}}: i32) {
  // CHECK: } until (%{{.*}}: f32, %{{.*}}: f32, %{{.*}}: i32) {
  // CHECK: } do (%{{.*}}: f32, %{{.*}}: f32, %{{.*}}: i32) {
  vyre.fold minf, add ordered %i = %m to %n in %keys : !in {
    vyre.range %m to %i carry(%x, %x, %i : f32, f32, i32)
  } of (%e: i32, %row: i32) {
    vyre.yield %x, %x : f32, f32
  } until (%least: f32, %sum: f32, %row: i32) {
    %done = arith.cmpf olt, %least, %sum : f32
    vyre.yield %done : i1
  } do (%least: f32, %sum: f32, %row: i32) {}

  // CHECK: vyre.fold or %{{.*}} = %m to %n {
  // CHECK-NOT: until
  // CHECK: } do (%{{.*}}: i32) {
  vyre.fold or %i = %m to %n {
    vyre.range %m to %i carry(%m : i32)
  } of (%e: i32) {
    vyre.yield %e : i32
  } do (%bits: i32) {}

  // CHECK: %{{.*}} = vyre.sort %{{.*}} = %m to %n {
  %all = vyre.sort %i = %m to %n { vyre.yield %i : i32 } do (%place: i32, %key: i32) {}
  // CHECK: %{{.*}} = vyre.sort %{{.*}} = %m to %{{.*}} capacity %n below %m into %out : !vyre.buffer<i32, read_write> {
  // CHECK: } do (%{{.*}}: i32, %{{.*}}: i32, %{{.*}}: f32) {
  %some = vyre.sort %i = %m to %all capacity %n below %m into %out : !out {
    vyre.yield %i, %x : i32, f32
  } do (%place: i32, %key: i32, %value: f32) {}

  // CHECK: vyre.buckets %{{.*}} = %m to %n {
  // CHECK: } take (%{{.*}}: i32, %{{.*}}: i32) {
  // CHECK: vyre.put %{{.*}} at %m
  vyre.buckets %i = %m to %n { vyre.yield %i : i32 } take (%i: i32, %priority: i32) {
    vyre.range %priority to %i
  } do (%e: i32) {
    vyre.put %e at %m
  }

  // CHECK: vyre.intersect %{{.*}} = %m to %n of %keys, %out below %n : !vyre.buffer<i32, read>, !vyre.buffer<i32, read_write> {
  // CHECK: } with (%{{.*}}: i32, %{{.*}}: i32) {
  // CHECK: } do (%{{.*}}: i32, %{{.*}}: i32, %{{.*}}: f32) {
  vyre.intersect %i = %m to %n of %keys, %out below %n : !in, !out {
    vyre.range %m to %i carry(%m, %n, %i : i32, i32, i32)
  } with (%partner: i32, %row: i32) {
    vyre.range %row to %partner carry(%x : f32)
  } do (%own: i32, %other: i32, %value: f32) {}
}
