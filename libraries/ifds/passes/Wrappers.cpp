//===- Wrappers.cpp - Finds functions that only pass on an allocation -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All that one call of `malloc` gives is one object, so a program that
// allocates through `xmalloc` would have only one. Such a function gets a model
// of its result, which makes an object at each of its calls. Its body still
// counts for all else that it does.
//
//===----------------------------------------------------------------------===//

#include "libraries/ifds/passes/Memory.h"
#include "libraries/ifds/passes/Queries.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

using Effect = Model::Effect;

/// Whether all that a function does is to allocate its result, or to resize it.
static bool onlyAllocates(const Model &model) {
  auto setsResult = [](const Effect &effect) {
    return effect.to.kind == Model::Term::Result && !effect.to.isIndirect &&
           effect.kind != Effect::Copies && !effect.from.isIndirect &&
           effect.from.kind == Model::Term::Argument;
  };
  return !model.isAssumed && !model.calls && !model.effects.empty() &&
         model.effects.front().kind == Effect::Allocates &&
         llvm::all_of(model.effects, setsResult);
}

namespace {

class Unwrapper {
public:
  Unwrapper(Memory &memory, LLVM::LLVMFuncOp function)
      : memory(memory), function(function) {}

  std::optional<Model> run();

private:
  bool isHeld(Value value) const;
  bool addSources(Value value);
  bool isHarmless(OpOperand &use);
  std::optional<unsigned> getParameter(LLVM::CallOp call, unsigned position);
  bool copiesParameters(LLVM::CallOp call);
  bool addEffects(LLVM::CallOp call, Model &model);

  Memory &memory;
  LLVM::LLVMFuncOp function;
  DenseMap<Value, SmallVector<Value, 2>> forwarded;
  /// The values and locals that the result passes through.
  llvm::SetVector<Value> holders;
  SmallVector<LLVM::CallOp> allocations;
  /// The parameters that the result may be.
  SmallVector<unsigned> passed;
};

} // namespace

bool Unwrapper::isHeld(Value value) const {
  return holders.contains(value) ||
         holders.contains(memory.getLoadedLocal(value));
}

/// Gives false if the value may come from anything but a call or a parameter.
bool Unwrapper::addSources(Value value) {
  Operation *op = value.getDefiningOp();
  if (memory.locals.contains(value))
    holders.insert_range(getStored(value));
  else if (auto found = forwarded.find(value); found != forwarded.end())
    holders.insert_range(found->second);
  else if (Value local = memory.getLoadedLocal(value))
    holders.insert(local);
  else if (auto call = dyn_cast_if_present<LLVM::CallOp>(op))
    allocations.push_back(call);
  else if (!op && value.getParentBlock()->isEntryBlock())
    passed.push_back(cast<BlockArgument>(value).getArgNumber());
  else
    return isa_and_nonnull<LLVM::ZeroOp>(op);
  return true;
}

/// Whether a use of a holder neither keeps the pointer nor writes data.
bool Unwrapper::isHarmless(OpOperand &use) {
  Operation *user = use.getOwner();
  if (auto store = dyn_cast<LLVM::StoreOp>(user))
    return memory.locals.contains(store.getAddr()) &&
           holders.contains(store.getAddr());
  if (auto load = dyn_cast<LLVM::LoadOp>(user))
    return memory.getLoadedLocal(load) &&
           llvm::all_of(load->getUses(),
                        [&](OpOperand &next) { return isHarmless(next); });
  if (auto branch = dyn_cast<BranchOpInterface>(user))
    return holders.contains(
        branch.getSuccessorBlockArgument(use.getOperandNumber())
            .value_or(BlockArgument()));
  // As in `p = realloc(p, size)`.
  if (auto call = dyn_cast<LLVM::CallOp>(user);
      llvm::is_contained(allocations, call)) {
    auto callee = dyn_cast_if_present<FunctionOpInterface>(
        call.resolveCallableInTable(&memory.symbols));
    return callee && !memory.isEntered(callee);
  }
  if (auto fill = dyn_cast<LLVM::MemsetOp>(user))
    return fill.getVal().getDefiningOp<LLVM::ConstantOp>() != nullptr;
  return isa<LLVM::ICmpOp, LLVM::ReturnOp, LLVM::DbgDeclareOp, LLVM::DbgValueOp,
             LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(user);
}

/// The parameter that an argument of `call` is.
std::optional<unsigned> Unwrapper::getParameter(LLVM::CallOp call,
                                                unsigned position) {
  if (position >= call.getArgOperands().size())
    return std::nullopt;
  Value value = call.getArgOperands()[position];
  if (Value local = memory.getLoadedLocal(value))
    if (SmallVector<Value> stored = getStored(local); stored.size() == 1)
      value = stored.front();
  auto parameter = dyn_cast<BlockArgument>(value);
  if (!parameter || !parameter.getOwner()->isEntryBlock())
    return std::nullopt;
  return parameter.getArgNumber();
}

