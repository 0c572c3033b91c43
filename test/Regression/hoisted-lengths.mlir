// Passes compute some lengths ahead of their place in the program.

// RUN: vyre-compile %s -o %t.vyre
// DEFINE: %{run} = vyre-run program %t.vyre --device cpu --arg a=zeros:1 --print a

!rw = !vyre.buffer<i32, read_write>

// RUN: %{run} --entry chosen --arg b=zeros:2 --arg n=1 | FileCheck %s --check-prefix=CHOSEN
// CHOSEN: a = 1{{$}}
// RUN: %exits 1 %{run} --entry chosen --arg b=zeros:2 --arg n=3 | FileCheck %s --check-prefix=SHORT
// SHORT: 2 words are too few
vyre.program @chosen(%a: !rw, %b: !rw, %n: i32) level(work) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %few = arith.cmpi ule, %n, %c1 : i32
  %bits = arith.select %few, %a, %b : !rw
  %words = vyre.length %bits : !rw
  %fits = arith.cmpi ule, %n, %words : i32
  vyre.require %fits, "{} words are too few"(%words : i32)
  vyre.expand %i = %c0 to %n { vyre.range %c0 to %n } do (%e: i32) { vyre.bitset.set %bits[%e] : !rw }
}

// The branch keeps the divisor from being zero.
// RUN: %{run} --entry guarded --arg parts=0 | FileCheck %s --check-prefix=NONE
// NONE: a = 0{{$}}
// RUN: %{run} --entry guarded --arg parts=1 | FileCheck %s --check-prefix=ONE
// ONE: a = 1{{$}}
vyre.program @guarded(%a: !rw, %parts: i32) level(work) {
  %c0 = arith.constant 0 : i32
  %any = arith.cmpi ne, %parts, %c0 : i32
  scf.if %any {
    %all = vyre.length %a : !rw
    %words = arith.divui %all, %parts : i32
    %bits = vyre.slice %a[%c0, %words] : !rw -> !rw
    vyre.expand %i = %c0 to %parts { vyre.range %c0 to %parts } do (%e: i32) { vyre.bitset.set %bits[%e] : !rw }
  }
}
