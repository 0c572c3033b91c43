//===- Support.cpp - What the e-graph primitives share --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/kernels/Support.h"
#include "Vyre/Primitives/Sets.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace vyre;
using namespace vyre::detail;

Queue Scratch::emptyQueue(llvm::StringRef name, U32 capacity) const {
  return {uninitialized(name, capacity),
          b.scratch((name + "_length").str(), 1)};
}

void vyre::detail::fillBits(ProgramBuilder &b, Bitset bits, U32 size) {
  b.forall(Bitset::wordsFor(size),
           [&](U32 word) { bits.words.store(word, bitsBelow(size, word)); });
}

void vyre::detail::clearBit(Bitset bits, U32 bit) {
  bits.words.reduce(Combiner::And, bit / 32, ~(1 << bit % 32));
}

constexpr uint64_t signBit = uint64_t{1} << 63;

template <typename To, typename From>
static Scalar<To> bitCast(Scalar<From> value) {
  ProgramBuilder &b = value.builder();
  return {b, b.make<mlir::arith::BitcastOp>(Scalar<To>::type(b), value)};
}

U64 vyre::detail::toOrdered(F64 number) {
  U64 bits = bitCast<uint64_t>(number);
  return bits ^ ((0 - (bits >> 63)) | signBit);
}

U32 vyre::detail::toPriority(F64 number) {
  U32 bits = bitCast<uint32_t>(number.to<float>());
  return bits ^ ((0 - (bits >> 31)) | 1u << 31);
}

F64 vyre::detail::fromOrdered(U64 key) {
  return bitCast<double>(key ^ (((key >> 63) - 1) | signBit));
}
