//===- Schedule.cpp - What both schedules share ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Distribute/Schedule.h"
#include "Transforms/Utils/Scalars.h"
#include "Vyre/Analysis/Aliasing.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

Values Row::flatten() const {
  Values values{range.begin, range.end};
  llvm::append_range(values, carried);
  return values;
}

Span vyre::detail::startingAt(Span range, U32 rank) {
  return {range.begin + min(rank, range.size()), range.end};
}

Span vyre::detail::partOf(Span range, U32 rank, U32 parts) {
  // The first `longer` parts have one more element. Nothing here wraps.
  U32 length = range.size() / parts, longer = range.size() % parts;
  U32 begin = range.begin + rank * length + min(rank, longer);
  return {begin, begin + length + (rank < longer).to<uint32_t>()};
}

SmallVector<ParallelOpInterface>
vyre::detail::prepareToSchedule(ProgramOp program) {
  if (program.getLevel() != Level::Distributed)
    return {};
  for (AllocOp alloc : collect<AllocOp>(program))
    if (alloc->getParentOp() != program)
      alloc->moveBefore(&program.getBody()->front());
  return collect<ParallelOpInterface>(program);
}

Scheduler::Scheduler(ParallelOpInterface op, bool ownBits)
    : op(op), b(op), group(getGroup(op)),
      items(Span{{b, op.getBegin()}, {b, op.getEnd()}},
            {Words(b, op.getMask(), /*inBounds=*/true)}),
      ownBits(ownBits) {}

void Scheduler::run() {
  Values results;
  TypeSwitch<Operation *>(op)
      .Case<ForallOp, ExpandOp, FindOp, FoldOp>(
          [&](auto typed) { schedule(typed); })
      .Case([&](ScanOp scan) { results.push_back(scheduleScan(scan)); })
      .Case([&](TasksOp) { scheduleTasks(); });
  replace(op, results);
}

void Scheduler::scheduleTasks() {
  b.loop(startingAt(items.range, b.id<WorkgroupIdOp>()), b.id<GridSizeOp>(),
         [&](U32 task) { instantiate(b, op->getRegion(0), {task}); });
}

/// Each workgroup sums a part of the items. After a barrier it adds up the sums
/// of the parts before its own, and scans that.
Value Scheduler::scheduleScan(ScanOp scan) {
  U32 rank, step;
  std::tie(rank, step) = getLocalIdAndSize();
  Value zero = zeroOf(b, scan.getType());
  auto add = [&](Value lhs, Value rhs) {
    return combine(b, Combiner::Add, lhs, rhs);
  };
  auto sum = [&](Span range, function_ref<Value(U32)> valueOf) {
    return sumWorkgroup(b.foldValues(
        startingAt(range, rank), step, zero, [&](U32 i, ValueRange before) {
          return Values{add(before[0], valueOf(i))};
        })[0]);
  };
  auto valueOf = [&](U32 item) {
    return instantiate(b, scan.getValueRegion(), {item})[0];
  };

  Span part = items.range;
  Value start = zero, total;
  if (group == Group::Grid) {
    AnyBuffer sums = [&] {
      AtTopLevel top(b);
      return AnyBuffer(
          b,
          b.scratchValue("scan_sums", scan.getType(), b.id<GridSizeOp>(), true),
          /*inBounds=*/true);
    }();
    U32 id = b.id<WorkgroupIdOp>(), parts = b.id<GridSizeOp>();
    part = partOf(items.range, id, parts);
    Value own = sum(part, valueOf);
    // The sums of this op's last run may still be in use.
    b.barrier(Group::Grid);
    b.when(rank == 0, [&] { sums.storeValue(id, own); });
    b.barrier(Group::Grid);
    auto sumOf = [&](U32 i) { return sums.loadValue(i); };
    start = sum({b.u32(0), id}, sumOf);
    total = add(start, sum({id, parts}, sumOf));
  }

  Value end = b.foldValues(part, step, start, [&](U32 tile, ValueRange before) {
    Bool exists = rank < part.end - tile;
    if (matchPattern(step, m_One()))
      exists = b.boolean(true);
    U32 item = tile + rank;
    Value value = b.chooseValues(
        exists, [&] { return Values{valueOf(item)}; },
        [&] { return Values{zero}; })[0];
    auto [lower, all] = scanWorkgroup(value);
    Value prefix = add(before[0], lower);
    b.when(exists, [&] {
      instantiate(b, scan.getBodyRegion(), {item, prefix, value});
    });
    return Values{add(before[0], all)};
  })[0];
  return total ? total : end;
}

