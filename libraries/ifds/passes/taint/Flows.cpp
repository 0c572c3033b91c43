//===- Flows.cpp - The flow functions of taint ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/taint/Flows.h"
#include "libraries/ifds/passes/Queries.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace vyre::detail;
using vyre::dataflow::Fact;
using vyre::dataflow::Flow;
using Facts = TaintFlows::Facts;
using Effect = Model::Effect;

static void copyAll(Flow &flow, ArrayRef<Fact> from, ArrayRef<Fact> to) {
  for (Fact target : to)
    for (Fact source : from)
      flow.copy(source, target);
}

/// Those that somebody uses.
static Facts factsOf(ValueRange values) {
  Facts facts;
  for (Value value : values)
    if (!value.use_empty())
      facts.push_back(value);
  return facts;
}

//===----------------------------------------------------------------------===//
// What is read and written
//===----------------------------------------------------------------------===//

Facts TaintFlows::taintOf(ValueRange values) {
  Facts facts;
  for (Value value : values)
    if (!isa_and_nonnull<LLVM::AllocaOp, LLVM::AddressOfOp, LLVM::ConstantOp,
                         LLVM::ZeroOp>(value.getDefiningOp()))
      facts.push_back(value);
  return facts;
}

/// What is read through a tainted pointer or index is tainted too.
Facts TaintFlows::access(Cells::Use use, Value pointer, Extent extent,
                         uint32_t offset) {
  if (memory.locals.contains(pointer))
    return {pointer};
  Facts facts = use == Cells::Read ? taintOf(pointer) : Facts();
  if (!Shapes::isPointerLike(pointer.getType()) && extent.kind != Extent::Deep)
    return facts;
  // Any number in memory that has escaped might be a pointer, but few are.
  if (Type type = pointer.getType(); type.isIntOrFloat())
    if (!memory.shapes.isWide(type) ||
        llvm::is_contained(
            memory.locationsOf(memory.setOf(memory.pointers.lookup(pointer)))
                .take_front(1),
            Memory::outside))
      return facts;
  // The array of characters that a struct holds is meant, not the rest of it.
  if (auto element = pointer.getDefiningOp<LLVM::GEPOp>();
      element && extent.kind == Extent::Deep)
    if (auto array = dyn_cast<LLVM::LLVMArrayType>(element.getElemType());
        array && array.getElementType().isInteger(8))
      extent.kind = Extent::String;
  facts.append(cells.access(
      function, use, memory.pointers.lookup(pointer).plus(offset), extent));
  return facts;
}

/// What a term of a model points to.
Facts TaintFlows::access(Cells::Use use, const Call &call,
                         const Model::Term &term, Extent extent) {
  if (term.kind == Model::Term::Named)
    return cells.access(function, use, memory.named.at(term.name).home);
  ValueRange values = call.op->getResults();
  if (term.kind == Model::Term::Argument) {
    values = call.arguments.drop_front(
        std::min<size_t>(term.position, call.arguments.size()));
    values = term.hasRest ? values : values.take_front(1);
  }
  Facts facts;
  for (Value value : values)
    if (!term.isIndirect || use != Cells::Kill)
      facts.append(
          access(use, value, term.isIndirect ? Extent{Extent::Deep} : extent));
  return facts;
}

/// The taint of the pointer that a term is.
Facts TaintFlows::valueOf(const Call &call, const Model::Term &term) {
  if (term.name == "outside")
    return cells.access(function, Cells::Read, Memory::outside);
  if (term.kind != Model::Term::Argument ||
      term.position >= call.arguments.size())
    return {};
  Value argument = call.arguments[term.position];
  return term.isIndirect
             ? access(Cells::Read, argument,
                      {Extent::Bytes, memory.shapes.getPointerSize()})
             : taintOf(argument);
}

static Extent extentOf(const Model *model,
                       std::optional<uint64_t> length = {}) {
  if (length)
    return {Extent::Bytes, uint32_t(*length)};
  return {!model            ? Extent::Deep
          : model->isBinary ? Extent::Rest
                            : Extent::String};
}

/// An argument, and what the function reads through it.
Facts TaintFlows::argumentOf(const Call &call, unsigned position) {
  if (position >= call.arguments.size())
    return {};
  return access(
      Cells::Read, call.arguments[position],
      extentOf(call.model && !call.model->isDeep ? call.model : nullptr));
}

