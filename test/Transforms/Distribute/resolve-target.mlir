// RUN: vyre-opt %s | vyre-opt | FileCheck %s
// RUN: vyre-opt %s --vyre-resolve-target --canonicalize | FileCheck %s --check-prefix=GPU --implicit-check-not='on the CPU'
// RUN: vyre-opt %s --vyre-resolve-target=target=cpu --canonicalize | FileCheck %s --check-prefix=CPU --implicit-check-not='on a GPU'
// RUN: vyre-compile %s -o %t.vyre
// RUN: not vyre-run program %t.vyre --device cpu 2>&1 | FileCheck %s --check-prefix=CPU
// RUN: not vyre-run program %t.vyre --device sim 2>&1 | FileCheck %s --check-prefix=GPU

// Only the branch of the chosen device is left.
// CHECK: vyre.is_cpu
// GPU: on a GPU
// CPU: on the CPU
vyre.program @where() level(work) {
  %cpu = vyre.is_cpu
  scf.if %cpu { vyre.trap "on the CPU" } else { vyre.trap "on a GPU" }
}
