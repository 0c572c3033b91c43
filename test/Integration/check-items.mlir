// One warp runs each launch, and each race is between parts that share a lane or
// whose access a pass hides, so the simulator alone reports none of them.
// RUN: vyre-compile %s --chip=sm_75 -o %t.vyre
// DEFINE: %{run} = vyre-run program %t.vyre --device sim --grid 1 --workgroup 32 \
// DEFINE:   --arg n=32 --arg a=zeros:40 --arg b=zeros:40 --check --entry

!rw = !vyre.buffer<i32, read_write>

// RUN: %exits 1 %{run} one_lane | FileCheck %s --check-prefix=LANE
// LANE: program 'one_lane': element 0 of argument 'a': race between two unordered accesses
// LANE-NEXT: store by item 0 in region 'wrap' at {{.*}}check-items.mlir:[[# @LINE + 8]]:
// LANE-NEXT: store by item 32 in region 'wrap'
vyre.program @one_lane(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  %end = vyre.length %a : !rw
  vyre.forall %i = %zero to %end {
    %place = arith.remui %i, %n : i32
    vyre.region "wrap" {
      vyre.store %i, %a[%place] : !rw
    }
  }
}

// The reduction is made private, and lands after a barrier.
// RUN: %exits 1 %{run} private_sum | FileCheck %s --check-prefix=PRIVATE
// PRIVATE: element 0 of argument 'a': race
// PRIVATE-NEXT: atomic write by item 0
// PRIVATE-NEXT: load by item 1
vyre.program @private_sum(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  vyre.forall %i = %zero to %n {
    %seen = vyre.load %a[%zero] : !rw
    vyre.store %seen, %b[%i] : !rw
    vyre.reduce add %n into %a[%zero] : !rw
  }
}

// RUN: %exits 1 %{run} one_row | FileCheck %s --check-prefix=ROW
// ROW: element 0 of argument 'a': race
// ROW-NEXT: store by element 0 of item 0
// ROW-NEXT: store by element 1 of item 0
vyre.program @one_row(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  vyre.expand %i = %zero to %n schedule(thread) {
    vyre.range %zero to %n carry(%i : i32)
  } do (%element: i32, %item: i32) {
    vyre.store %element, %a[%item] : !rw
  }
}

// RUN: %exits 1 %{run} one_workgroup | FileCheck %s --check-prefix=TASKS
// TASKS: element 0 of argument 'a': race
// TASKS-NEXT: store by task 0
// TASKS-NEXT: store by item 0 of task 1
vyre.program @one_workgroup(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  vyre.tasks %task = %zero to %n {
    vyre.forall %i = %zero to %n { vyre.store %task, %a[%i] : !rw }
  }
}

// RUN: %exits 1 %{run} narrow | FileCheck %s --check-prefix=NARROW
// NARROW: element 3 of argument 'a': race between two atomics whose scope is too narrow
vyre.program @narrow(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  vyre.forall %i = %zero to %n {
    %place = arith.maxui %i, %three : i32
    %old = vyre.atomic.rmw add %n, %a[%place] relaxed workgroup : !rw
  }
}

// RUN: %exits 1 %{run} on_cpu | FileCheck %s --check-prefix=CPU
// CPU: where 'vyre.is_cpu' is true: element 0 of argument 'a': race
vyre.program @on_cpu(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  %cpu = vyre.is_cpu
  vyre.forall %i = %zero to %n {
    %place = arith.select %cpu, %zero, %i : i32
    vyre.store %i, %a[%place] : !rw
  }
}

// RUN: %exits 1 %{run} false_promise | FileCheck %s --check-prefix=PROMISE
// PROMISE: every bound checked, it faults: store to a slice of 'a' is out of bounds: index 32, length 32
vyre.program @false_promise(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  %part = vyre.slice %a[%zero, %n] : !rw -> !rw
  vyre.store %n, %part[%n] in_bounds : !rw
}

// RUN: %exits 1 %{run} waits | FileCheck %s --check-prefix=WAITS
// WAITS: element 1 of argument 'a': an item waits for another
// WAITS-NEXT: atomic load by item 0
vyre.program @waits(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %i = %zero to %n {
    vyre.atomic.store %one, %a[%i] relaxed device : !rw
    scf.while : () -> () {
      %flag = vyre.atomic.load %a[%one] relaxed device : !rw
      %clear = arith.cmpi eq, %flag, %zero : i32
      scf.condition(%clear)
    } do { scf.yield }
  }
}

