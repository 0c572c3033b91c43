//===- PrivatizeBitsets.cpp - A copy for each CPU thread ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Recompute.h"
#include "Transforms/Utils/Remarks.h"

namespace vyre {
#define GEN_PASS_DEF_PRIVATIZEBITSETSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// A thread turns to its copy once it has set a bit for every so many words, so
/// that clearing and merging the copy cost no more than those atomics did.
constexpr uint32_t wordsPerSet = 64;
/// With more words than this in all copies together, there are none.
constexpr uint64_t maxCopiedWords = uint64_t(1) << 26;

static void privatize(BitsetSetOp op, ExpandOp parent, Pool &pool) {
  ProgramBuilder b(OpBuilder(parent), op.getLoc());
  Words shared(b, op.getBuffer(), /*inBounds=*/true), copy;
  U32 words = shared.size(), patience;
  {
    AtTopLevel top(b);
    U32 length = words.with(recompute(b, words));
    // Copies share no cache line.
    U64 stride = (length.to<uint64_t>() + 31) & ~uint64_t(31);
    U64 total = stride * b.id<GridSizeOp>().to<uint64_t>();
    Bool fits = total <= maxCopiedWords;
    Words copies = b.uninitializedScratch(
        "bitset_copies", b.select(fits, total.to<uint32_t>(), b.u32(0)));
    copy = copies.unchecked().slice(
        b.id<WorkgroupIdOp>() * stride.to<uint32_t>(), length);
    suggestName(copy, getValueName(shared) + "_private");
    patience = b.select(fits, length / wordsPerSet + 1, b.u32(~0u));
  }
  Words left = pool.takeWords(b, "sets_left", 1);
  left.store(0, patience);

  b.setInsertionPoint(op);
  U32 bit(b, op.getIndex());
  // An index out of bounds goes to the original op, for its fault.
  Bool isValid = op.getInBounds() ? b.boolean(true) : (bit >> 5) < words;
  b.when((left[0] == 0) & isValid,
         [&] { copy.store(bit >> 5, copy[bit >> 5] | (1 << (bit & 31))); },
         [&] {
           b.clone(*op);
           U32 before = left[0];
           left.store(0, before -
                             ((before != 0) & (before != ~0u)).to<uint32_t>());
           b.when(before == 1, [&] {
             b.loop({b.u32(0), words}, [&](U32 word) { copy.store(word, 0); });
           });
         });

  b.setInsertionPointAfter(parent);
  b.when(left[0] == 0, [&] {
    auto merge = [&](U32 word) {
      b.when(copy[word] != 0, [&] {
        shared.reduceValue(Combiner::Or, word, copy[word], op.getScope());
      });
    };
    // Threads start at different places, and so do not fight for cache lines.
    U32 start = words / b.id<GridSizeOp>() * b.id<WorkgroupIdOp>();
    b.loop({start, words}, merge);
    b.loop({b.u32(0), start}, merge);
  });
  op.erase();
}

namespace {
struct PrivatizeBitsets
    : vyre::impl::PrivatizeBitsetsPassBase<PrivatizeBitsets> {
  void runOnOperation() override {
    setTarget(getOperation(), TargetKind::Cpu);
    Pool pool(Space::Private);
    for (ParallelOpInterface parent : collectItemOps(getOperation())) {
      auto expand = dyn_cast<ExpandOp>(*parent);
      if (!expand)
        continue;
      pool.reset();
      for (BitsetSetOp op : collect<BitsetSetOp>(expand)) {
        StringRef obstacle;
        if (op.getScope() == Scope::Workgroup)
          obstacle = "one thread has the bitset to itself";
        else if (!isDefinedOutside(op.getBuffer(), expand) ||
                 !isSafeBeforeLaunch(op.getBuffer()))
          obstacle = "the bitset's length is not known before the launch";
        if (!obstacle.empty()) {
          remarkDeclined(op, "privatize-bitsets", obstacle);
          continue;
        }
        remarkDone(op, "privatize-bitsets",
                   "a thread that sets many bits does so in a copy");
        privatize(op, expand, pool);
      }
    }
  }
};
} // namespace
