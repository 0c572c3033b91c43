//===- Queries.cpp - Questions about any op -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Dialect/Vyre.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace vyre;

bool vyre::canFold(Operation *op) {
  // Upstream would put any value in the place of poison.
  if (llvm::any_of(op->getOperands(), [](Value operand) {
        return operand.getDefiningOp<ub::PoisonOp>() != nullptr;
      }))
    return false;
  if (isa<arith::SelectOp>(op) ||
      isa_and_present<VyreDialect>(op->getDialect()))
    return true;
  // The folds of floats have ideas of their own about zeros and NaNs.
  auto isInteger = [](Type type) { return type.isIntOrIndex(); };
  return llvm::is_contained({"arith", "math"},
                            op->getName().getDialectNamespace()) &&
         llvm::all_of(op->getOperandTypes(), isInteger) &&
         llvm::all_of(op->getResultTypes(), isInteger);
}

void vyre::forEachAccess(Operation *op, function_ref<void(Value, bool)> visit) {
  auto withEffects = dyn_cast<MemoryEffectOpInterface>(op);
  if (!withEffects)
    return;
  SmallVector<MemoryEffects::EffectInstance> effects;
  withEffects.getEffects(effects);
  for (const MemoryEffects::EffectInstance &effect : effects) {
    Value value = effect.getValue();
    if (value && isa<BufferType>(value.getType()) &&
        isa<MemoryEffects::Read, MemoryEffects::Write>(effect.getEffect()))
      visit(value, isa<MemoryEffects::Write>(effect.getEffect()));
  }
}

bool vyre::writesBuffer(Operation *op) {
  bool found = false;
  forEachAccess(op, [&](Value, bool writes) { found |= writes; });
  return found;
}

Operation *vyre::findWrite(Region &region) {
  Operation *found = nullptr;
  region.walk([&](Operation *op) {
    found = writesBuffer(op) ? op : nullptr;
    return found ? WalkResult::interrupt() : WalkResult::advance();
  });
  return found;
}

ParallelOpInterface vyre::getItemParent(Operation *op) {
  auto parent = op->getParentOfType<ParallelOpInterface>();
  return isa_and_present<TasksOp>(parent.getOperation()) ? nullptr : parent;
}

Group vyre::getGroup(Operation *op) {
  return op->getParentOfType<TasksOp>() ? Group::Workgroup : Group::Grid;
}

static constexpr StringLiteral regionKey = "vyre.region";

Location vyre::inRegion(Location loc, StringRef name) {
  if (auto named = dyn_cast<NameLoc>(loc))
    return NameLoc::get(named.getName(), inRegion(named.getChildLoc(), name));
  Builder builder(loc.getContext());
  // Unlike the other overload, this one keeps an unknown location.
  return FusedLoc::get(loc.getContext(), {loc},
                       builder.getDictionaryAttr(builder.getNamedAttr(
                           regionKey, builder.getStringAttr(name))));
}

std::string vyre::getRegionPath(Location loc) {
  SmallVector<StringRef> names;
  // Of the locations of ops that were merged, the first one counts.
  while (auto fused = dyn_cast<FusedLoc>(withoutName(loc))) {
    if (auto keys = dyn_cast_if_present<DictionaryAttr>(fused.getMetadata()))
      if (auto name = keys.getAs<StringAttr>(regionKey))
        names.push_back(name);
    if (fused.getLocations().empty())
      break;
    loc = fused.getLocations().front();
  }
  return llvm::join(names, "/");
}

FileLineColLoc vyre::getPosition(Location loc) {
  auto range = loc->findInstanceOf<FileLineColRange>();
  return range ? FileLineColLoc::get(range.getFilename(), range.getStartLine(),
                                     range.getStartColumn())
               : nullptr;
}
