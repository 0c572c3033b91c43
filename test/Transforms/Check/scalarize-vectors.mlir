// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-scalarize-vectors \
// RUN:   | FileCheck %s --implicit-check-not=vector

// CHECK-LABEL: @loop
vyre.program @loop(%x: f32, %y: f32, %n: i32, %out: !vyre.buffer<f32, write>) {
  %0 = vector.from_elements %x, %y : vector<2xf32>
  // CHECK: %[[LAST:.*]]:2 = scf.for {{.*}} iter_args(%[[A:.*]] = %x, %[[B:.*]] = %y)
  %1 = scf.for %i = %n to %n step %n iter_args(%v = %0) -> vector<2xf32> : i32 {
    // CHECK: %[[C:.*]] = math.exp %[[B]]
    // CHECK: %[[D:.*]] = math.exp %[[A]]
    // CHECK: scf.yield %[[C]], %[[D]]
    %swapped = vector.shuffle %v, %v [1, 0] : vector<2xf32>, vector<2xf32>
    %next = math.exp %swapped : vector<2xf32>
    scf.yield %next : vector<2xf32>
  }
  // CHECK: %[[SUM:.*]] = arith.addf %[[LAST]]#0, %[[LAST]]#1 fastmath<reassoc>
  // CHECK: vyre.store %[[SUM]]
  %2 = vector.reduction <add>, %1 fastmath<reassoc> : vector<2xf32> into f32
  vyre.store %2, %out[%n] : !vyre.buffer<f32, write>
  // CHECK: vyre.subgroup.reduce maxf %x
  // CHECK: vyre.subgroup.reduce maxf %y
  %3 = vyre.subgroup.reduce maxf %0 : vector<2xf32>
}

// -----

// What counts carried values counts their elements.
// CHECK-LABEL: @work
vyre.program @work(%n: i32) level(work) {
  %0 = vector.broadcast %n : i32 to vector<2xi32>
  %no = arith.constant false
  // CHECK: vyre.fixpoint (%{{.*}} = %n, %{{.*}} = %n, %[[SIZE:.*]] = %n) : i32, i32, i32 work(%[[SIZE]])
  %1:2 = vyre.fixpoint (%v = %0, %size = %n) : vector<2xi32>, i32 work(%size) {
    // CHECK: vyre.fold add, add, maxu
    vyre.fold add, maxu %i = %n to %size {
      vyre.range %i to %n carry(%v, %n : vector<2xi32>, i32)
    } of (%e: i32) {
      vyre.yield %0, %e : vector<2xi32>, i32
    } do (%sums: vector<2xi32>, %most: i32) {
    }
    vyre.repeat %no, %v, %size : vector<2xi32>, i32
  }
}

// -----

// A position outside gives zero, and takes nothing.
// CHECK-LABEL: @outside
vyre.program @outside(%x: i32, %out: !vyre.buffer<i32, write>) {
  %0 = vector.broadcast %x : i32 to vector<2xi32>
  %two = arith.constant 2 : index
  %1 = vector.extract %0[%two] : i32 from vector<2xi32>
  %2 = vector.insert %1, %0[-1] : i32 into vector<2xi32>
  %3:2 = vector.to_elements %2 : vector<2xi32>
  // CHECK: vyre.store %c0_i32{{.*}}, %out[%x]
  vyre.store %1, %out[%3#1] : !vyre.buffer<i32, write>
}

// -----

// An element may lie across two others.
// CHECK-LABEL: @across
vyre.program @across() {
  %0 = arith.constant dense<[0x21, 0x43, 0x65]> : vector<3xi8>
  %1 = vector.bitcast %0 : vector<3xi8> to vector<2xi12>
  %2:2 = vector.to_elements %1 : vector<2xi12>
  // CHECK: arith.subi %c[[#%d,0x321]]_i12{{.*}}, %c[[#%d,0x654]]_i12
  %3 = arith.subi %2#0, %2#1 : i12
}

// -----

// Only an exclusive scan starts from its initial value.
// CHECK-LABEL: @scans
vyre.program @scans(%x: i32, %y: i32, %start: i32) {
  %0 = vector.from_elements %x, %y : vector<2xi32>
  %first = vector.broadcast %start : i32 to vector<i32>
  // CHECK: %[[BEFORE:.*]] = arith.addi %start, %x
  // CHECK: arith.muli %start, %[[BEFORE]]
  %1:2 = vector.scan <add>, %0, %first {inclusive = false, reduction_dim = 0} : vector<2xi32>, vector<i32>
  %2:2 = vector.scan <mul>, %1#0, %first {inclusive = true, reduction_dim = 0} : vector<2xi32>, vector<i32>
}

// -----

vyre.program @large() {
  // expected-error @below {{expected a fixed vector of at most 256 elements, found 'vector<16x17xf32>'}}
  %0 = arith.constant dense<0.0> : vector<16x17xf32>
}

// -----

vyre.program @scalable() {
  // expected-error @below {{expected a fixed vector}}
  %0 = arith.constant dense<0.0> : vector<[4]xf32>
}

// -----

vyre.program @wide() {
  // expected-error @below {{expected a vector of integers of up to 64 bits}}
  %0 = ub.poison : vector<2xi128>
}

// -----

vyre.program @prints() {
  // expected-error @below {{'vector.print' op cannot run on a device}}
  vector.print str "text"
}

// -----

vyre.program @kind(%x: f32) {
  %0 = vector.broadcast %x : f32 to vector<2xf32>
  // expected-error @below {{cannot combine 'f32' by 'xor'}}
  %1 = vector.multi_reduction <xor>, %0, %x [0] : vector<2xf32> to f32
}

// -----

vyre.program @foreign(%x: f32) {
  // expected-error @below {{cannot take or give a vector in a program}}
  %0 = builtin.unrealized_conversion_cast %x : f32 to vector<1xf32>
}
