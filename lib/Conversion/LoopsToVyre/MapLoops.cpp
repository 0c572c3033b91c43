//===- MapLoops.cpp - Parallel loops become items -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/LoopsToVyre/Steps.h"
#include "Transforms/Optimize/RaiseRows.h"
#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Aliasing.h"
#include "Vyre/Analysis/Epochs.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The items that share a reduction whose kind no device has.
constexpr uint32_t reducingItems = 4096;
/// The most rounds of a sequential loop that writes between parallel ones.
constexpr uint64_t shortLoop = 64;

/// Merges into `outer` the parallel loop that is all that it does, apart from
/// what may as well be done for each round of that.
static scf::ParallelOp collapse(scf::ParallelOp outer) {
  Block *body = outer.getBody();
  auto inner = dyn_cast_if_present<scf::ParallelOp>(body->back().getPrevNode());
  if (!inner || outer.getNumResults() != 0 || inner.getNumResults() != 0 ||
      !llvm::all_of(inner->getOperands(), [&](Value bound) {
        return isDefinedOutside(bound, outer);
      }))
    return outer;
  Epochs epochs(Group::Grid);
  for (Operation &op : llvm::make_range(body->begin(), inner->getIterator()))
    if (auto load = dyn_cast<LoadOp>(op);
        load ? epochs.inside(outer).findWrite(load.getBuffer()) != nullptr
             : op.getNumRegions() != 0 || !isMemoryEffectFree(&op))
      return outer;

  OpBuilder b(outer);
  auto both = [](ValueRange first, ValueRange second) {
    return llvm::to_vector(llvm::concat<Value>(first, second));
  };
  auto loop = scf::ParallelOp::create(
      b, outer.getLoc(), both(outer.getLowerBound(), inner.getLowerBound()),
      both(outer.getUpperBound(), inner.getUpperBound()),
      both(outer.getStep(), inner.getStep()));
  for (auto [old, counter] :
       llvm::zip(both(outer.getInductionVars(), inner.getInductionVars()),
                 loop.getInductionVars()))
    Value(old).replaceAllUsesWith(counter);
  Block::OpListType &ops = loop.getBody()->getOperations();
  ops.clear();
  ops.splice(ops.end(), body->getOperations(), body->begin(),
             inner->getIterator());
  ops.splice(ops.end(), inner.getBody()->getOperations());
  outer.erase();
  return collapse(loop);
}

/// An atomic whose buffer the loop only updates, and in one way, may take
/// effect at its end.
static void deferAtomics(scf::ParallelOp loop) {
  SmallVector<AccessOpInterface> accesses = collect<AccessOpInterface>(loop);
  auto deferred =
      llvm::filter_to_vector(collect<AtomicRmwOp>(loop), [&](AtomicRmwOp op) {
        return op.getKind() != Combiner::Exchange &&
               llvm::all_of(accesses, [&](AccessOpInterface access) {
                 auto other = dyn_cast<AtomicRmwOp>(*access);
                 return (other && other->use_empty() &&
                         other.getKind() == op.getKind()) ||
                        !mayAlias(access.getBuffer(), op.getBuffer());
               });
      });
  for (AtomicRmwOp op : deferred) {
    ProgramBuilder b(op);
    AnyBuffer(b, op.getBuffer())
        .reduceValue(op.getKind(), U32(b, op.getIndex()), op.getValue());
    op.erase();
  }
}

static std::optional<Combiner> findKind(Region &reduction) {
  Block &block = reduction.front();
  Operation *op = &block.front();
  std::optional<Combiner> kind = getCombiner(op);
  if (!kind || isa<arith::SubIOp, arith::SubFOp>(op) ||
      block.back().getOperand(0) != op->getResult(0) ||
      !std::is_permutation(op->operand_begin(), op->operand_end(),
                           block.args_begin()))
    return std::nullopt;
  Type type = op->getResult(0).getType();
  bool isBitwise =
      llvm::is_contained({Combiner::And, Combiner::Or, Combiner::Xor}, *kind);
  return type.isIndex() || BufferType::isElementType(type) ||
                 (type.isInteger(1) && isBitwise)
             ? kind
             : std::nullopt;
}

static LogicalResult verifyScalarResults(Operation *loop) {
  for (Type type : loop->getResultTypes())
    if (!type.isIntOrIndexOrFloat())
      return loop->emitOpError("gives ") << type << ", which is no scalar";
  return success();
}

static Table makeTable(ProgramBuilder &b, TypeRange types, StringRef name,
                       uint32_t rows) {
  return {b, types, [&](Type element) {
            return b.scratchValue(name, element, b.u32(rows),
                                  /*uninitialized=*/true);
          }};
}

/// Has one item run `body`, where the work level would have every invocation do
/// it.
static Values runAlone(ProgramBuilder &b, TypeRange types,
                       function_ref<Values()> body) {
  Table results = makeTable(b, types, "result", 1);
  b.forall(b.u32(1), [&](U32) { results.store(0, body()); });
  return results.load(0);
}

namespace {
/// Numbers the rounds of a loop so that its last counter changes fastest.
class LoopMapper {
public:
  explicit LoopMapper(scf::ParallelOp loop)
      : loop(loop), b(loop), total(b.u32(1)) {
    for (auto [begin, end, step] : llvm::zip(
             loop.getLowerBound(), loop.getUpperBound(), loop.getStep())) {
      counts.push_back(requireWord(countRounds(b, begin, end, step)));
      total = counts.size() == 1 ? counts[0]
                                 : requireWord(total.to<uint64_t>() *
                                               counts.back().to<uint64_t>());
      counts.back() = max(counts.back(), 1);
    }
  }

