//===- SerializeItems.cpp - Items run one after another, watched ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Distribute/Composites.h"
#include "Transforms/Distribute/Sequential.h"
#include "Transforms/Utils/Memory.h"
#include "Transforms/Utils/Rows.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Epochs.h"
#include "Vyre/Runtime/WatchAbi.h"

#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_SERIALIZEITEMSPASS
#define GEN_PASS_DEF_WATCHACCESSESPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;
using namespace vyre::rt::abi;

/// A `find` may try its predicate past the first match, and a fold go on past
/// its `until`. So does this, but not to the end of a range that only those
/// make short.
constexpr uint32_t triesPastMatch = 1024;

static void watch(ProgramBuilder &b, Index event, Index number = 0,
                  Value buffer = {}) {
  b.make<WatchOp>(event.get(b), number.get(b), buffer);
}

namespace {

class Serializer {
public:
  Serializer(ParallelOpInterface op, Pool &pool) : op(op), b(op), pool(pool) {}

  void run() {
    Values results;
    TypeSwitch<Operation *>(op)
        .Case<ForallOp, TasksOp>(
            [&](auto) { forEachItem([&](U32 item) { visit(0, item, {}); }); })
        .Case([&](ExpandOp) { forEachItem([&](U32 item) { expand(item); }); })
        .Case([&](FindOp) { forEachItem([&](U32 item) { find(item); }); })
        .Case([&](FoldOp rows) {
          forEachItem([&](U32 item) { fold(rows, item); });
        })
        .Case([&](PartitionOp pass) { results = partition({b, pass}); })
        .Case([&](ScanOp sum) { results = scan(sum.getType()); });
    replace(op, results);
  }

private:
  Values visit(unsigned region, U32 number, ValueRange carried) {
    Values arguments{number};
    llvm::append_range(arguments, carried);
    return instantiate(b, op->getRegion(region), arguments);
  }

  Values foldParts(WatchEvent open, Span parts, ValueRange initial,
                   function_ref<Values(U32, ValueRange)> body) {
    watch(b, open);
    Bool isBackward =
        initial.empty() ? getStatus(b)[backwardWord] != 0 : b.boolean(false);
    Values last = b.foldValues(parts, 1, initial, [&](U32 i, ValueRange state) {
      U32 part = b.select(isBackward, parts.end - 1 - (i - parts.begin), i);
      watch(b, NextPart, part);
      return body(part, state);
    });
    watch(b, CloseParts);
    return last;
  }

  Span getItems() { return {{b, op.getBegin()}, {b, op.getEnd()}}; }

  void forEachItem(function_ref<void(U32)> body) {
    Span items = getItems();
    Words mask(b, op.getMask(), /*inBounds=*/true);
    if (mask.exists())
      items.end = min(items.end.to<uint64_t>(),
                      mask.size().to<uint64_t>() * Bitset::wordBits)
                      .to<uint32_t>();
    foldParts(isa<TasksOp>(op) ? OpenTasks : OpenItems, items, {},
              [&](U32 item, ValueRange) {
                // A plain load, so that any write to the mask races with it.
                b.when(mask.exists()
                           ? ((mask[item >> 5] >> (item & 31)) & 1) != 0
                           : b.boolean(true),
                       [&] { body(item); });
                return Values();
              });
  }

  void expand(U32 item) {
    Values row = visit(0, item, {});
    foldParts(OpenElements, {{b, row[0]}, {b, row[1]}}, {},
              [&](U32 element, ValueRange) {
                return visit(1, element, ArrayRef(row).drop_front(2));
              });
  }

  void find(U32 item) {
    Values row = visit(0, item, {});
    U32 begin(b, row[0]), end(b, row[1]);
    ValueRange carried = ArrayRef(row).drop_front(2);
    b.when(begin < end, [&] {
      auto tryOne = [&](U32 element, U32 first) {
        Bool matches(b, visit(1, element, carried)[0]);
        U32 found = b.select(matches, min(first, element), first);
        U32 next = element + 1;
        return Repeat((next < end) &
                          (saturatingSub(next, found) <= triesPastMatch),
                      next, found);
      };
      U32 match = std::get<1>(b.doWhile(std::tuple(begin, end), tryOne));
      b.when(match < end, [&] { visit(2, match, carried); });
    });
  }

  void fold(FoldOp rows, U32 item) {
    Values row = visit(0, item, {});
    ValueRange carried = ArrayRef(row).drop_front(2),
               others = carried.drop_front(rows.getKinds().size());
    auto step = [&](ValueRange state) {
      U32 element(b, state[0]), end(b, state[1]), next = element + 1;
      Values after = foldElement(b, rows, element, state.drop_front(2), others);
      if (!rows.getUntilRegion().empty())
        end = b.select(
            Bool(b, visitResults(b, rows.getUntilRegion(), after, others)[0]),
            next + min(end - next, triesPastMatch), end);
      after.insert(after.begin(), {next < end, next, end});
      return after;
    };
    Values first(ArrayRef(row).drop_back(others.size()));
    Values last = b.chooseValues(
        U32(b, row[0]) < U32(b, row[1]),
        [&] { return b.doWhileValues(first, step); }, [&] { return first; });
    visitResults(b, rows.getBodyRegion(), ArrayRef(last).drop_front(2), others);
  }

