//===- LibraryCalls.cpp - Ops that a maths library computes ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// They become plain calls, and not LLVM's intrinsics. It would fold those with
// the compiler's own library, and a result would depend on the optimisations.
//
//===----------------------------------------------------------------------===//

#include "Conversion/VyreToLLVM/Patterns.h"
#include "Transforms/Utils/Rewrite.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

StringRef vyre::detail::getLibraryFunction(Operation *op) {
  using namespace math;
  if (isa<arith::RemFOp, PowFOp>(op))
    return isa<PowFOp>(op) ? "pow" : "fmod";
  return isa<AcosOp, AcoshOp, AsinOp, AsinhOp, Atan2Op, AtanOp, AtanhOp, CbrtOp,
             CosOp, CoshOp, ErfOp, ErfcOp, Exp2Op, ExpM1Op, ExpOp, Log10Op,
             Log1pOp, Log2Op, LogOp, SinOp, SinhOp, TanOp, TanhOp>(op)
             ? op->getName().stripDialect()
             : "";
}

/// Declares the function in front of `kernel`, unless an earlier one has.
static LLVM::LLVMFuncOp declareBefore(LLVM::LLVMFuncOp kernel, StringRef name,
                                      Operation *op) {
  for (auto known : kernel->getBlock()->getOps<LLVM::LLVMFuncOp>())
    if (known.getName() == name)
      return known;
  OpBuilder b(kernel);
  auto callee = LLVM::LLVMFuncOp::create(
      b, b.getUnknownLoc(), name,
      LLVM::LLVMFunctionType::get(op->getResult(0).getType(),
                                  llvm::to_vector(op->getOperandTypes())));
  // No kernel reads `errno`.
  constexpr auto none = LLVM::ModRefInfo::NoModRef;
  callee.setMemoryEffectsAttr(
      b.getAttr<LLVM::MemoryEffectsAttr>(none, none, none, none, none, none));
  callee.setNoUnwind(true);
  callee.setWillReturn(true);
  return callee;
}

void vyre::detail::callLibrary(LLVM::LLVMFuncOp function, StringRef prefix) {
  function.walk([&](Operation *op) {
    StringRef base = getLibraryFunction(op);
    if (base.empty() ||
        !isa<Float32Type, Float64Type>(op->getResult(0).getType()))
      return;
    std::string name =
        (prefix + base + (op->getResult(0).getType().isF32() ? "f" : "")).str();
    OpBuilder b(op);
    replace(op, LLVM::CallOp::create(b, op->getLoc(),
                                     declareBefore(function, name, op),
                                     op->getOperands())
                    .getResult());
  });
}
