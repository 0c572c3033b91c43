//===- RowLoop.cpp - A thread's loop over one row -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dialect/OpMethods.h"
#include "Transforms/Cpu/Lookahead.h"
#include "Transforms/Cpu/ScheduleRows.h"
#include "Transforms/Utils/Remarks.h"
#include "Vyre/Analysis/Epochs.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The elements between two branches, and the most ops of one.
constexpr uint32_t groupLength = 4, maxUnrolledOps = 48;
/// How many elements ahead a row is fetched, what it points to, and a dense row
/// that it points to.
constexpr uint32_t streamAhead = 512, targetAhead = 48, denseAhead = 8;
/// A shorter buffer stays in the last cache, or in the core's own. The
/// processor hides the way to the former, unless a round has much else to do.
constexpr uint32_t cachedBytes = 16 << 20, nearBytes = 1 << 20;
constexpr uint32_t lineBytes = 64, denseLines = 8;

/// Whether a round may run again, with other carried values, to no effect.
static bool canRepeatRound(scf::ForOp loop) {
  SmallVector<Operation *> ops = collect<Operation *>(loop);
  ops.pop_back();
  if (loop.getNumResults() == 0 || ops.size() > maxUnrolledOps ||
      !llvm::all_of(loop.getResultTypes(),
                    std::mem_fn(&Type::isIntOrIndexOrFloat)))
    return false;
  DenseSet<Value> dependents = findDependents(loop.getRegionIterArgs());
  return llvm::none_of(ops, [&](Operation *op) {
    bool depends = llvm::any_of(op->getOperands(), [&](Value each) {
      return dependents.contains(each);
    });
    return writesBuffer(op) || isa<LoopLikeOpInterface>(op) ||
           (depends && !isa<scf::YieldOp>(op) &&
            (!isPure(op) || mayDivideByZero(op)));
  });
}

namespace {
class RowLoop {
public:
  RowLoop(scf::ForOp loop, Pool &pool)
      : loop(loop), b(loop), pool(pool), mayStop(loop->removeAttr(mayStopName)),
        range{{b, loop.getLowerBound()}, {b, loop.getUpperBound()}} {}

  void run(const ScheduleRowsPassOptions &options) {
    hoistInvariants(loop.getRegion());
    if (options.prefetch)
      findStreams();
    bool unrolls = options.unroll && canRepeatRound(loop);
    if (unrolls)
      remarkDone(loop, "unroll-rows",
                 "a branch serves " + Twine(groupLength) + " elements");
    else if (options.unroll && loop.getNumResults() != 0)
      remarkDeclined(
          loop, "unroll-rows",
          "a round is long, writes, or goes where a carried value says");

    HoistedChecks hoisted(b, loop, loop.getInductionVar(), range,
                          options.hoist);
    auto slow = [&] {
      return mayStop ? visitUpTo(max(range.begin, range.end), 1)
                     : Values(b.clone(*loop)->getResults());
    };
    auto fast = [&] {
      hoisted.dropChecks();
      return b.chooseValues(
          range.begin < range.end,
          [&] { return unrolls ? visitInGroups() : visitEach(); },
          [&] { return Values(loop.getInitArgs()); });
    };
    if (unrolls || mayStop || !hoisted.empty() || !streams.empty())
      replace(loop, b.chooseValues(!hoisted.fits, slow, fast));
  }

private:
  /// An access whose index follows from an element of a stream, and perhaps
  /// from the counter of a `dense` loop.
  struct Target {
    AnyBuffer buffer;
    Value index;
    scf::ForOp dense;
  };

  /// A buffer that is read at each element, and where that leads.
  struct Stream {
    LoadOp load;
    U32 offset;
    SmallVector<Target> targets;
  };

  /// Whether `value` can be computed ahead of time from `loaded`.
  bool canForesee(Value value, Value loaded, Target &target,
                  unsigned depth = 0) {
    if (value == loaded ||
        isDefinedOutside(value,
                         isContiguous
                             ? loop->getParentOfType<ForallOp>().getOperation()
                             : loop))
      return true;
    if (isDefinedOutside(value, loop) || depth > 8)
      return false;
    if (scf::ForOp dense = scf::getForInductionVarOwner(value)) {
      target.dense = dense;
      return value.getType().isInteger(32) &&
             isDefinedOutside(dense.getLowerBound(), loop) &&
             isDefinedOutside(dense.getUpperBound(), loop) && dense != loop;
    }
    Operation *op = value.getDefiningOp();
    return op && op->getNumRegions() == 0 && isPure(op) &&
           !mayDivideByZero(op) &&
           llvm::all_of(op->getOperands(), [&](Value operand) {
             return canForesee(operand, loaded, target, depth + 1);
           });
  }

  Value foresee(Value value, IRMapping &known) {
    if (!known.contains(value) && !isDefinedOutside(value, loop)) {
      // The counter of a second dense loop stays at its start.
      if (scf::ForOp dense = scf::getForInductionVarOwner(value))
        known.map(value, dense.getLowerBound());
      else {
        for (Value operand : value.getDefiningOp()->getOperands())
          foresee(operand, known);
        b.clone(*value.getDefiningOp(), known);
      }
    }
    return known.lookupOrDefault(value);
  }

  SmallVector<Target> findTargets(LoadOp load) {
    SmallVector<Target> targets;
    DenseSet<Value> dependents = findDependents(load.getResult()), seen;
    for (AccessOpInterface access : collect<AccessOpInterface>(loop)) {
      Target target{{b, access.getBuffer()}, access.getIndex(), nullptr};
      // Bitsets are small enough for the cache.
      if (isa<BitsetTestOp, BitsetInsertOp, BitsetSetOp>(access) ||
          target.buffer.type().getSpace() != Space::Global ||
          !isDefinedOutside(target.buffer, loop) ||
          !dependents.contains(target.index) ||
          !canForesee(target.index, load, target) ||
          !seen.insert(target.buffer).second)
        continue;
      remarkDone(access, "prefetch", "the element is fetched ahead of time");
      targets.push_back(target);
    }
    return targets;
  }

