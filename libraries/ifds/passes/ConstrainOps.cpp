//===- ConstrainOps.cpp - The constraints of other ops --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/Constrainer.h"
#include "libraries/ifds/passes/Queries.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

void Constrainer::visitAlloca(LLVM::AllocaOp op) {
  std::optional<uint64_t> count = getLength(op->getOperands(), {0});
  Type type = op.getElemType();
  if (count != 1)
    type = LLVM::LLVMArrayType::get(type,
                                    count.value_or(pt::Constraints::maxBytes));
  define(op, addObject(op, pt::Object::Data, shapes.shapeOf(type)));
}

/// Whether `op` subtracts one pointer from another.
static bool isDistance(Operation *op) {
  return isa<LLVM::SubOp>(op) &&
         llvm::all_of(op->getOperands(), [](Value operand) {
           return operand.getDefiningOp<LLVM::PtrToIntOp>() != nullptr;
         });
}

/// Gives false for an op that the general rule suits.
bool Constrainer::visitLLVM(Operation *op) {
  if (auto alloca = dyn_cast<LLVM::AllocaOp>(op)) {
    if (!memory.locals.contains(alloca))
      visitAlloca(alloca);
  } else if (auto load = dyn_cast<LLVM::LoadOp>(op);
             load && memory.locals.contains(load.getAddr())) {
    if (shapes.carries(load.getType()))
      define(load, {memory.locals[load.getAddr()]});
  } else if (auto store = dyn_cast<LLVM::StoreOp>(op);
             store && memory.locals.contains(store.getAddr())) {
    assign({memory.locals[store.getAddr()]}, get(store.getValue()));
  } else if (auto element = dyn_cast<LLVM::GEPOp>(op)) {
    pt::Step step = shapes.stepOf(element);
    Pointer base = get(element.getBase());
    // Two steps are one if they only add up.
    bool onlyAdds =
        step.offset >= 0 && step.stride == 0 && base.step.offset >= 0 &&
        step.offset + base.step.offset < int32_t(pt::Constraints::maxBytes / 2);
    if (!onlyAdds || (base.step.stride != 0 && step.offset != 0))
      base = flatten(base);
    base.step.offset += step.offset;
    base.step.stride |= step.stride;
    base.step.flags |= step.flags;
    define(element, base);
  } else if (auto address = dyn_cast<LLVM::AddressOfOp>(op)) {
    define(address, getAddress(memory.symbols.lookupNearestSymbolFrom(
                        op, address.getGlobalNameAttr())));
  } else if (isa<LLVM::BitcastOp, LLVM::TruncOp, LLVM::ZExtOp, LLVM::SExtOp,
                 LLVM::AddrSpaceCastOp, LLVM::FreezeOp, LLVM::ExtractValueOp,
                 LLVM::ThreadlocalAddressOp>(op)) {
    if (shapes.carries(op->getResult(0).getType()))
      define(op->getResult(0), get(op->getOperand(0)));
  } else if (isa<LLVM::InsertValueOp>(op)) {
    if (!isa<LLVM::GlobalOp>(op->getParentOp()))
      for (Value operand : op->getOperands())
        assign(get(op->getResult(0)), get(operand));
  } else if (isa<LLVM::ConstantOp, LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp>(
                 op) ||
             isDistance(op)) {
    define(op->getResult(0), {});
  } else if (isa<LLVM::PtrToIntOp>(op)) {
    integers.push_back(get(op->getOperand(0)));
    define(op->getResult(0), get(op->getOperand(0)));
  } else if (isa<LLVM::IntToPtrOp, LLVM::LandingpadOp>(op)) {
    makesPointers |= isa<LLVM::IntToPtrOp>(op);
    assign(get(op->getResult(0)), outside);
    if (isa<LLVM::IntToPtrOp>(op))
      assign(get(op->getResult(0)), get(op->getOperand(0)).anywhere());
  } else if (isa<LLVM::VaStartOp>(op)) {
    access(
        pt::Use::Store, get(op->getOperand(0)), Extent(),
        pointTo(
            getVarargs(op->getParentOfType<FunctionOpInterface>()).variable));
  } else if (isa<LLVM::VaArgOp>(op)) {
    Pointer area = addVariable();
    access(pt::Use::Load, get(op->getOperand(0)), Extent(), area);
    access(pt::Use::Load, area, Extent(), get(op->getResult(0)));
  } else if (StringRef name = getIntrinsicName(op); !name.empty()) {
    Site site{op, op->getOperands()};
    for (Value argument : site.values)
      site.arguments.push_back(get(argument));
    apply(site, memory.getModel(name));
  } else {
    return false;
  }
  return true;
}

