//===- Helpers.cpp - Moves code into functions ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomPrograms/RandomProgram.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::test;

/// Neighbours in one block, around an op that mostly has regions or is Vyre's.
static SmallVector<Operation *> pickStretch(ModuleOp module, Random &random) {
  std::vector<Operation *> middles;
  module.walk([&](Operation *op) {
    if (isa<ModuleOp, ProgramOp, func::FuncOp>(op) ||
        op->hasTrait<OpTrait::IsTerminator>())
      return;
    size_t weight = op->getNumRegions() != 0 || isa<func::CallOp>(op) ? 12
                    : isa<VyreDialect>(op->getDialect())              ? 4
                                                                      : 1;
    middles.insert(middles.end(), weight, op);
  });
  if (middles.empty())
    return {};
  Operation *op = random.among(middles);
  unsigned length = 1 + random.below(8);
  for (unsigned left = random.below(12); left && op->getPrevNode();
       --left, ++length)
    op = op->getPrevNode();
  SmallVector<Operation *> stretch;
  for (; stretch.size() < length && op->getNextNode(); op = op->getNextNode())
    stretch.push_back(op);
  return stretch;
}

/// Whether the program stays free of races if `helper` runs twice. The order of
/// a queue might come to show.
static bool mayRunTwice(func::FuncOp helper, func::CallOp call) {
  auto program = call->getParentOfType<ProgramOp>();
  if (!program || program.getLevel() != Level::Work || getItemParent(call))
    return false;
  return !helper
              .walk([](Operation *op) {
                return isa<PushOp, ReserveOp, ScratchOp, func::CallOp>(op)
                           ? WalkResult::interrupt()
                           : WalkResult::advance();
              })
              .wasInterrupted();
}

static void outline(ArrayRef<Operation *> stretch, ModuleOp module,
                    const std::string &name, Random &random) {
  auto isInside = [&](Operation *op) {
    return llvm::any_of(stretch,
                        [&](Operation *each) { return each->isAncestor(op); });
  };
  llvm::SetVector<Value> used;
  SmallVector<Value> results;
  for (Operation *each : stretch) {
    each->walk([&](Operation *op) {
      for (Value value : op->getOperands()) {
        Operation *source = value.getDefiningOp();
        if (!isInside(source ? source : value.getParentBlock()->getParentOp()))
          used.insert(value);
      }
    });
    for (Value result : each->getResults())
      if (!llvm::all_of(result.getUsers(), isInside))
        results.push_back(result);
  }
  SmallVector<Value> arguments, constants;
  for (Value value : used)
    (value.getDefiningOp<arith::ConstantOp>() && random.percent(70) ? constants
                                                                    : arguments)
        .push_back(value);

  Location loc = stretch.front()->getLoc();
  OpBuilder b = random.percent(50) ? OpBuilder::atBlockBegin(module.getBody())
                                   : OpBuilder::atBlockEnd(module.getBody());
  auto helper = func::FuncOp::create(
      b, loc, name,
      b.getFunctionType(ValueRange(arguments), ValueRange(results)));
  if (random.percent(80))
    helper.setPrivate();
  b.setInsertionPointToEnd(helper.addEntryBlock());
  IRMapping mapping;
  mapping.map(arguments, helper.getArguments());
  for (Value constant : constants)
    b.clone(*constant.getDefiningOp(), mapping);
  for (Operation *op : stretch)
    b.clone(*op, mapping);
  func::ReturnOp::create(b, loc, llvm::map_to_vector(results, [&](Value v) {
                           return mapping.lookup(v);
                         }));

  b.setInsertionPoint(stretch.front());
  auto call = func::CallOp::create(b, loc, helper, arguments);
  if (mayRunTwice(helper, call) && random.percent(40))
    b.clone(*call);
  for (auto [old, result] : llvm::zip(results, call.getResults()))
    old.replaceAllUsesWith(result);
  for (Operation *op : llvm::reverse(stretch))
    op->erase();
}

void vyre::test::outlineHelpers(ProgramOp program, Random &random) {
  auto module = cast<ModuleOp>(program->getParentOp());
  for (unsigned left = 1 + random.below(6); left; --left)
    if (auto stretch = pickStretch(module, random); !stretch.empty())
      outline(stretch, module,
              program.getName().str() + "_helper" + std::to_string(left),
              random);
}
