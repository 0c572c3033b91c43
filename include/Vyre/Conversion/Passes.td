//===- Passes.td - Passes out of the dialect ---------------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_CONVERSION_PASSES_TD
#define VYRE_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertToNVVMPass : Pass<"vyre-convert-to-nvvm", "::mlir::ModuleOp"> {
  let summary = "Turn programs into the kernels of a gpu.module";
  let description = [{
    Each program, scheduled and with its checks inserted, becomes an `llvm.func`
    with the runtime's ABI, in one `gpu.module` that targets `chip`. Grid
    barriers that were not expanded stay, for `--vyre-split-launches`.
  }];
  let dependentDialects = [
    "::mlir::cf::ControlFlowDialect", "::mlir::gpu::GPUDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::math::MathDialect",
    "::mlir::NVVM::NVVMDialect", "::mlir::scf::SCFDialect"];
  let options = [Option<"chip", "chip", "std::string", "\"sm_90\"",
                        "The chip, from sm_75 to sm_121">];
}

def SplitLaunchesPass : Pass<"vyre-split-launches", "::mlir::ModuleOp"> {
  let summary = "Turn grid barriers into ends of launches";
  let description = [{
    A kernel that still has grid barriers becomes resumable. At a barrier it
    saves its live values and its private and workgroup memory in one more
    scratch buffer, and returns; the runtime launches it again to go on from
    there. No workgroup waits for another, so the grid may have any size.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect",
                           "::mlir::NVVM::NVVMDialect"];
}

def EmitBinariesPass : Pass<"vyre-emit-binaries", "::mlir::ModuleOp"> {
  let summary = "Turn each gpu.module into a gpu.binary";
  let description = [{
    Between LLVM's optimiser and its back end, it takes the forms that the back
    end miscompiles out of Vyre's kernels, into which it links libdevice if they
    call that. Any other module goes to upstream's `gpu-module-to-binary`.
  }];
  let dependentDialects = ["::mlir::gpu::GPUDialect"];
  let options = [Option<"cubin", "cubin", "bool", "true",
                        "Assemble the PTX, which needs ptxas">];
}

def StripCompileTimesPass : Pass<"vyre-strip-compile-times", "::mlir::ModuleOp"> {
  let summary = "Remove the timings from gpu.binary";
  let description = [{
    Afterwards the same input gives the same output.
  }];
}

def ConvertToCpuPass : Pass<"vyre-convert-to-cpu", "::mlir::ModuleOp"> {
  let summary = "Turn programs into the entries of a shared object";
  let description = [{
    Each program, scheduled and with its checks inserted, becomes an `llvm.func`
    that runs one thread's share of the invocations, one after another. It is an
    error if a program depends on the shape of its workgroup. Library ops
    become calls of the C library's functions.
  }];
  let options = [Option<"convertsF16", "converts-f16", "bool", "false",
                        "The processor converts between f16 and f32">];
  let dependentDialects = [
    "::mlir::cf::ControlFlowDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::math::MathDialect", "::mlir::scf::SCFDialect"];
}

#endif // VYRE_CONVERSION_PASSES_TD
