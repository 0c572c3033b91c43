//===- FoldGpu.cpp - Shares out the rows of a fold on a GPU ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Gpu/ScheduleGpu.h"
#include "Transforms/Utils/Collectives.h"
#include "Transforms/Utils/Remarks.h"
#include "Transforms/Utils/Rows.h"
#include "Transforms/Utils/Scalars.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The longest rows that a lane, and that a team of lanes, takes.
constexpr uint32_t laneRow = 16, teamRow = 128, teamLanes = 16;
/// A workgroup takes rows of this length, unless their order matters.
constexpr uint32_t workgroupRow = 2048;

static uint64_t findLongestRow(FoldOp fold) {
  return getRange(fold.getRange().getEnd()).umax().getZExtValue();
}

namespace {
class GpuFold {
public:
  GpuFold(ProgramBuilder &b, FoldOp fold)
      : b(b), fold(fold), results(fold.getKinds().size()),
        lanes(getTarget(fold).getLanes()), lane(b.id<LaneIdOp>()),
        stops(!fold.getUntilRegion().empty()) {
    for (unsigned i = 0; i < results; ++i)
      neutrals.push_back(neutralOf(
          b, fold.getKind(i), fold.getBodyRegion().getArgument(i).getType()));
  }

  void runUnbalanced(ForEachRow forEachRow) {
    forEachRow([&](const Row &row, Bool exists) {
      b.when(exists, [&] { finish(foldAlone(row), row); });
    });
  }

  void run(Pool &shared, ForEachRow forEachRow) {
    TypeRange types = fold.getRange()->getOperandTypes();
    std::optional<LongRows> longRows;
    if (!keepsAnyOrder() && types.size() <= maxLongRowValues &&
        findLongestRow(fold) >= workgroupRow)
      longRows.emplace(b, types, shared);
    remarkDone(fold, "balance",
               longRows
                   ? "a lane, a team, a subgroup or a workgroup takes a row, "
                     "by its length"
                   : "a lane, a team or a subgroup takes a row, by its length");
    forEachRow([&](const Row &row, Bool exists) {
      // Most rows that may stop do so early, however long they are.
      U32 length = row.range.size();
      Row first = row;
      first.range.end = row.range.begin +
                        (stops ? min(length, laneRow)
                               : b.select(length <= laneRow, length, b.u32(0)));
      Row rest = restOf(row, first.range.end, foldAlone(first));
      Values found = b.chooseValues(
          ballot(rest.range.size() != 0) != 0,
          [&] { return share(rest, longRows); },
          [&] {
            Values done(startsOf(rest));
            done.push_back(b.boolean(true));
            return done;
          });
      Bool stays(b, found.pop_back_val());
      b.when(exists & stays, [&] { finish(found, row); });
    });
    if (longRows)
      b.loop(longRows->finish(),
             [&](U32 slot) { foldInWorkgroup((*longRows)[slot], shared); });
  }

private:
  ValueRange startsOf(const Row &row) {
    return ArrayRef(row.carried).take_front(results);
  }
  ValueRange othersOf(const Row &row) {
    return ArrayRef(row.carried).drop_front(results);
  }

  bool keepsOrder(unsigned result) {
    return fold.getOrdered() && fold.getKind(result) == Combiner::Add &&
           isa<FloatType>(neutrals[result].getType());
  }

  bool keepsAnyOrder() {
    return llvm::any_of(llvm::seq(results),
                        [&](unsigned i) { return keepsOrder(i); });
  }

  /// Whether lanes must combine their values after each element.
  bool goesInSteps() { return stops || keepsAnyOrder(); }

  Bool isDone(ValueRange found, ValueRange others) {
    return stops ? Bool(b, visitResults(b, fold.getUntilRegion(), found,
                                        others)[0])
                 : b.boolean(false);
  }

  /// What is left of `row` from `next` on, once the elements before have given
  /// `found`.
  Row restOf(Row row, U32 next, ValueRange found) {
    Bool goesOn = b.andThen(next < row.range.end,
                            [&] { return !isDone(found, othersOf(row)); });
    row.range = {next, b.select(goesOn, row.range.end, next)};
    llvm::copy(found, row.carried.begin());
    return row;
  }

  void finish(ValueRange found, const Row &row) {
    visitResults(b, fold.getBodyRegion(), found, othersOf(row));
  }

  Values stride(Span range, Index step, ValueRange starts, ValueRange others) {
    return b.foldValues(range, step, starts,
                        [&](U32 element, ValueRange before) {
                          return foldElement(b, fold, element, before, others);
                        });
  }

  Values foldAlone(const Row &row) {
    if (!stops)
      return stride(row.range, 1, startsOf(row), othersOf(row));
    auto step = [&](ValueRange state) {
      U32 element(b, state.back());
      Values next =
          foldElement(b, fold, element, state.drop_back(), othersOf(row));
      next.insert(next.begin(),
                  (element + 1 < row.range.end) & !isDone(next, othersOf(row)));
      next.push_back(element + 1);
      return next;
    };
    Values first(startsOf(row));
    first.push_back(row.range.begin);
    Values last = b.chooseValues(
        row.range.begin < row.range.end,
        [&] { return b.doWhileValues(first, step); }, [&] { return first; });
    last.pop_back();
    return last;
  }

