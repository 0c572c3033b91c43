// RUN: vyre-opt %s --vyre-schedule-rows | FileCheck %s
// RUN: vyre-opt %s --vyre-schedule-rows %remarks | FileCheck %s --check-prefix=REMARK
// RUN: vyre-opt %s --vyre-schedule-cpu | FileCheck %s --check-prefix=PLAIN

// Without this pass, a fold is a plain loop.
// PLAIN-NOT: vyre.fold
// PLAIN-NOT: %partial

!in = !vyre.buffer<i32, read>
!out = !vyre.buffer<i32, read_write>

// CHECK-LABEL: @sum
// CHECK: scf.if
// CHECK-NEXT: vyre.forall
// CHECK: vyre.load %ends[%{{.*}}] in_bounds
// A row that would fault keeps its plain loop.
// CHECK: scf.for
// CHECK-NEXT: vyre.load %targets[%{{[a-z0-9_]*}}] :
// Four elements in a round, and four in the last group.
// CHECK: scf.while
// CHECK-COUNT-4: vyre.load %values
// CHECK: scf.condition
// CHECK-COUNT-4: vyre.load %values
// CHECK: vyre.load %partial
// The copy for items that would fault.
// CHECK: vyre.forall
// CHECK-NEXT: vyre.load %ends[%{{[a-z0-9_]*}}] :
vyre.program @sum(%ends: !in, %targets: !in, %values: !in, %out: !out, %m: i32, %n: i32) level(distributed) {
  // REMARK-DAG: :[[@LINE+1]]:{{.*}}a branch serves 4 elements
  vyre.fold add %node = %m to %n {
    // REMARK-DAG: :[[@LINE+1]]:{{.*}}checked once for all items
    %end = vyre.load %ends[%node] : !in
    vyre.range %m to %end carry(%m, %node : i32, i32)
  } of (%e: i32, %row: i32) {
    // REMARK-DAG: :[[@LINE+1]]:{{.*}}checked once for its row
    %target = vyre.load %targets[%e] : !in
    %value = vyre.load %values[%target] : !in
    vyre.yield %value : i32
  } do (%sum: i32, %row: i32) {
    vyre.store %sum, %out[%row] : !out
  }
}

// A repeated round would load from where the row never leads.
// CHECK-LABEL: @chase
// CHECK: vyre.load %targets
// CHECK-NOT: vyre.load %targets
vyre.program @chase(%ends: !in, %targets: !in, %out: !out, %m: i32, %n: i32) level(distributed) {
  %one = arith.constant 1 : i32
  vyre.forall %node = %m to %n {
    %end = vyre.load %ends[%node] in_bounds : !in
    // REMARK-DAG: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}goes where a carried value says
    %last = scf.for unsigned %e = %m to %end step %one iter_args(%at = %node) -> i32 : i32 {
      %next = vyre.load %targets[%at] : !in
      scf.yield %next : i32
    }
    vyre.store %last, %out[%node] in_bounds : !out
  }
}

// The two misses do not wait for each other, so both prefetches come first.
// CHECK-LABEL: @misses
// CHECK: vyre.prefetch %first[%key]
// CHECK-NEXT: vyre.prefetch %second[%key]
// CHECK-NEXT: vyre.load %first[%key]
vyre.program @misses(%keys: !in, %first: !in, %second: !out, %m: i32, %n: i32) level(distributed) {
  vyre.forall %i = %m to %n {
    %key = vyre.load %keys[%i] in_bounds : !in
    %value = vyre.load %first[%key] : !in
    vyre.reduce add %value into %second[%key] : !out
  }
}

// A processor runs ahead in straight code, and bitsets stay in its cache.
// CHECK-LABEL: @no_misses
// CHECK-NOT: vyre.prefetch
vyre.program @no_misses(%keys: !in, %first: !in, %out: !out, %m: i32, %n: i32) level(distributed) {
  vyre.forall %i = %m to %n {
    %key = vyre.load %keys[%i] in_bounds : !in
    %value = vyre.load %first[%key] : !in
    vyre.store %value, %out[%i] in_bounds : !out
  }
  vyre.forall %i = %m to %n {
    %key = vyre.load %keys[%i] in_bounds : !in
    %has = vyre.bitset.test %first[%key] : !in
    %one = arith.extui %has : i1 to i32
    vyre.reduce add %one into %out[%i] in_bounds : !out
  }
}

// CHECK-LABEL: @fills
// CHECK-NOT: vyre.expand
// CHECK: scf.for
// CHECK: vyre.expand
// CHECK: vyre.load %keys
vyre.program @fills(%keys: !in, %out: !out, %m: i32, %n: i32) level(distributed) {
  vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {
    vyre.store %n, %out[%e] : !out
  }
  vyre.expand %i = %m to %n { vyre.range %m to %i } do (%e: i32) {
    %key = vyre.load %keys[%e] : !in
    vyre.store %key, %out[%e] : !out
  }
}
