//===- MemoryOps.cpp - Buffers, atomics and updates -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/ParallelOps.h"

#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace vyre;

/// Checks that each buffer's type allows what `op` does with it.
static LogicalResult verifyAccesses(Operation *op) {
  bool valid = true;
  forEachAccess(op, [&](Value buffer, bool writes) {
    auto type = cast<BufferType>(buffer.getType());
    if (!valid || (writes ? type.isWritable() : type.isReadable()))
      return;
    valid = false;
    op->emitOpError("expected a buffer that it may ")
            .append(writes ? "write" : "read", ", found ", type)
            .attachNote(buffer.getLoc())
        << "the buffer comes from here";
  });
  return success(valid);
}

static LogicalResult verifyAtomic(Operation *op, BufferType type) {
  bool mayBeNarrow =
      isa<AtomicRmwOp, ReduceOp>(op) && type.getSpace() == Space::Global;
  if (type.getElementBytes() < 4 && type.getElementType().isInteger() &&
      !mayBeNarrow)
    return op->emitOpError(
               "expected floats, or integers of 32 or 64 bits, found ")
           << type.getElementType();
  if (type.getSpace() == Space::Private)
    return op->emitOpError("expected global or workgroup memory, found private "
                           "memory, which needs no atomics");
  return verifyAccesses(op);
}

LogicalResult vyre::detail::verifyCombiner(Operation *op, Combiner kind,
                                           Type type) {
  using enum Combiner;
  if (kind == Exchange && !isa<AtomicRmwOp>(op))
    return op->emitOpError("cannot combine by 'exchange', whose result depends "
                           "on the order");
  bool needsFloat = kind == MinF || kind == MaxF;
  if (kind != Add && kind != Exchange &&
      isa<FloatType>(getElementTypeOrSelf(type)) != needsFloat)
    return op->emitOpError("expected ")
           << (needsFloat ? "a float" : "an integer") << " for '"
           << stringifyCombiner(kind) << "', found " << type;
  return success();
}

/// Checks the ordering of an access that only loads or only stores, and so has
/// only `half` of `acq_rel`.
static LogicalResult verifyOneWay(ScopedOpInterface op, Ordering half) {
  if (llvm::is_contained({Ordering::Relaxed, half, Ordering::SeqCst},
                         op.getOrdering()))
    return success();
  return op.emitOpError("expected relaxed, ")
         << stringifyOrdering(half) << " or seq_cst, found "
         << stringifyOrdering(op.getOrdering());
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

LogicalResult LoadOp::verify() { return verifyAccesses(*this); }
LogicalResult StoreOp::verify() { return verifyAccesses(*this); }

OpFoldResult LengthOp::fold(FoldAdaptor) {
  if (std::optional<uint32_t> length = getBuffer().getType().getLength())
    return IntegerAttr::get(getType(), APInt(32, *length));
  auto scratch = getBuffer().getDefiningOp<ScratchOp>();
  if (scratch && scratch.getLength().getType() == getType())
    return scratch.getLength();
  return {};
}

void SliceOp::build(OpBuilder &builder, OperationState &state, Value source,
                    Value offset, Value length) {
  auto type = cast<BufferType>(source.getType());
  build(
      builder, state,
      BufferType::get(type.getElementType(), type.getAccess(), type.getSpace()),
      source, offset, length);
}

LogicalResult SliceOp::verify() {
  BufferType from = getSource().getType();
  Access access = from.getAccess() == Access::ReadWrite ? getType().getAccess()
                                                        : from.getAccess();
  auto expected =
      BufferType::get(from.getElementType(), access, from.getSpace());
  if (getType() != expected)
    return emitOpError("expected the result to be ")
           << expected << ", found " << getType();
  return success();
}

OpFoldResult SliceOp::fold(FoldAdaptor) {
  auto length = getLength().getDefiningOp<LengthOp>();
  if (getType() == getSource().getType() && length &&
      length.getBuffer() == getSource() && matchPattern(getOffset(), m_Zero()))
    return getSource();
  return {};
}

LogicalResult AllocOp::verify() {
  BufferType type = getType();
  if (type.getSpace() == Space::Global)
    return emitOpError("expected workgroup or private memory; use "
                       "'vyre.scratch' for global memory");
  if (type.getLength().value_or(0) == 0 ||
      type.getAccess() != Access::ReadWrite)
    return emitOpError("expected a read_write buffer with a static length "
                       "above 0, found ")
           << type;
  return success();
}

//===----------------------------------------------------------------------===//
// Atomics
//===----------------------------------------------------------------------===//

LogicalResult AtomicLoadOp::verify() {
  return success(succeeded(verifyOneWay(*this, Ordering::Acquire)) &&
                 succeeded(verifyAtomic(*this, getBuffer().getType())));
}

LogicalResult AtomicStoreOp::verify() {
  return success(succeeded(verifyOneWay(*this, Ordering::Release)) &&
                 succeeded(verifyAtomic(*this, getBuffer().getType())));
}

LogicalResult AtomicRmwOp::verify() {
  return success(
      succeeded(vyre::detail::verifyCombiner(*this, getKind(), getType())) &&
      succeeded(verifyAtomic(*this, getBuffer().getType())));
}

LogicalResult AtomicCasOp::verify() {
  return verifyAtomic(*this, getBuffer().getType());
}

LogicalResult FenceOp::verify() {
  if (getOrdering() == Ordering::Relaxed)
    return emitOpError("expected an ordering stronger than relaxed");
  return success();
}

LogicalResult SubgroupReduceOp::verify() {
  return vyre::detail::verifyCombiner(*this, getKind(), getType());
}

LogicalResult SubgroupScanOp::verify() {
  return vyre::detail::verifyCombiner(*this, getKind(), getType());
}

//===----------------------------------------------------------------------===//
// Bitsets, queues and reductions
//===----------------------------------------------------------------------===//

LogicalResult BitsetTestOp::verify() {
  return verifyAtomic(*this, getBuffer().getType());
}

LogicalResult BitsetInsertOp::verify() {
  return verifyAtomic(*this, getBuffer().getType());
}

LogicalResult BitsetInsertOp::canonicalize(BitsetInsertOp op,
                                           PatternRewriter &rewriter) {
  // In a parallel op a `set` may be put off, which other items could observe.
  if (!op->use_empty() || getItemParent(op))
    return failure();
  BitsetSetOp::create(rewriter, op.getLoc(), op.getBuffer(), op.getIndex(),
                      op.getInBounds(), op.getScope());
  rewriter.eraseOp(op);
  return success();
}

LogicalResult BitsetSetOp::verify() {
  return verifyAtomic(*this, getBuffer().getType());
}

LogicalResult PushOp::verify() {
  return verifyAtomic(*this, getCounter().getType());
}

LogicalResult ReserveOp::verify() {
  return verifyAtomic(*this, getCounter().getType());
}

LogicalResult ReduceOp::verify() {
  return success(succeeded(vyre::detail::verifyCombiner(
                     *this, getKind(), getValue().getType())) &&
                 succeeded(verifyAtomic(*this, getBuffer().getType())));
}

LogicalResult ReduceOp::canonicalize(ReduceOp op, PatternRewriter &rewriter) {
  if (!matchPattern(op.getValue(), m_Zero()) ||
      !llvm::is_contained(
          {Combiner::Add, Combiner::Or, Combiner::Xor, Combiner::MaxU},
          op.getKind()))
    return failure();
  rewriter.eraseOp(op);
  return success();
}
