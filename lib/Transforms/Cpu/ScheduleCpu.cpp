//===- ScheduleCpu.cpp - Items go to chunks of loops ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The runtime launches a distributed program with one invocation in each
// workgroup, and one workgroup for each thread.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Cpu/Lookahead.h"
#include "Transforms/Cpu/ScheduleRows.h"
#include "Transforms/Cpu/Stages.h"
#include "Transforms/Distribute/Schedule.h"
#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Epochs.h"

namespace vyre {
#define GEN_PASS_DEF_SCHEDULECPUPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// A batch's rows fit the first-level cache, and its bits fill cache lines.
constexpr uint32_t batchItems = 1024;
constexpr size_t maxBatchValues = 8;
/// Elements are listed by one vector store for each stretch of a row.
constexpr uint32_t stretch = 8;
constexpr uint32_t batchElements = 1024;
/// Trying an element too many costs less than coming back to its row.
constexpr uint32_t firstProbes = 2, laterProbes = 4;
constexpr uint32_t shortPart = 4096;
/// Plain loops want long streams.
constexpr uint32_t streamItems = 16384;

namespace {

class CpuScheduler : public Scheduler {
public:
  CpuScheduler(ParallelOpInterface op, ScheduleCpuPassOptions options,
               Pool &pool, const std::optional<Stages> &stages)
      : Scheduler(op, options.ownBits), options(options), pool(pool),
        stages(stages) {
    bool isGrid = group == Group::Grid;
    rank = isGrid ? b.id<WorkgroupIdOp>() : b.u32(0);
    threads = isGrid ? b.id<GridSizeOp>() : b.u32(1);
    byWords = items.mask.words.exists();
    ownBits = findOwnBits();
    for (BitsetSetOp set : ownBits) {
      remarkDone(set, "own-bits", "the thread owns the word of its item's bit");
      set.setScope(Scope::Workgroup);
      byWords = true;
    }
  }

private:
  //===--------------------------------------------------------------------===//
  // Chunks, of items or of the words that hold their bits
  //===--------------------------------------------------------------------===//

  /// Threads take chunks in turn, several each, which evens out their work
  /// without an atomic.
  void forEachChunk(uint32_t maxItems, function_ref<void(Span)> body) {
    Span all = byWords ? getWords() : items.range;
    U32 length = b.u32(byWords ? maxItems / Bitset::wordBits : maxItems);
    Span own = all;
    U32 step = length;
    if (group == Group::Grid) {
      // A short worklist is cut into one part for each thread, whose cache
      // holds what the same part of the last list led to. Items with loops of
      // their own may be too uneven for that.
      bool isEven = isa<ExpandOp>(op) ||
                    (isa<ForallOp>(op) && !holds<scf::ForOp, scf::WhileOp>(op));
      Bool isShort = isEven && !byWords ? all.size() / threads <= shortPart
                                        : b.boolean(false);
      length = b.select(isShort, length,
                        max(min(all.size() / 8 / threads, length), 1));
      step = b.select(isShort, length, threads * length);
      own = b.choose(
          isShort, [&] { return partOf(all, rank, threads); },
          [&] { return startingAt(all, rank * length); });
    }
    b.loop(own, step, [&](U32 first) {
      body({first.named("chunk"),
            (first + min(length, own.end - first)).named("chunk_end")});
    });
  }

  void forEachItemOf(U32 word, function_ref<void(U32)> body) {
    word.named("word");
    // A counted loop can become vector code.
    if (!items.mask.words.exists()) {
      U32 first = word * Bitset::wordBits;
      return b.loop({max(first, items.range.begin),
                     first + min(items.range.end - first, Bitset::wordBits)},
                    body);
    }
    U32 all = getItemsIn(word);
    b.when(all != 0, [&] {
      b.doWhile(all, [&](U32 bits) {
        body(word * Bitset::wordBits + trailingZeros(bits));
        U32 rest = bits & (bits - 1);
        return Repeat(rest != 0, rest);
      });
    });
  }