void Constrainer::visitOther(Operation *op) {
  SmallVector<Value> made = getUnforwarded(op);
  std::optional<SmallVector<Access, 2>> accesses = memory.getAccesses(op);
  bool isForwarded = isa<RegionBranchOpInterface, BranchOpInterface>(op);
  // An index that is made of a memref may become a pointer again.
  if (!accesses || isa<memref::ExtractAlignedPointerAsIndexOp>(op) ||
      (op->getNumRegions() != 0 && llvm::any_of(made, [&](Value value) {
         return Shapes::isPointerLike(value.getType());
       }))) {
    for (Value value : llvm::concat<Value>(
             SmallVector<Value>(op->getOperands()), getYielded(op)))
      escape(get(value));
    for (Value value : made)
      assign(get(value), outside);
    return;
  }
  if (isForwarded)
    return;

  bool selects = isa<SelectLikeOpInterface>(op);
  SmallVector<Pointer> inputs;
  for (Value operand : op->getOperands()) {
    auto isAddress = [&](const Access &each) {
      return each.pointer == operand;
    };
    // Arithmetic on parts of a pointer makes none.
    bool isText =
        !shapes.isWide(operand.getType()) && accesses->empty() && !selects;
    if (Pointer input = get(operand);
        input && !isText &&
        (llvm::none_of(*accesses, isAddress) ||
         llvm::count(op->getOperands(), operand) > 1))
      inputs.push_back(selects || !accesses->empty() ? input
                                                     : input.anywhere());
  }
  // What `inputs` and the loads give goes to the results and the stores.
  bool isUsed = llvm::any_of(
      made, [&](Value value) { return shapes.carries(value.getType()); });
  bool reads = llvm::any_of(*accesses, std::mem_fn(&Access::reads));
  bool writes = llvm::any_of(*accesses, std::mem_fn(&Access::writes));
  if (reads && (isUsed || (writes && made.empty()))) {
    inputs.push_back(addVariable());
    for (const Access &each : *accesses)
      if (each.reads)
        access(pt::Use::Load, get(each.pointer), each.extent, inputs.back());
  }
  for (const Access &each : *accesses)
    for (Pointer input : each.writes ? inputs : SmallVector<Pointer>()) {
      bool computes = isa<LLVM::AtomicRMWOp>(op) &&
                      !Shapes::isPointerLike(made.front().getType());
      access(pt::Use::Store, get(each.pointer), each.extent,
             computes ? input.anywhere() : input);
    }
  for (Value value : made) {
    if (!shapes.carries(value.getType()))
      continue;
    bool isNew =
        isa<OpResult>(value) && hasEffect<MemoryEffects::Allocate>(op, value);
    SmallVector<Pointer> sources = inputs;
    if (isNew)
      sources.push_back(addObject(op, pt::Object::Data));
    else if (inputs.empty() && Shapes::isPointerLike(value.getType()))
      sources.push_back(outside);
    if (sources.size() <= 1 && isa<OpResult>(value))
      define(value, sources.empty() ? Pointer() : sources.front());
    else
      for (Pointer source : sources)
        assign(get(value), source);
  }
}

void Constrainer::visit(Operation *op) {
  forEachForwarded(op,
                   [&](Value from, Value to) { assign(get(to), get(from)); });
  if (auto call = dyn_cast<CallOpInterface>(op))
    return visitCall(call);
  if (auto global = dyn_cast<LLVM::GlobalOp>(op))
    return addGlobal(global, getAddress(op));
  if (isa<LLVM::AliasOp>(op))
    return assign(getAddress(op), get(getYielded(op).front()));
  if (isa<SymbolOpInterface>(op))
    return;
  if (isReturn(op)) {
    auto function = cast<FunctionOpInterface>(op->getParentOp());
    bool isNew = memory.library.returnsNew.contains(function.getName());
    for (auto [i, value] : llvm::enumerate(op->getOperands()))
      assign(getResult(function, i),
             isNew ? addObject(op, pt::Object::Data) : get(value));
    return;
  }
  bool isLLVM = isa_and_nonnull<LLVM::LLVMDialect>(op->getDialect());
  if (isLLVM && visitLLVM(op))
    return;
  if (!isLLVM ||
      isa<LLVM::GlobalCtorsOp, LLVM::GlobalDtorsOp, LLVM::DSOLocalEquivalentOp>(
          op))
    for (SymbolRefAttr name : getNamedSymbols(op)) {
      Pointer address =
          getAddress(memory.symbols.lookupNearestSymbolFrom(op, name));
      if (op->getNumOperands() == 0 && op->getNumResults() == 1 &&
          isMemoryEffectFree(op))
        return define(op->getResult(0), address);
      escape(address);
    }
  visitOther(op);
}
