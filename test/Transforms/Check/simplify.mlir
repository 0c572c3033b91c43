// RUN: vyre-opt %s --vyre-simplify | FileCheck %s

!w = !vyre.buffer<i32, write>

// Only the branch that is taken is left; a switch compares all 64 bits.
// CHECK-LABEL: @known_branches(
// CHECK-NEXT: vyre.store %m, %out[%n]
// CHECK-NEXT: vyre.store %n, %out[%n]
// CHECK-NEXT: }
vyre.program @known_branches(%m: i32, %n: i32, %out: !w) {
  %same = arith.cmpi eq, %n, %n : i32
  scf.if %same { vyre.store %m, %out[%n] : !w } else { vyre.trap "never" }
  %far = arith.constant 4294967297 : index
  scf.index_switch %far
  case 1 { vyre.trap "never"  scf.yield }
  default { vyre.store %n, %out[%n] : !w }
}

// A branch that only yields becomes a select.
// CHECK-LABEL: @choice(
// CHECK-NEXT: %[[MORE:.*]] = arith.cmpi uge, %m, %n
// CHECK-NEXT: %[[MOST:.*]] = arith.select %[[MORE]], %m, %n
// CHECK-NEXT: vyre.store %[[MOST]]
vyre.program @choice(%m: i32, %n: i32, %out: !w) {
  %false = arith.constant false
  %less = arith.cmpi ult, %m, %n : i32
  %more = arith.cmpi eq, %less, %false : i1
  %most = scf.if %more -> i32 { scf.yield %m : i32 } else { scf.yield %n : i32 }
  vyre.store %most, %out[%n] : !w
}

// The loops have no round, one, and 40,000.
// CHECK-LABEL: @rounds(
// CHECK-NOT: "none"
// CHECK-NOT: scf.for
// CHECK: vyre.trap "one"
// CHECK-NEXT: scf.for
// CHECK-NEXT: vyre.trap "many"
vyre.program @rounds() {
  %low = arith.constant -20000 : i16
  %high = arith.constant 20000 : i16
  %one = arith.constant 1 : i16
  scf.for unsigned %i = %low to %high step %one : i16 { vyre.trap "none" }
  scf.for %i = %one to %high step %high : i16 { vyre.trap "one" }
  scf.for %i = %low to %high step %one : i16 { vyre.trap "many" }
}

// A loop need not carry what is unused or never changes.
// CHECK-LABEL: @unused_and_unchanged(
// CHECK-NOT: iter_args
// CHECK: vyre.store %m, %out
vyre.program @unused_and_unchanged(%m: i32, %n: i32, %out: !w) {
  %last:2 = scf.for %i = %m to %n step %n iter_args(%same = %m, %unused = %m) -> (i32, i32) : i32 {
    vyre.store %same, %out[%i] : !w
    scf.yield %same, %i : i32, i32
  }
}

// Upstream's canonicaliser would round once, and drop both casts.
// CHECK-LABEL: @conversions_stay(
// CHECK: arith.sitofp %x : i64 to f64
// CHECK: arith.truncf
// CHECK: arith.index_cast {{.*}} : index to i32
// CHECK: arith.index_cast {{.*}} : i32 to index
vyre.program @conversions_stay(%x: i64, %n: i32, %real: !vyre.buffer<f32, write>,
                               %whole: !vyre.buffer<i64, write>) {
  %double = arith.sitofp %x : i64 to f64
  %float = arith.truncf %double : f64 to f32
  vyre.store %float, %real[%n] : !vyre.buffer<f32, write>
  %index = arith.index_cast %x : i64 to index
  %low = arith.index_cast %index : index to i32
  %back = arith.index_cast %low : i32 to index
  %result = arith.index_cast %back : index to i64
  vyre.store %result, %whole[%n] : !vyre.buffer<i64, write>
}

// Upstream would take the quotient for %n, and the choice for %out.
// CHECK-LABEL: @promises(
// CHECK: %[[SQUARE:.*]] = arith.muli %n, %n : i32
// CHECK: arith.divui %[[SQUARE]], %n : i32
// CHECK: arith.addf %x, %x fastmath<reassoc,nsz,arcp,contract,afn> : f32
// CHECK: arith.select
vyre.program @promises(%n: i32, %x: f32, %out: !vyre.buffer<f32, write>) {
  %square = arith.muli %n, %n overflow<nsw, nuw> : i32
  %back = arith.divui %square, %n exact : i32
  %twice = arith.addf %x, %x fastmath<fast> : f32
  %nothing = ub.poison : !vyre.buffer<f32, write>
  %odd = arith.trunci %n : i32 to i1
  %chosen = arith.select %odd, %nothing, %out : !vyre.buffer<f32, write>
  vyre.store %twice, %chosen[%back] : !vyre.buffer<f32, write>
}
