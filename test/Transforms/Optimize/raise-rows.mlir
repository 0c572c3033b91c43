// RUN: vyre-opt %s --vyre-raise-rows | FileCheck %s
// RUN: vyre-opt %s --vyre-raise-rows %remarks | FileCheck %s --check-prefix=REMARK

!in = !vyre.buffer<i32, read>
!out = !vyre.buffer<i32, read_write>

// CHECK-LABEL: @floats_in_order
// CHECK: vyre.fold add ordered %node
// CHECK: vyre.range %{{.*}} to %end carry(%x : f32)
vyre.program @floats_in_order(%ends: !in, %targets: !in, %out: !out, %bits: !out, %n: i32, %x: f32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %node = %zero to %n {
    %end = vyre.load %ends[%node] : !in
    // REMARK: :[[@LINE+1]]:{{.*}}adds floats in order
    %sum = scf.for unsigned %e = %zero to %end step %one iter_args(%partial = %x) -> f32 : i32 {
      %next = arith.addf %partial, %x : f32
      scf.yield %next : f32
    }
  }
}

// CHECK-LABEL: @floats_in_any_order
// CHECK: vyre.fold add %node
vyre.program @floats_in_any_order(%ends: !in, %targets: !in, %out: !out, %bits: !out, %n: i32, %x: f32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %node = %zero to %n {
    %end = vyre.load %ends[%node] : !in
    // REMARK: :[[@LINE+1]]:{{.*}}the row is a fold
    %sum = scf.for unsigned %e = %zero to %end step %one iter_args(%partial = %x) -> f32 : i32 {
      %next = arith.addf %partial, %x fastmath<reassoc> : f32
      scf.yield %next : f32
    }
  }
}

// CHECK-LABEL: @floats_added_twice
// CHECK: vyre.forall
// CHECK: scf.for
vyre.program @floats_added_twice(%ends: !in, %targets: !in, %out: !out, %bits: !out, %n: i32, %x: f32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %node = %zero to %n {
    %end = vyre.load %ends[%node] : !in
    // REMARK: :[[@LINE+1]]:{{.*}}stays serial: it adds twice to a float
    %sum = scf.for unsigned %e = %zero to %end step %one iter_args(%partial = %x) -> f32 : i32 {
      %once = arith.addf %partial, %x : f32
      %twice = arith.addf %once, %x : f32
      scf.yield %twice : f32
    }
  }
}

// CHECK-LABEL: @under_a_branch
// The branch stands in the first region, and again in the body.
// CHECK: vyre.fold minu %node
// CHECK: scf.if %has
// CHECK: vyre.range
// CHECK: } of (
// CHECK: arith.select
// CHECK: } do (
// CHECK: scf.if
// CHECK-NEXT: vyre.store
vyre.program @under_a_branch(%ends: !in, %targets: !in, %out: !out, %bits: !out, %n: i32, %x: f32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %node = %zero to %n {
    %end = vyre.load %ends[%node] : !in
    %has = arith.cmpi ne, %end, %n : i32
    scf.if %has {
    // REMARK: :[[@LINE+1]]:{{.*}}the row is a fold
    %sum = scf.for unsigned %e = %zero to %end step %one iter_args(%partial = %n) -> i32 : i32 {
      %target = vyre.load %targets[%e] : !in
      %counts = arith.cmpi ne, %target, %node : i32
      %less = arith.minui %target, %partial : i32
      %next = arith.select %counts, %less, %partial : i32
      scf.yield %next : i32
    }
    vyre.store %sum, %out[%node] : !out
    }
  }
}

// CHECK-LABEL: @two_kinds
// CHECK: vyre.forall
// CHECK: scf.for
vyre.program @two_kinds(%ends: !in, %targets: !in, %out: !out, %bits: !out, %n: i32, %x: f32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %node = %zero to %n {
    %end = vyre.load %ends[%node] : !in
    // REMARK: :[[@LINE+1]]:{{.*}}stays serial: it does not combine each carried value
    %sum = scf.for unsigned %e = %zero to %end step %one iter_args(%partial = %n) -> i32 : i32 {
      %more = arith.addi %partial, %e : i32
      %next = arith.xori %more, %n : i32
      scf.yield %next : i32
    }
    vyre.store %sum, %out[%node] : !out
  }
}

// CHECK-LABEL: @chases
// CHECK: vyre.forall
// CHECK: scf.for
vyre.program @chases(%ends: !in, %targets: !in, %out: !out, %bits: !out, %n: i32, %x: f32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %node = %zero to %n {
    %end = vyre.load %ends[%node] : !in
    // REMARK: :[[@LINE+1]]:{{.*}}stays serial: it does more with a carried value
    %sum = scf.for unsigned %e = %zero to %end step %one iter_args(%partial = %n) -> i32 : i32 {
      %next = vyre.load %targets[%partial] : !in
      scf.yield %next : i32
    }
    vyre.store %sum, %out[%node] : !out
  }
}

// CHECK-LABEL: @claims
// CHECK: vyre.expand %node
// CHECK: vyre.bitset.insert
vyre.program @claims(%ends: !in, %targets: !in, %out: !out, %bits: !out, %n: i32, %x: f32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %node = %zero to %n {
    %end = vyre.load %ends[%node] : !in
    // REMARK: :[[@LINE+1]]:{{.*}}the row is an expand
    scf.for unsigned %e = %zero to %end step %one : i32 {
      %target = vyre.load %targets[%e] : !in
      %first = vyre.bitset.insert %bits[%target] : !out
      scf.if %first {
        vyre.store %node, %out[%target] : !out
      }
    }
  }
}

