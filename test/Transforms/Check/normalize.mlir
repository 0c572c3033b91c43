// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-normalize | FileCheck %s --implicit-check-not=' cf.' --implicit-check-not=execute_region

// Ops of index, affine, ub and cf become arith and traps.
// CHECK-LABEL: @other_dialects(
// CHECK-DAG: %[[ZERO:.*]] = arith.constant 0 : index
// CHECK-DAG: %[[I:.*]] = arith.index_castui %n : i32 to index
// CHECK: %[[SUM:.*]] = arith.addi %[[I]], %[[ZERO]] : index
// CHECK: %[[LEAST:.*]] = arith.minsi %[[SUM]], %{{.*}} : index
// CHECK: arith.cmpi ult, %[[LEAST]], %[[I]] : index
// CHECK: vyre.trap "too far"
vyre.program @other_dialects(%n: i32) {
  %i = index.castu %n : i32 to index
  %nothing = ub.poison : index
  %sum = index.add %i, %nothing
  %least = affine.min affine_map<(d0) -> (d0, 4)>(%sum)
  %near = index.cmp ult(%least, %i)
  cf.assert %near, "too far"
}

// -----

// A loop of blocks becomes a structured one.
// CHECK-LABEL: @blocks(
// CHECK: scf.while
// CHECK: vyre.store
vyre.program @blocks(%n: i32, %out: !vyre.buffer<i32, write>) {
  %last = scf.execute_region -> i32 {
    cf.br ^loop(%n : i32)
  ^loop(%i: i32):
    %twice = arith.addi %i, %i : i32
    %more = arith.cmpi ugt, %twice, %i : i32
    cf.cond_br %more, ^loop(%twice : i32), ^end
  ^end:
    scf.yield %i : i32
  }
  vyre.store %last, %out[%n] : !vyre.buffer<i32, write>
}

// -----

// A terminator of unknown meaning is refused.
vyre.program @other_terminator() {
  // expected-error @below {{unless each of its blocks ends in a branch or an 'scf.yield'}}
  scf.execute_region { llvm.unreachable }
}

// -----

// To reach the unreachable is a fault.
// CHECK-LABEL: @unreachable(
// CHECK: vyre.trap "'ub.unreachable' was reached"
vyre.program @unreachable() {
  %never = scf.execute_region -> i32 { ub.unreachable }
}
