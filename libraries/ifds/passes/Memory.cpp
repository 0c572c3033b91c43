//===- Memory.cpp - What ops access, and what pointers reach --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/Memory.h"
#include "libraries/ifds/passes/Constrainer.h"
#include "libraries/ifds/passes/Queries.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

StringRef vyre::detail::getIntrinsicName(Operation *op) {
  if (isa<LLVM::VaCopyOp>(op))
    return "va_copy";
  if (isa<LLVM::MemcpyOp, LLVM::MemcpyInlineOp>(op))
    return "memcpy";
  if (isa<LLVM::MemsetOp, LLVM::MemsetInlineOp>(op))
    return "memset";
  return isa<LLVM::MemmoveOp>(op) ? "memmove" : "";
}

ValueRange vyre::detail::getArguments(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  return call ? call.getArgOperands() : op->getOperands();
}

std::optional<uint64_t>
vyre::detail::getLength(ValueRange arguments, ArrayRef<unsigned> positions,
                        std::optional<uint64_t> factor) {
  uint64_t product = factor.value_or(1);
  for (unsigned position : positions) {
    APInt next;
    if (position >= arguments.size() ||
        !matchPattern(arguments[position], m_ConstantInt(&next)))
      return std::nullopt;
    product = llvm::SaturatingMultiply(product, next.getLimitedValue());
  }
  if ((positions.empty() && !factor) ||
      product >= pt::Constraints::maxBytes / 2)
    return std::nullopt;
  return product;
}

bool vyre::detail::hasAttribute(Operation *call, unsigned position,
                                StringRef name) {
  auto op = dyn_cast<ArgAndResultAttrsOpInterface>(call);
  ArrayAttr all = op ? op.getArgAttrsAttr() : nullptr;
  return all && position < all.size() &&
         cast<DictionaryAttr>(all[position]).contains(name);
}

bool vyre::detail::isCopiedVararg(Operation *call, unsigned position) {
  if (!hasAttribute(call, position, LLVM::LLVMDialect::getByValAttrName()))
    return false;
  auto type = call->getAttrOfType<TypeAttr>("var_callee_type");
  return type &&
         position >=
             cast<LLVM::LLVMFunctionType>(type.getValue()).getNumParams();
}

SmallVector<Value> vyre::detail::getStored(Value local) {
  SmallVector<Value> values;
  for (Operation *user : local.getUsers())
    if (auto store = dyn_cast<LLVM::StoreOp>(user))
      values.push_back(store.getValue());
  return values;
}

Memory::Memory(Operation *module, Library library, bool isWholeProgram)
    : module(module), shapes(module), library(std::move(library)) {
  Constrainer(*this).run(isWholeProgram);
}

LogicalResult Memory::solve(const rt::DeviceOptions &options) {
  FailureOr<pt::Solution> found = reportAt(
      module, rt::Device::open(options).and_then([&](const rt::Device &device) {
        return pt::solve(rt::Primitives(device), constraints);
      }));
  if (failed(found))
    return failure();
  solution = std::move(*found);
  hasEscaped.resize(constraints.objects.size());
  for (uint32_t location : locationsOf(solution.setOf(escaped)))
    hasEscaped.set(constraints.locations[location].object);
  hasEscaped.set(outside);
  return success();
}

std::optional<SmallVector<Access, 2>> Memory::getAccesses(Operation *op) {
  using Accesses = SmallVector<Access, 2>;
  auto one = [&](Value pointer, Value data, bool reads, bool writes) {
    std::optional<uint32_t> size = shapes.sizeOf(data.getType());
    return Accesses{{pointer, size ? Extent{Extent::Bytes, *size} : Extent(),
                     reads, writes}};
  };
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return one(load.getAddr(), load, true, false);
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return one(store.getAddr(), store.getValue(), false, true);
  if (auto update = dyn_cast<LLVM::AtomicRMWOp>(op))
    return one(update.getPtr(), update.getVal(), true, true);
  if (auto swap = dyn_cast<LLVM::AtomicCmpXchgOp>(op))
    return one(swap.getPtr(), swap.getVal(), true, true);
  if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp, LLVM::DbgDeclareOp,
          LLVM::DbgValueOp, LLVM::DbgLabelOp, LLVM::InvariantStartOp,
          LLVM::InvariantEndOp, LLVM::AssumeOp, LLVM::VaEndOp, LLVM::Prefetch,
          LLVM::StackSaveOp, LLVM::StackRestoreOp, LLVM::ThreadlocalAddressOp,
          LLVM::VarAnnotation, LLVM::PtrAnnotation, LLVM::LandingpadOp,
          LLVM::ResumeOp, LLVM::UnreachableOp, LLVM::FenceOp>(op) ||
      isa<BranchOpInterface, RegionBranchTerminatorOpInterface>(op))
    return Accesses();
  if (auto intrinsic = dyn_cast<LLVM::CallIntrinsicOp>(op);
      intrinsic && intrinsic.getIntrin().starts_with("llvm.objectsize"))
    return Accesses();

  auto described = dyn_cast<MemoryEffectOpInterface>(op);
  if (!described) {
    if (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
        isa<RegionBranchOpInterface>(op))
      return Accesses();
    return std::nullopt;
  }
  SmallVector<MemoryEffects::EffectInstance> effects;
  described.getEffects(effects);
  Accesses accesses;
  for (const MemoryEffects::EffectInstance &effect : effects) {
    bool reads = isa<MemoryEffects::Read>(effect.getEffect());
    if (!reads && !isa<MemoryEffects::Write>(effect.getEffect()))
      continue;
    if (!effect.getValue())
      return std::nullopt;
    accesses.push_back({effect.getValue(), Extent(), reads, !reads});
  }
  return accesses;
}

