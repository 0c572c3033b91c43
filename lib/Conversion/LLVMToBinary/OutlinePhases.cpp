//===- OutlinePhases.cpp - A function for each phase ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LLVMToBinary/Generate.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

/// Whether `loop` waits for other threads, which is the only indirect call.
static bool holdsBarrier(llvm::Loop &loop) {
  return llvm::any_of(loop.blocks(), [](llvm::BasicBlock *block) {
    return llvm::any_of(*block, [](llvm::Instruction &each) {
      auto *call = llvm::dyn_cast<llvm::CallInst>(&each);
      return call && call->isIndirectCall();
    });
  });
}

static bool mayPointInto(llvm::Value *value, llvm::Value *memory) {
  if (!value->getType()->isPointerTy())
    return value->getType()->isAggregateType();
  // A pointer that is loaded comes from the launch's parameters.
  llvm::Value *object = llvm::getUnderlyingObject(value);
  return object == memory ||
         !llvm::isa<llvm::LoadInst, llvm::AllocaInst>(object);
}

void vyre::detail::outlinePhases(llvm::Function &function) {
  llvm::DominatorTree tree(function);
  llvm::LoopInfo loops(tree);
  llvm::SmallVector<llvm::SmallVector<llvm::BasicBlock *>> phases;
  for (llvm::Loop *loop : loops.getLoopsInPreorder())
    if (llvm::Loop *parent = loop->getParentLoop();
        parent && !loop->isInnermost() && holdsBarrier(*parent) &&
        !holdsBarrier(*loop))
      phases.emplace_back(loop->blocks());
  for (llvm::ArrayRef<llvm::BasicBlock *> blocks : phases) {
    llvm::SetVector<llvm::Value *> inputs, outputs;
    llvm::Function *phase = llvm::CodeExtractor(blocks).extractCodeRegion(
        llvm::CodeExtractorAnalysisCache(function), inputs, outputs);
    if (!phase)
      continue;
    phase->addFnAttr(llvm::Attribute::NoInline);
    // Private memory stays known to be apart from all else.
    for (auto [input, parameter] : llvm::zip(inputs, phase->args()))
      if (llvm::isa<llvm::AllocaInst>(input) &&
          llvm::none_of(inputs, [&, own = input](llvm::Value *other) {
            return other != own && mayPointInto(other, own);
          }))
        parameter.addAttr(llvm::Attribute::NoAlias);
  }
}
