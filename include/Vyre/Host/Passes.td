//===- Passes.td - Passes over host code -------------------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_HOST_PASSES_TD
#define VYRE_HOST_PASSES_TD

include "mlir/Pass/PassBase.td"

def BuildPrimitivesPass : Pass<"vyre-build-primitives", "::mlir::ModuleOp"> {
  let summary = "Replace each vyre.primitive by its program";
  let dependentDialects = ["::mlir::arith::ArithDialect",
    "::mlir::math::MathDialect", "::mlir::scf::SCFDialect", "::vyre::VyreDialect"];
}

def OffloadPass : Pass<"vyre-offload", "::mlir::ModuleOp"> {
  let summary = "Turn parallel loops over memrefs into programs and launches";
  let description = [{
    Each `scf.parallel`, `scf.forall` and `affine.parallel` of the module's functions
    becomes a work-level program and a `vyre.offload`. So does a sequential loop
    around such loops, as a whole, where its body allows. A serial copy stays behind
    for arguments that the launch refuses, and a `vyre.device.sync` goes wherever the
    host may touch what a GPU holds. A remark says why a loop stays on the host.
    [The reference](offloading.md) has the rules.
  }];
}

def EmbedProgramsPass : Pass<"vyre-embed-programs", "::mlir::ModuleOp"> {
  let summary = "Compile the programs, and turn host ops into runtime calls";
  let description = [{
    Afterwards the module has no op or type of this dialect. Its programs and
    primitives are one artifact in an `llvm.mlir.global`, its host ops are calls
    of the runtime's C API, and a handle is an `!llvm.ptr`. Functions that only
    programs can call are gone, and all other ops stay as they were.
  }];
  let options = [
    ListOption<"chips", "chip", "std::string", "The chips; by default sm_75, sm_80 and sm_90">,
    Option<"cpu", "cpu", "std::string", "",
           "LLVM's name of a processor, native or none">,
    Option<"splitLaunches", "split-launches", "bool", "false",
           "Lower grid barriers to ends of launches">,
    ListOption<"disabled", "disable", "std::string",
               "Optimisations to turn off, or all">];
}

#endif // VYRE_HOST_PASSES_TD
