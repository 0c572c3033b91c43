// RUN: vyre-compile %s -o %t.vyre
// DEFINE: %{run} = vyre-run program %t.vyre --print a --print b
// RUN: %{run} --arg x=0.1 --arg y=-3 --arg a=1,3,65504 --arg b=0.1,257,nan --device cpu --save a=%t.a.npy --save b=%t.b.npy | FileCheck %s
// RUN: %{run} --arg x=0.1 --arg y=-3 --arg a=1,3,65504 --arg b=0.1,257,nan --device sim --check | FileCheck %s
// CHECK: a = 0.1, 0.2998, 6548{{$}}
// CHECK: b = -0.3, -768, {{-?}}nan{{$}}

// RUN: head -c 40 %t.a.npy | grep -aq "'<f2'"
// RUN: %{run} --arg x=1 --arg y=1 --arg a=@%t.a.npy --arg b=@%t.b.npy --json | FileCheck %s --check-prefix=JSON
// JSON: "buffers":{"a":[0.1,0.2998,6548.0],"b":[-0.3,-768.0,"NaN"]}
// RUN: %exits 1 %{run} --arg x=1 --arg y=1 --arg a=@%t.b.npy --arg b=1 | FileCheck %s --check-prefix=TYPE
// TYPE: expected f16 elements, found bf16

// RUN: vyre-opt %s --vyre-lower-to-llvm=chip=sm_80 -o %t.mlir
// DEFINE: %{host} = mlir-runner %t.mlir --entry-point-result=void --shared-libs=%lib/libVyreRuntimeC.so,%llvm_lib/libmlir_c_runner_utils.so
// RUN: env VYRE_DEVICE=cpu %{host} | FileCheck %s --check-prefix=HOST
// RUN: env VYRE_DEVICE=sim %{host} | FileCheck %s --check-prefix=HOST
// HOST: 2.25
// HOST: 6.25

!f16s = !vyre.buffer<f16, read_write>
!bf16s = !vyre.buffer<bf16, read_write>

vyre.program @scale(%x: f16, %y: bf16, %a: !f16s, %b: !bf16s) level(work) {
  %c0 = arith.constant 0 : i32
  %n = vyre.length %a : !f16s
  vyre.forall %i = %c0 to %n {
    %old_a = vyre.load %a[%i] : !f16s
    %new_a = arith.mulf %old_a, %x : f16
    vyre.store %new_a, %a[%i] : !f16s
    %old_b = vyre.atomic.load %b[%i] acquire device : !bf16s
    %new_b = arith.mulf %old_b, %y : bf16
    vyre.atomic.store %new_b, %b[%i] release device : !bf16s
  }
}

func.func private @printF32(f32)
func.func private @printNewline()

func.func @main() {
  %c0 = arith.constant 0 : index
  %x = arith.constant 1.5 : f16
  %y = arith.constant 2.5 : bf16
  %a = memref.alloca() : memref<1xf16>
  %b = memref.alloca() : memref<1xbf16>
  memref.store %x, %a[%c0] : memref<1xf16>
  memref.store %y, %b[%c0] : memref<1xbf16>
  %status = vyre.launch @scale(x = %x : f16, y = %y : bf16, a = %a : memref<1xf16>, b = %b : memref<1xbf16>)
  %new_a = memref.load %a[%c0] : memref<1xf16>
  %new_b = memref.load %b[%c0] : memref<1xbf16>
  %wide_a = arith.extf %new_a : f16 to f32
  %wide_b = arith.extf %new_b : bf16 to f32
  call @printF32(%wide_a) : (f32) -> ()
  call @printNewline() : () -> ()
  call @printF32(%wide_b) : (f32) -> ()
  call @printNewline() : () -> ()
  return
}