// RUN: %exits 1 %{run} waits_for_lower | FileCheck %s --check-prefix=LOWER
// LOWER: element 0 of argument 'a': an item waits for another
// LOWER-NEXT: atomic load by item 31
vyre.program @waits_for_lower(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  vyre.forall %i = %zero to %n {
    vyre.atomic.store %n, %a[%i] relaxed device : !rw
    scf.while : () -> () {
      %flag = vyre.atomic.load %a[%zero] relaxed device : !rw
      %clear = arith.cmpi eq, %flag, %zero : i32
      scf.condition(%clear)
    } do { scf.yield }
  }
}

// The last item to arrive reads what all have written: no race if the counter
// orders them, by itself or by fences.
func.func private @add_up(%n: i32, %arrived: i32, %a: !rw) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = arith.addi %arrived, %one : i32
  %last = arith.cmpi eq, %count, %n : i32
  scf.if %last {
    scf.for %i = %zero to %n step %one : i32 {
      %x = vyre.load %a[%i] : !rw
      %sum = vyre.load %a[%n] : !rw
      %more = arith.addi %sum, %x : i32
      vyre.store %more, %a[%n] : !rw
    }
  }
  return
}

// RUN: %{run} released --print a | FileCheck %s --check-prefix=SUM
// RUN: %{run} fenced --print a | FileCheck %s --check-prefix=SUM
// SUM: 30, 31, 496, 0
vyre.program @released(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %i = %zero to %n {
    vyre.store %i, %a[%i] : !rw
    %arrived = vyre.atomic.rmw add %one, %b[%zero] acq_rel device : !rw
    func.call @add_up(%n, %arrived, %a) : (i32, i32, !rw) -> ()
  }
}
vyre.program @fenced(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %i = %zero to %n {
    vyre.store %i, %a[%i] : !rw
    vyre.fence release device
    %arrived = vyre.atomic.rmw add %one, %b[%zero] relaxed device : !rw
    vyre.fence acquire device
    func.call @add_up(%n, %arrived, %a) : (i32, i32, !rw) -> ()
  }
}

// A release orders nothing that comes after it. Items 0 and 32 share a lane.
// RUN: %exits 1 %{run} too_late | FileCheck %s --check-prefix=LATE
// LATE: element 0 of argument 'a': race
vyre.program @too_late(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  %end = vyre.length %a : !rw
  vyre.forall %i = %zero to %end {
    %arrived = vyre.atomic.rmw add %n, %b[%zero] acq_rel device : !rw
    %place = arith.remui %i, %n : i32
    vyre.store %i, %a[%place] : !rw
  }
}

// Counting who has started and who has finished keeps nobody apart.
// RUN: %exits 1 %{run} counted | FileCheck %s --check-prefix=LATE
vyre.program @counted(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  %end = vyre.length %a : !rw
  vyre.forall %i = %zero to %end {
    %started = vyre.atomic.rmw add %n, %b[%zero] seq_cst device : !rw
    %place = arith.remui %i, %n : i32
    vyre.store %i, %a[%place] : !rw
    %finished = vyre.atomic.rmw add %n, %b[%zero] seq_cst device : !rw
  }
}

// Each task has its own scratch buffer, and its items share a workgroup.
// RUN: %{run} own_scratch --print a | FileCheck %s --check-prefix=OWN
// OWN: a = 1024, 1024,
vyre.program @own_scratch(%n: i32, %a: !rw, %b: !rw) level(work) {
  %zero = arith.constant 0 : i32
  vyre.tasks %task = %zero to %n {
    %sum = vyre.scratch "sum" %n : i32 -> !rw
    vyre.forall %i = %zero to %n {
      %old = vyre.atomic.rmw add %n, %sum[%zero] relaxed workgroup : !rw
    }
    %total = vyre.load %sum[%zero] : !rw
    vyre.store %total, %a[%task] : !rw
  }
}

// An artifact without CPU code has no serial kernels.
// RUN: vyre-compile %s --chip=sm_75 --cpu=none -o %t.vyre
// RUN: %{run} one_lane 2>&1 | FileCheck %s --check-prefix=THREADS
// THREADS: --check judged the threads only, and not the items
