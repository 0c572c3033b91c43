//===- Aliasing.cpp - Which memory a buffer may be ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Analysis/Aliasing.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace vyre;

SmallVector<Value> vyre::getIncomingValues(Value value) {
  Operation *owner = isa<OpResult>(value)
                         ? value.getDefiningOp()
                         : value.getParentBlock()->getParentOp();
  auto branch = dyn_cast<RegionBranchOpInterface>(owner);
  if (!branch)
    return {};
  RegionBranchInverseSuccessorMapping mapping;
  branch.getSuccessorInputOperandMapping(mapping);
  return llvm::map_to_vector(mapping.lookup(value),
                             [](OpOperand *use) { return use->get(); });
}

SmallVector<Value> vyre::getRoots(Value buffer) {
  SmallVector<Value> roots;
  llvm::SmallSetVector<Value, 8> seen;
  seen.insert(buffer);
  for (size_t i = 0; i < seen.size(); ++i) {
    Value value = seen[i];
    if (auto view = value.getDefiningOp<ViewLikeOpInterface>())
      seen.insert(view.getViewSource());
    else if (auto select = value.getDefiningOp<arith::SelectOp>())
      seen.insert_range(select->getOperands().drop_front());
    else if (auto incoming = getIncomingValues(value); !incoming.empty())
      seen.insert_range(incoming);
    else
      roots.push_back(value);
  }
  return roots;
}

bool vyre::mayAlias(Value first, Value second) {
  SmallVector<Value> roots = getRoots(first);
  return llvm::any_of(getRoots(second), [&](Value root) {
    return llvm::is_contained(roots, root);
  });
}

static std::string describeRoot(Value root) {
  if (auto scratch = root.getDefiningOp<ScratchOp>())
    return ("'" + scratch.getName() + "'").str();
  if (auto argument = dyn_cast<BlockArgument>(root))
    if (auto program = dyn_cast<ProgramOp>(argument.getOwner()->getParentOp()))
      return ("'" + program.getArgumentName(argument.getArgNumber()) + "'")
          .str();
  return (stringifySpace(cast<BufferType>(root.getType()).getSpace()) +
          " memory")
      .str();
}

std::string vyre::describeBuffer(Value buffer) {
  return (buffer.getDefiningOp<SliceOp>() ? "a slice of " : "") +
         llvm::join(llvm::map_range(getRoots(buffer), describeRoot), " or ");
}
