//===- Shapes.cpp - The fields of LLVM's types ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/Shapes.h"

#include "mlir/IR/Matchers.h"

#include <numeric>

using namespace mlir;
using namespace vyre::detail;
namespace pt = vyre::rt::points_to;

constexpr uint32_t maxBytes = pt::Constraints::maxBytes;
/// An object with more is one field.
constexpr size_t maxFields = 1024;
/// The bytes at the start of the heap's objects whose words are told apart, if
/// their size is known and if it is not.
constexpr uint32_t knownHead = 512, unknownHead = 128, wordBytes = 4;

Shapes::Shapes(Operation *module) : dataLayout(DataLayout::closest(module)) {
  MLIRContext *context = module->getContext();
  if (context->getLoadedDialect<LLVM::LLVMDialect>())
    pointerSize = dataLayout.getTypeSize(LLVM::LLVMPointerType::get(context));
}

bool Shapes::isPointerLike(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    type = vector.getElementType();
  return !type.isIntOrIndexOrFloat() &&
         !isa<ComplexType, LLVM::LLVMStructType, LLVM::LLVMArrayType>(type);
}

bool Shapes::carries(Type type) { return layoutOf(type).carries; }

bool Shapes::isWide(Type type) {
  if (isPointerLike(type))
    return true;
  Type element = getElementTypeOrSelf(type);
  return !isa<FloatType>(element) &&
         (!element.isInteger() ||
          element.getIntOrFloatBitWidth() >= 8 * pointerSize);
}

const Shapes::Layout &Shapes::layoutOf(Type type) {
  if (auto known = layouts.find(type); known != layouts.end())
    return *known->second;
  // A struct that holds itself has no size.
  Layout &result = *(layouts[type] = std::make_unique<Layout>());
  Layout layout;
  std::optional<uint64_t> size;
  auto vector = dyn_cast<VectorType>(type);
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    layout = layoutOf(array.getElementType());
    if (layout.size)
      size = llvm::SaturatingMultiply<uint64_t>(*layout.size,
                                                array.getNumElements());
  } else if (auto record = dyn_cast<LLVM::LLVMStructType>(type);
             record && !record.isOpaque()) {
    size = 0;
    layout.carries = false;
    for (Type field : record.getBody()) {
      const Layout &inner = layoutOf(field);
      uint32_t alignment = record.isPacked() ? 1 : inner.alignment;
      layout.offsets.push_back(llvm::alignTo(*size, alignment));
      size = std::min<uint64_t>(
          layout.offsets.back() + inner.size.value_or(maxBytes), maxBytes);
      layout.alignment = std::max(layout.alignment, alignment);
      layout.carries |= inner.carries;
    }
  } else if (type.isIntOrFloat() || isa<LLVM::LLVMPointerType>(type) ||
             (vector && !vector.isScalable() && LLVM::isCompatibleType(type))) {
    size = dataLayout.getTypeSize(type);
    layout.alignment = dataLayout.getTypeABIAlignment(type);
    layout.carries = !type.isInteger(1);
  } else {
    layout.carries = isPointerLike(type);
  }
  layout.size.reset();
  if (size && *size < maxBytes / 2)
    layout.size = llvm::alignTo(*size, layout.alignment);
  return result = layout;
}

bool Shapes::addFields(Shape &shape, Type type, Arrays arrays, uint32_t offset,
                       uint32_t array) {
  const Layout &layout = layoutOf(type);
  if (*layout.size == 0)
    return true;
  // A union has the type of just one of its members, so it is one field.
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type);
      record &&
      !(record.isIdentified() && record.getName().starts_with("union."))) {
    if (arrays == Arrays::TrustedIfNamed && !record.isIdentified())
      arrays = Arrays::Doubted;
    return llvm::all_of(llvm::zip(record.getBody(), layout.offsets),
                        [&](auto field) {
                          return addFields(shape, std::get<0>(field), arrays,
                                           offset + std::get<1>(field), array);
                        });
  }
  if (auto list = dyn_cast<LLVM::LLVMArrayType>(type);
      list && arrays != Arrays::Doubted) {
    shape.arrays.push_back(
        {offset, offset + *layout.size, *sizeOf(list.getElementType()), array});
    return addFields(shape, list.getElementType(), arrays, offset,
                     shape.arrays.size() - 1);
  }
  shape.fields.push_back({0, offset, *layout.size, array});
  // Copies go by words, which must not straddle two pointers.
  return shape.fields.size() <= maxFields &&
         (*layout.size < pointerSize || offset % wordBytes == 0);
}

