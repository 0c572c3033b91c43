// LLVM's back end aborted on the 64-bit count of a value that has one bit.
// RUN: vyre-compile %s --chip=sm_90 -o %t.vyre
// DEFINE: %{run} = vyre-run program %t.vyre --arg out=0,0 --print out --device sim
// RUN: %{run} --arg n=0 | FileCheck %s --check-prefix=ZERO
// RUN: %{run} --arg n=5 | FileCheck %s --check-prefix=ONE
// ZERO: out = 2, 64
// ONE: out = 1, 63

!w = !vyre.buffer<2 x i32, write>
vyre.program @count(%n: i32, %out: !w) level(work) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %any = arith.cmpi ne, %n, %zero : i32
  %bit = arith.extui %any : i1 to i64
  %zeros = math.ctlz %bit : i64
  %narrow = arith.trunci %zeros : i64 to i32
  %word = arith.shrui %narrow, %five : i32
  vyre.store %word, %out[%zero] : !w
  vyre.store %narrow, %out[%one] : !w
}
