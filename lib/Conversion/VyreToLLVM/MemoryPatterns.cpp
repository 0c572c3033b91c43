//===- MemoryPatterns.cpp - Buffers and atomics in LLVM -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/VyreToLLVM/Patterns.h"
#include "Transforms/Utils/Scalars.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

LLVM::AtomicOrdering vyre::detail::toLLVM(Ordering ordering) {
  using enum LLVM::AtomicOrdering;
  // In the order of `Ordering`.
  constexpr LLVM::AtomicOrdering orderings[] = {monotonic, acquire, release,
                                                acq_rel, seq_cst};
  return orderings[static_cast<size_t>(ordering)];
}

static LLVM::AtomicBinOp toBinOp(Combiner kind, Type type) {
  using enum LLVM::AtomicBinOp;
  // In the order of `Combiner`.
  constexpr LLVM::AtomicBinOp kinds[] = {
      add, _and, _or, _xor, umin, umax, min, max, xchg, fminimum, fmaximum};
  return kind == Combiner::Add && isa<FloatType>(type)
             ? fadd
             : kinds[static_cast<size_t>(kind)];
}

static Ordering withoutRelease(Ordering ordering) {
  if (ordering == Ordering::Release)
    return Ordering::Relaxed;
  return ordering == Ordering::AcqRel ? Ordering::Acquire : ordering;
}

static unsigned bytesOf(AccessOpInterface op) {
  return op.getBuffer().getType().getElementBytes();
}

static Value lowerSlice(ProgramBuilder &b, SliceOp op,
                        SliceOp::Adaptor adaptor) {
  BufferDescriptor source(adaptor.getSource(), op.getSource());
  U32 whole(b, source.getLength(b, b.getLoc()));
  U32 offset = min(U32(b, adaptor.getOffset()), whole);
  U32 length = min(U32(b, adaptor.getLength()), whole - offset);
  return BufferDescriptor::create(
      b, b.getLoc(), source.getAddress(b, b.getLoc(), offset), length);
}

Value vyre::detail::updateBySwapping(ProgramBuilder &b, AtomicRmwOp op,
                                     Value address, Value value,
                                     StringRef scope, bool hasFences,
                                     Swap swap) {
  Ordering ordering = op.getOrdering();
  // A write of what is there already matters only if it may release.
  bool mustWrite = ordering != Ordering::Relaxed || hasFences;
  // A byte is swapped with the rest of its word.
  bool isByte = bytesOf(op) == 1;
  unsigned bytes = isByte ? 4 : bytesOf(op);
  Type word = b.getIntegerType(8 * bytes);
  U32 shift;
  if (isByte) {
    I32 past = U32(b, b.make<LLVM::PtrToIntOp>(b.getI32Type(), address))
                   .to<int32_t>() &
               3;
    address = b.make<LLVM::GEPOp>(address.getType(), b.getI8Type(), address,
                                  ValueRange{0 - past});
    shift = past.to<uint32_t>() * 8;
  }
  auto elementOf = [&](Value seen) {
    return fromBits(b, isByte ? U32(b, seen) >> shift : seen, op.getType());
  };
  auto round = [&](ValueRange state) {
    Value seen = state[0];
    Value wanted =
        toBits(b, combine(b, op.getKind(), elementOf(seen), value), word);
    if (isByte)
      wanted = (U32(b, seen) & ~(0xffu << shift)) | (U32(b, wanted) << shift);
    auto write = [&] {
      if (swap)
        return Values{swap(address, seen, wanted)};
      Value pair = b.make<LLVM::AtomicCmpXchgOp>(
          address, seen, wanted, toLLVM(ordering),
          LLVM::AtomicOrdering::monotonic, scope, bytes);
      return Values{b.make<LLVM::ExtractValueOp>(pair, 0)};
    };
    Value old = b.chooseValues(b.boolean(mustWrite) | differ(b, wanted, seen),
                               write, [&] { return Values{seen}; })[0];
    return Values{differ(b, old, seen), old};
  };
  auto first = b.make<LLVM::LoadOp>(word, address, bytes);
  makeAtomic(first, Ordering::Relaxed, scope);
  return elementOf(b.doWhileValues(Value(first), round)[0]);
}

