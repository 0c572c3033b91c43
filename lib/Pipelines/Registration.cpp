//===- Registration.cpp - Makes Vyre known to MLIR ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Conversion/Passes.h"
#include "Vyre/Pipelines/Pipelines.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Target/LLVM/NVVM/Target.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "mlir/Transforms/Passes.h"

#include <mutex>

using namespace mlir;
using namespace vyre;

void vyre::registerDialects(DialectRegistry &registry) {
  registry.insert<VyreDialect, arith::ArithDialect, cf::ControlFlowDialect,
                  func::FuncDialect, math::MathDialect, scf::SCFDialect,
                  ub::UBDialect, vector::VectorDialect>();
  // These also register their dialects.
  registerBuiltinDialectTranslation(registry);
  registerGPUDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerNVVMDialectTranslation(registry);
  NVVM::registerNVVMTargetInterfaceExternalModels(registry);
}

namespace {

/// Takes only the names of optimisations, so that a mistyped one is refused.
struct OptimizationParser : llvm::cl::parser<std::string> {
  using parser::parser;
  bool parse(llvm::cl::Option &option, StringRef, StringRef name,
             std::string &value) {
    value = name.str();
    return name != "all" && !llvm::is_contained(getOptimizations(), name) &&
           option.error("expected all or one of " +
                        llvm::join(getOptimizations(), ", ") + ", found '" +
                        name + "'");
  }
};

template <typename Derived>
struct CommonOptions : PassPipelineOptions<Derived> {
  mlir::detail::PassOptions::ListOption<std::string, OptimizationParser>
      disable{*this, "disable",
              llvm::cl::desc("Optimisations to turn off, or all")};

  LoweringOptions get() const {
    LoweringOptions options;
    options.disabled.assign(disable.begin(), disable.end());
    return options;
  }
};

struct CpuOptions : CommonOptions<CpuOptions> {};

struct CubinOptions : CommonOptions<CubinOptions> {
  enum class Format { Cubin, Ptx };
  Option<std::string> chip{*this, "chip",
                           llvm::cl::desc("The chip, from sm_75 to sm_121"),
                           llvm::cl::init("sm_90")};
  Option<Format> format{
      *this, "format", llvm::cl::desc("What the gpu.binary holds"),
      llvm::cl::init(Format::Cubin),
      llvm::cl::values(clEnumValN(Format::Cubin, "cubin", "needs ptxas"),
                       clEnumValN(Format::Ptx, "ptx", "text"))};
  Option<GridBarrier> gridBarrier{
      *this, "grid-barrier", llvm::cl::desc("How grid barriers are lowered"),
      llvm::cl::init(GridBarrier::Cooperative),
      llvm::cl::values(
          clEnumValN(GridBarrier::Cooperative, "cooperative", "one launch"),
          clEnumValN(GridBarrier::Split, "split", "ordinary launches"))};
};

} // namespace

static void registerPassesOnce() {
  registerVyreTransformsPasses();
  registerVyreConversionPasses();
  registerTransformsPasses();
  registerGpuModuleToBinaryPass();
  LLVM::registerDIScopeForLLVMFuncOpPass();

  PassPipelineRegistration<CubinOptions>(
      "vyre-lower-to-cubin", "Take a module of programs to gpu.binary",
      [](OpPassManager &pm, const CubinOptions &given) {
        LoweringOptions options = given.get();
        options.gridBarrier = given.gridBarrier;
        pm.addPass(createRequireProgramsPass());
        addCheckPasses(pm);
        addMappingPasses(pm, TargetKind::Gpu, options);
        addKernelPasses(pm, given.chip, options);
        addBinaryPasses(pm, given.format == CubinOptions::Format::Cubin);
      });
  PassPipelineRegistration<CpuOptions>(
      "vyre-lower-to-cpu", "Take a module of programs to the LLVM dialect",
      [](OpPassManager &pm, const CpuOptions &given) {
        pm.addPass(createRequireProgramsPass());
        addCheckPasses(pm);
        addMappingPasses(pm, TargetKind::Cpu, given.get());
        pm.addPass(createConvertToCpuPass());
      });
}

void vyre::registerPasses() {
  static std::once_flag once;
  std::call_once(once, registerPassesOnce);
}