// CHECK-LABEL: @tells_who_claimed
// Of two edges to one target, the first must win.
// CHECK: vyre.forall
// CHECK: scf.for
vyre.program @tells_who_claimed(%ends: !in, %targets: !in, %out: !out, %bits: !out, %n: i32, %x: f32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %node = %zero to %n {
    %end = vyre.load %ends[%node] : !in
    // REMARK: :[[@LINE+1]]:{{.*}}stays serial: a round may see what another writes
    scf.for unsigned %e = %zero to %end step %one : i32 {
      %target = vyre.load %targets[%e] : !in
      %first = vyre.bitset.insert %bits[%target] : !out
      scf.if %first {
        vyre.store %e, %out[%target] : !out
      }
    }
  }
}

// CHECK-LABEL: @goes_on
// CHECK: vyre.forall
// CHECK: scf.for
vyre.program @goes_on(%ends: !in, %targets: !in, %out: !out, %bits: !out, %n: i32, %x: f32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %node = %zero to %n {
    %end = vyre.load %ends[%node] : !in
    // REMARK: :[[@LINE+1]]:{{.*}}stays serial: its item goes on after it
    scf.for unsigned %e = %zero to %end step %one : i32 {
      vyre.store %node, %out[%e] : !out
    }
    vyre.store %n, %bits[%node] : !out
  }
}

// CHECK-LABEL: @wide_bounds
// CHECK: vyre.forall
// CHECK: scf.for
vyre.program @wide_bounds(%ends: !in, %targets: !in, %out: !out, %bits: !out, %n: i32, %x: f32) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %node = %zero to %n {
    %end = vyre.load %ends[%node] : !in
    %step = arith.constant 1 : i64
    %wide = arith.extui %end : i32 to i64
    %far = arith.muli %wide, %wide : i64
    // REMARK: :[[@LINE+1]]:{{.*}}stays serial: its bounds may not fit 32 bits
    scf.for %e = %wide to %far step %step : i64 {
      vyre.reduce add %one into %out[%zero] : !out
    }
  }
}

// The item has its element to itself, so that takes no atomic.
// CHECK-LABEL: @own_sum
// CHECK: vyre.fold add %node
// CHECK: } do (
// CHECK-NOT: vyre.reduce
// CHECK: vyre.store
vyre.program @own_sum(%out: !out, %m: i32, %n: i32) level(work) {
  // REMARK: :[[@LINE+1]]:{{.*}}the reductions are a fold
  vyre.expand %node = %m to %n { vyre.range %m to %n carry(%node : i32) } do (%e: i32, %row: i32) {
    vyre.reduce add %e into %out[%row] : !out
  }
}

// CHECK-LABEL: @shared_sum
// CHECK: vyre.fold maxu %node
// CHECK: } do (
// CHECK: vyre.reduce maxu
vyre.program @shared_sum(%out: !out, %m: i32, %n: i32) level(work) {
  vyre.expand %node = %m to %n {
    %group = arith.divui %node, %n : i32
    vyre.range %m to %n carry(%group : i32)
  } do (%e: i32, %row: i32) {
    vyre.reduce maxu %e into %out[%row] : !out
  }
}

// CHECK-LABEL: @writes_more
// CHECK: vyre.expand
vyre.program @writes_more(%out: !out, %other: !out, %m: i32, %n: i32) level(work) {
  // REMARK: :[[@LINE+1]]:{{.*}}[Missed]{{.*}}the body writes more than that
  vyre.expand %node = %m to %n { vyre.range %m to %n carry(%node : i32) } do (%e: i32, %row: i32) {
    vyre.reduce add %e into %out[%row] : !out
    vyre.reduce add %row into %other[%e] : !out
  }
}

// CHECK-LABEL: @other_spellings
// CHECK: vyre.fold maxs, minf, add %node
// CHECK: arith.cmpf ord
vyre.program @other_spellings(%ends: !in, %m: i32, %n: i32, %x: f32) level(work) {
  %one = arith.constant 1 : i32
  %half = arith.constant 0.5 : f32
  vyre.forall %node = %m to %n {
    %end = vyre.load %ends[%node] : !in
    %all:3 = scf.for unsigned %e = %m to %end step %one
        iter_args(%most = %m, %least = %half, %sum = %x) -> (i32, f32, f32) : i32 {
      %less = arith.cmpi slt, %e, %most : i32
      %more = arith.select %less, %most, %e : i32
      %lower = arith.minnumf %x, %least : f32
      %fused = math.fma %x, %x, %sum fastmath<reassoc> : f32
      scf.yield %more, %lower, %fused : i32, f32, f32
    }
  }
}

// CHECK-LABEL: @while_row
// CHECK: scf.while
vyre.program @while_row(%ends: !in, %m: i32, %n: i32) level(work) {
  %one = arith.constant 1 : i32
  vyre.forall %node = %m to %n {
    %begin = vyre.load %ends[%node] : !in
    // REMARK: :[[@LINE+1]]:{{.*}}stays serial: it is an 'scf.while'
    %last = scf.while (%e = %begin) : (i32) -> i32 {
      %next = arith.addi %e, %one : i32
      %more = arith.cmpi ult, %next, %n : i32
      scf.condition(%more) %next : i32
    } do {
    ^bb0(%e: i32):
      scf.yield %e : i32
    }
  }
}

// A loop that reduces for its item goes by way of an expand, on the CPU too.
// CHECK-LABEL: @reducing_loop
// CHECK: vyre.fold add
vyre.program @reducing_loop(%ends: !in, %out: !out, %m: i32, %n: i32) level(work)
    attributes {vyre.target = #vyre.target<cpu>} {
  %one = arith.constant 1 : i32
  vyre.forall %node = %m to %n {
    %end = vyre.load %ends[%node] : !in
    scf.for unsigned %e = %m to %end step %one : i32 {
      vyre.reduce add %e into %out[%node] : !out
    }
  }
}