pt::Shape Shapes::shapeOf(Type type, bool isGlobal) {
  std::optional<uint32_t> size = sizeOf(type);
  Shape shape{size.value_or(maxBytes)};
  if (!size || !addFields(shape, type,
                          isGlobal ? Arrays::TrustedIfNamed : Arrays::Trusted,
                          0, pt::none))
    return {shape.bytes};
  return shape;
}

pt::Shape Shapes::heapShape(std::optional<uint64_t> bytes) {
  Shape shape{uint32_t(std::min<uint64_t>(bytes.value_or(maxBytes), maxBytes))};
  uint32_t head = bytes ? knownHead : unknownHead;
  for (uint32_t offset = 0; offset <= head && offset < shape.bytes;
       offset += wordBytes)
    shape.fields.push_back({0, offset, maxBytes, pt::none});
  return shape;
}

std::pair<std::optional<int64_t>, Type> Shapes::locate(Type aggregate,
                                                       int64_t index) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(aggregate)) {
    uint32_t offset = layoutOf(record).offsets[index];
    return {offset < maxBytes / 2 ? std::optional<int64_t>(offset)
                                  : std::nullopt,
            record.getBody()[index]};
  }
  auto list = dyn_cast<LLVM::LLVMArrayType>(aggregate);
  Type element = list ? list.getElementType() : getElementTypeOrSelf(aggregate);
  std::optional<uint32_t> size = sizeOf(element);
  if (!size || index <= -int64_t(maxBytes) || index >= maxBytes)
    return {std::nullopt, element};
  return {*size * index, element};
}

pt::Step Shapes::stepOf(LLVM::GEPOp op) {
  Step anywhere{.flags = Step::Anywhere};
  int64_t offset = 0;
  uint32_t stride = 0;
  bool isBounded = true;
  // A pointer that walks in a loop would visit the fields one wave after
  // another.
  bool walks = llvm::any_of(op->getUsers(), llvm::IsaPred<BranchOpInterface>) &&
               isa<BlockArgument>(op.getBase());
  bool isKept = llvm::any_of(op->getUsers(), [&](Operation *user) {
    auto store = dyn_cast<LLVM::StoreOp>(user);
    return store ? store.getValue() == op : !isa<LLVM::LoadOp>(user);
  });
  Type type = LLVM::LLVMArrayType::get(op.getElemType(), 0);
  bool isFirst = true;
  for (auto given : op.getIndices()) {
    APInt index;
    bool isKnown = true;
    if (auto constant = dyn_cast<IntegerAttr>(given))
      index = constant.getValue();
    else
      isKnown = matchPattern(cast<Value>(given), m_ConstantInt(&index));
    auto [distance, element] =
        locate(type, isKnown ? index.trySExtValue().value_or(maxBytes) : 1);
    if (!distance)
      return anywhere;
    // Optimised code has fields as constant numbers of bytes.
    bool isArithmetic =
        isFirst && (walks || (std::abs(*distance) == 1 && isKept));
    // The address past an array's end still belongs to the array.
    if (auto list = dyn_cast<LLVM::LLVMArrayType>(type);
        list && isKnown && !isFirst)
      isArithmetic =
          list.getNumElements() != 0 && index.uge(list.getNumElements());
    if (isKnown && !isArithmetic) {
      offset += *distance;
    } else if (*distance != 0) {
      stride = std::gcd<int64_t>(stride, *distance);
      isBounded &= !isFirst;
    }
    type = element;
    isFirst = false;
  }
  if (std::abs(offset) >= maxBytes / 2)
    return anywhere;
  bool isInBounds = LLVM::bitEnumContainsAll(op.getNoWrapFlags(),
                                             LLVM::GEPNoWrapFlags::inbounds);
  return {int32_t(offset), stride, 0,
          (stride != 0 && isBounded ? Step::Bounded : 0u) |
              (offset != 0 && !isInBounds ? Step::MayLeave : 0u)};
}
