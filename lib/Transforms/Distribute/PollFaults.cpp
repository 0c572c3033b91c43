//===- PollFaults.cpp - While loops leave after a fault -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Utils/Collectives.h"
#include "Transforms/Utils/Memory.h"
#include "Vyre/Analysis/Uniformity.h"
#include "Vyre/Runtime/Abi.h"
#include "Vyre/Transforms/FaultTable.h"

namespace vyre {
#define GEN_PASS_DEF_POLLFAULTSPASS
#include "Vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// Short loops never poll, and long ones hardly notice.
constexpr uint32_t roundsPerPoll = 64;

/// Whether there has been a fault, as all of `extent` agree.
static Bool hasFaulted(ProgramBuilder &b, Uniformity::Extent extent,
                       Pool &shared) {
  Words status = getStatus(b);
  auto read = [&](Ordering ordering) {
    return status.atomicLoad(rt::abi::FaultSiteWord, {ordering});
  };
  if (extent == Uniformity::Invocation)
    return read(Ordering::Relaxed) != 0;
  if (extent == Uniformity::Subgroup)
    return ballot(read(Ordering::Relaxed) != 0) != 0;

  // The acquires keep these barriers from being removed.
  if (extent == Uniformity::Grid) {
    // Nobody can fault while all are between the two.
    b.barrier(Group::Grid);
    U32 site = read(Ordering::Acquire);
    b.barrier(Group::Grid);
    return site != 0;
  }
  shared.reset();
  Words cell = shared.takeWords(b, "fault_seen", 1);
  b.barrier(Group::Workgroup);
  b.when(isLeader(b, Group::Workgroup),
         [&] { cell.store(0, read(Ordering::Acquire)); });
  b.barrier(Group::Workgroup);
  return cell[0] != 0;
}

/// A loop without state waits for others. It polls in each round, since a count
/// would hide from the simulator that it is idle.
static void addPollToWait(scf::WhileOp loop, Pool &shared) {
  scf::ConditionOp condition = loop.getConditionOp();
  ProgramBuilder b(condition);
  condition.getConditionMutable().assign(
      b.andThen(Bool(b, condition.getCondition()), [&] {
        return !hasFaulted(b, Uniformity::Invocation, shared);
      }));
}

/// Has `loop` count its rounds, and poll on some of them.
static void addPoll(scf::WhileOp loop, Uniformity::Extent extent,
                    Pool &shared) {
  ProgramBuilder b(loop);
  Values inits(loop.getInits());
  inits.push_back(b.u32(0));
  SmallVector<Type> types(loop.getResultTypes());
  types.push_back(b.getI32Type());
  auto polling = b.make<scf::WhileOp>(types, inits);
  polling.getBefore().takeBody(loop.getBefore());
  polling.getAfter().takeBody(loop.getAfter());
  replace(loop, polling.getResults().drop_back());

  polling.getYieldOp().getResultsMutable().append(
      polling.getAfter().addArgument(b.getI32Type(), b.getLoc()));
  scf::ConditionOp condition = polling.getConditionOp();
  b.setInsertionPoint(condition);
  U32 rounds =
      U32(b, polling.getBefore().addArgument(b.getI32Type(), b.getLoc()))
          .named("rounds") +
      1;
  auto stays = [&] {
    return !b.andThen(rounds % roundsPerPoll == 0,
                      [&] { return hasFaulted(b, extent, shared); });
  };
  // Most such loops end in their first round, and then pay nothing.
  Bool goesOn(b, condition.getCondition());
  condition.getConditionMutable().assign(extent == Uniformity::Invocation
                                             ? b.andThen(goesOn, stays)
                                             : goesOn & stays());
  condition.getArgsMutable().append(Value(rounds));
}

/// The bound of a loop with grid barriers is often only a limit on its rounds,
/// so it too must be able to leave.
static void turnIntoWhile(scf::ForOp loop) {
  using enum arith::CmpIPredicate;
  ProgramBuilder b(loop);
  Value end = loop.getUpperBound(), step = loop.getStep();
  Values initial{loop.getLowerBound()};
  llvm::append_range(initial, loop.getInitArgs());
  auto round = [&](ValueRange state) {
    Value left = b.make<arith::SubIOp>(end, state[0]);
    Values next{b.make<arith::CmpIOp>(ugt, left, step),
                b.make<arith::AddIOp>(state[0], step)};
    next.append(instantiate(b, loop.getRegion(), state));
    return next;
  };
  Bool runs(b, b.make<arith::CmpIOp>(loop.getUnsignedCmp() ? ult : slt,
                                     initial[0], end));
  Values last = b.chooseValues(
      runs, [&] { return b.doWhileValues(initial, round); },
      [&] { return initial; });
  replace(loop, ArrayRef(last).drop_front());
}

/// The widest group whose invocations will wait for one another.
static Uniformity::Extent findWidestCollective(ProgramOp program) {
  Uniformity::Extent widest = Uniformity::Invocation;
  program.walk([&](Operation *op) {
    Uniformity::Extent extent = getParticipants(op);
    // Of the parallel ops, only these will have grid barriers of their own.
    if (isa<ParallelOpInterface>(op) && !isa<ScanOp, PartitionOp>(op))
      extent = Uniformity::Workgroup;
    widest = std::max(widest, extent);
  });
  return widest;
}

namespace {
struct PollFaults : vyre::impl::PollFaultsPassBase<PollFaults> {
  using Base::Base;

  void runOnOperation() override {
    ProgramOp program = getOperation();
    bool isCpu = chooseTarget(program, target).isCpu();
    if (program.getLevel() == Level::Work ||
        llvm::none_of(collect<Operation *>(program), canFault))
      return;

    for (scf::ForOp loop : collect<scf::ForOp>(program))
      if (llvm::any_of(collect<BarrierOp>(loop), [](BarrierOp barrier) {
            return barrier.getGroup() == Group::Grid;
          }))
        turnIntoWhile(loop);
    UniformityAnalysis analysis(program);
    Uniformity::Extent widest = findWidestCollective(program);
    SmallVector<std::pair<scf::WhileOp, Uniformity::Extent>> loops;
    program.walk([&](scf::WhileOp loop) {
      Uniformity::Extent extent =
          std::min({widest, analysis.ofExecution(loop).extent,
                    analysis.ofControl(loop).extent});
      // On the CPU, whatever waits for its workgroup is alone in it.
      if (isCpu && extent != Uniformity::Grid)
        extent = Uniformity::Invocation;
      loops.emplace_back(loop, extent);
    });
    Pool shared(Space::Workgroup);
    for (auto [loop, extent] : loops) {
      if (extent == Uniformity::Invocation && loop.getInits().empty() &&
          holds<AtomicLoadOp, AtomicCasOp, AtomicRmwOp>(loop))
        addPollToWait(loop, shared);
      else
        addPoll(loop, extent, shared);
    }
  }
};
} // namespace
