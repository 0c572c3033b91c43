// Upstream calls a remainder pure, but it must not be hoisted to where it would fault.
// RUN: vyre-compile %s --chip=sm_75 -o %t.vyre
// DEFINE: %{run} = vyre-run program %t.vyre --device cpu --arg a=7,7 --arg n=0 --print a
// RUN: %{run} --entry staged | FileCheck %s
// RUN: %{run} --entry deferred | FileCheck %s
// CHECK: a = 7, 7

!rw = !vyre.buffer<i32, read_write>

vyre.program @staged(%a: !rw, %n: i32) level(work) {
  %zero = arith.constant 0 : i32
  %length = vyre.length %a : !rw
  vyre.forall %i = %zero to %length {
    %wanted = arith.cmpi ult, %i, %n : i32
    scf.if %wanted {
      %rest = arith.remui %length, %n : i32
      vyre.prefetch %a[%i] : !rw
      vyre.store %rest, %a[%i] : !rw
    }
  }
}

vyre.program @deferred(%a: !rw, %n: i32) level(work) {
  %zero = arith.constant 0 : i32
  %length = vyre.length %a : !rw
  vyre.expand %i = %zero to %length { vyre.range %zero to %n } do (%e: i32) {
    %rest = arith.remui %length, %n : i32
    %first = vyre.bitset.insert %a[%e] : !rw
    scf.if %first { vyre.reduce or %rest into %a[%zero] : !rw }
  }
}
