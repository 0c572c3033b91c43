//===- Ptx.cpp - Machine code for GPUs ------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's back end for PTX miscompiles a few forms. Its optimiser can arrive at
// them from any input, so they are taken out between the two.
//
//===----------------------------------------------------------------------===//

#include "Conversion/LLVMToBinary/Ptx.h"
#include "Conversion/LLVMToBinary/Filter.h"
#include "Conversion/LLVMToBinary/Generate.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;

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
  if (!type->isFPOrFPVectorTy() ||
      !llvm::isa<llvm::FCmpInst>(select.getCondition()))
    return;
  llvm::IRBuilder<> b(&select);
  llvm::Type *bits =
      type->getWithNewType(b.getIntNTy(type->getScalarSizeInBits()));
  llvm::Value *ifTrue = b.CreateBitCast(select.getTrueValue(), bits);
  llvm::Value *ifFalse = b.CreateBitCast(select.getFalseValue(), bits);
  select.replaceAllUsesWith(b.CreateBitCast(
      b.CreateSelect(select.getCondition(), ifTrue, ifFalse), type));
  select.eraseFromParent();
}

/// The back end counts 64 bits into 32, and its own later rewrites then mix up
/// the two widths. A GPU counts each half on its own in any case.
static void mendBitCount(llvm::IntrinsicInst &call) {
  using namespace llvm::Intrinsic;
  ID id = call.getIntrinsicID();
  if (!call.getType()->isIntegerTy(64) ||
      !llvm::is_contained({ctlz, cttz, ctpop}, id))
    return;
  llvm::IRBuilder<> b(&call);
  llvm::Value *whole = call.getArgOperand(0);
  llvm::Value *first = b.CreateTrunc(whole, b.getInt32Ty());
  llvm::Value *second = b.CreateTrunc(b.CreateLShr(whole, 32), b.getInt32Ty());
  if (id == ctlz)
    std::swap(first, second);
  auto count = [&](llvm::Value *half) {
    return id == ctpop ? b.CreateUnaryIntrinsic(id, half)
                       : b.CreateBinaryIntrinsic(id, half, b.getFalse());
  };
  llvm::Value *more = count(second);
  if (id != ctpop)
    more = b.CreateSelect(b.CreateIsNull(first), more, b.getInt32(0));
  call.replaceAllUsesWith(
      b.CreateZExt(b.CreateAdd(count(first), more), call.getType()));
  call.eraseFromParent();
}

static void mendForBackEnd(llvm::Module &module) {
  for (llvm::Function &function : module) {
    for (llvm::Instruction &each :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (each.isShift())
        mendShift(each);
      else if (auto *select = llvm::dyn_cast<llvm::SelectInst>(&each))
        mendSelect(*select);
      else if (auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&each))
        mendBitCount(*call);
    }
  }
}

FailureOr<std::string> vyre::detail::generatePtx(Operation *kernels) {
  auto target = cast<NVVM::NVVMTargetAttr>(
      cast<gpu::GPUModuleOp>(kernels).getTargetsAttr()[0]);
  llvm::Triple triple(target.getTriple());
  static const llvm::Target *backEnd = [&] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    std::string unused;
    return llvm::TargetRegistry::lookupTarget(
        llvm::Triple("nvptx64-nvidia-cuda"), unused);
  }();
  std::unique_ptr<llvm::TargetMachine> machine(backEnd->createTargetMachine(
      triple, target.getChip(), target.getFeatures(), {}, std::nullopt,
      std::nullopt, llvm::CodeGenOptLevel::Aggressive));
  return generateCode(kernels, *machine, [&](llvm::Module &code) {
    mendForBackEnd(code);
    // Merging registers is quadratic too, and ptxas does it again.
    if (llvm::all_of(code, [](llvm::Function &each) {
          return each.isDeclaration() || each.hasOptNone();
        }))
      machine->setOptLevel(llvm::CodeGenOptLevel::None);
  });
}

FailureOr<std::string> vyre::detail::assemble(StringRef ptx, StringRef chip,
                                              MLIRContext *context) {
  Location loc = UnknownLoc::get(context);
  llvm::ErrorOr<std::string> ptxas = llvm::sys::findProgramByName("ptxas");
  if (!ptxas)
    return emitError(loc,
                     "a cubin needs ptxas, from the CUDA Toolkit, on the path");
  llvm::Expected<std::string> cubin =
      runFilter({*ptxas, "-arch", chip, "/proc/self/fd/0", "-o",
                 "/proc/self/fd/1", "--opt-level", "3"},
                ptx);
  if (!cubin)
    return emitError(loc, "cannot assemble the PTX with ")
           << *ptxas << ": " << llvm::toString(cubin.takeError());
  return std::move(*cubin);
}
