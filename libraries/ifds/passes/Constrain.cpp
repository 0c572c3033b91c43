//===- Constrain.cpp - From ops to points-to constraints ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Whatever no interface and no model describes lets its operands escape, and
// gives pointers to the outside.
//
//===----------------------------------------------------------------------===//

#include "libraries/ifds/passes/Memory.h"
#include "libraries/ifds/passes/Queries.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {

class Constrainer {
public:
  explicit Constrainer(Memory &memory)
      : memory(memory), constraints(memory.constraints), shapes(memory.shapes) {
  }

  void run(bool isWholeProgram);

private:
  /// A call of a model. A call through a pointer has no `values`.
  struct Site {
    Operation *op;
    ValueRange values;
    SmallVector<Pointer> arguments;
    Pointer result;
  };

  Pointer addVariable() { return {constraints.addVariable()}; }
  Pointer pointTo(uint32_t location);
  Pointer addObject(Operation *site, pt::Object::Kind kind,
                    const pt::Shape &shape = {});
  Pointer get(Value value);
  void define(Value value, Pointer pointer);
  void assign(Pointer to, Pointer from);
  Pointer flatten(Pointer pointer);
  void access(pt::Use::Kind kind, Pointer address, Extent extent,
              Pointer value);
  void escape(Pointer pointer) { assign({Memory::escaped}, pointer); }
  void useSlot(pt::Use::Kind kind, Pointer function, uint32_t slot,
               Pointer value);

  Pointer getNamed(StringRef name);
  Pointer getResult(Operation *function, unsigned position);
  Pointer getVarargs(Operation *function);
  Pointer getAddress(Operation *symbol);
  void addFunction(FunctionOpInterface function, Pointer address);
  void addGlobal(LLVM::GlobalOp global, Pointer address);
  void initialize(uint32_t start, int64_t offset, Value value);

  Pointer read(const Site &site, const Model::Term &term);
  void copy(const Site &site, const Model::Effect &effect);
  void apply(const Site &site, const Model *model);
  void visitCall(CallOpInterface call);
  bool visitLLVM(Operation *op);
  void visitAlloca(LLVM::AllocaOp op);
  void visitOther(Operation *op);
  void visit(Operation *op);
  void addOutside(bool isWholeProgram);

  Memory &memory;
  pt::Constraints &constraints;
  Shapes &shapes;
  Pointer outside;
  DenseMap<Operation *, Pointer> addresses;
  DenseMap<std::pair<Operation *, unsigned>, Pointer> results;
  DenseSet<Operation *> called;
  SmallVector<Pointer> integers;
  uint32_t mostSlots = 0;
  bool callsUnknown = false, makesPointers = false;
};

} // namespace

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
// Calls
//===----------------------------------------------------------------------===//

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
      value =
          addObject(site.op, pt::Object::Data,
                    Shapes::heapShape(getLength(site.values, effect.lengths)));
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
    for (OpResult result : call->getResults())
      define(result, getResult(function, result.getResultNumber()));
    return;
  }

  site.result = addVariable();
  for (Value result : call->getResults())
    if (shapes.carries(result.getType()))
      define(result, site.result);
  if (function)
    return apply(site, memory.getModel(function));
  Pointer callee =
      isa<Value>(callable) ? get(cast<Value>(callable)) : getAddress(symbol);
  memory.callees[call] = callee;
  useSlot(pt::Use::Load, callee, Memory::resultSlot, site.result);
  for (auto [i, argument] : llvm::enumerate(site.arguments))
    useSlot(pt::Use::Store, callee, Memory::resultSlot + 1 + i, argument);
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

void Constrainer::visitAlloca(LLVM::AllocaOp op) {
  std::optional<uint64_t> count = getLength(op->getOperands(), {0});
  Type type = op.getElemType();
  if (count != 1)
    type = LLVM::LLVMArrayType::get(type,
                                    count.value_or(pt::Constraints::maxBytes));
  define(op, addObject(op, pt::Object::Data, shapes.shapeOf(type)));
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

void Constrainer::run(bool isWholeProgram) {
  outside = addObject(nullptr, pt::Object::Outside);
  memory.named["outside"] = {outside, Memory::outside};
  memory.module->walk([&](LLVM::AllocaOp op) {
    if (isLocal(op))
      memory.locals[op] = constraints.addVariable();
  });
  memory.module->walk([&](Operation *op) { visit(op); });
  addOutside(isWholeProgram);
}

void vyre::detail::constrain(Memory &memory, bool isWholeProgram) {
  Constrainer(memory).run(isWholeProgram);
}
