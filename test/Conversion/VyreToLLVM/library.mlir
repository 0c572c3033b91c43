// RUN: vyre-opt %s --vyre-lower-to-cpu | FileCheck %s --check-prefix=CPU
// CPU-DAG: llvm.func @exp(f64) -> f64
// CPU-DAG: llvm.func @fmodf(f32, f32) -> f32

// Without libdevice there is one error, and its remedy works.
// RUN: %exits 1 env VYRE_LIBDEVICE=%t.absent vyre-compile %s -o %t.vyre \
// RUN:   | FileCheck %s --check-prefix=ABSENT --implicit-check-not=error:
// RUN: %exits 1 env VYRE_LIBDEVICE=%t.absent vyre-opt %s --vyre-lower-to-cubin | FileCheck %s --check-prefix=ABSENT
// RUN: env VYRE_LIBDEVICE=%t.absent vyre-compile %s --chip=none -o %t.vyre
// DEFINE: %{run} = vyre-run program %t.vyre --arg x=1 --arg y=7.5,2 --arg out=zeros:1 --print out --print y
// RUN: %{run} --device cpu | FileCheck %s
// RUN: %exits 1 %{run} --device sim | FileCheck %s --check-prefix=NO-GPU
// NO-GPU: the artifact has no code for sm_
// RUN: %exits 1 vyre-compile %s --chip=none --cpu=none -o %t.none | FileCheck %s --check-prefix=NOTHING
// NOTHING: expected a chip, since no program gets CPU code

// RUN: %exits 1 env VYRE_LIBDEVICE=%s vyre-compile %s --emit=ptx | FileCheck %s --check-prefix=OTHER
// OTHER: cannot link {{.*}}library.mlir as libdevice

// The CPU code imports nothing.
// RUN: %python -c "import sys; b = open(sys.argv[1], 'rb').read(); sys.stdout.buffer.write(b[b.index(bytes([127]) + b'ELF'):])" %t.vyre > %t.so
// RUN: llvm-nm --dynamic %t.so | FileCheck %s --check-prefix=SYMBOLS --implicit-check-not=' U '
// SYMBOLS: B vyre$exp

// RUN: %if ptxas %{ vyre-compile %s -o %t.vyre && %{run} --device sim --check | FileCheck %s %}

// CHECK: out = 2.71828182845904
// CHECK: y = 1.5, 2{{$}}

!halves = !vyre.buffer<f16, read_write>
// A program may have the name of a function that it calls.
vyre.program @exp(%x: f64, %y: !halves, %out: !vyre.buffer<f64, write>) level(work) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  // ABSENT: library.mlir:[[@LINE+1]]:{{.*}}error: 'math.exp' op needs libdevice on a GPU, and '{{.*}}' is no file; install the CUDA Toolkit
  %e = math.exp %x : f64
  vyre.store %e, %out[%c0] : !vyre.buffer<f64, write>
  %a = vyre.load %y[%c0] : !halves
  %b = vyre.load %y[%c1] : !halves
  %rest = arith.remf %a, %b : f16
  vyre.store %rest, %y[%c0] : !halves
}
