// This processor has no fused multiply-add, which only the checker's kernel needs.
// REQUIRES: x86_64
// RUN: vyre-compile %s --chip=sm_75 --cpu=x86-64-v2 -o %t.vyre
// DEFINE: %{run} = vyre-run program %t.vyre --arg x=3 --arg out=zeros:1 --print out
// RUN: %{run} --device cpu | FileCheck %s
// RUN: %{run} --device sim --check 2>&1 | FileCheck %s --implicit-check-not=note
// CHECK: out = 12

vyre.program @square(%x: f32, %out: !vyre.buffer<f32, write>) level(work) {
  %cpu = vyre.is_cpu
  %result = scf.if %cpu -> f32 {
    %square = arith.mulf %x, %x : f32
    %sum = arith.addf %square, %x : f32
    scf.yield %sum : f32
  } else {
    %fused = math.fma %x, %x, %x : f32
    scf.yield %fused : f32
  }
  %zero = arith.constant 0 : i32
  vyre.store %result, %out[%zero] : !vyre.buffer<f32, write>
}
