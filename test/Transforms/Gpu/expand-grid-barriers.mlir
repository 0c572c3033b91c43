// RUN: vyre-opt %s --vyre-expand-grid-barriers | FileCheck %s --implicit-check-not='barrier grid'

// Each leader arrives and polls, between two barriers of its workgroup.
// CHECK-LABEL: @wait(
// CHECK: vyre.barrier workgroup
// CHECK: vyre.is_leader workgroup
// CHECK: vyre.atomic.rmw add {{.*}} release device
// CHECK: scf.while
// CHECK: vyre.atomic.load {{.*}} acquire device
// CHECK-NOT: vyre.pause
// CHECK: vyre.barrier workgroup
vyre.program @wait() { vyre.barrier grid }

// A long wait pauses ever longer, up to a limit.
// CHECK-LABEL: @wait_for_tasks
// CHECK: scf.while (%[[PAUSE:.*]] = %{{.*}})
// CHECK: vyre.atomic.load {{.*}} acquire device
// CHECK: vyre.pause %[[PAUSE]]
// CHECK: %[[LONGER:.*]] = arith.muli %[[PAUSE]]
// CHECK: arith.minui %[[LONGER]]
vyre.program @wait_for_tasks() { vyre.barrier grid {vyre.long_wait} }

// A workgroup's barrier is an instruction already.
// CHECK-LABEL: @workgroup(
// CHECK-NEXT: vyre.barrier workgroup
// CHECK-NEXT: }
vyre.program @workgroup() { vyre.barrier workgroup }
