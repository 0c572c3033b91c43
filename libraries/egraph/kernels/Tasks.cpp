//===- Tasks.cpp - Deals the search out to workers ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The first phase has a task for each rule: its root rows. A few roots may have
// most of the matches. So once nothing is left to take, a worker that is still
// busy makes what it has not searched yet the tasks of another phase.
//
//===----------------------------------------------------------------------===//

#include "libraries/egraph/kernels/Worker.h"

using namespace vyre;
using namespace vyre::detail;

Shared::Shared(ProgramBuilder &b, const GrowingEGraph &graph,
               const MatchIndex &index, const RuleMachine &machine,
               U32 rowLimit, Words status)
    : b(b), graph(graph), machine(machine),
      rows(graph.rows, rowLimit, graph.parents.size(), graph.validated),
      groups(graph, index), table{{graph.table.unchecked(graph.validated)}},
      sets{graph.parents.unchecked(graph.validated),
           graph.ranks.unchecked(graph.validated)},
      program(machine.program.unchecked(graph.validated)),
      joined(index.joined.unchecked(graph.validated)),
      status(status.unchecked(graph.validated)), isCpu(b.isCpu()),
      batch(b.select(isCpu, machine.batch, b.u32(1))),
      workers(machine.memory.size() / machine.stride) {}

WorkerMemory::WorkerMemory(const Shared &shared, U32 worker)
    : words(shared.machine.memory.unchecked(shared.graph.validated)),
      first(shared.b.select(shared.isCpu, worker * shared.machine.stride,
                            worker)),
      step(shared.b.select(shared.isCpu, shared.b.u32(1), shared.workers)) {}

namespace {

/// One of the two lists.
struct TaskList {
  TaskList(const Shared &shared, U32 phase)
      : words(shared.machine.tasks.unchecked(shared.graph.validated)),
        stride(shared.machine.taskStride), capacity(words.size() / stride / 2),
        first(phase % 2 * capacity * stride) {}

  U32 get(U32 task, Index word) const {
    return words[first + task * stride + word];
  }
  void set(U32 task, Index word, Index value) const {
    words.store(first + task * stride + word, value);
  }
  void write(U32 task, U32 rule, U32 atom, Span rows, U32 isFresh) const {
    set(task, TaskRule, rule);
    set(task, TaskAtom, atom);
    set(task, TaskBegin, rows.begin);
    set(task, TaskEnd, rows.end);
    set(task, TaskIsFresh, isFresh);
  }

  Words words;
  U32 stride, capacity, first;
};

/// A worker, in one phase.
class Shift : Shared {
public:
  Shift(const Shared &shared, U32 worker, U32 phase, U32 tasks, U32 units)
      : Shared(shared), memory(shared, worker), now(shared, phase),
        next(shared, phase + 1), tasks(tasks), units(units) {}

  void run();

private:
  Bool takeUnit();
  void share(Worker &worker, U32 rule, U32 base);
  /// Calls `copy(frame, word, taskWord)` for the registers before an atom.
  void forEachRegister(U32 atom,
                       llvm::function_ref<void(U32, uint32_t, U32)> copy) {
    b.loop({b.u32(0), atom}, [&](U32 frame) {
      for (uint32_t word = 0; word < FrameNext; ++word)
        copy(frame, word, TaskWords + frame * FrameNext + word);
    });
  }

  WorkerMemory memory;
  TaskList now, next;
  U32 tasks, units;
};

} // namespace

/// Gives whether there was one.
Bool Shift::takeUnit() {
  U32 unit = status.atomic(Combiner::Add, MatchTakenUnits, 1);
  b.when(unit < units, [&] {
    // Units are taken in order, so the last one's task is a place to start.
    auto halve = [&](Span range) {
      U32 middle = range.begin + ceilDiv(range.size(), 2);
      Bool isAbove = unit >= now.get(middle, TaskFirstUnit);
      Span half{b.select(isAbove, middle, range.begin),
                b.select(isAbove, range.end, middle - 1)};
      return Repeat(half.size() != 0, half);
    };
    U32 last = memory[WorkerTask], after = min(last + 1, tasks - 1);
    U32 task = b.choose(
        unit < now.get(after, TaskFirstUnit), [&] { return last; },
        [&] { return b.doWhile(Span{after, tasks - 1}, halve).begin; });
    U32 atom = now.get(task, TaskAtom), chunk = now.get(task, TaskChunk);
    U32 begin = now.get(task, TaskBegin) +
                (unit - now.get(task, TaskFirstUnit)) * chunk;
    Worker worker(*this, memory, now.get(task, TaskRule));
    forEachRegister(atom, [&](U32 frame, uint32_t word, U32 place) {
      worker.setFrameWord(frame, word, now.get(task, place));
    });
    worker.setFrameWord(atom, FrameNext, begin);
    worker.setFrameWord(atom, FrameEnd,
                        min(begin + chunk, now.get(task, TaskEnd)));
    worker.setFrameWord(atom, FrameIsFresh, now.get(task, TaskIsFresh));
    memory.store(WorkerTask, task);
    memory.store(WorkerAtom, atom);
  });
  return unit < units;
}

