// RUN: vyre-opt %s --vyre-lower-composites | FileCheck %s --check-prefixes=CHECK,GPU --implicit-check-not=vyre.put
// RUN: vyre-opt %s --vyre-resolve-target=target=cpu --vyre-lower-composites | FileCheck %s --check-prefixes=CHECK,CPU
// RUN: vyre-opt %s --vyre-distribute | FileCheck %s --check-prefix=LATE --implicit-check-not=vyre.sort --implicit-check-not=vyre.buckets

// A pipeline may leave this pass out.
// LATE: vyre.partition

// A GPU takes the offsets from the sorted keys. The CPU may count every key.
// CHECK-LABEL: @groups
// CHECK: vyre.trap "the sort needs one offset more than its bound"
// CHECK: scf.for
// GPU: vyre.partition {{.*}} by %{{.*}}, %c255_i32, %c256_i32, %{{.*}} room %c0_i32{{[_0-9]*}} {
// CPU: vyre.partition {{.*}} into %offsets_slice
// CHECK: vyre.expand
vyre.program @groups(%offsets: !vyre.buffer<i32, write>, %m: i32, %n: i32) level(work) {
  %count = vyre.sort %i = %m to %n below %n into %offsets : !vyre.buffer<i32, write> {
    vyre.yield %i : i32
  } do (%place: i32, %key: i32) {}
}

// CHECK-LABEL: @buckets
// CHECK: %priorities = vyre.scratch
// CHECK: vyre.fixpoint {{.*}} work(
// CHECK: vyre.fold minu, or
// CHECK: vyre.expand
// CHECK: vyre.atomic.rmw minu %{{.*}}, %priorities
// CHECK: vyre.trap "the number that is put is no item of the buckets"
vyre.program @buckets(%m: i32, %n: i32) level(work) {
  vyre.buckets %i = %m to %n { vyre.yield %i : i32 } take (%i: i32, %priority: i32) {
    vyre.range %priority to %i
  } do (%e: i32) {
    vyre.put %e at %n
  }
}