Value vyre::detail::compareAndSwap(ProgramBuilder &b, AtomicCasOp op,
                                   AtomicCasOp::Adaptor adaptor,
                                   StringRef scope) {
  Type bits = b.getIntegerType(8 * bytesOf(op));
  Value pair = b.make<LLVM::AtomicCmpXchgOp>(
      addressOf(b, op, adaptor), toBits(b, adaptor.getExpected(), bits),
      toBits(b, adaptor.getValue(), bits), toLLVM(op.getOrdering()),
      toLLVM(withoutRelease(op.getOrdering())), scope, bytesOf(op));
  return fromBits(b, b.make<LLVM::ExtractValueOp>(pair, 0), op.getType());
}

void vyre::detail::populateMemoryPatterns(KernelPatterns &patterns) {
  auto scopeOf = [&types = patterns.types](ScopedOpInterface op) {
    return types.getSyncScope(op.getScope());
  };
  patterns.add<SliceOp>(lowerSlice);
  patterns.add<LengthOp>([](ProgramBuilder &b, LengthOp op, auto adaptor) {
    return BufferDescriptor(adaptor.getBuffer(), op.getBuffer())
        .getLength(b, b.getLoc());
  });
  patterns.add<LoadOp>([](ProgramBuilder &b, LoadOp op, auto adaptor) {
    return b.make<LLVM::LoadOp>(op.getType(), addressOf(b, op, adaptor),
                                bytesOf(op), /*isVolatile=*/false,
                                /*isNonTemporal=*/false, op.getInvariant());
  });
  patterns.add<StoreOp>([](ProgramBuilder &b, StoreOp op, auto adaptor) {
    b.make<LLVM::StoreOp>(adaptor.getValue(), addressOf(b, op, adaptor),
                          bytesOf(op));
  });
  patterns.add<AtomicLoadOp>([=](ProgramBuilder &b, AtomicLoadOp op,
                                 auto adaptor) {
    auto load = b.make<LLVM::LoadOp>(op.getType(), addressOf(b, op, adaptor),
                                     bytesOf(op));
    makeAtomic(load, op.getOrdering(), scopeOf(op));
    return load;
  });
  patterns.add<AtomicStoreOp>([=](ProgramBuilder &b, AtomicStoreOp op,
                                  auto adaptor) {
    makeAtomic(b.make<LLVM::StoreOp>(adaptor.getValue(),
                                     addressOf(b, op, adaptor), bytesOf(op)),
               op.getOrdering(), scopeOf(op));
  });
  patterns.add<AtomicRmwOp>([=](ProgramBuilder &b, AtomicRmwOp op,
                                auto adaptor) -> Value {
    // LLVM's own loop would call a library to convert.
    if (isHalf(op.getType()))
      return updateBySwapping(b, op, addressOf(b, op, adaptor),
                              adaptor.getValue(), scopeOf(op),
                              /*hasFences=*/true);
    return b.make<LLVM::AtomicRMWOp>(
        toBinOp(op.getKind(), op.getType()), addressOf(b, op, adaptor),
        adaptor.getValue(), toLLVM(op.getOrdering()), scopeOf(op), bytesOf(op));
  });
  patterns.add<AtomicCasOp>(
      [=](ProgramBuilder &b, AtomicCasOp op, auto adaptor) {
        return compareAndSwap(b, op, adaptor, scopeOf(op));
      });
  patterns.add<FenceOp>([=](ProgramBuilder &b, FenceOp op, auto) {
    b.make<LLVM::FenceOp>(toLLVM(op.getOrdering()), scopeOf(op));
  });
  // The runtime has dealt with these.
  patterns.erase<RequireOp, DefaultGridOp>();
}