  void forEachItemIn(Span chunk, function_ref<void(U32)> body) {
    if (!byWords)
      return b.loop(chunk, body);
    b.loop(chunk, [&](U32 word) { forEachItemOf(word, body); });
  }

  void forEachItem(uint32_t maxItems, function_ref<void(U32)> body) {
    forEachChunk(maxItems, [&](Span chunk) { forEachItemIn(chunk, body); });
  }

  //===--------------------------------------------------------------------===//
  // Batches
  //===--------------------------------------------------------------------===//

  bool canBatch() {
    if (!options.batch)
      return false;
    if (getRowTypes().size() > maxBatchValues) {
      remarkDeclined(op, "batch", "rows carry too many values");
      return false;
    }
    remarkDone(op, "batch", "a chunk's ranges are computed before its rows");
    return true;
  }

  /// Numbers of rows or elements, in private memory.
  struct List {
    Words values, count;

    U32 size() const { return count[0]; }
    Span all() const { return {count.builder().u32(0), size()}; }
    void clear() const { count.store(0, 0); }
    /// Has no branch.
    void appendIf(Bool condition, U32 value) const {
      values.store(size(), value);
      count.store(0, size() + condition.to<uint32_t>());
    }
  };

  List takeList(StringRef name, uint32_t capacity) {
    return {pool.takeWords(b, name, capacity),
            pool.takeWords(b, name + "_count", 1)};
  }

  /// Stores the rows of `chunk` that have elements, and counts them. Their
  /// loads do not depend on one another, so their cache misses overlap.
  U32 computeRows(Span chunk, const Table &rows) {
    Words count = pool.takeWords(b, "row_count", 1);
    count.store(0, 0);
    forEachItemIn(chunk, [&](U32 item) {
      Row row = computeRow(item);
      rows.store(count[0], row.flatten());
      count.store(0,
                  count[0] + (row.range.begin < row.range.end).to<uint32_t>());
    });
    return count[0];
  }

  SmallVector<AnyBuffer> findPrefetched(Value index, Region &region) {
    return options.prefetch ? findBuffersAt(b, index, region, op)
                            : SmallVector<AnyBuffer>();
  }

  /// Visits the rows that `list` names, and prefetches the start of later ones.
  void forEachRow(const Table &rows, const List &list,
                  ArrayRef<AnyBuffer> buffers,
                  function_ref<void(U32 number, const Row &)> body) {
    loopWithLookahead(
        b, list.size(),
        [&](U32 i) {
          for (const AnyBuffer &buffer : buffers)
            buffer.prefetch(rows.column(0)[list.values[i]]);
        },
        [&](U32 i) {
          U32 number = list.values[i];
          body(number, Row(b, rows.load(number)));
        });
  }

  /// The loads that `region` always makes at its element, from buffers that are
  /// the same for all items, and do not change meanwhile.
  SmallVector<LoadOp> findElementLoads(Region &region) {
    Epochs epochs(Group::Grid);
    return llvm::filter_to_vector(region.getOps<LoadOp>(), [&](LoadOp load) {
      return load.getIndex() == region.getArgument(0) &&
             isDefinedOutside(load.getBuffer(), op) &&
             !epochs.inside(op).findWrite(load.getBuffer());
    });
  }

  /// What `body` accesses at an index that it loads at its element: the buffer
  /// of indexes, which nobody writes, and the buffer that they point into.
  SmallVector<std::pair<Words, AnyBuffer>> findIndirect(Region &body) {
    SmallVector<std::pair<Words, AnyBuffer>> pairs;
    for (LoadOp load : findElementLoads(body))
      for (AnyBuffer buffer : findPrefetched(load, body))
        pairs.emplace_back(Words(b, load.getBuffer(), /*inBounds=*/true),
                           buffer);
    return pairs;
  }

