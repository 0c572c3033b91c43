//===- Regions.cpp - The fields that accesses touch -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/taint/Cells.h"

using namespace mlir;
using namespace vyre::detail;

/// An access that may touch more fields tells none of them apart.
constexpr size_t maxRegionFields = 2048;

Cells::Cells(Memory &memory, const Calls &calls)
    : memory(memory), calls(calls),
      isMixed(memory.constraints.locations.size()), isMixedDeeply(isMixed),
      isPassedByValue(memory.constraints.objects.size()) {
  for (uint32_t object : memory.hasEscaped.set_bits())
    escapedFields += memory.constraints.objects[object].count;
  for (const auto &[op, function] : calls.functions) {
    FunctionOpInterface body = function.op;
    for (BlockArgument parameter : body.getArguments())
      if (body.getArgAttr(parameter.getArgNumber(),
                          LLVM::LLVMDialect::getByValAttrName()))
        for (uint32_t location : memory.locationsOf(
                 memory.setOf(memory.pointers.lookup(parameter))))
          isPassedByValue.set(memory.constraints.locations[location].object);
  }
}

/// Whether there is just one such object at a time. A sanitizer is trusted
/// with one from the heap.
bool Cells::isSingle(uint32_t object, bool trusts) const {
  Operation *site = memory.sites[object];
  if (!site || isPassedByValue[object] ||
      (calls.concurrency && !trusts && !isa<LLVM::AllocaOp>(site)))
    return false;
  if (isa<LLVM::GlobalOp>(site))
    return true;
  if (isa<LLVM::AllocaOp>(site) && site->getBlock()->isEntryBlock() &&
      isa<FunctionOpInterface>(site->getParentOp()))
    return !calls.functionOf(site).isRecursive;
  return trusts && calls.runsOnce(site);
}

/// The fields that are surely overwritten, or those of a string that is
/// sanitized from its start.
void Cells::findKilled(Region &region, Pointer pointer, Extent extent) {
  const pt::Constraints &constraints = memory.constraints;
  ArrayRef<uint32_t> targets = memory.locationsOf(memory.setOf(pointer));
  bool trusts = extent.kind != Extent::Bytes;
  if (targets.size() != 1 ||
      !isSingle(constraints.locations[targets.front()].object, trusts))
    return;
  const pt::Location &origin = constraints.locations[targets.front()];
  const pt::Object &object = constraints.objectOf(targets.front());
  bool isExact = targets.front() != object.first && origin.array == pt::none &&
                 pointer.step.stride == 0 &&
                 !(pointer.step.flags & pt::Step::Anywhere);
  int64_t begin = int64_t(origin.offset) + pointer.step.offset;
  memory.forEachField(pointer, extent, [&](uint32_t number) {
    const pt::Location &field = constraints.locations[number];
    int64_t first = field.offset, end = first + field.bytes;
    for (uint32_t row = field.array; row != pt::none;
         row = constraints.arrays[row].parent) {
      first = constraints.arrays[row].begin;
      end = constraints.arrays[row].end;
    }
    if (trusts || extent.bytes >= object.bytes ||
        (isExact && first >= begin && end <= begin + extent.bytes))
      region.fields.push_back(number);
  });
}

/// What the outside has put into memory is not followed. Taint of the field
/// that holds such a pointer stands for that of its targets.
void Cells::findDeep(Region &region) {
  DenseSet<uint32_t> sets, objects;
  for (size_t i = 0; i < region.fields.size(); ++i) {
    uint32_t field = region.fields[i], set = memory.solution.setOf(field);
    region.isVague |= isMixedDeeply[field];
    if (isMixedDeeply[field] || !sets.insert(set).second)
      continue;
    for (uint32_t location : memory.locationsOf(set))
      if (location != Memory::outside &&
          objects.insert(memory.constraints.locations[location].object).second)
        llvm::append_range(
            region.fields,
            memory.fieldsOf(memory.constraints.objectOf(location)));
  }
  if (region.isVague || region.fields.size() > maxRegionFields) {
    region.isVague = true;
    for (uint32_t field : region.fields)
      isMixedDeeply.set(field);
  }
}

void Cells::finish(Region &region) {
  std::vector<uint32_t> &fields = region.fields;
  llvm::erase_if(fields, [&](uint32_t field) {
    uint32_t kind = memory.constraints.objectOf(field).kind;
    return kind == pt::Object::Constant || kind == pt::Object::Function;
  });
  if (!region.isVague && fields.size() <= maxRegionFields) {
    llvm::sort(fields);
    fields.erase(llvm::unique(fields), fields.end());
    return;
  }
  for (uint32_t field : fields)
    isMixed.set(field);
  region = {{}, /*isVague=*/true};
}

Cells::Facts Cells::access(Operation *function, Use kind, Pointer pointer,
                           Extent extent) {
  uint32_t set = memory.setOf(pointer);
  ArrayRef<uint32_t> targets = memory.locationsOf(set);
  if (targets.empty() || (kind == Kill && targets.size() != 1))
    return {};
  // All steps from such a set are vague, so they are one region.
  if (targets.size() +
          (targets.front() == Memory::outside ? escapedFields : 0) >
      maxRegionFields) {
    pointer = pointer.anywhere();
    extent = {std::max(extent.kind, Extent::Rest)};
  }
  auto [known, isNew] = regionNumbers.try_emplace(
      {set, pointer.step, extent, kind == Kill ? Kill : Read}, regions.size());
  if (isNew) {
    Region &region = regions.emplace_back();
    if (kind == Kill)
      findKilled(region, pointer, extent);
    else
      memory.forEachField(pointer, extent, [&](uint32_t field) {
        region.fields.push_back(field);
      });
    if (extent.kind == Extent::Deep)
      findDeep(region);
    finish(region);
  }
  return use(function, kind, known->second);
}

Cells::Facts Cells::access(Operation *function, Use kind, uint32_t location) {
  auto [known, isNew] = regionNumbers.try_emplace(
      {0, {}, {Extent::Bytes, location}, Read}, regions.size());
  if (isNew)
    regions.push_back({{location}});
  return use(function, kind, known->second);
}

Cells::Facts Cells::use(Operation *function, Use kind, uint32_t region) {
  if (!isSettled) {
    accessed[function].insert({region, kind});
    return {Fact::numbered(2 * region + (kind != Read))};
  }
  Facts facts;
  for (uint32_t cell : regions[region].cells)
    if (kind != Kill || cell != mixed)
      facts.push_back(Fact::numbered(cell));
  return facts;
}

void Cells::linkRegions(function_ref<uint32_t(Fact)> nodeOf,
                        function_ref<void(uint32_t, uint32_t)> link) {
  // The location for what has escaped is no field, and stands for the mixed
  // ones.
  uint32_t all = Memory::escaped;
  for (uint32_t field : isMixed.set_bits()) {
    link(all, field);
    link(field, all);
  }
  for (auto [number, region] : llvm::enumerate(regions)) {
    uint32_t read = nodeOf(Fact::numbered(2 * number));
    uint32_t written = nodeOf(Fact::numbered(2 * number + 1));
    auto join = [&](uint32_t field) {
      link(written, field);
      link(field, read);
    };
    if (region.isVague)
      join(all);
    for (uint32_t field : region.fields)
      join(field);
  }
}
