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

/// LLVM drops the ordering and the scope of an `atomicrmw` without a word.
static Value assembleRmw(ProgramBuilder &b, AtomicRmwOp op, Value address,
                         Value value) {
  // In the orders of `Combiner`, `Ordering` and `Scope`.
  constexpr StringLiteral kinds[] = {"add.u", "and.b", "or.b",
                                     "xor.b", "min.u", "max.u",
                                     "min.s", "max.s", "exch.b"};
  constexpr StringLiteral orderings[] = {"relaxed", "acquire", "release",
                                         "acq_rel", "acq_rel"};
  constexpr StringLiteral scopes[] = {"cta", "gpu", "sys"};
  Type type = op.getType();
  unsigned bits = type.getIntOrFloatBitWidth();
  bool isFloat = isa<FloatType>(type);
  StringRef kind = isFloat && op.getKind() == Combiner::Add
                       ? "add.f"
                       : kinds[static_cast<size_t>(op.getKind())];
  StringRef scope = scopes[static_cast<size_t>(op.getScope())];
  StringRef reg = isFloat ? (bits == 32 ? "f" : "d") : (bits == 32 ? "r" : "l");
  // Without a result, the thread need not wait for an answer.
  bool isReduction = op->use_empty() && op.getKind() != Combiner::Exchange &&
                     (op.getOrdering() == Ordering::Relaxed ||
                      op.getOrdering() == Ordering::Release);
  bool isShared = op.getBuffer().getType().getSpace() == Space::Workgroup;

  std::string text =
      llvm::formatv("{0}.{1}.{2}.{3}.{4}{5} {6};", isReduction ? "red" : "atom",
                    orderings[static_cast<size_t>(op.getOrdering())], scope,
                    isShared ? "shared" : "global", kind, bits,
                    isReduction ? "[$0], $1" : "$0, [$1], $2");
  if (op.getOrdering() == Ordering::SeqCst)
    text = ("fence.sc." + scope + "; " + text).str();
  std::string constraints = llvm::formatv(
      "{0}l,{1},~{{memory}", isReduction ? "" : "=" + reg.str() + ",", reg);
  Value old = assemble(b, isReduction ? Type() : type, {address, value}, text,
                       constraints);
  return isReduction ? value : old;
}

/// An update for which there is no instruction, from compare-and-swap. A narrow
/// element is swapped with the rest of its word.
static Value updateBySwapping(ProgramBuilder &b, AtomicRmwOp op, Value address, Value value, StringRef scope, bool hasFences) {
  Ordering ordering = op.getOrdering();
  // A write of what is there already matters only if it may release.
  bool mustWrite = ordering != Ordering::Relaxed || hasFences;
  unsigned bits = op.getType().getIntOrFloatBitWidth(), bytes = std::max(bits / 8, 4u);
  Type word = b.getIntegerType(8 * bytes);
  U32 shift;
  if (bits < 32) {
    I32 past = U32(b, b.make<LLVM::PtrToIntOp>(b.getI32Type(), address)).to<int32_t>() & 3;
    address = b.make<LLVM::GEPOp>(address.getType(), b.getI8Type(), address, ValueRange{0 - past});
    shift = past.to<uint32_t>() * 8;
  }
  auto elementOf = [&](Value seen) {
    return fromBits(b, bits < 32 ? U32(b, seen) >> shift : seen, op.getType());
  };
  auto round = [&](ValueRange state) {
    Value seen = state[0];
    Value wanted = toBits(b, combine(b, op.getKind(), elementOf(seen), value), word);
    if (bits < 32)
      wanted = (U32(b, seen) & ~(((1u << bits) - 1) << shift)) | (U32(b, wanted) << shift);
    auto swap = [&] {
      Value pair = b.make<LLVM::AtomicCmpXchgOp>(address, seen, wanted, toLLVM(ordering), LLVM::AtomicOrdering::monotonic, scope, bytes);
      return Values{b.make<LLVM::ExtractValueOp>(pair, 0)};
    };
    Value old = b.chooseValues(b.boolean(mustWrite) | differ(b, wanted, seen), swap, [&] { return Values{seen}; })[0];
    return Values{differ(b, old, seen), old};
  };
  Value first = b.make<LLVM::LoadOp>(word, address, bytes, false, false, false, false, LLVM::AtomicOrdering::monotonic, scope);
  return elementOf(b.doWhileValues(first, round)[0]);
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
  patterns.add<AtomicRmwOp>(
      [hasFences, &types = patterns.types](ProgramBuilder &b, AtomicRmwOp op,
                                           auto adaptor) {
        Value address = addressOf(b, op, adaptor), value = adaptor.getValue();
        auto swap = [&] {
          return updateBySwapping(b, op, address, value, types.getSyncScope(op.getScope()), hasFences);
        };
        if (op.getKind() > Combiner::Exchange || op.getType().getIntOrFloatBitWidth() < 32)
          return swap();
        if (!op.getType().isF32() || op.getKind() != Combiner::Add ||
            op.getBuffer().getType().getSpace() != Space::Global)
          return assembleRmw(b, op, address, value);
        // In global memory, the instruction that adds `f32` flushes subnormal
        // numbers. With an addend of 2^-101 or more, those round away in any
        // case.
        U32 bits(b, b.make<arith::BitcastOp>(b.getI32Type(), value));
        return Value(b.choose(
            ((bits >> 23) & 255) >= 127 - 101,
            [&] { return F32(b, assembleRmw(b, op, address, value)); },
            [&] { return F32(b, swap()); }));
      });
}
