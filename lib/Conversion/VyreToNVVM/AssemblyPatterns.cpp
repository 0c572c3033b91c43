//===- AssemblyPatterns.cpp - Ops that become inline PTX ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/VyreToNVVM/NVVM.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Runtime/Abi.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Without a `result` type, it gives null.
static Value assemble(ProgramBuilder &b, Type result, ValueRange operands,
                      StringRef text, StringRef constraints) {
  return b
      .make<LLVM::InlineAsmOp>(
          result, operands, text, constraints, /*has_side_effects=*/true,
          /*is_align_stack=*/false, LLVM::TailCallKind::None,
          LLVM::AsmDialectAttr(), ArrayAttr())
      .getRes();
}

/// The text of an atomic instruction, with the ordering and scope of `op`.
static std::string spellAtomic(auto op, StringRef instruction,
                               const Twine &rest) {
  // In the orders of `Ordering` and `Scope`.
  constexpr StringLiteral orderings[] = {"relaxed", "acquire", "release",
                                         "acq_rel", "acq_rel"};
  constexpr StringLiteral scopes[] = {"cta", "gpu", "sys"};
  StringRef scope = scopes[static_cast<size_t>(op.getScope())];
  bool isShared = op.getBuffer().getType().getSpace() == Space::Workgroup;
  std::string text =
      llvm::formatv("{0}.{1}.{2}.{3}.{4};", instruction,
                    orderings[static_cast<size_t>(op.getOrdering())], scope,
                    isShared ? "shared" : "global", rest.str());
  return op.getOrdering() == Ordering::SeqCst
             ? ("fence.sc." + scope + "; " + text).str()
             : text;
}

/// LLVM would swap the whole word, and so race with the neighbour.
static Value swapShort(ProgramBuilder &b, auto op, Value place, Value seen,
                       Value wanted) {
  return assemble(b, b.getI16Type(), {place, seen, wanted},
                  spellAtomic(op, "atom", "cas.b16 $0, [$1], $2, $3"),
                  "=h,l,h,h,~{memory}");
}

/// LLVM drops the ordering and the scope of an `atomicrmw` without a word.
static Value assembleRmw(ProgramBuilder &b, AtomicRmwOp op, Value address,
                         Value value) {
  // In the order of `Combiner`.
  constexpr StringRef kinds[] = {"add.u", "and.b", "or.b",  "xor.b", "min.u",
                                 "max.u", "min.s", "max.s", "exch.b"};
  Type type = op.getType();
  unsigned bits = type.getIntOrFloatBitWidth();
  bool isFloat = isa<FloatType>(type);
  StringRef kind = isFloat && op.getKind() == Combiner::Add
                       ? (bits == 16 ? "add.noftz.f" : "add.f")
                       : kinds[static_cast<size_t>(op.getKind())];
  StringRef reg = bits == 16 ? "h"
                  : isFloat  ? (bits == 32 ? "f" : "d")
                             : (bits == 32 ? "r" : "l");
  // Without a result, the thread need not wait for an answer.
  bool isReduction = op->use_empty() && op.getKind() != Combiner::Exchange &&
                     (op.getOrdering() == Ordering::Relaxed ||
                      op.getOrdering() == Ordering::Release);

  std::string text = spellAtomic(
      op, isReduction ? "red" : "atom",
      kind + Twine(bits) + (isReduction ? " [$0], $1" : " $0, [$1], $2"));
  std::string constraints = llvm::formatv(
      "{0}l,{1},~{{memory}", isReduction ? "" : "=" + reg.str() + ",", reg);
  Value old = assemble(b, isReduction ? Type() : type, {address, value}, text,
                       constraints);
  return isReduction ? value : old;
}

/// Branches and stores at each check would make LLVM's time grow with the
/// square of their number.
static void lowerFault(ProgramBuilder &b, FaultOp op,
                       FaultOp::Adaptor adaptor) {
  using namespace rt::abi;
  static_assert(FaultSiteWord == 0 && FaultIndexWord == 1 &&
                FaultLengthWord == 2);
  Value status = BufferDescriptor(adaptor.getStatus(), op.getStatus())
                     .getAddress(b, b.getLoc(), b.u32(0));
  assemble(
      b, Type(),
      {status, b.u32(op.getSite()), adaptor.getIndex(), adaptor.getLength()},
      "{ .reg .b32 earlier; .reg .pred first; "
      "atom.relaxed.gpu.global.cas.b32 earlier, [$0], 0, $1; "
      "setp.eq.b32 first, earlier, 0; "
      "@first st.global.b32 [$0+4], $2; @first st.global.b32 [$0+8], $3; }",
      "l,n,r,r,~{memory}");
}

void vyre::detail::populateAssemblyPatterns(KernelPatterns &patterns,
                                            bool hasFences) {
  patterns.add<FaultOp>(lowerFault);
  patterns.add<AtomicCasOp>([&types = patterns.types](ProgramBuilder &b,
                                                      AtomicCasOp op,
                                                      auto adaptor) {
    if (op.getBuffer().getType().getElementBytes() != 2)
      return compareAndSwap(b, op, adaptor, types.getSyncScope(op.getScope()));
    auto bitsOf = [&](Value half) { return toBits(b, half, b.getI16Type()); };
    return fromBits(b,
                    swapShort(b, op, addressOf(b, op, adaptor),
                              bitsOf(adaptor.getExpected()),
                              bitsOf(adaptor.getValue())),
                    op.getType());
  });
  patterns.add<AtomicRmwOp>(
      [hasFences, &types = patterns.types](ProgramBuilder &b, AtomicRmwOp op,
                                           auto adaptor) {
        Value address = addressOf(b, op, adaptor), value = adaptor.getValue();
        auto byHalves = [&](Value place, Value seen, Value wanted) {
          return swapShort(b, op, place, seen, wanted);
        };
        unsigned width = op.getType().getIntOrFloatBitWidth();
        auto swap = [&] {
          return updateBySwapping(b, op, address, value,
                                  types.getSyncScope(op.getScope()), hasFences,
                                  width == 16 ? Swap(byHalves) : nullptr);
        };
        bool addsF16 = op.getType().isF16() && op.getKind() == Combiner::Add;
        if (op.getKind() > Combiner::Exchange || (width < 32 && !addsF16))
          return swap();
        if (!op.getType().isF32() || op.getKind() != Combiner::Add ||
            op.getBuffer().getType().getSpace() != Space::Global)
          return assembleRmw(b, op, address, value);
        // In global memory, the instruction that adds `f32` flushes subnormal
        // numbers. With an addend of 2^-101 or more, those round away in any
        // case.
        U32 bits(b, b.make<arith::BitcastOp>(b.getI32Type(), value));
        return Value(
            b.choose(((bits >> 23) & 255) >= 127 - 101,
                     [&] { return F32(b, assembleRmw(b, op, address, value)); },
                     [&] { return F32(b, swap()); }));
      });
}