  /// The subgroup folds the rows of its lanes. Each gets its results, and then
  /// whether it has not left its row to the workgroup.
  Values share(Row row, const std::optional<LongRows> &longRows) {
    // Shuffles order no memory, but an item's regions run one after another.
    b.make<SubgroupBarrierOp>();
    U32 length = row.range.size();
    Bool isLong = length > teamRow, stays = b.boolean(true);
    Values found = foldInTeams(row, (length != 0) & !isLong, teamLanes);
    if (findLongestRow(fold) > teamRow) {
      llvm::copy(found, row.carried.begin());
      row.range.end = b.select(isLong, row.range.end, row.range.begin);
      if (longRows && !stops)
        stays = !longRows->setAside(row, workgroupRow);
      // A row that may stop is left to the workgroup only once it has gone on
      // for long. Without room there, it goes on here.
      Row first = row;
      if (longRows && stops)
        first.range.end = row.range.begin + min(row.range.size(), workgroupRow);
      found = foldInTeams(first, isLong & stays, lanes);
      if (longRows && stops) {
        row = restOf(row, first.range.end, found);
        stays = !longRows->setAside(row, 1);
        found = foldInTeams(row, (row.range.size() != 0) & stays, lanes);
      }
    }
    b.make<SubgroupBarrierOp>();
    found.push_back(stays);
    return found;
  }

  /// The teams of a subgroup stay together until all have ended their rows.
  Values foldInSteps(Span range, ValueRange starts, ValueRange others,
                     uint32_t width) {
    U32 member = lane % width;
    auto step = [&](ValueRange state) {
      U32 first(b, state.back()), left = range.end - first;
      Values next = b.chooseValues(
          member < left,
          [&] {
            return visitResults(b, fold.getValueRegion(), {first + member},
                                others);
          },
          [&] { return neutrals; });
      for (auto [i, value] : llvm::enumerate(next)) {
        Value sum =
            keepsOrder(i)
                ? state[i]
                : combine(b, fold.getKind(i), state[i],
                          combineLanes(b, fold.getKind(i), value, width));
        for (uint32_t k = 0; keepsOrder(i) && k < width; ++k)
          sum = combine(b, Combiner::Add, sum,
                        shuffle(b, value, lane - member + k));
        value = sum;
      }
      Bool goesOn =
          b.andThen(left > width, [&] { return !isDone(next, others); });
      next.insert(next.begin(), ballot(goesOn) != 0);
      next.push_back(b.select(goesOn, first + width, range.end));
      return next;
    };
    Values first(starts);
    first.push_back(range.begin);
    Values last = b.doWhileValues(first, step);
    last.pop_back();
    return last;
  }

  /// Teams of `width` lanes take the rows of the lanes that `want` it. The
  /// others get their starts back.
  Values foldInTeams(const Row &row, Bool want, uint32_t width) {
    auto round = [&](ValueRange state) {
      U32 waiting(b, state.back()), rest = waiting, owner;
      for (uint32_t team = 0; team < lanes / width; ++team) {
        owner = team
                    ? b.select(lane >= team * width, trailingZeros(rest), owner)
                    : trailingZeros(rest);
        rest = rest & (rest - 1);
      }
      U32 begin(b, shuffle(b, row.range.begin, owner)),
          end(b, shuffle(b, row.range.end, owner));
      Span range{begin, b.select(owner < lanes, end, begin)};
      Values others = shuffleAll(b, othersOf(row), owner);
      Values next =
          goesInSteps()
              ? foldInSteps(range, shuffleAll(b, startsOf(row), owner), others,
                            width)
              : stride(startingAt(range, lane % width), width, neutrals,
                       others);
      Bool isServed = (((waiting ^ rest) >> lane) & 1) != 0;
      U32 server = popCount(waiting & ((1 << lane) - 1)) * width;
      for (auto [i, value] : llvm::enumerate(next)) {
        if (!goesInSteps())
          value = combineLanes(b, fold.getKind(i), value, width);
        if (width != lanes)
          value = shuffle(b, value, server);
        if (!goesInSteps())
          value = combine(b, fold.getKind(i), state[i], value);
        value = b.selectValue(isServed, value, state[i]);
      }
      next.insert(next.begin(), rest != 0);
      next.push_back(rest);
      return next;
    };
    Values first(startsOf(row));
    first.push_back(ballot(want));
    Values last = b.chooseValues(
        U32(b, first.back()) != 0,
        [&] { return b.doWhileValues(first, round); }, [&] { return first; });
    last.pop_back();
    return last;
  }

  void foldInWorkgroup(const Row &row, Pool &shared) {
    Values found = stride(startingAt(row.range, b.id<LocalIdOp>()),
                          b.id<WorkgroupSizeOp>(), neutrals, othersOf(row));
    for (auto [i, value] : llvm::enumerate(found)) {
      // Memory holds no single bits.
      Value kept = value.getType().isInteger(1)
                       ? toBits(b, value, b.getI32Type())
                       : value;
      kept =
          reduceWorkgroup(b, shared, fold.getKind(i), kept, /*forLeader=*/true);
      value = combine(
          b, fold.getKind(i), row.carried[i],
          fromBits(b, toBits(b, kept, b.getI64Type()), value.getType()));
    }
    b.when(isLeader(b, Group::Workgroup), [&] { finish(found, row); });
  }

  ProgramBuilder &b;
  FoldOp fold;
  unsigned results;
  uint32_t lanes;
  U32 lane;
  bool stops;
  Values neutrals;
};
} // namespace

void vyre::detail::foldOnGpu(ProgramBuilder &b, FoldOp fold, bool balance,
                             Pool &shared, ForEachRow forEachRow) {
  if (balance && findLongestRow(fold) > laneRow)
    GpuFold(b, fold).run(shared, forEachRow);
  else
    GpuFold(b, fold).runUnbalanced(forEachRow);
}
