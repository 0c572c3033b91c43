//===- EmitBinaries.cpp - Kernels become PTX and cubins -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's back end for PTX miscompiles a few forms. Its optimiser can arrive at
// them from any input, so they are taken out between the two.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Conversion/Passes.h"

#include "mlir/Dialect/GPU/IR/CompilationInterfaces.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace vyre {
#define GEN_PASS_DEF_EMITBINARIESPASS
#include "Vyre/Conversion/Passes.h.inc"
} // namespace vyre

static void mendShift(llvm::Instruction &shift) {
  // A signed product by 2^31 would be widened as one by -2^31.
  if (shift.getOpcode() == llvm::Instruction::Shl)
    shift.setHasNoSignedWrap(false);
  // A test of the amount would be left to the instruction, which reads only its
  // low 32 bits.
  llvm::Value *amount = shift.getOperand(1);
  if (shift.getType()->isIntegerTy(64) && !llvm::isa<llvm::Constant>(amount))
    shift.setOperand(1, llvm::IRBuilder<>(&shift).CreateAnd(amount, 63));
}

/// A choice between two compared floats would become a minimum or a maximum,
/// which treats the two zeros otherwise. One between their bits stays.
static void mendSelect(llvm::SelectInst &select) {
  llvm::Type *type = select.getType();
  if (!type->isFloatingPointTy() ||
      !llvm::isa<llvm::FCmpInst>(select.getCondition()))
    return;
  llvm::IRBuilder<> b(&select);
  llvm::Type *bits = b.getIntNTy(type->getScalarSizeInBits());
  llvm::Value *ifTrue = b.CreateBitCast(select.getTrueValue(), bits);
  llvm::Value *ifFalse = b.CreateBitCast(select.getFalseValue(), bits);
  select.replaceAllUsesWith(b.CreateBitCast(
      b.CreateSelect(select.getCondition(), ifTrue, ifFalse), type));
  select.eraseFromParent();
}

static void mendForBackEnd(llvm::Module &module) {
  for (llvm::Function &function : module) {
    for (llvm::Instruction &each :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (each.isShift())
        mendShift(each);
      else if (auto *select = llvm::dyn_cast<llvm::SelectInst>(&each))
        mendSelect(*select);
    }
  }
}

using namespace mlir;

LogicalResult vyre::emitBinaries(ModuleOp module, bool cubin,
                                 function_ref<void(StringRef)> onPtx) {
  gpu::TargetOptions options(
      {}, {}, {}, {},
      cubin ? gpu::CompilationTarget::Binary : gpu::CompilationTarget::Assembly,
      {}, {}, {}, /*optimizedLlvmIRCallback=*/mendForBackEnd, onPtx);
  return gpu::transformGpuModulesToBinaries(module, nullptr, options);
}

namespace {
struct EmitBinaries : vyre::impl::EmitBinariesPassBase<EmitBinaries> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(vyre::emitBinaries(getOperation(), cubin)))
      signalPassFailure();
  }
};
} // namespace
