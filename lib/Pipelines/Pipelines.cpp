//===- Pipelines.cpp - The passes, in order -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Pipelines/Pipelines.h"
#include "Vyre/Conversion/Passes.h"

#include "mlir/Dialect/LLVMIR/Transforms/Passes.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace vyre;

ArrayRef<StringLiteral> vyre::getOptimizations() {
  static constexpr StringLiteral names[] = {"balance",
                                            "batch",
                                            "defer-branches",
                                            "demote-atomics",
                                            "gather-pushes",
                                            "hoist-checks",
                                            "mark-invariant",
                                            "merge-barriers",
                                            "narrow-loops",
                                            "own-bits",
                                            "prefetch",
                                            "privatize-bitsets",
                                            "privatize-reductions",
                                            "raise-rows",
                                            "remove-barriers",
                                            "remove-bounds-checks",
                                            "split-giant-rows",
                                            "test-before-atomic",
                                            "unroll-rows"};
  return names;
}

bool LoweringOptions::isEnabled(StringRef optimization) const {
  return !llvm::is_contained(disabled, optimization) &&
         !llvm::is_contained(disabled, "all");
}

bool vyre::canMakeCubins() {
  return static_cast<bool>(llvm::sys::findProgramByName("ptxas"));
}

static void addCleanup(OpPassManager &programs) {
  programs.addPass(createSimplifyPass());
  programs.addPass(createCSEPass());
}

void vyre::addCheckPasses(OpPassManager &pm) {
  pm.addPass(createInlineCallsPass());
  OpPassManager &programs = pm.nest<ProgramOp>();
  programs.addPass(createInlineRegionsPass());
  programs.addPass(createNormalizePass());
  programs.addPass(createScalarizeVectorsPass());
  programs.addPass(createVerifySupportPass());
  programs.addPass(createVerifyUniformityPass());
  programs.addPass(createExpandMathPass());
  programs.addPass(createWidenIntegersPass());
  addCleanup(programs);
  programs.addPass(createLowerRequirementsPass());
  programs.addPass(createCSEPass());
  programs.addPass(createWarnRacesPass());
}

void vyre::addMappingPasses(OpPassManager &pm, TargetKind target,
                            const LoweringOptions &options) {
  OpPassManager &programs = pm.nest<ProgramOp>();
  auto optimize = [&](std::unique_ptr<mlir::Pass> pass) {
    StringRef name = pass->getArgument();
    name.consume_front("vyre-");
    if (options.isEnabled(name))
      programs.addPass(std::move(pass));
  };
  bool isCpu = target == TargetKind::Cpu;

  programs.addPass(createResolveTargetPass({target}));
  programs.addPass(createSimplifyPass());
  if (options.checksAllBounds)
    programs.addPass(createRestoreChecksPass());
  // The bounds of items say more than those of the loops that they become.
  optimize(createRemoveBoundsChecksPass());
  optimize(createRaiseRowsPass());
  programs.addPass(createLowerCompositesPass());
  // On the CPU, the workgroup is one thread.
  optimize(createNarrowLoopsPass({isCpu ? 1024u : 2048u}));
  optimize(createSplitGiantRowsPass());
  programs.addPass(createDistributePass());
  programs.addPass(createCSEPass());
  optimize(createRemoveBarriersPass());
  programs.addPass(createPollFaultsPass());
  optimize(createPrivatizeReductionsPass());
  optimize(createGatherPushesPass());
  if (isCpu) {
    optimize(createPrivatizeBitsetsPass());
    optimize(createDeferBranchesPass({options.isEnabled("prefetch")}));
    programs.addPass(createScheduleRowsPass({options.isEnabled("unroll-rows"),
                                             options.isEnabled("hoist-checks"),
                                             options.isEnabled("prefetch")}));
    programs.addPass(createScheduleCpuPass({options.isEnabled("batch"),
                                            options.isEnabled("prefetch"),
                                            options.isEnabled("own-bits")}));
  } else {
    programs.addPass(createScheduleGpuPass(
        {options.isEnabled("balance"), options.isEnabled("own-bits")}));
  }
  // Those passes put a barrier wherever they might need one.
  optimize(createRemoveBarriersPass());
  programs.addPass(createLowerUpdatesPass());
  if (isCpu)
    optimize(createDemoteAtomicsPass());
  optimize(createTestBeforeAtomicPass());
  addCleanup(programs);
  optimize(createMarkInvariantPass());
  programs.addPass(createInsertChecksPass());
}

void vyre::addSerialPasses(OpPassManager &pm, TargetKind target) {
  OpPassManager &programs = pm.nest<ProgramOp>();
  programs.addPass(createResolveTargetPass({target}));
  programs.addPass(createSimplifyPass());
  // This code runs in the caller's process, where no false promise may reach.
  programs.addPass(createRestoreChecksPass());
  programs.addPass(createSerializeItemsPass());
  programs.addPass(createPollFaultsPass({TargetKind::Cpu}));
  programs.addPass(createLowerUpdatesPass());
  programs.addPass(createWatchAccessesPass());
  programs.addPass(createInsertChecksPass());
}

void vyre::addKernelPasses(OpPassManager &pm, StringRef chip,
                           const LoweringOptions &options) {
  OpPassManager &programs = pm.nest<ProgramOp>();
  programs.addPass(createExpandSubgroupsPass({/*redux=*/chip != "sm_75"}));
  if (options.gridBarrier == GridBarrier::Cooperative) {
    if (options.isEnabled("merge-barriers"))
      programs.addPass(createMergeBarriersPass());
    programs.addPass(createExpandGridBarriersPass());
  }
  pm.addPass(createConvertToNVVMPass({chip.str()}));
  if (options.gridBarrier == GridBarrier::Split)
    pm.addPass(createSplitLaunchesPass());
  // Full line tables would add `.target debug`, which ptxas refuses.
  pm.addPass(LLVM::createDIScopeForLLVMFuncOpPass(
      {LLVM::DIEmissionKind::DebugDirectivesOnly}));
}

void vyre::addBinaryPasses(OpPassManager &pm, bool cubin) {
  pm.addPass(createEmitBinariesPass({cubin}));
  pm.addPass(createStripCompileTimesPass());
}
