// Hoisted checks and the ops' own limits fault as plain code does.

// RUN: vyre-compile %s --chip=sm_90 -o %t.vyre
// DEFINE: %{run} = vyre-run program %t.vyre --entry

// RUN: %{run} sums --arg ends=0,5,5,6 --arg targets=0,1,2,1,0,2 --arg values=1,10,100 --arg out=zeros:3 --print out | FileCheck %s --check-prefix=SUMS
// SUMS: 122{{.*}}0{{.*}}100
// RUN: not %{run} sums --arg ends=0,5,5 --arg targets=0,1,2,1,0 --arg values=1,10,100 --arg out=zeros:3 2>&1 | FileCheck %s --check-prefix=ITEM
// ITEM: 'ends'{{.*}}index 3
// RUN: not %{run} sums --arg ends=0,6 --arg targets=0,1,2,1,0 --arg values=1,10,100 --arg out=zeros:1 2>&1 | FileCheck %s --check-prefix=ROW
// ROW: 'targets'{{.*}}index 5
// RUN: not %{run} sums --arg ends=0,2 --arg targets=0,7 --arg values=1,10,100 --arg out=zeros:1 2>&1 | FileCheck %s --check-prefix=TARGET
// TARGET: 'values'{{.*}}index 7

// RUN: not %{run} sort --arg count=3 --arg room=2 --arg bound=1 --arg offsets=zeros:2 2>&1 | FileCheck %s --check-prefix=ROOM
// RUN: not %{run} sort --arg count=3 --arg room=2 --arg bound=1 --arg offsets=zeros:2 --device sim --check 2>&1 | FileCheck %s --check-prefix=ROOM
// ROOM: the sort has more items than its capacity
// RUN: not %{run} sort --arg count=3 --arg room=3 --arg bound=2 --arg offsets=zeros:2 2>&1 | FileCheck %s --check-prefix=OFFSETS
// OFFSETS: the sort needs one offset more than its bound

// RUN: not %{run} put --arg n=3 2>&1 | FileCheck %s --check-prefix=PUT
// RUN: not %{run} put --arg n=3 --device sim --check 2>&1 | FileCheck %s --check-prefix=PUT
// PUT: the number that is put is no item of the buckets

!in = !vyre.buffer<i32, read>
!out = !vyre.buffer<i32, read_write>

vyre.program @sums(%ends: !in, %targets: !in, %values: !in, %out: !out) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %n = vyre.length %out : !out
  vyre.forall %node = %zero to %n {
    %next = arith.addi %node, %one : i32
    %begin = vyre.load %ends[%node] : !in
    %end = vyre.load %ends[%next] : !in
    %sum = scf.for %e = %begin to %end step %one iter_args(%partial = %zero) -> i32 : i32 {
      %target = vyre.load %targets[%e] : !in
      %value = vyre.load %values[%target] : !in
      %more = arith.addi %partial, %value : i32
      scf.yield %more : i32
    }
    vyre.store %sum, %out[%node] : !out
  }
}

vyre.program @sort(%count: i32, %room: i32, %bound: i32, %offsets: !out) level(work) {
  %zero = arith.constant 0 : i32
  %kept = vyre.sort %i = %zero to %count capacity %room below %bound into %offsets : !out {
    vyre.yield %i : i32
  } do (%place: i32, %key: i32) {}
}

vyre.program @put(%n: i32) level(work) {
  %zero = arith.constant 0 : i32
  vyre.buckets %i = %zero to %n { vyre.yield %i : i32 } take (%i: i32, %priority: i32) {
    vyre.range %zero to %i
  } do (%e: i32) {
    vyre.put %n at %e
  }
}