  void findStreams() {
    auto forall = loop->getParentOfType<ForallOp>();
    isContiguous = followsLastRow(loop, forall);
    Epochs epochs(Group::Grid);
    for (LoadOp load : loop.getOps<LoadOp>()) {
      if (!isDefinedOutside(load.getBuffer(), loop) ||
          load.getBuffer().getType().getSpace() != Space::Global ||
          epochs.inside(forall).findWrite(load.getBuffer()))
        continue;
      std::optional<Line> line =
          findProgression(b, load.getIndex(), loop.getInductionVar(), loop);
      if (line && matchPattern(line->scale, m_One()))
        streams.push_back({load, line->offset, findTargets(load)});
    }
  }

  void prefetch(Target target, Value load, Value element) {
    auto at = [&](Value counter) {
      IRMapping known;
      known.map(load, element);
      if (counter)
        known.map(target.dense.getInductionVar(), counter);
      target.buffer.prefetch(U32(b, foresee(target.index, known)));
    };
    if (!target.dense)
      return at({});
    uint32_t step = lineBytes / target.buffer.type().getElementBytes();
    Span dense{{b, target.dense.getLowerBound()},
               {b, target.dense.getUpperBound()}};
    dense.end = dense.begin + min(dense.size(), denseLines * step);
    b.loop(dense, step, at);
    at(dense.end - 1);
  }

  /// Rows that follow one another are fetched across their ends.
  void prefetch(U32 first, uint32_t count, bool endsRow = false) {
    for (Stream &stream : streams) {
      AnyBuffer source(b, stream.load.getBuffer(), /*inBounds=*/true);
      U32 index = first + stream.offset;
      if (isContiguous)
        source.prefetch(index + streamAhead);
      for (const Target &target : stream.targets) {
        uint32_t ahead = target.dense ? denseAhead : targetAhead,
                 bytes = target.dense || endsRow ? nearBytes : cachedBytes;
        b.when(target.buffer.size() >
                   bytes / target.buffer.type().getElementBytes(),
               [&] {
                 U32 left = saturatingSub(source.size(), index);
                 b.when((isContiguous ? left : min(left, range.end - first)) >=
                            ahead + count,
                        [&] {
                          for (uint32_t i = 0; i < count; ++i)
                            prefetch(target, stream.load,
                                     source.loadValue(after(index, ahead + i)));
                        });
               });
      }
    }
  }

  /// The promise lets an address take the sum.
  U32 after(U32 element, uint32_t steps) {
    return steps
               ? U32(b, b.make<arith::AddIOp>(element, b.u32(steps),
                                              arith::IntegerOverflowFlags::nuw))
               : element;
  }

  Values visit(U32 element, ValueRange state) {
    return visitResults(b, loop.getRegion(), {element}, state);
  }

  Bool isDone(ValueRange state) {
    return mayStop ? Bool(b, state.back()) : b.boolean(false);
  }

  /// Visits `count` elements at a time, from the row's first one up to `end`.
  Values visitUpTo(U32 end, uint32_t count) {
    auto round = [&](ValueRange before) {
      U32 first(b, before[0]), next = after(first, count);
      prefetch(first, count);
      Values state(before.drop_front());
      for (uint32_t i = 0; i < count; ++i)
        state = visit(after(first, i), state);
      state.insert(state.begin(), {(next != end) & !isDone(state), next});
      return state;
    };
    Values first{range.begin};
    llvm::append_range(first, loop.getInitArgs());
    Values last = b.chooseValues(
        range.begin != end, [&] { return b.doWhileValues(first, round); },
        [&] { return first; });
    return Values(llvm::drop_begin(last));
  }

  Values visitEach() {
    if (mayStop)
      return visitUpTo(range.end, 1);
    return b.foldValues(range, 1, loop.getInitArgs(),
                        [&](U32 element, ValueRange state) {
                          // Vector code is worth more than fetching a plain
                          // stream.
                          if (llvm::any_of(streams, [](const Stream &stream) {
                                return !stream.targets.empty();
                              }))
                            prefetch(element, 1);
                          return visit(element, state);
                        });
  }

  /// The last group repeats the last element as often as it must, and the state
  /// from before the repeats counts. So a short row has no branch that depends
  /// on its length. A choice through memory cannot be turned into one.
  Values visitInGroups() {
    U32 last = range.end - 1, more = (last - range.begin) % groupLength,
        tail = last - more;
    Values state = visitUpTo(tail, groupLength);
    return b.chooseValues(
        isDone(state), [&] { return state; },
        [&] {
          Table states(b, loop.getResultTypes(), pool, "partial", groupLength);
          prefetch(tail, groupLength, /*endsRow=*/true);
          Values now = state;
          for (uint32_t i = 0; i < groupLength; ++i) {
            now = visit(i + 1 == groupLength ? last : tail + min(more, i), now);
            states.store(i, now);
          }
          return states.load(more);
        });
  }

  scf::ForOp loop;
  ProgramBuilder b;
  Pool &pool;
  bool mayStop;
  Span range;
  SmallVector<Stream> streams;
  bool isContiguous = false;
};
} // namespace

void vyre::detail::scheduleRow(scf::ForOp loop,
                               const ScheduleRowsPassOptions &options,
                               Pool &pool) {
  RowLoop(loop, pool).run(options);
}