  /// The end of a row costs a mispredicted branch, which also cancels the loads
  /// that were on their way. So elements are listed, and one loop visits them.
  void expandInBatches(Region &body) {
    Table rows(b, getRowTypes(), pool, "rows", batchItems);
    Table carried(b, getRowTypes().drop_front(2), pool, "carried",
                  batchElements);
    List elements = takeList("elements", batchElements);
    SmallVector<AnyBuffer> direct = findPrefetched(body.getArgument(0), body);
    SmallVector<std::pair<Words, AnyBuffer>> indirect = findIndirect(body);

    auto prefetch = [&](U32 i) {
      U32 element = elements.values[i];
      for (auto &pair : indirect)
        b.when(element < pair.first.size(),
               [&] { pair.second.prefetch(pair.first[element]); });
    };
    auto drain = [&] {
      loopWithLookahead(b, elements.size(), prefetch, [&](U32 i) {
        visit(body, elements.values[i], carried.load(i));
      });
      elements.clear();
    };
    auto listRow = [&](const Row &row) {
      b.doWhile(row.range.begin, [&](U32 first) {
        for (const AnyBuffer &buffer : direct)
          buffer.prefetch(first);
        U32 size = elements.size(), left = row.range.end - first;
        b.loop({b.u32(0), b.u32(stretch)}, [&](U32 i) {
          U32 place(b, b.make<arith::AddIOp>(size, i,
                                             arith::IntegerOverflowFlags::nuw));
          elements.values.store(place, first + i);
          carried.store(place, row.carried);
        });
        size = size + min(left, stretch);
        elements.count.store(0, size);
        b.when(size > batchElements - stretch, drain);
        return Repeat(left > stretch, first + stretch);
      });
    };

    elements.clear();
    forEachChunk(batchItems, [&](Span chunk) {
      b.loop({b.u32(0), computeRows(chunk, rows)},
             [&](U32 number) { listRow(Row(b, rows.load(number))); });
      drain();
    });
  }

  /// Tries the first elements of every row, then the next ones of those that
  /// missed, and so on. No branch depends on the predicate or a row's length.
  void findInRounds(FindOp find) {
    Table rows(b, getRowTypes(), pool, "rows", batchItems);
    List open = takeList("open", batchItems),
         hits = takeList("hits", batchItems);
    Region &predicate = find.getPredicateRegion();
    SmallVector<AnyBuffer> buffers =
        findPrefetched(predicate.getArgument(0), predicate);
    bool isCheap = !holds<scf::ForOp, scf::WhileOp>(find);
    auto probe = [&](uint32_t width, ArrayRef<AnyBuffer> prefetched) {
      List stillOpen{open.values, pool.takeWords(b, "still_open", 1)};
      stillOpen.clear();
      forEachRow(rows, open, prefetched, [&](U32 number, const Row &row) {
        auto [begin, end] = row.range;
        // A short row tries its last element several times.
        U32 last = end - 1 - begin, step = b.u32(width);
        for (uint32_t i = width; i-- > 0;)
          step = b.select(
              matches(find, i ? begin + min(last, i) : begin, row.carried),
              b.u32(i), step);
        Bool hit = step < width;
        rows.column(0).store(number, begin + step);
        hits.appendIf(hit, number);
        stillOpen.appendIf((!hit) & (last >= width), number);
      });
      open.count.store(0, stillOpen.size());
    };

    forEachChunk(batchItems, [&](Span chunk) {
      hits.clear();
      open.count.store(0, computeRows(chunk, rows));
      b.loop(open.all(), [&](U32 i) { open.values.store(i, i); });
      probe(isCheap ? firstProbes : 1, buffers);
      b.doWhileValues({}, [&](ValueRange) {
        probe(isCheap ? laterProbes : 1, {});
        return Values{open.size() != 0};
      });
      forEachRow(rows, hits, {}, [&](U32, const Row &row) {
        visit(find.getBodyRegion(), row.range.begin, row.carried);
      });
    });
  }

  void visitAll(const Row &row) {
    b.loop(row.range,
           [&](U32 element) { visit(op->getRegion(1), element, row.carried); });
  }

  //===--------------------------------------------------------------------===//
  // The ops
  //===--------------------------------------------------------------------===//

