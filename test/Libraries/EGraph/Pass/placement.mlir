// Where values may be computed, and what must not be taken for equal.
// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: %pdll rules.pdll -o rules.mlir
// RUN: vyre-opt input.mlir --vyre-saturate='patterns=rules.mlir,builtin:arith costs=costs.json' \
// RUN:   --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

//--- rules.pdll
Pattern cancel => replace op<arith.divsi>(op<arith.muli>(x: Value, y: Value), y) with x;
Pattern forget => replace op<arith.maxsi>(x: Value, _: Value) -> (t: Type) with op<math.absi>(x) -> (t);
Pattern divide => replace op<arith.floordivsi>(x: Value, y: Value) -> (t: Type) with op<math.ipowi>(x, y) -> (t);
Pattern by_halves {
  let root = op<arith.mulsi_extended>(x: Value, y: Value) -> (t: Type, t);
  replace root with op<arith.mului_extended>(x, y) -> (t, t);
}
Constraint VyreHasFlag(root: Op, flag: Attr);
Pattern vanish {
  let root = op<arith.subf>(x: Value, x) -> (t: Type);
  VyreHasFlag(root, attr<"\"nnan\"">);
  replace root with op<arith.constant> {value = attr<"0.0 : f32">} -> (t);
}
Pattern fuse {
  let root = op<arith.addf>(op<arith.mulf>(a: Value, b: Value), c: Value);
  VyreHasFlag(root, attr<"\"contract\"">);
  replace root with op<math.fma>(a, b, c) -> (type<"f32">);
}
Pattern square => replace op<linalg.powf>(x: Value, _: Value, start: Value) -> (t: Type)
  with op<linalg.mul>(x, x, start) -> (t);
//--- costs.json
{"arith.muli": 4, "arith.divsi": 20, "math.absi": 9, "math.ipowi": 9, "linalg.powf": 9, "arith.mulsi_extended": 2}
//--- input.mlir
// CHECK-LABEL: func.func @across_effects
// CHECK-NEXT: %[[sum:.*]] = arith.addi
// CHECK-NEXT: memref.store %[[sum]]
// CHECK-NEXT: %[[first:.*]] = memref.load
// CHECK-NEXT: memref.store %[[sum]]
// CHECK-NEXT: %[[second:.*]] = memref.load
// CHECK-NEXT: arith.subi %[[first]], %[[second]]
func.func @across_effects(%a: i32, %b: i32, %m: memref<i32>) -> i32 {
  %0 = arith.addi %a, %b : i32
  memref.store %0, %m[] : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  %2 = arith.addi %b, %a : i32
  memref.store %2, %m[] : memref<i32>
  %3 = memref.load %m[] : memref<i32>
  %4 = arith.subi %1, %3 : i32
  return %4 : i32
}

// The cheaper node of the class uses a value that comes later.
// CHECK-LABEL: func.func @dominance
// CHECK-NEXT: %[[early:.*]] = math.absi
// CHECK-NEXT: memref.store %[[early]]
// CHECK-NEXT: memref.load
// CHECK-NEXT: return %[[early]]
func.func @dominance(%a: i32, %m: memref<i32>) -> i32 {
  %0 = math.absi %a : i32
  memref.store %0, %m[] : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  %2 = arith.maxsi %a, %1 : i32
  return %2 : i32
}

