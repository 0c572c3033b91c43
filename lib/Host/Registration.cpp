//===- Registration.cpp - The host's pipeline, and all registrations ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Host/ExpandHostOps.h"
#include "Vyre/Host/Passes.h"
#include "Vyre/Pipelines/Pipelines.h"

#include "mlir/Conversion/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Passes.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"

#include <mutex>

using namespace mlir;
using namespace vyre;

void vyre::addLowerToLLVMPasses(OpPassManager &pm,
                                const EmbedProgramsPassOptions &options) {
  pm.addPass(createEmbedProgramsPass(options));
  pm.addPass(vyre::detail::createExpandHostOpsPass());
  pm.addPass(memref::createExpandReallocPass());
  pm.addPass(memref::createExpandOpsPass());
  pm.addPass(affine::createAffineExpandIndexOpsPass());
  pm.addPass(createConvertVectorToSCFPass());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(createLowerAffinePass());
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertComplexToStandardPass());
  pm.addPass(createConvertMathToFuncs());
  pm.addPass(createConvertMathToLLVMPass());
  pm.addPass(createConvertMathToLibmPass());
  // Those take vectors apart for their calls.
  pm.addPass(createConvertVectorToLLVMPass());
  pm.addPass(createFinalizeMemRefToLLVMConversionPass());
  pm.addPass(createConvertComplexToLLVMPass());
  pm.addPass(createArithToLLVMConversionPass());
  pm.addPass(createConvertIndexToLLVMPass());
  pm.addPass(createUBToLLVMConversionPass());
  pm.addPass(createConvertFuncToLLVMPass());
  pm.addPass(createConvertControlFlowToLLVMPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
}

/// The pipeline takes the options of its first pass.
static LogicalResult
buildPipeline(OpPassManager &pm, StringRef options,
              function_ref<LogicalResult(const Twine &)> onError) {
  size_t first = pm.size();
  addLowerToLLVMPasses(pm);
  return std::next(pm.begin(), ptrdiff_t(first))
      ->initializeOptions(options, onError);
}

void vyre::registerEverything(DialectRegistry &registry) {
  registerDialects(registry);
  registry.insert<affine::AffineDialect, index::IndexDialect,
                  memref::MemRefDialect>();
  func::registerInlinerExtension(registry);

  static std::once_flag once;
  std::call_once(once, [] {
    registerPasses();
    registerVyreHostPasses();
    registerPass(vyre::detail::createExpandHostOpsPass);
    registerPassPipeline(
        "vyre-lower-to-llvm",
        "Embed the programs, and take the host code to the LLVM dialect; it "
        "has the options of --vyre-embed-programs",
        buildPipeline, [](auto) {});
  });
}
