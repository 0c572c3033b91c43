//===- Residency.cpp - When data comes back from the device ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The runtime knows by their addresses which memrefs a GPU holds. So this needs
// no alias analysis: it only tells the runtime what the host is about to touch.
//
//===----------------------------------------------------------------------===//

#include "Analysis/SymbolUsers.h"
#include "Conversion/HostToLLVM/Extent.h"
#include "Dialect/Walks.h"
#include "Host/Outline.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The strongest use of each memref. A null one stands for all memory.
using HostUses = llvm::MapVector<Value, HostUse>;

static void addUse(HostUses &uses, Operation *root,
                   const MemoryEffects::EffectInstance &effect) {
  if (isa<MemoryEffects::Allocate>(effect.getEffect()))
    return;
  Value array = effect.getValue();
  bool frees = isa<MemoryEffects::Free>(effect.getEffect());
  auto isKnown = [&] {
    return isDefinedOutside(array, root) && getStorage(array.getType());
  };
  // Copies of all of an allocation must go with it.
  while (array && !frees && !isKnown() && getViewed(array, /*mayReach=*/false))
    array = getViewed(array, /*mayReach=*/false);
  if (array && (frees || !isKnown())) {
    array = getWhole(array);
    if (!isa_and_present<memref::AllocOp, memref::AllocaOp>(
            array.getDefiningOp()))
      array = nullptr;
    else if (!isKnown())
      return;
  }
  HostUse use = !array || !isa<MemoryEffects::Read>(effect.getEffect())
                    ? HostUse::Write
                    : HostUse::Read;
  uses[array] = array && isa<memref::DeallocOp>(root)
                    ? HostUse::Free
                    : std::max(use, uses.lookup(array));
}

static HostUses findUses(Operation *root) {
  HostUses uses;
  root->walk([&](Operation *op) {
    SmallVector<MemoryEffects::EffectInstance> effects;
    if (isa<cf::AssertOp, vector::PrintOp, SyncOp>(op))
      return;
    if (auto declared = dyn_cast<MemoryEffectOpInterface>(op))
      declared.getEffects(effects);
    else if (!op->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
      uses[Value()] = HostUse::Write;
    for (const MemoryEffects::EffectInstance &effect : effects)
      addUse(uses, root, effect);
  });
  if (uses.contains(Value()))
    uses.remove_if([](const auto &use) { return bool(use.first); });
  return uses;
}

namespace {
class SyncInserter {
public:
  void run(ModuleOp module) {
    SymbolUsers users(module);
    auto isPlainCall = [&](Operation *call) {
      Operation *parent = call->getParentOp();
      while (isSequential(parent))
        parent = parent->getParentOp();
      return isa<func::CallOp>(call) && isa<FunctionOpInterface>(parent) &&
             parent->getParentOp() == module;
    };
    // Memory on the stack would be gone before its copy came back.
    for (size_t known = -1; std::exchange(known, lazy.size()) != lazy.size();)
      for (auto function : module.getOps<func::FuncOp>())
        if (function.isPrivate() && !users.of(function).empty() &&
            launches(function) &&
            !holds<memref::AllocaOp, LLVM::AllocaOp>(function) &&
            llvm::all_of(users.of(function), isPlainCall))
          lazy.insert(function.getSymNameAttr());
    for (auto function : module.getOps<FunctionOpInterface>())
      if (launches(function))
        for (Block &block : function.getFunctionBody())
          visit(block,
                !block.isEntryBlock() || lazy.contains(function.getNameAttr()));
  }

private:
  bool launches(Operation *root) const {
    return root
        ->walk([&](Operation *op) {
          auto call = dyn_cast<func::CallOp>(op);
          return isa<OffloadOp>(op) ||
                         (call && lazy.contains(call.getCalleeAttr().getAttr()))
                     ? WalkResult::interrupt()
                     : WalkResult::advance();
        })
        .wasInterrupted();
  }

  /// Whether `op` leaves for code that knows nothing of the device, or gives up
  /// memory on the stack.
  bool endsScope(Operation *op) const {
    auto function = dyn_cast<FunctionOpInterface>(op->getParentOp());
    return op == &op->getBlock()->back() && op->getNumSuccessors() == 0 &&
           (function ? !lazy.contains(function.getNameAttr())
                     : isa<memref::AllocaScopeOp>(op->getParentOp()));
  }

  /// `isPending` says whether the device may hold anything at first.
  void visit(Block &block, bool isPending) {
    HostUses synced;
    for (Operation &op : block) {
      auto branch = dyn_cast<scf::IfOp>(op);
      bool isFallback = branch &&
                        branch.getCondition().getDefiningOp<OffloadOp>() ==
                            op.getPrevNode() &&
                        op.getPrevNode();
      if (isFallback || launches(&op)) {
        for (Region &region : op.getRegions())
          for (Block &inner : region)
            visit(inner, !isFallback || region.getRegionNumber() != 0);
        isPending = true;
        synced.clear();
        continue;
      }
      if (!isPending)
        continue;
      HostUses uses = findUses(&op);
      if (endsScope(&op))
        uses[Value()] = HostUse::Write;
      for (auto [array, use] : uses) {
        if (synced.contains(array) &&
            synced[array] >= std::min(use, HostUse::Write))
          continue;
        OpBuilder b(&op);
        SyncOp::create(b, op.getLoc(), synced[array] = use, array);
        isPending &= bool(array);
      }
    }
  }

  /// The functions that leave data on the device for their callers.
  DenseSet<StringAttr> lazy;
};
} // namespace

void vyre::detail::insertSyncs(ModuleOp module) { SyncInserter().run(module); }
