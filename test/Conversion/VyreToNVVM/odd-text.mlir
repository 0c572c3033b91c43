// Names, messages and file names stay text, in PTX and in what a run reports.

// RUN: vyre-compile %s --emit=ptx | FileCheck %s --implicit-check-not='{{^}}.injected' --implicit-check-not='{{[^[:print:][:space:]]}}'
// RUN: vyre-compile %s -o %t.vyre
// RUN: %exits 1 vyre-run program %t.vyre --entry trap --device sim | FileCheck %s --check-prefix=TRAP
// RUN: %exits 1 vyre-run program %t.vyre --entry trap --device cpu | FileCheck %s --check-prefix=TRAP
// RUN: %exits 1 vyre-run program %t.vyre --entry 'größe' --arg 'a "b"=0' --device sim --check | FileCheck %s --check-prefix=RACE

!w = !vyre.buffer<i32, write>

// CHECK: .entry vyre_a$22b$0A$2Einjected(
vyre.program @"a\"b\n.injected"() {}

// Distinct names stay distinct.
// CHECK: .entry vyre_a$2Db(
// CHECK: .entry vyre_a$242Db(
vyre.program @"a-b"() {}
vyre.program @"a$2Db"() {}

// CHECK: .entry vyre_trap(
// TRAP: "zu groß" {} %s
vyre.program @trap() {
  vyre.trap "\"zu groß\" {} %s\n.injected" loc("x\n.injected\\":1:2)
}

// CHECK: .entry vyre_gr$C3$B6$C3$9Fe(
// RACE: in region 'schön' at it{{.}}s ü.mlir:3:4
vyre.program @"größe"(%b: !w as "a \"b\"") {
  %zero = arith.constant 0 : i32
  %id = vyre.global_id
  vyre.region "schön" {
    vyre.store %id, %b[%zero] : !w loc("it\"s ü.mlir":3:4)
  }
}