// The division is cheaper, but may trap until the assertion has passed.
// CHECK-LABEL: func.func @guard
// CHECK-NEXT: math.ipowi
// CHECK-NEXT: cf.assert
// CHECK-NEXT: return
func.func @guard(%a: i32, %b: i32, %ok: i1) -> (i32, i32) {
  %0 = math.ipowi %a, %b : i32
  cf.assert %ok, "not zero"
  %1 = arith.floordivsi %a, %b : i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: func.func @regions
// CHECK-NEXT: scf.if
// CHECK-NEXT: %[[quotient:.*]] = arith.divsi %arg0, %arg1
// CHECK-NEXT: scf.yield %[[quotient]]
// CHECK-NEXT: else
// CHECK-NEXT: arith.constant 3 : i32 loc("eight times")
// CHECK-NEXT: arith.shli %arg0, {{.*}} loc("eight times")
func.func @regions(%a: i32, %b: i32, %ok: i1) -> i32 {
  %c8 = arith.constant 8 : i32
  %product = arith.muli %a, %b : i32
  %0 = scf.if %ok -> i32 {
    %1 = arith.divsi %product, %b : i32
    %2 = arith.divsi %1, %b : i32
    scf.yield %2 : i32
  } else {
    %1 = arith.muli %c8, %a : i32 loc("eight times")
    scf.yield %1 : i32
  }
  return %0 : i32
}

// The plain sum may stand in for the one that can be poison, but not the reverse.
// CHECK-LABEL: func.func @flags
// CHECK-NEXT: %[[sum:.*]] = arith.addi %arg{{.}}, %arg{{.}} : i32
// CHECK-NEXT: arith.muli %arg0, %arg0 overflow<nuw>
// CHECK-NEXT: return %[[sum]], %[[sum]]
func.func @flags(%a: i32, %b: i32) -> (i32, i32, i32) {
  %0 = arith.addi %a, %b overflow<nsw> : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.muli %a, %a overflow<nuw> : i32
  return %0, %1, %2 : i32, i32, i32
}

// The quotient folds to %a only if the product does not wrap, so it cannot stand in for %a.
// CHECK-LABEL: func.func @one_way
// CHECK-NOT: arith.divsi
// CHECK: return
func.func @one_way(%x: i32, %y: i32, %z: i32, %b: i32) -> (i32, i32) {
  %0 = math.absi %x : i32
  %1 = arith.muli %0, %y : i32
  %2 = arith.muli %1, %z : i32
  %a = arith.muli %2, %2 : i32
  %m = arith.muli %a, %b overflow<nsw> : i32
  %q = arith.divsi %m, %b : i32
  return %q, %a : i32, i32
}

// Poison folds to two numbers here, and that is no conflict.
// CHECK-LABEL: func.func @wraps
func.func @wraps() -> i8 {
  %a = arith.constant 103 : i8
  %b = arith.constant 3 : i8
  %m = arith.muli %a, %b overflow<nuw> : i8
  %q = arith.divui %m, %b : i8
  return %q : i8
}

// CHECK-LABEL: func.func @fast
// CHECK-NEXT: %[[zero:.*]] = arith.constant 0.0
// CHECK-NEXT: %[[strict:.*]] = arith.subf %arg0, %arg0 : f32
// CHECK-NEXT: %[[fused:.*]] = math.fma
// CHECK-NEXT: return %[[zero]], %[[zero]], %[[strict]], %[[fused]]
func.func @fast(%x: f32, %y: f32) -> (f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %0 = arith.subf %x, %x fastmath<nnan> : f32
  %1 = arith.subf %x, %x : f32
  %2 = arith.mulf %x, %y fastmath<fast> : f32
  %3 = arith.addf %2, %y fastmath<fast> : f32
  return %zero, %0, %1, %3 : f32, f32, f32, f32
}

// In the loop, the factored form would take two ops for one.
// CHECK-LABEL: func.func @invariant
// CHECK-COUNT-2: arith.muli
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.addi
// CHECK-NEXT: memref.store
func.func @invariant(%a: index, %b: index, %c: index, %m: memref<index>) {
  %0 = arith.muli %a, %b : index
  %1 = arith.muli %a, %c : index
  scf.for %i = %a to %b step %c {
    %2 = arith.addi %0, %1 : index
    memref.store %2, %m[] : memref<index>
  }
  return
}

// CHECK-LABEL: func.func @named
// CHECK-NEXT: linalg.mul ins(%arg0, %arg0
func.func @named(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.powf ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func.func @attributes
// CHECK-COUNT-2: arith.cmpi
// CHECK-COUNT-2: arith.extsi
func.func @attributes(%a: i8, %b: i8) -> (i1, i1, i16, i32) {
  %0 = arith.cmpi slt, %a, %b : i8
  %1 = arith.cmpi ult, %a, %b : i8
  %2 = arith.extsi %a : i8 to i16
  %3 = arith.extsi %a : i8 to i32
  return %0, %1, %2, %3 : i1, i1, i16, i32
}

// CHECK-LABEL: func.func @results
// CHECK-NEXT: %[[low:.*]], %[[high:.*]] = arith.mului_extended
// CHECK-NEXT: return %[[high]], %[[low]]
func.func @results(%a: i32, %b: i32) -> (i32, i32) {
  %0:2 = arith.mulsi_extended %a, %b : i32
  return %0#1, %0#0 : i32, i32
}

// No pattern speaks of these dialects.
// CHECK-LABEL: func.func @folders
// CHECK-NEXT: arith.constant 3.0
// CHECK-NEXT: return
func.func @folders() -> f32 {
  %v = arith.constant dense<[4.0, 9.0]> : vector<2xf32>
  %0 = vector.extract %v[1] : f32 from vector<2xf32>
  %1 = math.sqrt %0 : f32
  return %1 : f32
}

// CHECK-LABEL: func.func @poison
// CHECK: %[[zero:.*]] = arith.constant 0
// CHECK: return %{{.*}}, %[[zero]]
func.func @poison(%a: i32) -> (i32, i32) {
  %p = ub.poison : i32
  %c0 = arith.constant 0 : i32
  %0 = arith.addi %p, %a : i32
  %1 = arith.muli %a, %c0 : i32
  return %0, %1 : i32, i32
}

// Each index is that of the op around it.
// CHECK-LABEL: func.func @contexts
// CHECK-COUNT-2: linalg.index 0
// CHECK: arith.subi
func.func @contexts(%m: memref<4xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xindex>) {
  ^bb0(%x: index):
    %i = linalg.index 0 : index
    linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xindex>) {
    ^bb0(%y: index):
      %j = linalg.index 0 : index
      %0 = arith.subi %i, %j : index
      linalg.yield %0 : index
    }
    linalg.yield %x : index
  }
  return
}