/// Makes the rows that are left of each atom a task of the next phase. What
/// finds no room there stays.
void Shift::share(Worker &worker, U32 rule, U32 base) {
  b.loop({base, memory[WorkerAtom] + 1}, [&](U32 atom) {
    Span left{worker.frameWord(atom, FrameNext),
              worker.frameWord(atom, FrameEnd)};
    Bool mayFit = (left.size() != 0) &
                  (status.atomicLoad(MatchNextTasks) < next.capacity);
    U32 task = b.choose(
        mayFit, [&] { return status.atomic(Combiner::Add, MatchNextTasks, 1); },
        [&] { return next.capacity; });
    b.when(task < next.capacity, [&] {
      next.write(task, rule, atom, left, worker.frameWord(atom, FrameIsFresh));
      forEachRegister(atom, [&](U32 frame, uint32_t word, U32 place) {
        next.set(task, place, worker.frameWord(frame, word));
      });
      worker.setFrameWord(atom, FrameNext, left.end);
    });
  });
}

void Shift::run() {
  auto counts = machine.matches.unchecked(graph.validated);
  auto report = [&](U32 rule, U32 matches) {
    b.when(matches != 0,
           [&] { counts.reduce(Combiner::Add, rule, matches.to<uint64_t>()); });
  };
  // A match costs fuel, so those that are not reported yet fit a word.
  auto work = [&](U32 fuel, U32 patience, U32 lastRule, U32 matches) {
    U32 task = memory[WorkerTask];
    U32 rule = now.get(task, TaskRule), base = now.get(task, TaskAtom);
    U32 duty = machine.duties.unchecked(graph.validated)[rule];
    Bool onlyCounts = duty >= CountMatches;
    Bool reports = (rule != lastRule) | onlyCounts;
    report(lastRule, b.select(reports, matches, b.u32(0)));
    Bool isEnough = b.andThen(onlyCounts, [&] {
      return counts.atomicLoad(rule) > (duty - CountMatches).to<uint64_t>();
    });

    Worker worker(*this, memory, rule);
    U32 steps = b.select(isEnough, b.u32(0), min(fuel, patience));
    auto [left, isDry] = worker.search(base, steps, onlyCounts);
    U32 count = memory[WorkerBatch], spent = steps - left;
    Bool isApplied =
        b.choose((count == 0) | onlyCounts, [&] { return b.boolean(true); },
                 [&] { return worker.apply(count); });
    b.when(
        isApplied, [&] { memory.store(WorkerBatch, 0); },
        [&] { status.atomicStore(MatchIsFull, 1); });
    Bool isDone = isApplied & (isDry | isEnough);
    Bool isWeary = spent == patience;
    b.when(isApplied & isWeary & (!isDone) & (workers > 1), [&] {
      b.when(status.atomicLoad(MatchTakenUnits) >= units,
             [&] { share(worker, rule, base); });
    });
    return std::tuple(
        !isDone, b.select(isApplied, fuel - spent, b.u32(0)),
        b.select(isDone | isWeary, machine.patience, patience - spent), rule,
        b.select(reports, b.u32(0), matches) +
            b.select(isApplied, count, b.u32(0)));
  };
  auto round = [&](Bool wasBusy, Bool, U32 fuel, U32 patience, U32 rule,
                   U32 matches) {
    Bool hasWork =
        b.choose(wasBusy, [&] { return wasBusy; }, [&] { return takeUnit(); });
    auto [isBusy, fuelLeft, patienceLeft, nextRule, nextMatches] = b.choose(
        hasWork, [&] { return work(fuel, patience, rule, matches); },
        [&] { return std::tuple(hasWork, fuel, patience, rule, matches); });
    return Repeat(hasWork & (fuelLeft != 0), isBusy, hasWork, fuelLeft,
                  patienceLeft, nextRule, nextMatches);
  };
  auto [isBusy, isStopped, fuel, patience, rule, matches] =
      b.doWhile(std::tuple(memory[WorkerIsBusy] != 0, b.boolean(false),
                           min(max(machine.fuel, 2), 1u << 31),
                           machine.patience, b.u32(0), b.u32(0)),
                round);
  report(rule, matches);
  memory.store(WorkerIsBusy, isBusy.to<uint32_t>());
  b.when(isStopped, [&] { status.atomicStore(MatchIsUnfinished, 1); });
}