  Values partition(const Partition &pass) {
    pool.reset();
    Words cursors = pool.takeWords(b, "cursors", 1 << cpuDigitBits);
    auto advance = [&](U32 item, function_ref<void(U32, ValueRange)> visit) {
      Values row = pass.rowOf(item);
      b.when(pass.keeps(row), [&] {
        U32 digit = pass.digitOf(row), place = cursors[digit];
        cursors.store(digit, place + 1);
        visit(place, row);
      });
    };
    Span digits{b.u32(0), pass.digits};
    b.loop(digits, [&](U32 digit) { cursors.store(digit, 0); });
    b.loop(pass.items,
           [&](U32 item) { advance(item, [](U32, ValueRange) {}); });
    U32 total = b.fold(digits, 1, b.u32(0), [&](U32 digit, U32 before) {
      U32 count = cursors[digit];
      cursors.store(digit, before);
      return before + count;
    });
    // With a state, the items keep their order.
    return foldParts(OpenItems, pass.items, {total}, [&](U32 item, ValueRange) {
      advance(item, [&](U32 place, ValueRange row) { pass.visit(place, row); });
      return Values{total};
    });
  }

  Values scan(Type type) {
    return foldParts(OpenItems, getItems(), zeroOf(b, type),
                     [&](U32 item, ValueRange sum) {
                       Value value = visit(0, item, {})[0];
                       visit(1, item, {sum[0], value});
                       return Values{combine(b, Combiner::Add, sum[0], value)};
                     });
  }

  ParallelOpInterface op;
  ProgramBuilder b;
  Pool &pool;
};

struct SerializeItems : vyre::impl::SerializeItemsPassBase<SerializeItems> {
  void runOnOperation() override {
    ProgramOp program = getOperation();
    if (program.getLevel() != Level::Work)
      return;
    if (failed(leaveWorkLevel(program)))
      return signalPassFailure();
    // Tasks take turns in one buffer.
    for (ScratchOp op : collect<ScratchOp>(program)) {
      if (op->getParentOp() == program)
        continue;
      ProgramBuilder b(op);
      // This comes before the buffer is cleared, and gets the hoisted one.
      watch(b, RenewScratch, 0, op);
      hoistScratch(op);
    }
    llvm::for_each(collect<FixpointOp>(program), lowerFixpoint);
    llvm::for_each(collect<IntersectOp>(program), lowerIntersect);
    Pool pool(Space::Private);
    for (ParallelOpInterface op : collect<ParallelOpInterface>(program))
      Serializer(op, pool).run();
  }
};

uint32_t getFlags(Operation *op) {
  auto scoped = dyn_cast<ScopedOpInterface>(op);
  if (!scoped)
    return 0;
  // In the order of `Ordering`.
  constexpr uint32_t orderings[] = {0, Acquires, Releases, Acquires | Releases,
                                    Acquires | Releases};
  return IsAtomic | orderings[static_cast<size_t>(scoped.getOrdering())] |
         (scoped.getScope() == Scope::Workgroup ? IsNarrow : 0u) |
         (op->getParentOfType<scf::WhileOp>() ? MayWait : 0u) |
         (op->getNumResults() != 0 && op->use_empty() ? IsBlind : 0u);
}

void watchAccess(AccessOpInterface op) {
  ProgramBuilder b(op);
  b.setInsertionPointAfter(op);
  uint32_t flags = getFlags(op);
  U32 read = b.u32(flags | ReadElement),
      update = b.u32(flags | WriteElement | IsUpdate);
  U32 event = !writesBuffer(op)      ? read
              : isa<AtomicRmwOp>(op) ? update
                                     : b.u32(flags | WriteElement);
  if (auto cas = dyn_cast<AtomicCasOp>(*op))
    event = b.select(differ(b, cas, cas.getExpected()), read, update);
  watch(b, event, U32(b, op.getIndex()), op.getBuffer());
}

struct WatchAccesses : vyre::impl::WatchAccessesPassBase<WatchAccesses> {
  void runOnOperation() override {
    ProgramOp program = getOperation();
    Epochs epochs(Group::Grid);
    const AccessSet &all = epochs.inside(program);
    for (AccessOpInterface op : collect<AccessOpInterface>(program))
      // An atomic that waits for what nobody writes is worth a report too.
      if (!op.getBuffer().getDefiningOp<StatusOp>() &&
          (all.findWrite(op.getBuffer()) || isa<AtomicLoadOp>(op)))
        watchAccess(op);
    for (FenceOp fence : collect<FenceOp>(program)) {
      ProgramBuilder b(fence);
      watch(b, getFlags(fence) | FenceMemory);
    }
  }
};

} // namespace
