// A GPU's instruction for this flushes numbers below 2^-126 to zero.
// RUN: vyre-compile %s --chip=sm_75 -o %t.vyre
// DEFINE: %{run} = vyre-run program %t.vyre --arg values=1e-45,1e-45,1e-45,0,1,2 \
// DEFINE:   --arg bins=0,0,0,0,1,1 --arg sums=0,1e-45 --print sums
// RUN: %{run} --device cpu | FileCheck %s
// RUN: %{run} --device sim --check | FileCheck %s
// CHECK: sums = 4e-45, 3

!r = !vyre.buffer<f32, read>
!rw = !vyre.buffer<f32, read_write>
vyre.program @sums(%values: !r, %bins: !vyre.buffer<i32, read>, %sums: !rw) level(work) {
  %zero = arith.constant 0 : i32
  %n = vyre.length %values : !r
  vyre.forall %i = %zero to %n {
    %value = vyre.load %values[%i] : !r
    %bin = vyre.load %bins[%i] : !vyre.buffer<i32, read>
    vyre.reduce add %value into %sums[%bin] : !rw
  }
}
