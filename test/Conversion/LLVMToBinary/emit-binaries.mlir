// RUN: vyre-opt %s --split-input-file --verify-diagnostics --vyre-emit-binaries=cubin=false | FileCheck %s --implicit-check-not=gpu.module

// Vyre's kernels take its own way to PTX, which records no time.
// CHECK-LABEL: gpu.binary @ours
// CHECK-SAME: properties = {O = 2 : i32}, assembly = "{{.*}}.target sm_80{{.*}}.entry first(
gpu.module @ours [#nvvm.target<chip = "sm_80", features = "+ptx70">] attributes {vyre.kernels} {
  llvm.func @first() attributes {gpu.kernel, nvvm.kernel} { llvm.return }
}

// -----

// Any other module is left to upstream, which does.
// CHECK-LABEL: gpu.binary @theirs
// CHECK-SAME: LLVMIRToISATimeInMs{{.*}}.entry second(
gpu.module @theirs [#nvvm.target<chip = "sm_80", features = "+ptx70">] {
  llvm.func @second() attributes {gpu.kernel, nvvm.kernel} { llvm.return }
}

// -----

// Vyre's kernels have exactly one chip.
// expected-error @below {{must come from --vyre-convert-to-nvvm}}
gpu.module @no_chip attributes {vyre.kernels} {}
