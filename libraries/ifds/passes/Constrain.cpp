//===- Constrain.cpp - The constraints of symbols and modules -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/Constrainer.h"
#include "libraries/ifds/passes/Queries.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

//===----------------------------------------------------------------------===//
// Constraints
//===----------------------------------------------------------------------===//

Pointer Constrainer::pointTo(uint32_t location) {
  Pointer pointer = addVariable();
  constraints.addAddress(pointer.variable, location);
  return pointer;
}

Pointer Constrainer::addObject(Operation *site, pt::Object::Kind kind,
                               const pt::Shape &shape) {
  memory.sites.push_back(site);
  return pointTo(constraints.startOf(constraints.addObject(kind, shape)));
}

Pointer Constrainer::get(Value value) {
  if (!shapes.carries(value.getType()))
    return {};
  auto [known, isNew] = memory.pointers.try_emplace(value);
  if (isNew)
    known->second = addVariable();
  return known->second;
}

/// Most values need no variable of their own.
void Constrainer::define(Value value, Pointer pointer) {
  if (auto [known, isNew] = memory.pointers.try_emplace(value, pointer); !isNew)
    assign(known->second, pointer);
}

void Constrainer::assign(Pointer to, Pointer from) {
  if (!to || !from)
    return;
  if (from.step == pt::Step())
    constraints.addCopy(to.variable, from.variable);
  else
    constraints.addUse(pt::Use::Address, from.variable, from.step, to.variable);
}

Pointer Constrainer::flatten(Pointer pointer) {
  if (!pointer || pointer.step == pt::Step())
    return pointer;
  Pointer flat = addVariable();
  assign(flat, pointer);
  return flat;
}

void Constrainer::access(pt::Use::Kind kind, Pointer address, Extent extent,
                         Pointer value) {
  if (!address || !value)
    return;
  value = flatten(value);
  uint32_t word = shapes.getPointerSize();
  if (extent.kind != Extent::Bytes || extent.bytes > maxCopiedBytes) {
    address = address.anywhere();
    extent.bytes = 1;
  }
  for (uint32_t offset = 0; offset < extent.bytes; offset += word) {
    pt::Step step = address.plus(offset).step;
    step.bytes = extent.bytes > word ? 1 : extent.bytes;
    constraints.addUse(kind, address.variable, step, value.variable);
  }
}

void Constrainer::useSlot(pt::Use::Kind kind, Pointer function, uint32_t slot,
                          Pointer value) {
  if (function && value)
    constraints.addUse(kind, function.variable,
                       {.offset = int32_t(slot), .flags = pt::Step::Slot},
                       flatten(value).variable);
}

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

Pointer Constrainer::getNamed(StringRef name) {
  auto [known, isNew] = memory.named.try_emplace(name);
  if (isNew) {
    Pointer pointer = addObject(nullptr, pt::Object::Data);
    known->second = {pointer, constraints.objects.back().first};
    assign({known->second.home}, pointer);
  }
  return known->second.pointer;
}

Pointer Constrainer::getResult(Operation *function, unsigned position) {
  auto [known, isNew] = results.try_emplace({function, position});
  if (isNew)
    known->second = addVariable();
  return known->second;
}

Pointer Constrainer::getVarargs(Operation *function) {
  auto [known, isNew] = memory.varargs.try_emplace(function);
  if (isNew) {
    memory.sites.push_back(function);
    known->second = constraints.addObject(pt::Object::Data);
  }
  return {known->second};
}

Pointer Constrainer::getAddress(Operation *symbol) {
  if (!symbol)
    return outside;
  if (Pointer known = addresses.lookup(symbol))
    return known;
  Pointer address = addresses[symbol] = addVariable();
  if (auto function = dyn_cast<FunctionOpInterface>(symbol))
    addFunction(function, address);
  else if (isa<memref::GlobalOp>(symbol))
    assign(address, addObject(symbol, pt::Object::Data));
  else if (!isa<LLVM::GlobalOp, LLVM::AliasOp>(symbol))
    assign(address, outside);
  return address;
}

void Constrainer::addFunction(FunctionOpInterface function, Pointer address) {
  // The last slot takes all further arguments.
  uint32_t count = function.getNumArguments();
  uint32_t first = constraints.addFunction(count + 2);
  memory.sites.push_back(function);
  constraints.addAddress(address.variable, first);
  mostSlots = std::max(mostSlots, count + 2);
  Site site{function, {}, {}, {first + Memory::resultSlot}};
  for (uint32_t i = 0; i <= count; ++i)
    site.arguments.push_back({first + Memory::resultSlot + 1 + i});
  if (!memory.isEntered(function))
    return apply(site, memory.getModel(function));
  for (auto [parameter, slot] :
       llvm::zip(function.getArguments(), site.arguments))
    assign(get(parameter), slot);
  if (auto own = dyn_cast<LLVM::LLVMFuncOp>(*function); own && own.isVarArg())
    assign(getVarargs(function), site.arguments.back());
  for (unsigned i = 0; i < function.getNumResults(); ++i)
    assign(site.result, getResult(function, i));
}

