//===- ConstrainCalls.cpp - The constraints of calls and models -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/Constrainer.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

Pointer Constrainer::read(const Site &site, const Model::Term &term) {
  Pointer pointer;
  if (term.kind == Model::Term::Result)
    pointer = site.result;
  else if (term.kind == Model::Term::Named)
    pointer = getNamed(term.name);
  else if (term.position < site.arguments.size())
    pointer = site.arguments[term.position];
  if (!term.isIndirect)
    return pointer;
  Pointer held = addVariable();
  access(pt::Use::Load, pointer, {Extent::Bytes, shapes.getPointerSize()},
         held);
  return held;
}

void Constrainer::copy(const Site &site, const Model::Effect &effect) {
  Pointer from = read(site, effect.from), to = read(site, effect.to);
  std::optional<uint64_t> length = getLength(site.values, effect.lengths);
  bool isShort = length && *length <= maxCopiedBytes;
  Extent extent = isShort ? Extent{Extent::Bytes, 1} : Extent();
  // Only an aligned copy is sure to have its pointers at whole words.
  uint32_t word = 4;
  if (auto op = dyn_cast<ArgAndResultAttrsOpInterface>(site.op);
      op && op.getArgAttrsAttr() && !op.getArgAttrsAttr().empty())
    if (auto alignment = cast<DictionaryAttr>(op.getArgAttrsAttr()[0])
                             .getAs<IntegerAttr>("llvm.align"))
      word = std::clamp<int64_t>(alignment.getInt(), word,
                                 shapes.getPointerSize());
  for (uint32_t offset = 0; offset < (isShort ? *length : 1); offset += word) {
    Pointer held = addVariable();
    access(pt::Use::Load, from.plus(offset), extent, held);
    access(pt::Use::Store, to.plus(offset), extent, held);
  }
}

void Constrainer::apply(const Site &site, const Model *model) {
  using Effect = Model::Effect;
  if (!model) {
    callsUnknown = true;
    for (auto [i, argument] : llvm::enumerate(site.arguments))
      if (i >= site.values.size() || shapes.isWide(site.values[i].getType()))
        escape(argument);
    if (site.op->getNumResults() != 1 ||
        shapes.isWide(site.op->getResult(0).getType()))
      assign(site.result, outside);
    return;
  }
  if (model->lands)
    getNamed("jump");
  for (const Effect &effect : model->effects) {
    Model::Term to = effect.to;
    to.isIndirect = false;
    Pointer target = read(site, to), value;
    if (effect.kind == Effect::Copies)
      copy(site, effect);
    else if (effect.kind == Effect::Allocates)
      value = addObject(site.op, pt::Object::Data,
                        Shapes::heapShape(getLength(site.values, effect.lengths,
                                                    effect.factor)));
    else if (effect.kind == Effect::Assigns)
      value = read(site, effect.from);
    else if (effect.kind == Effect::AssignsInside)
      value = read(site, effect.from).anywhere();

    if (effect.to.isIndirect)
      access(pt::Use::Store, target, {Extent::Bytes, shapes.getPointerSize()},
             value);
    else if (to.name == "outside")
      escape(value);
    else
      assign(target, value);
  }
}

void Constrainer::visitCall(CallOpInterface call) {
  Site site{call, call.getArgOperands()};
  for (auto [i, argument] : llvm::enumerate(site.values)) {
    bool isCopied = isCopiedVararg(call, i);
    site.arguments.push_back(isCopied ? addVariable() : get(argument));
    if (isCopied)
      access(pt::Use::Load, get(argument), Extent(), site.arguments.back());
  }
  CallInterfaceCallable callable = call.getCallableForCallee();
  Operation *symbol = isa<SymbolRefAttr>(callable)
                          ? call.resolveCallableInTable(&memory.symbols)
                          : nullptr;
  auto function = dyn_cast_if_present<FunctionOpInterface>(symbol);
  if (function && function != call->getParentOfType<FunctionOpInterface>())
    called.insert(function);
  if (function && memory.isEntered(function)) {
    for (auto [i, argument] : llvm::enumerate(site.arguments))
      assign(i < function.getNumArguments() ? get(function.getArgument(i))
                                            : getVarargs(function),
             argument);
    if (!memory.getModelOfCalls(function)) {
      for (OpResult result : call->getResults())
        define(result, getResult(function, result.getResultNumber()));
      return;
    }
  }

  site.result = addVariable();
  for (Value result : call->getResults())
    if (shapes.carries(result.getType()))
      define(result, site.result);
  if (function)
    return apply(site, memory.getModelOfCalls(function));
  Pointer callee =
      isa<Value>(callable) ? get(cast<Value>(callable)) : getAddress(symbol);
  memory.callees[call] = callee;
  useSlot(pt::Use::Load, callee, Memory::resultSlot, site.result);
  for (auto [i, argument] : llvm::enumerate(site.arguments))
    useSlot(pt::Use::Store, callee, Memory::resultSlot + 1 + i, argument);
}
