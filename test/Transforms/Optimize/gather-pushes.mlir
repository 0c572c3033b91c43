// RUN: vyre-opt %s --vyre-gather-pushes | FileCheck %s --check-prefixes=CHECK,GPU
// RUN: vyre-opt %s --vyre-gather-pushes=target=cpu | FileCheck %s --check-prefixes=CHECK,CPU
// RUN: vyre-opt %s --vyre-gather-pushes %remarks | FileCheck %s --check-prefix=REMARK

!w = !vyre.buffer<i32, write>
!rw = !vyre.buffer<i32, read_write>

// Pushes go to a staging buffer, whose slots are reserved at once.
// CHECK-LABEL: @gathered(
// GPU: %queue_private = vyre.alloc {{.*}} workgroup>
// CPU: %queue_private = vyre.alloc {{.*}} private>
// CHECK: vyre.forall
// GPU: vyre.atomic.rmw add {{.*}} relaxed workgroup
// GPU: } else {
// GPU-NEXT: vyre.queue.push
// GPU: vyre.barrier workgroup
// CPU-NOT: vyre.queue.push
// CHECK: vyre.queue.reserve
vyre.program @gathered(%queue: !w, %count: !rw, %m: i32, %n: i32) level(distributed) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}a workgroup takes its slots with one atomic
  vyre.forall %i = %m to %n { vyre.queue.push %i to %queue, %count : !w, !rw }
}

// Pushes stay if the counter is the item's, or of workgroup scope outside a task.
// CHECK-LABEL: @declined(
// CHECK-NEXT: vyre.forall
// CHECK-NEXT: vyre.slice
// CHECK-NEXT: vyre.queue.push
// CHECK-NEXT: vyre.queue.push
vyre.program @declined(%queue: !w, %count: !rw, %m: i32, %n: i32) level(distributed) {
  vyre.forall %i = %m to %n {
    %own = vyre.slice %count[%i, %n] : !rw -> !rw
    // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}the queue depends on the item
    vyre.queue.push %i to %queue, %own : !w, !rw
    // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}other ops may use the counter meanwhile
    vyre.queue.push %i to %queue, %count within workgroup : !w, !rw
  }
}

// There is staging memory for two queues.
// CHECK-LABEL: @three_queues(
// CHECK-NOT: vyre.queue.reserve {{.*}} from %c{{ }}
// CHECK: vyre.queue.push %i to %queue, %c :
// CHECK-DAG: vyre.queue.reserve {{.*}} from %a
// CHECK-DAG: vyre.queue.reserve {{.*}} from %b
// CHECK-NOT: vyre.queue.reserve {{.*}} from %c{{ }}
vyre.program @three_queues(%queue: !w, %a: !rw, %b: !rw, %c: !rw, %m: i32, %n: i32) level(distributed) {
  vyre.forall %i = %m to %n {
    vyre.queue.push %i to %queue, %a : !w, !rw
    vyre.queue.push %i to %queue, %b : !w, !rw
    // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}other queues have taken the memory for gathering
    vyre.queue.push %i to %queue, %c : !w, !rw
  }
}

// A task counts in its own memory, unless another op uses the counter.
// CHECK-LABEL: @in_task(
// CHECK: vyre.load %count
// CHECK: vyre.forall
// CHECK-NOT: %count
// CHECK: vyre.store %{{.*}}, %queue
// CHECK: vyre.is_leader workgroup
// CHECK: vyre.store %{{.*}}, %count
// CHECK: vyre.forall
// CHECK-NEXT: vyre.queue.push
vyre.program @in_task(%queue: !w, %count: !rw, %m: i32, %n: i32) level(distributed) {
  vyre.tasks %t = %m to %n {
    // REMARK: :[[@LINE+1]]:{{.*}}[Passed]{{.*}}a task counts its pushes in its own memory
    vyre.forall %i = %m to %n { vyre.queue.push %i to %queue, %count within workgroup : !w, !rw }
    vyre.forall %i = %m to %n {
      // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}other ops may use the counter meanwhile
      vyre.queue.push %i to %queue, %count within workgroup : !w, !rw
      %old = vyre.atomic.rmw add %n, %count[%m] relaxed workgroup : !rw
    }
  }
}

// In a repeated expand, CPU threads place their values in their own order.
// CHECK-LABEL: @in_order(
// GPU-NOT: vyre.scratch
// CPU: vyre.scratch "push_counts"
// CHECK: vyre.expand
// CPU: vyre.barrier grid
// CPU: vyre.store %{{.*}}, %count
// CHECK: vyre.barrier grid
// CHECK-NEXT: scf.condition
vyre.program @in_order(%queue: !w, %count: !rw, %m: i32, %n: i32, %o: i32) level(distributed) {
  %again = arith.cmpi ne, %o, %n : i32
  scf.while : () -> () {
    vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {
      vyre.queue.push %e to %queue, %count : !w, !rw
    }
    vyre.barrier grid
    scf.condition(%again)
  } do { scf.yield }
}