Facts TaintFlows::writtenBy(const Call &call, const Effect &effect) {
  return access(
      Cells::Write, call, effect.to,
      extentOf(call.model, getLength(call.arguments, effect.lengths)));
}

/// A value, and the local that it was just loaded from.
Facts TaintFlows::holdersOf(Value value) {
  Facts facts = taintOf(value);
  if (Value local = memory.getLoadedLocal(value))
    facts.push_back(local);
  return facts;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

SmallVector<TaintFlows::Call, 1> TaintFlows::getCalls(Operation *op) {
  SmallVector<Call, 1> found;
  auto add = [&](StringRef name, const Model *model, bool isEntered) {
    auto role = roles.find(name);
    found.push_back({op, getArguments(op), name, model, isEntered,
                     role == roles.end() ? nullptr : &role->second});
  };
  if (const auto *site = calls.sites.find(op); site != calls.sites.end())
    for (FunctionOpInterface target : site->second.targets)
      add(target.getName(), memory.getModel(target), memory.isEntered(target));
  else if (StringRef name = getWrittenName(op); !name.empty())
    add(name, getIntrinsicName(op).empty() ? nullptr : memory.getModel(name),
        false);
  return found;
}

void TaintFlows::copy(const Call &call, const Effect &effect, Flow &flow) {
  std::optional<uint64_t> length = getLength(call.arguments, effect.lengths);
  auto isPlain = [&](const Model::Term &term) {
    return term.kind == Model::Term::Argument && !term.isIndirect &&
           term.position < call.arguments.size();
  };
  if (!length || *length > maxCopiedBytes || !isPlain(effect.from) ||
      !isPlain(effect.to))
    return copyAll(
        flow,
        access(Cells::Read, call, effect.from, extentOf(call.model, length)),
        writtenBy(call, effect));
  for (uint32_t offset = 0; offset < *length; offset += 4) {
    Extent word{Extent::Bytes, std::min<uint32_t>(4, *length - offset)};
    copyAll(
        flow,
        access(Cells::Read, call.arguments[effect.from.position], word, offset),
        access(Cells::Write, call.arguments[effect.to.position], word, offset));
  }
}

void TaintFlows::applyModel(const Call &call, Flow &flow) {
  // What the function writes comes from its other arguments.
  Facts all, data;
  for (unsigned i = 0; i < call.arguments.size(); ++i) {
    Facts own = argumentOf(call, i);
    all.append(own);
    if (llvm::none_of(call.model->effects, [&](const Effect &effect) {
          const Model::Term &to = effect.to;
          return effect.kind >= Effect::Writes &&
                 (llvm::is_contained(effect.lengths, i) ||
                  (to.kind == Model::Term::Argument &&
                   (i == to.position || (to.hasRest && i > to.position))));
        }))
      data.append(own);
  }
  Facts results = factsOf(call.op->getResults());
  bool setsResult = false;
  for (const Effect &effect : call.model->effects) {
    Model::Term to = effect.to;
    if (effect.kind == Effect::Copies) {
      copy(call, effect, flow);
    } else if (effect.kind >= Effect::Writes) {
      copyAll(flow, data, writtenBy(call, effect));
    } else if (to.kind == Model::Term::Result && !to.isIndirect) {
      setsResult = true;
      if (effect.kind != Effect::Allocates)
        copyAll(flow, valueOf(call, effect.from), results);
      if (effect.kind == Effect::AssignsInside)
        copyAll(flow, all, results);
    } else if (effect.kind != Effect::Allocates) {
      to.isIndirect = false;
      copyAll(flow, valueOf(call, effect.from),
              access(Cells::Write, call, to,
                     {Extent::Bytes, memory.shapes.getPointerSize()}));
    }
  }
  if (!setsResult ||
      llvm::none_of(call.op->getResultTypes(), Shapes::isPointerLike))
    copyAll(flow, all, results);
}

/// All that it can reach may go to all that it can reach.
void TaintFlows::applyUnknown(Operation *op, ValueRange operands, Flow &flow) {
  Facts from, to = factsOf(getUnforwarded(op));
  for (Value operand : operands) {
    from.append(access(Cells::Read, operand, {Extent::Deep}));
    to.append(access(Cells::Write, operand, {Extent::Deep}));
  }
  // An op of another dialect may have state of its own.
  if (!isa<CallOpInterface>(op) &&
      !isa_and_nonnull<LLVM::LLVMDialect>(op->getDialect())) {
    from.append(cells.access(function, Cells::Read, Memory::outside));
    to.append(cells.access(function, Cells::Write, Memory::outside));
  }
  copyAll(flow, from, to);
}

void TaintFlows::checkSink(const Call &call, Flow &flow) {
  const Role &role = call.roles->sink;
  Fact fact(StringAttr::get(call.op->getContext(), demangleName(call.name)));
  fact = sinks.insert({call.op, {fact, role.name}}).first->second.fact;
  if (flow.watches.empty())
    flow.watch(fact);
  flow.kill(fact);
  for (unsigned i = 0; i < call.arguments.size(); ++i)
    if (role.isWhole || llvm::is_contained(role.positions, i))
      copyAll(flow, argumentOf(call, i), fact);
}

void TaintFlows::transferCall(Operation *op, ArrayRef<Call> targets,
                              Flow &flow) {
  const auto *found = calls.sites.find(op);
  const Calls::Site *site =
      found == calls.sites.end() ? nullptr : &found->second;
  for (const Call &call : targets) {
    if (call.roles && call.roles->sink)
      checkSink(call, flow);
    if (call.model)
      applyModel(call, flow);
  }
  if (const Model *model = site ? site->wrapped : nullptr)
    applyModel({op, getArguments(op), {}, model, true, nullptr}, flow);
  if (site && site->isUnknown)
    applyUnknown(op, getArguments(op), flow);
  if (targets.size() != 1 || (site && site->callees.repeat))
    return;

  // Only one callee surely does what it does.
  const Call &call = targets.front();
  if (call.isEntered)
    flow.kills.append(cells.getCarried(op, site->targets.front(), Cells::Kill));
  for (const Effect &effect :
       call.model ? ArrayRef(call.model->effects) : ArrayRef<Effect>())
    if (std::optional<uint64_t> length =
            getLength(call.arguments, effect.lengths);
        length &&
        (effect.kind == Effect::Copies || effect.kind == Effect::Fills) &&
        effect.to.kind != Model::Term::Named)
      flow.kills.append(
          access(Cells::Kill, call, effect.to, extentOf(call.model, length)));
}

void TaintFlows::applySource(const Call &call, Flow &flow) {
  const Role &role = call.roles->source;
  Facts tainted = role.isWhole ? factsOf(call.op->getResults()) : Facts();
  SmallVector<unsigned> others(role.positions.begin(), role.positions.end());
  if (role.isWhole && (!call.model || call.model->isAssumed))
    llvm::append_range(others, llvm::seq<unsigned>(call.arguments.size()));
  else if (call.model)
    for (const Effect &effect : call.model->effects) {
      bool isNamed = effect.to.kind == Model::Term::Argument &&
                     llvm::is_contained(role.positions, effect.to.position);
      if (effect.kind < Effect::Copies || !(role.isWhole || isNamed) ||
          call.model->isAssumed)
        continue;
      tainted.append(writtenBy(call, effect));
      if (isNamed)
        llvm::erase(others, effect.to.position);
    }
  for (unsigned i : others) {
    if (i >= call.arguments.size())
      continue;
    Value argument = call.arguments[i];
    if (Shapes::isPointerLike(argument.getType()))
      tainted.append(access(Cells::Write, argument, {Extent::Deep}));
    else if (!call.isEntered && llvm::is_contained(role.positions, i))
      tainted.append(holdersOf(argument));
  }
  copyAll(flow, Fact(), tainted);
}

/// Whether `pointer` is plainly the start of a variable, a buffer from the heap
/// or an array in a struct, and not of one among several.
bool TaintFlows::startsBuffer(Value pointer) {
  int32_t offset = memory.pointers.lookup(pointer).step.offset;
  for (DenseSet<Value> seen; seen.insert(pointer).second;) {
    Operation *op = pointer.getDefiningOp();
    if (auto element = dyn_cast_if_present<LLVM::GEPOp>(op)) {
      pt::Step step = memory.shapes.stepOf(element);
      if (step.stride != 0 || (step.offset != 0 && !isa<LLVM::LLVMStructType>(
                                                       element.getElemType())))
        return false;
      pointer = element.getBase();
    } else if (Value local = memory.getLoadedLocal(pointer)) {
      SmallVector<Value> stored = getStored(local);
      if (stored.size() != 1)
        return false;
      pointer = stored.front();
    }
  }
  Type type;
  if (auto alloca = pointer.getDefiningOp<LLVM::AllocaOp>())
    type = alloca.getElemType();
  if (auto address = pointer.getDefiningOp<LLVM::AddressOfOp>())
    if (LLVM::GlobalOp global = address.getGlobal(memory.symbols))
      type = global.getType();
  if (auto array = dyn_cast_if_present<LLVM::LLVMArrayType>(type))
    return array.getElementType().isIntOrFloat();
  if (type)
    return true;
  // The heap has no types, so a buffer is what nothing takes a field of.
  const auto *site = calls.sites.find(pointer.getDefiningOp());
  if (offset != 0 || site == calls.sites.end() ||
      !(site->second.callees.functions.empty() || site->second.wrapped))
    return false;
  uint32_t set = memory.setOf(memory.pointers.lookup(pointer));
  return llvm::none_of(
      llvm::make_second_range(memory.pointers), [&](Pointer other) {
        return other.step.offset != 0 && memory.setOf(other) == set;
      });
}

void TaintFlows::applySanitizer(const Call &call, Flow &flow) {
  const Role &role = call.roles->sanitizer;
  if (role.isWhole)
    flow.kills.append(factsOf(call.op->getResults()));
  for (auto [i, argument] : llvm::enumerate(call.arguments)) {
    // A struct is returned in memory.
    bool isResult =
        role.isWhole &&
        hasAttribute(call.op, i, LLVM::LLVMDialect::getStructRetAttrName());
    if (!isResult && !llvm::is_contained(role.positions, i))
      continue;
    flow.kills.append(holdersOf(argument));
    if (startsBuffer(argument))
      flow.kills.append(access(Cells::Kill, argument,
                               {isResult ? Extent::Rest : Extent::String}));
  }
}

void TaintFlows::enter(Operation *call, FunctionOpInterface callee,
                       Flow &flow) {
  for (Fact cell : cells.getCarried(call, callee, Cells::Read))
    flow.copy(cell, cell);
  const auto *site = calls.sites.find(call);
  if (site == calls.sites.end())
    return;
  ValueRange arguments = getArguments(call);
  if (site->second.callees.repeat && calls.callbacks.contains(callee))
    copyAll(flow, taintOf(arguments), factsOf(callee.getArguments()));
  for (auto [argument, parameter] : llvm::zip(arguments, callee.getArguments()))
    copyAll(flow, taintOf(argument), factsOf(parameter));
  auto area = memory.varargs.find(callee);
  if (area == memory.varargs.end())
    return;
  for (size_t i = callee.getNumArguments(); i < arguments.size(); ++i) {
    Facts from = isCopiedVararg(call, i)
                     ? access(Cells::Read, arguments[i], Extent())
                     : taintOf(arguments[i]);
    copyAll(flow, from, cells.access(callee, Cells::Write, area->second));
  }
}

void TaintFlows::leave(Operation *call, FunctionOpInterface callee,
                       Flow &flow) {
  for (Fact cell : cells.getCarried(call, callee, Cells::Write))
    flow.copy(cell, cell);
  for (OpResult result : call->getResults())
    copyAll(flow, Fact::result(result.getResultNumber()), factsOf(result));
  // What a thread returns waits outside.
  if (calls.concurrency && calls.callbacks.contains(callee) &&
      calls.sites.contains(call))
    copyAll(flow, Fact::result(0),
            cells.access(function, Cells::Write, Memory::outside));
}

void TaintFlows::start(FunctionOpInterface entered, Flow &flow) {
  function = entered;
  auto role = roles.find(entered.getName());
  if (role == roles.end())
    return;
  for (unsigned i : role->second.source.positions)
    if (i < entered.getNumArguments()) {
      flow.gen(entered.getArgument(i));
      copyAll(flow, Fact(),
              access(Cells::Write, entered.getArgument(i), Extent()));
    }
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

void TaintFlows::pass(Operation *, Value from, Fact to, Flow &flow) {
  flow.kill(to);
  copyAll(flow, taintOf(from), to);
}

void TaintFlows::transferOther(Operation *op, Flow &flow) {
  SmallVector<Value> operands(op->getOperands());
  llvm::append_range(operands, getYielded(op));
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op);
      loop && loop.getLoopInductionVars() && isa<RegionBranchOpInterface>(op)) {
    // A counter is made of its start and its step, and not of its limit.
    for (const auto &list : {loop.getLoopLowerBounds(), loop.getLoopSteps()})
      for (OpFoldResult part : list.value_or(SmallVector<OpFoldResult>()))
        if (auto value = dyn_cast<Value>(part))
          copyAll(flow, taintOf(value), factsOf(*loop.getLoopInductionVars()));
    return;
  }
  std::optional<SmallVector<Access, 2>> accesses = memory.getAccesses(op);
  if (!accesses || isa<LLVM::VaArgOp>(op)) {
    if (!isa<LLVM::VaStartOp>(op))
      applyUnknown(op, operands, flow);
    return;
  }
  // A local that has escaped must not find what its last instance left.
  if (auto alloca = dyn_cast<LLVM::AllocaOp>(op))
    if (std::optional<uint32_t> size =
            memory.shapes.sizeOf(alloca.getElemType()))
      flow.kills.append(access(Cells::Kill, alloca, {Extent::Bytes, *size}));
  if (isa<LLVM::AllocaOp, BranchOpInterface, RegionBranchOpInterface>(op))
    return;

  Facts from, stored;
  for (const Access &each : *accesses)
    if (auto *address = llvm::find(operands, each.pointer);
        address != operands.end())
      operands.erase(address);
  // Where a store goes does not taint what it stores.
  auto isIndex = [](Value value) { return value.getType().isIndex(); };
  if (llvm::none_of(*accesses, std::mem_fn(&Access::reads)) &&
      !accesses->empty() && !llvm::all_of(operands, isIndex))
    llvm::erase_if(operands, isIndex);
  from = taintOf(operands);
  for (const Access &each : *accesses) {
    if (each.reads)
      from.append(access(Cells::Read, each.pointer, each.extent));
    if (each.writes)
      stored.append(access(Cells::Write, each.pointer, each.extent));
    if (isa<LLVM::StoreOp>(op) && each.extent.kind == Extent::Bytes)
      flow.kills.append(access(Cells::Kill, each.pointer, each.extent));
  }
  copyAll(flow, from, stored);
  copyAll(flow, from, factsOf(getUnforwarded(op)));
}

