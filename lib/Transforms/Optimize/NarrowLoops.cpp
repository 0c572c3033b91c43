//===- NarrowLoops.cpp - Small rounds go to one workgroup -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   fixpoint (state) {
//     if size(state) <= limit {
//       tasks 0 to 1 {
//         fixpoint (state) { body; repeat again && size(state) <= limit }
//         store again, state
//       }
//       load again, state
//     } else { body }
//     repeat again, state
//   }
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Remarks.h"

#include "llvm/ADT/SetVector.h"

namespace vyre {
#define GEN_PASS_DEF_NARROWLOOPSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

namespace {

/// Tells the size of a round before it runs.
class Estimate {
public:
  explicit Estimate(FixpointOp loop)
      : loop(loop), body(loop.getBodyRegion().front()) {
    if (loop.getWork())
      return;
    // A load that follows a write cannot be moved to the start of the round.
    bool written = false;
    for (Operation &op : body.without_terminator()) {
      bool isEarlyLoad = isa<LoadOp>(op) && !written;
      if (op.getNumRegions() == 0 && (isPure(&op) || isEarlyLoad) &&
          llvm::all_of(op.getOperands(), [&](Value v) { return isKnown(v); }))
        prelude.insert(&op);
      else
        written |= !isMemoryEffectFree(&op);
    }
    parallelOps = collect<ParallelOpInterface>(loop);
  }

  /// Why there is no useful estimate, or empty.
  StringRef findObstacle() {
    if (loop.getWork())
      return {};
    bool varies = false;
    for (ParallelOpInterface op : parallelOps) {
      for (Value bound : {op.getBegin(), op.getEnd()}) {
        if (!isKnown(bound))
          return "the number of items is not known when a round starts; name "
                 "an estimate with 'work'";
        varies |= !isDefinedOutside(bound, loop);
      }
    }
    return varies ? "" : "all rounds have the same number of items";
  }

  Bool isAtMost(ProgramBuilder &b, ValueRange state, uint32_t limit) {
    if (loop.getWork())
      return U32(b, state[*loop.getWork()]) <= limit;
    IRMapping mapping;
    mapping.map(body.getArguments(), state);
    for (Operation *op : prelude)
      b.clone(*op, mapping);
    U64 items = b.u64(0);
    for (ParallelOpInterface op : parallelOps) {
      Span range{{b, mapping.lookupOrDefault(Value(op.getBegin()))},
                 {b, mapping.lookupOrDefault(Value(op.getEnd()))}};
      items = items + range.size().to<uint64_t>();
    }
    return items <= limit;
  }

private:
  bool isKnown(Value value) {
    return isDefinedOutside(value, loop) ||
           llvm::is_contained(body.getArguments(), value) ||
           prelude.contains(value.getDefiningOp());
  }

  FixpointOp loop;
  Block &body;
  llvm::SetVector<Operation *> prelude;
  SmallVector<ParallelOpInterface> parallelOps;
};

bool isBuffer(Value value) { return isa<BufferType>(value.getType()); }

StringRef findObstacle(FixpointOp loop) {
  Block &body = loop.getBodyRegion().front();
  if (holds<TasksOp>(loop))
    return "it holds tasks";
  for (FixpointOp inner : collect<FixpointOp>(loop))
    if (inner != loop && holds<ParallelOpInterface>(inner))
      return "it holds another fixpoint";
  for (Value next : loop.getRepeat().getValues())
    if (isBuffer(next) && !llvm::is_contained(body.getArguments(), next))
      return "it carries buffers that it does not merely swap";
  return {};
}

/// Runs rounds from `state` for as long as they are small. Gives whether the
/// loop goes on, and the state, with each buffer as its position in `state`,
/// since only scalars can be shared through memory.
Values runSmallRounds(ProgramBuilder &b, FixpointOp loop, Estimate &estimate,
                      ValueRange state, uint32_t limit) {
  size_t size = state.size();
  // The state, whether the loop goes on, and a position for each of the state.
  Values initial(state);
  initial.push_back(b.boolean(true));
  for (size_t i = 0; i < size; ++i)
    initial.push_back(b.u32(i));

  Values last = b.fixpointValues(initial, [&](ValueRange carried) {
    Values round =
        instantiate(b, loop.getBodyRegion(), carried.take_front(size));
    Bool again(b, round.front());
    round.front() = b.andThen(again, [&] {
      return estimate.isAtMost(b, ArrayRef(round).drop_front(), limit);
    });
    round.push_back(again);
    ValueRange positions = carried.take_back(size);
    for (auto [i, next] : llvm::enumerate(loop.getRepeat().getValues()))
      round.push_back(
          positions[isBuffer(next) ? cast<BlockArgument>(next).getArgNumber()
                                   : i]);
    return round;
  });

  Values shared{last[size]};
  for (size_t i = 0; i < size; ++i)
    shared.push_back(isBuffer(state[i]) ? last[size + 1 + i] : last[i]);
  return shared;
}

Values runAsTask(ProgramBuilder &b, FixpointOp loop, Estimate &estimate,
                 ValueRange state, uint32_t limit) {
  SmallVector<Type> types{b.getI1Type()};
  for (Value value : state)
    types.push_back(isBuffer(value) ? b.getI32Type() : value.getType());
  Table cells(b, types, "carried", 1);
  b.tasks(b.u32(1), [&](U32) {
    cells.store(0, runSmallRounds(b, loop, estimate, state, limit));
  });

  Values round = cells.load(0);
  for (auto [next, old] : llvm::zip(llvm::drop_begin(round), state)) {
    if (!isBuffer(old))
      continue;
    U32 position(b, next);
    next = old;
    for (auto [i, other] : llvm::enumerate(state))
      if (other != old && other.getType() == old.getType())
        next = b.selectValue(position == i, other, next);
  }
  return round;
}

struct NarrowLoops : vyre::impl::NarrowLoopsPassBase<NarrowLoops> {
  using Base::Base;

  void runOnOperation() override {
    if (getOperation().getLevel() != Level::Work)
      return;
    for (FixpointOp loop : collect<FixpointOp>(getOperation())) {
      if (getGroup(loop) != Group::Grid || !holds<ParallelOpInterface>(loop))
        continue;
      Estimate estimate(loop);
      StringRef obstacle = findObstacle(loop);
      if (obstacle.empty())
        obstacle = estimate.findObstacle();
      if (!obstacle.empty()) {
        remarkDeclined(loop, "narrow-loops", obstacle);
        continue;
      }
      remarkDone(loop, "narrow-loops",
                 "one workgroup runs rounds of size up to " + Twine(limit));
      narrow(loop, estimate);
    }
  }

  void narrow(FixpointOp loop, Estimate &estimate) {
    ProgramBuilder b(loop);
    replace(loop, b.fixpointValues(loop.getInits(), [&](ValueRange state) {
      return b.chooseValues(
          estimate.isAtMost(b, state, limit),
          [&] { return runAsTask(b, loop, estimate, state, limit); },
          [&] { return instantiate(b, loop.getBodyRegion(), state); });
    }));
  }
};

} // namespace