Value Memory::getLoadedLocal(Value value) const {
  auto load = value.getDefiningOp<LLVM::LoadOp>();
  return load && locals.contains(load.getAddr()) ? load.getAddr() : Value();
}

const Model *Memory::getModel(StringRef name) {
  auto [known, isNew] = models.try_emplace(name);
  if (isNew)
    known->second = library.find(name);
  return known->second ? &*known->second : nullptr;
}

const Model *Memory::getModel(Operation *symbol) {
  const Model *model = getModel(cast<SymbolOpInterface>(symbol).getName());
  auto function = dyn_cast<FunctionOpInterface>(symbol);
  bool hasBody = function && !function.isExternal();
  return model && (!hasBody || model->replacesBody) ? model : nullptr;
}

ArrayRef<uint32_t> Memory::locationsOf(uint32_t set) {
  auto [known, isNew] = members.try_emplace(set);
  if (isNew)
    known->second = solution.locationsOf(set);
  return known->second;
}

llvm::iota_range<uint32_t> Memory::fieldsOf(const pt::Object &object) const {
  uint32_t start = constraints.startOf(object.first);
  return llvm::seq(start, start == object.first ? start + 1
                                                : object.first + object.count);
}

void Memory::forEachField(Pointer pointer, Extent extent,
                          function_ref<void(uint32_t)> visit) {
  const std::vector<pt::Location> &locations = constraints.locations;
  for (uint32_t origin : locationsOf(setOf(pointer))) {
    if (origin == outside) {
      for (uint32_t object : hasEscaped.set_bits())
        llvm::for_each(fieldsOf(constraints.objects[object]), visit);
      continue;
    }
    const pt::Object &object = constraints.objectOf(origin);
    uint32_t first =
        object.kind == pt::Object::Function
            ? object.first
            : constraints.follow(origin, pointer.step, pt::Use::Load);
    if (first == pt::none)
      continue;
    if (first == object.first) {
      llvm::for_each(fieldsOf(object), visit);
      continue;
    }

    const pt::Location &field = locations[first];
    int64_t begin = field.offset, end = object.bytes;
    int64_t start = int64_t(locations[origin].offset) + pointer.step.offset;
    if (field.array != pt::none)
      start = begin +
              llvm::mod(start - begin, constraints.arrays[field.array].element);
    if (extent.kind == Extent::Bytes)
      end = start + extent.bytes;
    else if (extent.kind == Extent::String && field.array != pt::none &&
             constraints.arrays[field.array].element == 1)
      end = begin + 1;
    // Past the end of an element come the fields of the next.
    for (uint32_t row = field.array; row != pt::none;
         row = constraints.arrays[row].parent)
      if (const pt::Array &array = constraints.arrays[row];
          end > array.begin + array.element)
        begin = array.begin;
    uint32_t next = first;
    while (next > object.first + 2 && locations[next - 1].offset >= begin)
      --next;
    for (; next < object.first + object.count && locations[next].offset < end;
         ++next)
      visit(next);
  }
}

Memory::Targets Memory::getTargets(CallOpInterface call) {
  auto found = callees.find(call);
  if (found == callees.end())
    return {{cast<FunctionOpInterface>(call.resolveCallableInTable(&symbols))}};
  Targets targets;
  for (uint32_t location : locationsOf(setOf(found->second))) {
    targets.mayBeOutside |= location == outside;
    if (constraints.objectOf(location).kind == pt::Object::Function)
      targets.functions.push_back(cast<FunctionOpInterface>(
          sites[constraints.locations[location].object]));
  }
  return targets;
}