/// Each rule's roots are a task.
static void startMatching(const Shared &shared) {
  ProgramBuilder &b = shared.b;
  Words duties = shared.machine.duties;
  TaskList list(shared, b.u32(1));
  b.forall(duties.size(), [&](U32 rule) {
    Span roots = b.choose(
        duties[rule] == SkipRule, [&] { return Span{b.u32(0), b.u32(0)}; },
        [&] { return Worker(shared, {shared, b.u32(0)}, rule).roots(); });
    list.write(rule, rule, b.u32(0), roots,
               (duties[rule] != ApplyFresh).to<uint32_t>());
  });
  shared.status.store(MatchPhase, 1);
  shared.status.store(MatchTasks, duties.size());
}

/// Cuts the tasks into units, enough for all workers but fewer than 2^31.
static void dealTasks(const Shared &shared, U32 phase, U32 tasks) {
  ProgramBuilder &b = shared.b;
  TaskList list(shared, phase);
  U32 most = shared.machine.chunk;
  U32 least = b.select(phase == 1, ceilDiv(most, 32), b.u32(1));
  auto sizeOf = [&](U32 task) {
    return list.get(task, TaskEnd) - list.get(task, TaskBegin);
  };
  auto chunkOf = [&](U32 task) {
    U32 even = min(sizeOf(task) / 8 / max(shared.workers, 1), most);
    return max(max(even, least),
               ceilDiv(sizeOf(task), (1u << 31) / max(tasks, 1)));
  };
  U32 units = b.scan(
      tasks, [&](U32 task) { return ceilDiv(sizeOf(task), chunkOf(task)); },
      [&](U32 task, U32 before, U32) {
        list.set(task, TaskChunk, chunkOf(task));
        list.set(task, TaskFirstUnit, before);
      });
  b.forall(shared.workers, [&](U32 worker) {
    WorkerMemory memory(shared, worker);
    for (WorkerWord word : {WorkerIsBusy, WorkerTask, WorkerBatch})
      memory.store(word, 0);
  });
  shared.status.store(MatchUnits, units);
  shared.status.store(MatchTakenUnits, 0);
  shared.status.store(MatchNextTasks, 0);
  shared.status.store(MatchIsDealt, shared.layout());
}

void vyre::applyRules(ProgramBuilder &b, const GrowingEGraph &graph,
                      const MatchIndex &index, const RuleMachine &machine,
                      U32 rowLimit, Words status) {
  b.region("egraph.apply_rules", [&] {
    b.require((machine.stride != 0) & (machine.taskStride != 0) &
                  (machine.chunk != 0) & (machine.batch != 0) &
                  (machine.patience != 0),
              "expected strides, a chunk, a batch and a patience above 0");
    Shared shared(b, graph, index, machine, rowLimit, status);
    shared.table.table.requireSize();
    Words words = shared.status;
    b.when(words[MatchPhase] == 0, [&] { startMatching(shared); });
    b.fixpoint(words[MatchPhase], [&](U32 phase) {
      b.when(words[MatchIsDealt] != shared.layout(),
             [&] { dealTasks(shared, phase, words[MatchTasks]); });
      // Known any earlier, few tasks would pass for a small round.
      U32 tasks = words[MatchTasks], units = words[MatchUnits];
      b.forall(shared.workers, [&](U32 worker) {
        Shift(shared, worker, phase, tasks, units).run();
      });
      U32 more = min(words[MatchNextTasks], TaskList(shared, phase).capacity);
      Bool advances = (words[MatchIsUnfinished] == 0) & (more != 0);
      // Fuel would not bound a launch of any number of phases.
      Bool pauses = machine.fuel != ~0u;
      b.when(advances, [&] {
        words.store(MatchPhase, phase + 1);
        words.store(MatchTasks, more);
        words.store(MatchIsDealt, 0);
        words.store(MatchIsUnfinished, pauses.to<uint32_t>());
      });
      return Repeat(advances & !pauses, phase + 1);
    });
  });
}