  void run() {
    SmallVector<Combiner> kinds;
    for (Region &reduction : getReductions())
      if (std::optional<Combiner> kind = findKind(reduction))
        kinds.push_back(*kind);
    replace(loop, kinds.size() == loop.getNumResults() ? reduceByKinds(kinds)
                                                       : reduceInParts());
  }

private:
  MutableArrayRef<Region> getReductions() {
    return loop.getBody()->back().getRegions();
  }

  /// Gives what the round adds to each reduction.
  Values visit(U32 round) {
    Values counters(counts.size());
    for (size_t axis = counts.size(); axis--;) {
      counters[axis] =
          counterAt(axis ? round % counts[axis] : round,
                    loop.getLowerBound()[axis], loop.getStep()[axis]);
      round = axis ? round / counts[axis] : round;
    }
    return instantiate(b, loop.getRegion(), counters);
  }

  Values reduceByKinds(ArrayRef<Combiner> kinds) {
    auto inCell = [&](Value value) {
      Type type = value.getType();
      return BufferType::isElementType(type) ? value
                                             : toBits(b, value, b.getI64Type());
    };
    SmallVector<AnyBuffer> cells;
    for (Value start : loop.getInitVals()) {
      start = inCell(start);
      cells.emplace_back(b, b.scratchValue("reduction", start.getType(),
                                           b.u32(1), /*uninitialized=*/true));
      cells.back().storeValue(0, start);
    }
    b.forall(total, [&](U32 round) {
      for (auto [cell, kind, term] : llvm::zip(cells, kinds, visit(round)))
        cell.reduceValue(kind, 0, inCell(term));
    });
    Values results;
    for (auto [cell, type] : llvm::zip(cells, loop.getResultTypes()))
      results.push_back(BufferType::isElementType(type)
                            ? cell.loadValue(0)
                            : fromBits(b, cell.loadValue(0), type));
    return results;
  }

  Values combineAll(ValueRange before, ValueRange terms) {
    Values after;
    for (auto [reduction, sum, term] :
         llvm::zip(getReductions(), before, terms))
      after.append(instantiate(b, reduction, {sum, term}));
    return after;
  }

  /// No neutral value is known, so each part starts from its first term.
  Values reduceInParts() {
    U32 parts = min(total, reducingItems);
    Table partial =
        makeTable(b, loop.getResultTypes(), "partial", reducingItems);
    b.forall(parts, [&](U32 part) {
      auto startOf = [&](U32 number) {
        return (total.to<uint64_t>() * number.to<uint64_t>() /
                max(parts, 1).to<uint64_t>())
            .to<uint32_t>();
      };
      Span own{startOf(part), startOf(part + 1)};
      partial.store(
          part, b.foldValues(own, 1, loop.getInitVals(),
                             [&](U32 round, ValueRange before) {
                               Values terms = visit(round);
                               return b.chooseValues(
                                   round == own.begin, [&] { return terms; },
                                   [&] { return combineAll(before, terms); });
                             }));
    });
    return runAlone(b, loop.getResultTypes(), [&] {
      return b.foldValues({b.u32(0), parts}, 1, loop.getInitVals(),
                          [&](U32 part, ValueRange before) {
                            return combineAll(before, partial.load(part));
                          });
    });
  }

  scf::ParallelOp loop;
  ProgramBuilder b;
  U32 total;
  SmallVector<U32> counts;
};
} // namespace

static LogicalResult mapParallel(scf::ParallelOp loop) {
  if (failed(verifyScalarResults(loop)))
    return failure();
  loop = collapse(loop);
  llvm::for_each(llvm::drop_end(collect<scf::ParallelOp>(loop)), serialize);
  deferAtomics(loop);
  LoopMapper(loop).run();
  return success();
}

/// `loop` has no parallel loop in it.
static LogicalResult mapSerial(Operation *loop) {
  auto counted = dyn_cast<scf::ForOp>(loop);
  std::optional<APInt> rounds =
      counted ? counted.getStaticTripCount() : std::nullopt;
  bool isShort = rounds && rounds->ule(shortLoop);
  for (AccessOpInterface access : collect<AccessOpInterface>(loop))
    if (!isShort && writesBuffer(access) &&
        !isDefinedOutside(access.getIndex(), loop))
      return loop->emitOpError(
          "writes an array sequentially, which the host does faster");
  if (failed(verifyScalarResults(loop)))
    return failure();
  ProgramBuilder b(loop);
  replace(loop, runAlone(b, loop->getResultTypes(),
                         [&] { return Values(b.clone(*loop)->getResults()); }));
  return success();
}

LogicalResult vyre::detail::mapLoops(ProgramOp program) {
  hoistFromLoops(program);
  SmallVector<Operation *> loops;
  program.walk<WalkOrder::PreOrder>([&](LoopLikeOpInterface loop) {
    if (!isa<scf::ParallelOp>(loop) &&
        (holds<scf::ParallelOp>(loop) || !holds<AccessOpInterface>(loop)))
      return WalkResult::advance();
    loops.push_back(loop);
    return WalkResult::skip();
  });
  for (Operation *loop : loops)
    if (failed(isa<scf::ParallelOp>(loop)
                   ? mapParallel(cast<scf::ParallelOp>(loop))
                   : mapSerial(loop)))
      return failure();
  return success();
}