/// The model reads before the wrapper runs, so nothing may write before `call`.
bool Unwrapper::copiesParameters(LLVM::CallOp call) {
  auto isQuiet = [&](Operation &op) {
    std::optional<SmallVector<Access, 2>> accesses = memory.getAccesses(&op);
    return accesses && llvm::all_of(*accesses, [&](const Access &each) {
             return !each.writes || memory.locals.contains(each.pointer);
           });
  };
  llvm::df_iterator_default_set<Block *> seen;
  for (Block *last : call->getBlock()->getPredecessors())
    for (Block *before : llvm::inverse_depth_first_ext(last, seen))
      if (!llvm::all_of(*before, isQuiet))
        return false;
  for (auto [i, argument] : llvm::enumerate(call.getArgOperands()))
    if (!argument.getDefiningOp<LLVM::ConstantOp>() && !getParameter(call, i))
      return false;
  return std::all_of(call->getBlock()->begin(), call->getIterator(), isQuiet);
}

/// Adds the effects of an allocation, in terms of the function's parameters.
bool Unwrapper::addEffects(LLVM::CallOp call, Model &model) {
  auto callee = dyn_cast_if_present<FunctionOpInterface>(
      call.resolveCallableInTable(&memory.symbols));
  const Model *inner = callee ? memory.getModelOfCalls(callee) : nullptr;
  if (!inner || !onlyAllocates(*inner) ||
      memory.library.sources.contains(callee.getName()))
    return false;
  model.isBinary |= inner->isBinary;
  model.isDeep |= inner->isDeep;
  for (Effect effect : inner->effects) {
    for (unsigned position : std::exchange(effect.lengths, {}))
      if (std::optional<uint64_t> constant =
              getLength(call.getArgOperands(), position, effect.factor))
        effect.factor = constant;
      else
        effect.lengths.push_back(getParameter(call, position).value_or(~0u));
    if (effect.kind >= Effect::Writes) {
      if (!copiesParameters(call))
        return false;
    } else if (effect.kind != Effect::Allocates) {
      ValueRange arguments = call.getArgOperands();
      if (effect.kind == Effect::Assigns &&
          effect.from.position < arguments.size() &&
          isHeld(arguments[effect.from.position]))
        continue;
      std::optional<unsigned> from = getParameter(call, effect.from.position);
      if (!from)
        return false;
      effect.from.position = *from;
    }
    model.effects.push_back(effect);
  }
  return true;
}

std::optional<Model> Unwrapper::run() {
  if (!isa<LLVM::LLVMPointerType>(function.getFunctionType().getReturnType()))
    return std::nullopt;
  for (Block &block : function) {
    forEachForwarded(&block.back(), [&](Value from, Value to) {
      forwarded[to].push_back(from);
    });
    if (isReturn(&block.back()))
      holders.insert_range(block.back().getOperands());
  }
  for (size_t i = 0; i < holders.size(); ++i)
    if (!addSources(holders[i]))
      return std::nullopt;
  for (Value holder : holders)
    if (!holder.getDefiningOp<LLVM::ZeroOp>() &&
        !llvm::all_of(holder.getUses(),
                      [&](OpOperand &use) { return isHarmless(use); }))
      return std::nullopt;
  Model model;
  for (LLVM::CallOp call : allocations)
    if (!addEffects(call, model))
      return std::nullopt;
  for (unsigned position : passed)
    model.effects.push_back({Effect::Assigns,
                             {Model::Term::Result},
                             {Model::Term::Argument, position}});
  // Wrappers that choose among wrappers must not double at each level.
  constexpr size_t maxEffects = 8;
  if (allocations.empty() || model.effects.size() > maxEffects)
    return std::nullopt;
  return model;
}

const Model *Memory::getModelOfCalls(FunctionOpInterface function) {
  if (!isEntered(function))
    return getModel(function);
  auto found = wrappers.find(function);
  return found == wrappers.end() ? nullptr : found->second.get();
}

void Memory::findWrappers() {
  // Each round finds the wrappers of those before.
  constexpr unsigned maxDepth = 4;
  for (unsigned depth = 0, known = ~0u;
       depth < maxDepth && known != wrappers.size(); ++depth) {
    known = wrappers.size();
    for (FunctionOpInterface each : getFunctions(module))
      if (auto function = dyn_cast<LLVM::LLVMFuncOp>(*each);
          function && isEntered(each) && !wrappers.contains(each) &&
          !library.returnsNew.contains(each.getName()) &&
          !library.sources.contains(each.getName()))
        if (std::optional<Model> model = Unwrapper(*this, function).run())
          wrappers[each] = std::make_unique<Model>(std::move(*model));
  }
}
