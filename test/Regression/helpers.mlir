// Helpers may need workgroup memory, have several blocks, and bear any location.
// RUN: vyre-compile %s --chip=sm_75 -o %t.vyre
// RUN: vyre-opt %s --remove-dead-values --mlir-print-debuginfo | vyre-compile - --chip=sm_75 -o %t.lean.vyre
// DEFINE: %{arguments} = --arg n=10 --arg total=0 --print total
// RUN: vyre-run program %t.vyre %{arguments} --device cpu | FileCheck %s
// RUN: vyre-run program %t.vyre %{arguments} --device sim --check | FileCheck %s
// RUN: vyre-run program %t.lean.vyre %{arguments} --device sim --check | FileCheck %s
// The steps that 1 to 9 take to reach 1 are 0, 1, 7, 2, 5, 8, 16, 3 and 19.
// CHECK: total = 61

!rw = !vyre.buffer<i32, read_write>

func.func private @collatz(%start: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  cf.br ^test(%start, %zero : i32, i32)
^test(%x: i32 loc(callsite("a" at "b")), %steps: i32):
  %done = arith.cmpi eq, %x, %one : i32
  %more = arith.addi %steps, %one : i32
  cf.cond_br %done, ^end, ^step loc(fused["c.py":1:2, "d.py":3:4 to 5:6])
^step:
  %odd = arith.trunci %x : i32 to i1
  %half = arith.shrui %x, %one : i32
  %triple = arith.muli %x, %three : i32
  %up = arith.addi %triple, %one : i32
  cf.cond_br %odd, ^test(%up, %more : i32, i32), ^test(%half, %more : i32, i32)
^end:
  return %steps : i32
}

func.func private @sum(%n: i32, %total: !rw) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  vyre.forall %i = %one to %n {
    %steps = func.call @collatz(%i) : (i32) -> i32
    vyre.reduce add %steps into %total[%zero] : !rw loc("sum"(callsite("e.py":7:8 at unknown)))
  } loc(fused<"why">[unknown])
  return
}

vyre.program @steps(%n: i32, %total: !rw) level(work) {
  %nothing = ub.poison : !rw
  %zero = arith.constant 0 : i32
  %any = arith.cmpi ne, %n, %zero : i32
  %target = scf.if %any -> !rw { scf.yield %total : !rw } else { scf.yield %nothing : !rw }
  scf.execute_region {
    func.call @sum(%n, %target) : (i32, !rw) -> ()
    scf.yield
  }
} loc(callsite("f.py":9:1 at "g.py":2:1))