  /// A word's own bits are gathered in a register, where setting one needs no
  /// branch and waits for no store.
  void forallByWords(ForallOp forall) {
    SmallVector<std::pair<Words, Words>> gathered;
    for (BitsetSetOp set : ownBits) {
      Words cell = pool.takeWords(b, "own_bits", 1);
      gathered.emplace_back(cell, Words(b, set.getBuffer(), set.getInBounds()));
      OpBuilder::InsertionGuard guard(b);
      b.setInsertionPoint(set);
      cell.store(0, cell[0] | (1 << (U32(b, set.getIndex()) & 31)));
      set.erase();
    }
    forEachChunk(streamItems, [&](Span chunk) {
      b.loop(chunk, [&](U32 word) {
        for (auto &[cell, words] : gathered)
          cell.store(0, 0);
        forEachItemOf(word, [&](U32 item) {
          instantiate(b, forall.getBodyRegion(), {item});
        });
        for (auto &pair : gathered)
          b.when(pair.first[0] != 0, [&] {
            pair.second.store(word, pair.second[word] | pair.first[0]);
          });
      });
    });
  }

  void forallInStages(const Stages &body) {
    U32 length = b.u32(Stages::batchItems / (byWords ? Bitset::wordBits : 1));
    forEachChunk(streamItems, [&](Span chunk) {
      b.loop(chunk, length, [&](U32 first) {
        body.run(b, pool, [&](function_ref<void(U32)> start) {
          forEachItemIn({first, first + min(length, chunk.end - first)}, start);
        });
      });
    });
  }

  void schedule(ForallOp forall) override {
    if (stages)
      return forallInStages(*stages);
    if (byWords)
      return forallByWords(forall);
    forEachItem(streamItems, [&](U32 item) {
      instantiate(b, forall.getBodyRegion(), {item});
    });
  }

  void schedule(ExpandOp expand) override {
    if (expand.getSchedule() == Schedule::Group)
      return b.loop(items.range, [&](U32 item) {
        b.when(items.includes(item), [&] {
          Row row = computeRow(item);
          row.range = partOf(row.range, rank, threads);
          visitAll(row);
        });
      });
    if (!canBatch())
      return forEachItem(batchItems,
                         [&](U32 item) { visitAll(computeRow(item)); });
    expandInBatches(expand.getBodyRegion());
  }

  void schedule(FindOp find) override {
    if (canBatch())
      return findInRounds(find);
    forEachItem(batchItems, [&](U32 item) {
      Row row = computeRow(item);
      U32 match = search(row.range, [&](U32 element) {
        return matches(find, element, row.carried);
      });
      b.when(match < row.range.end,
             [&] { visit(find.getBodyRegion(), match, row.carried); });
    });
  }

  void schedule(FoldOp) override { llvm_unreachable("folds are loops by now"); }

  std::pair<U32, U32> getLocalIdAndSize() override {
    return {b.u32(0), b.u32(1)};
  }
  Value sumWorkgroup(Value value) override { return value; }
  std::pair<Value, Value> scanWorkgroup(Value value) override {
    return {zeroOf(b, value.getType()), value};
  }

  ScheduleCpuPassOptions options;
  Pool &pool;
  const std::optional<Stages> &stages;
  U32 rank, threads;
  SmallVector<BitsetSetOp> ownBits;
  bool byWords;
};

struct ScheduleCpu : vyre::impl::ScheduleCpuPassBase<ScheduleCpu> {
  using Base::Base;

  void runOnOperation() override {
    setTarget(getOperation(), TargetKind::Cpu);
    // A pipeline of one's own may leave out the pass that does this.
    if (holds<FoldOp, PartitionOp, IntersectOp>(getOperation()))
      scheduleRows(getOperation(), {false, false, false});
    DenseMap<Operation *, std::optional<Stages>> stages;
    Stages::Columns columns;
    for (ParallelOpInterface op : collectItemOps(getOperation()))
      if (auto forall = dyn_cast<ForallOp>(*op); forall && prefetch)
        stages[op] = Stages::find(forall, columns);
    Pool pool(Space::Private);
    for (ParallelOpInterface op : prepareToSchedule(getOperation())) {
      pool.reset();
      CpuScheduler(op, {batch, prefetch, ownBits}, pool, stages[op]).run();
    }
  }
};

} // namespace