void TaintFlows::transfer(Operation *op, Flow &flow) {
  if (isa<LLVM::DbgDeclareOp, LLVM::DbgValueOp>(op) || isReturn(op))
    return;
  SmallVector<Call, 1> targets = getCalls(op);
  transferCall(op, targets, flow);
  if (!isa<CallOpInterface>(op) && (targets.empty() || !targets.front().model))
    transferOther(op, flow);
}

void TaintFlows::addJumps(Operation *op, Flow &flow) {
  const auto *site = calls.sites.find(op);
  bool ends = isa<LLVM::UnreachableOp, LLVM::ResumeOp>(op);
  bool runsCode =
      site != calls.sites.end() &&
      (site->second.isUnknown || !site->second.callees.functions.empty());
  if (!(ends || runsCode || site != calls.sites.end()))
    return;
  flow.mayLeave =
      (ends || runsCode) && (calls.hasJumps || (calls.concurrency && ends) ||
                             (calls.hasExceptions && !isa<LLVM::InvokeOp>(op)));
  ArrayRef<Operation *> landings = calls.functionOf(op).landings;
  flow.receivesJumps = llvm::is_contained(landings, op);
  flow.mayJump = !landings.empty() && (ends || runsCode);
  for (Operation *landing : flow.mayJump ? landings : ArrayRef<Operation *>())
    copyAll(flow,
            cells.access(function, Cells::Read, memory.named.at("jump").home),
            factsOf(landing->getResults()));
}

void TaintFlows::resume(Operation *op, Flow &flow) {
  if (auto found = lastUses.find(op); found != lastUses.end())
    flow.kills.append(taintOf(found->second));
  if (isa<RegionBranchOpInterface>(op))
    for (Value made : getUnforwarded(op))
      if (isa<OpResult>(made)) {
        copyAll(flow, taintOf(getYielded(op)), Fact(made));
        copyAll(flow, taintOf(op->getOperands()), Fact(made));
      }
  SmallVector<Call, 1> targets = getCalls(op);
  for (const Call &call : targets) {
    if (call.roles && call.roles->source)
      applySource(call, flow);
    if (call.roles && call.roles->sanitizer && targets.size() == 1)
      applySanitizer(call, flow);
  }
  addJumps(op, flow);
}
