//===- EmbedPrograms.cpp - Programs become an artifact in the module ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Analysis/SymbolUsers.h"
#include "Conversion/HostToLLVM/RuntimeCalls.h"
#include "Host/ConstantArrays.h"
#include "Vyre/Host/Passes.h"
#include "Vyre/Pipelines/Compile.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/MapVector.h"

namespace vyre {
#define GEN_PASS_DEF_EMBEDPROGRAMSPASS
#include "Vyre/Host/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using vyre::detail::SymbolUsers;

/// The first op in `root` that only a device can run, or null.
static Operation *findDeviceOp(Operation *root) {
  Operation *found = nullptr;
  root->walk([&](Operation *op) {
    if (!isa_and_present<VyreDialect>(op->getDialect()) ||
        op->hasTrait<OnHost>())
      return WalkResult::advance();
    found = op;
    return WalkResult::interrupt();
  });
  return found;
}

static bool takesBuffer(func::FuncOp function) {
  return llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<BufferType>);
}

static bool holdsHostOp(Operation *function) {
  auto stopOnHost = [](Operation *op) {
    return op->hasTrait<OnHost>() ? WalkResult::interrupt()
                                  : WalkResult::advance();
  };
  return function->walk(stopOnHost).wasInterrupted();
}

/// The programs, the public functions that take a buffer, and all that these
/// call. Any other public function is there for the host.
static llvm::SetVector<Operation *> findOffHost(ModuleOp module) {
  SymbolTableCollection tables;
  llvm::SetVector<Operation *> found;
  found.insert_range(module.getOps<ProgramOp>());
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic() && takesBuffer(function))
      found.insert(function);
  for (size_t i = 0; i < found.size(); ++i)
    found[i]->walk([&](func::CallOp call) {
      found.insert(call.resolveCallableInTable(&tables));
    });
  return found;
}

/// Erases the programs, and the functions that the host could not run.
static LogicalResult eraseDeviceCode(ModuleOp module) {
  SymbolUsers users(module);
  // Each function with what makes it code for a device.
  llvm::MapVector<Operation *, Operation *> code;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (Operation *op = findDeviceOp(function))
      code[function] = op;
    else if (takesBuffer(function))
      code[function] = function;
  }
  for (size_t i = 0; i < code.size(); ++i)
    for (Operation *user : users.of(code.begin()[i].first)) {
      if (auto caller = user->getParentOfType<func::FuncOp>())
        code.insert({caller, user});
      else if (isa<func::CallOp>(user) && !user->getParentOfType<ProgramOp>())
        return user->emitOpError(
            "calls code for a device, but is in no program or 'func.func'");
    }

  llvm::SetVector<Operation *> offHost = findOffHost(module);
  // Callers come last, and are the ones to blame.
  for (auto [function, cause] : llvm::reverse(code))
    if (holdsHostOp(function) || (cast<func::FuncOp>(function).isPublic() &&
                                  !offHost.contains(function)))
      return function
                 ->emitOpError(
                     "is host code, but holds or calls code for a device; "
                     "a helper must be private, and hold no host op")
                 .attachNote(cause->getLoc())
             << "that is here";
  // Nothing else may be able to lower a helper that only such code calls.
  auto isOffHost = [&](Operation *user) {
    Operation *top = module.getBody()->findAncestorOpInBlock(*user);
    return isa<ProgramOp>(top) || code.contains(top);
  };
  for (size_t known = 0;
       std::exchange(known, code.size() + 1) != code.size() + 1;)
    for (Operation *op : offHost)
      if (auto helper = dyn_cast_if_present<func::FuncOp>(op);
          helper && helper.isPrivate() && llvm::all_of(users.of(op), isOffHost))
        code.insert({op, op});
  for (Operation *function : llvm::make_first_range(code))
    function->erase();
  for (ProgramOp program : llvm::to_vector(module.getOps<ProgramOp>()))
    program.erase();
  return success();
}

namespace {
struct EmbedPrograms : vyre::impl::EmbedProgramsPassBase<EmbedPrograms> {
  using Base::Base;

  /// Compiling runs passes of its own, which may not load dialects meanwhile.
  void getDependentDialects(DialectRegistry &registry) const override {
    registerDialects(registry);
    registry.insert<memref::MemRefDialect>();
  }

  FailureOr<rt::Artifact> compilePrograms() {
    if (getOperation().getOps<ProgramOp>().empty()) {
      if (!findDeviceOp(getOperation()) && !holdsHostOp(getOperation()))
        emitWarning(getOperation().getLoc(),
                    "found no 'vyre.program' to embed");
      return rt::Artifact();
    }
    CompileOptions options;
    if (!chips.empty())
      options.chips.assign(chips.begin(), chips.end());
    options.cpu = cpu;
    options.disabled.assign(disabled.begin(), disabled.end());
    if (splitLaunches)
      options.gridBarrier = GridBarrier::Split;
    return compile(getOperation(), options);
  }

  LogicalResult embed(ModuleOp module) {
    // Only now can the launches of primitives be checked.
    if (failed(buildPrimitives(module)) || failed(verify(module)) ||
        failed(vyre::detail::verifyConstantsUnwritten(module)))
      return failure();
    FailureOr<rt::Artifact> artifact = compilePrograms();
    if (failed(artifact) || failed(eraseDeviceCode(module)))
      return failure();
    if (Operation *stray = findDeviceOp(module))
      return stray->emitOpError(
          "must stand in a 'vyre.program' of the outermost module");
    return vyre::detail::lowerToRuntimeCalls(module, *artifact);
  }

  void runOnOperation() override {
    if (failed(embed(getOperation())))
      signalPassFailure();
  }
};
} // namespace