void Constrainer::initialize(uint32_t start, int64_t offset, Value value) {
  for (; auto insert = value.getDefiningOp<LLVM::InsertValueOp>();
       value = insert.getContainer()) {
    int64_t inner = offset;
    Type type = insert.getType();
    for (int64_t index : insert.getPosition()) {
      auto [distance, element] = shapes.locate(type, index);
      inner += distance.value_or(0);
      type = element;
    }
    initialize(start, inner, insert.getValue());
  }
  Pointer held = get(value);
  if (!held)
    return;
  uint32_t field =
      constraints.follow(start, {int32_t(offset)}, pt::Use::Address);
  const pt::Object &object = constraints.objectOf(start);
  if (field != pt::none && field != object.first)
    return assign({field}, held);
  for (uint32_t each : memory.fieldsOf(object))
    assign({each}, held);
}

void Constrainer::addGlobal(LLVM::GlobalOp global, Pointer address) {
  Block *body = global.getInitializerBlock();
  bool isDefined = body || global.getValueOrNull();
  assign(address,
         addObject(global,
                   global.getConstant() && isDefined ? pt::Object::Constant
                                                     : pt::Object::Data,
                   isDefined ? shapes.shapeOf(global.getType(), true)
                             : pt::Shape()));
  uint32_t start = constraints.startOf(constraints.objects.back().first);
  if (body)
    initialize(start, 0, body->getTerminator()->getOperand(0));
  if (isDefined)
    return;
  if (const Model *model = memory.getModel(global))
    apply({global, {}, {}, {start}}, model);
  else
    escape(address);
}

//===----------------------------------------------------------------------===//
// The module
//===----------------------------------------------------------------------===//

bool vyre::detail::isVisibleOutside(SymbolOpInterface symbol) {
  auto linkage = symbol->getAttrOfType<LLVM::LinkageAttr>("linkage");
  return symbol.isPublic() &&
         (!linkage || (linkage.getLinkage() != LLVM::Linkage::Private &&
                       linkage.getLinkage() != LLVM::Linkage::Internal));
}

void Constrainer::addOutside(bool isWholeProgram) {
  bool hasMain = false;
  for (FunctionOpInterface function : getFunctions(memory.module)) {
    if (function.isExternal())
      continue;
    bool isMain = function.getName() == "main";
    hasMain |= isMain;
    if (!isMain && (called.contains(function) || addresses.contains(function)))
      continue;
    for (BlockArgument parameter : function.getArguments())
      assign(shapes.isWide(parameter.getType()) ? get(parameter) : Pointer(),
             !isMain ? outside
                     : getNamed(parameter.getArgNumber() < 2 ? "arguments"
                                                             : "environment"));
    for (unsigned i = 0; i < function.getNumResults(); ++i)
      escape(getResult(function, i));
  }

  bool isOpen = !isWholeProgram && (!hasMain || callsUnknown);
  memory.module->walk([&](SymbolOpInterface symbol) {
    auto function = dyn_cast<FunctionOpInterface>(*symbol);
    if (symbol->hasTrait<OpTrait::SymbolTable>() || !isVisibleOutside(symbol) ||
        (function && (function.isExternal() || function.getName() == "main")))
      return;
    auto global = dyn_cast<LLVM::GlobalOp>(*symbol);
    if (isOpen)
      escape(getAddress(symbol));
    else if (!hasMain && global && isa<LLVM::LLVMPointerType>(global.getType()))
      access(pt::Use::Store, getAddress(symbol), Extent(), outside);
  });
  if (makesPointers || callsUnknown || !hasMain)
    for (Pointer pointer : integers)
      escape(pointer);

  Pointer all{Memory::escaped};
  assign({Memory::outside}, outside);
  access(pt::Use::Load, all, Extent(), all);
  access(pt::Use::Store, all, Extent(), outside);
  useSlot(pt::Use::Load, all, Memory::resultSlot, all);
  for (uint32_t slot = Memory::resultSlot + 1; slot <= mostSlots; ++slot)
    useSlot(pt::Use::Store, all, slot, outside);
}

/// Whether an alloca is only loaded and stored, and as a whole.
static bool isLocal(LLVM::AllocaOp op) {
  return getLength(op->getOperands(), {0}) == 1 &&
         llvm::all_of(op->getUsers(), [&](Operation *user) {
           if (auto store = dyn_cast<LLVM::StoreOp>(user))
             return store.getValue() != op &&
                    store.getValue().getType() == op.getElemType();
           if (auto load = dyn_cast<LLVM::LoadOp>(user))
             return load.getType() == op.getElemType();
           return isa<LLVM::DbgDeclareOp, LLVM::DbgValueOp,
                      LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(user);
         });
}

void Constrainer::run(bool isWholeProgram) {
  outside = addObject(nullptr, pt::Object::Outside);
  memory.named["outside"] = {outside, Memory::outside};
  memory.module->walk([&](LLVM::AllocaOp op) {
    if (isLocal(op))
      memory.locals[op] = constraints.addVariable();
  });
  if (memory.library.modelsWrappers)
    memory.findWrappers();
  memory.module->walk([&](Operation *op) { visit(op); });
  addOutside(isWholeProgram);
}