Span Scheduler::getWords() {
  U32 end = Bitset::wordsFor(items.range.end);
  if (items.mask.words.exists())
    end = min(end, items.mask.words.size());
  return {items.range.begin >> 5, end};
}

U32 Scheduler::getItemsIn(U32 word) {
  U32 all = b.u32(~0u);
  U32 bits = items.mask.words.exists() ? items.mask.words[word] : all;
  auto [begin, end] = items.range;
  if (!matchPattern(begin, m_Zero()))
    bits = bits & b.select(word == begin >> 5, all << (begin & 31), all);
  return bits & b.select(word == end >> 5, ~(all << (end & 31)), all);
}

SmallVector<BitsetSetOp> Scheduler::findOwnBits() {
  // The body of a fold runs on another invocation only after a long row.
  auto fold = dyn_cast<FoldOp>(*op);
  bool hasShortRows =
      fold && getRange(fold.getRange().getEnd()).umax().ule(subgroupLanes);
  if (!ownBits || !(isa<ForallOp, FindOp>(op) || hasShortRows))
    return {};
  auto isItem = [&](Value index) {
    return index == op.getItem() || getCarriedTo(index) == op.getItem();
  };
  // In a task, a wider scope means that other tasks may set the same bits.
  Scope scope = group == Group::Grid ? Scope::Device : Scope::Workgroup;
  auto isOwn = [&](BitsetSetOp set) {
    return set && set.getScope() <= scope &&
           isDefinedOutside(set.getBuffer(), op) && isItem(set.getIndex());
  };

  // For each root, the one buffer whose own bits are all that is touched of it,
  // or null.
  DenseMap<Value, Value> owners;
  op->walk([&](Operation *each) {
    forEachAccess(each, [&](Value buffer, bool) {
      Value owner = isOwn(dyn_cast<BitsetSetOp>(each)) ? buffer : Value();
      for (Value root : getRoots(buffer))
        if (owners.try_emplace(root, owner).first->second != owner)
          owners[root] = Value();
    });
  });
  return llvm::filter_to_vector(collect<BitsetSetOp>(op), [&](BitsetSetOp set) {
    return llvm::all_of(getRoots(set.getBuffer()), [&](Value root) {
      return owners.lookup(root) == set.getBuffer();
    });
  });
}

TypeRange Scheduler::getRowTypes() {
  return op.getItemBlock().back().getOperandTypes();
}

Row Scheduler::computeRow(U32 item) {
  return {b, instantiate(b, op->getRegion(0), {item})};
}

Values Scheduler::visit(Region &region, U32 element, ValueRange carried) {
  Values arguments{element};
  llvm::append_range(arguments, carried);
  return instantiate(b, region, arguments);
}

Bool Scheduler::matches(FindOp find, U32 element, ValueRange carried) {
  return {b, visit(find.getPredicateRegion(), element, carried)[0]};
}

U32 Scheduler::search(Span range, function_ref<Bool(U32)> isMatch) {
  return b.choose(
      range.begin < range.end,
      [&] {
        return b.doWhile(range.begin, [&](U32 element) {
          Bool misses = !isMatch(element);
          U32 next = element + misses.to<uint32_t>();
          return Repeat(misses & (next < range.end), next);
        });
      },
      [&] { return range.end; });
}
