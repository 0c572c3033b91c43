//===- Passes.td - Passes within the dialect ---------------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_TRANSFORMS_PASSES_TD
#define VYRE_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

class Vyre_Pass<string name> : Pass<"vyre-" # name, "::vyre::ProgramOp"> {
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::ub::UBDialect"];
}

def Vyre_TargetOption : Option<"target", "target", "::vyre::TargetKind",
    "::vyre::TargetKind::Gpu", "The kind of device, in place of the program's vyre.target",
    [{::llvm::cl::values(
      clEnumValN(::vyre::TargetKind::Gpu, "gpu", "a GPU, or the simulator"),
      clEnumValN(::vyre::TargetKind::Cpu, "cpu", "CPU cores"))}]>;

def Vyre_OwnBitsOption : Option<"ownBits", "own-bits", "bool", "true",
    "Spare items the atomic that sets their own bit">;

//===----------------------------------------------------------------------===//
// Checks

def RequireProgramsPass : Pass<"vyre-require-programs", "::mlir::ModuleOp"> {
  let summary = "Reject a module that has no program to lower";
}
//===----------------------------------------------------------------------===//

def InlineCallsPass : Pass<"vyre-inline-calls", "::mlir::ModuleOp"> {
  let summary = "Inline the functions that programs call";
  let description = [{
    Afterwards no program holds a `func.call`, and private helpers that nothing
    else calls are gone. Calls in other code stay. A helper of several blocks
    becomes an `scf.execute_region`. A helper does not recurse; calls nest at
    most 100 deep, as do the ops afterwards, and add at most 262,144 ops to a
    program.
  }];
  let dependentDialects = ["::mlir::scf::SCFDialect"];
}

def InlineRegionsPass : Vyre_Pass<"inline-regions"> {
  let summary = "Dissolve vyre.region into locations";
  let description = [{
    Afterwards there is no `vyre.region`, and each op's location names the
    regions that it stood in.
  }];
}

def NormalizePass : Vyre_Pass<"normalize"> {
  let summary = "Say in arith and scf what upstream's passes leave behind";
  let description = [{
    Afterwards there is no `scf.execute_region` and no branch of `cf`. The
    `index` dialect and `affine.apply`, `min` and `max` have become `arith`, a
    `cf.assert` or `ub.unreachable` a trap, and a scalar `ub.poison` zero.
  }];
}

def ScalarizeVectorsPass : Vyre_Pass<"scalarize-vectors"> {
  let summary = "Turn each vector into its elements";
  let description = [{
    Afterwards no value is a vector. Branches, loops and ranges carry the
    elements in its place, and a `vyre.fold` has a result for each. It is an
    error if a vector is scalable or has more than 256 elements, or if an op of
    `vector` touches memory.
  }];
}

def VerifySupportPass : Vyre_Pass<"verify-support"> {
  let summary = "Reject what no device can run";
  let description = [{
    Rejects ops and types that neither Vyre nor a `KernelDialectInterface` lowers,
    such as `memref.load` and `i128`,
    too much workgroup or private memory, scratch lengths and default grids that
    the runtime cannot compute before a launch, and a scratch buffer that is
    still in use when its op runs again.
  }];
}

def ExpandMathPass : Vyre_Pass<"expand-math"> {
  let summary = "Say in other ops what no instruction or library computes";
  let description = [{
    Afterwards there is no `clampf`, `fpowi`, `ipowi`, `isfinite`, `isinf`,
    `isnan`, `isnormal`, `rsqrt` or `sincos` of `math` on scalars.
  }];
}

def WidenIntegersPass : Vyre_Pass<"widen-integers"> {
  let summary = "Compute only in widths that processors have";
  let description = [{
    Afterwards integers have 1, 8, 16, 32 or 64 bits. Any other, and `index`,
    lives zero-extended in an `i32` or an `i64`. There is no arithmetic on `i1`,
    and floats are converted from and to `i32` and `i64` only.
  }];
}

def SimplifyPass : Vyre_Pass<"simplify"> {
  let summary = "Canonicalise by the rewrites that keep Vyre's semantics";
  let description = [{
    Drops the flags that could make poison: `nsw`, `nuw`, `exact`, `nnan` and
    `ninf`. Folds integers and selects, takes branches whose condition is known,
    dissolves loops of at most one round, drops what is unused, and applies the
    patterns of Vyre's own ops. The pipelines run this in place of upstream's
    canonicaliser, which changes the results of some programs.
  }];
}

def VerifyUniformityPass : Vyre_Pass<"verify-uniformity"> {
  let summary = "Reject collective ops that not all participants reach";
  let description = [{
    Proves that each barrier, subgroup op and parallel op is reached by all its
    participants together. Notes show the branch, and the id or load that it
    depends on. A load is uniform only if nothing may write its buffer between
    the barriers around it.
  }];
}

def PrintUniformityPass : Vyre_Pass<"print-uniformity"> {
  let summary = "Show who agrees on each value";
  let description = [{
    Gives each op with results an attribute `vyre.uniform`, which says for each
    result whether the `grid`, a `workgroup`, a `subgroup` or only one
    `invocation` is known to agree on it.
  }];
}

def WarnRacesPass : Vyre_Pass<"warn-races"> {
  let summary = "Warn of likely races";
  let description = [{
    Warns of an atomic of workgroup scope on global memory whose address does
    not depend on the workgroup, and of a plain and an atomic access to one
    buffer, one of them a write, with no barrier between.
  }];
}

//===----------------------------------------------------------------------===//
// Lowering
//===----------------------------------------------------------------------===//

def LowerRequirementsPass : Vyre_Pass<"lower-requirements"> {
  let summary = "Decide who checks each vyre.require";
  let description = [{
    A requirement that is false is an error. One that the runtime can check
    moves to the start of the program, and any other becomes a trap. Each
    `scf.for` requires a positive step in the same way.
  }];
}

def ResolveTargetPass : Vyre_Pass<"resolve-target"> {
  let summary = "Give the program its target";
  let description = [{
    Afterwards the program has the attribute `vyre.target`, from which later
    passes take the device, its lanes and its limits, and `vyre.is_cpu` is a
    constant. A target of the right kind that is there already stays.
  }];
  let options = [Vyre_TargetOption];
}

def LowerCompositesPass : Vyre_Pass<"lower-composites"> {
  let summary = "Turn buckets and sorts into simpler work-level ops";
  let description = [{
    `vyre.buckets` becomes a `vyre.fixpoint` over a tree of minima, whose leaves
    are the items' priorities. `vyre.sort` becomes a loop of `vyre.partition`: a
    radix sort, or on the CPU one counting pass if there are not many more keys
    than items. `--vyre-distribute` lowers any that are left.
  }];
}

def DistributePass : Vyre_Pass<"distribute"> {
  let summary = "Have all invocations run a work-level program";
  let description = [{
    Afterwards the program is `distributed`: every invocation repeats its pure
    ops and loads, the leader alone makes its other accesses and shares their
    results, and a barrier stands before and after each of those and each
    parallel op. `vyre.fixpoint` has become `scf.while`, all scratch buffers
    stand at the top, and atomics on memory that a task has to itself have
    workgroup scope.
  }];
}

def PollFaultsPass : Vyre_Pass<"poll-faults"> {
  let summary = "Make while loops leave after a fault";
  let description = [{
    After a fault a loop might never end, so every `scf.while` of a program that
    can fault, and every `scf.for` with a grid barrier, looks at the fault flag
    once in 64 rounds; a spin wait does so in each. Invocations that agree on
    the loop's condition also agree on the flag, through a barrier or a ballot,
    so that none is left waiting for another.
  }];
  let options = [Vyre_TargetOption];
}

def ScheduleGpuPass : Vyre_Pass<"schedule-gpu"> {
  let summary = "Map parallel ops to lanes, subgroups and workgroups";
  let description = [{
    Afterwards a distributed program has no parallel ops. A subgroup loads 32
    words of a mask at once, visits those that have items, and gathers the bits
    that its items set for themselves with a ballot. It helps a lane whose
    `find` has failed for long.
  }];
  let options = [Option<"balance", "balance", "bool", "true",
      "Share out rows by their length, where the schedule is balanced">,
    Vyre_OwnBitsOption];
}

def ScheduleCpuPass : Vyre_Pass<"schedule-cpu"> {
  let summary = "Map parallel ops to chunks of loops";
  let description = [{
    Afterwards a distributed program has no parallel ops. Threads take chunks in
    turn, or one part each of a short worklist. A chunk holds whole words of a
    bitset, so that an item sets its own bit without an atomic.

    A `vyre.forall` is cut into stages where an item first needs a buffer that
    it has prefetched, and at a final `scf.if` that leads to a prefetch. Each
    stage runs some items behind the one before, and the items that take such a
    branch are listed without branching.
  }];
  let options = [
    Option<"batch", "batch", "bool", "true",
           "Compute a chunk's ranges first, and visit them without branches">,
    Option<"prefetch", "prefetch", "bool", "true",
           "Prefetch a batch's rows and what they lead to, and run stages">,
    Vyre_OwnBitsOption];
}

def LowerUpdatesPass : Vyre_Pass<"lower-updates"> {
  let summary = "Turn bitset, queue and reduce ops into atomics";
  let description = [{
    A `vyre.bitset.test` becomes a plain load if nothing writes the bitset
    between the barriers around it.
  }];
}

def RestoreChecksPass : Vyre_Pass<"restore-checks"> {
  let summary = "Remove every in_bounds, to test those promises";
}

def InsertChecksPass : Vyre_Pass<"insert-checks"> {
  let summary = "Make faults explicit";
  let description = [{
    Afterwards every access is `in_bounds`, no integer division can trap, every
    shift is defined, and there is no `vyre.trap`: a failed check is a
    `vyre.fault`. The program's internal attribute
    `vyre.faults` lists their places.
  }];
}

def ExpandSubgroupsPass : Vyre_Pass<"expand-subgroups"> {
  let summary = "Reduce subgroup ops to what a GPU has";
  let description = [{
    Afterwards there are only ballots, shuffles of `i32` and, with `redux`,
    reductions of `i32`.
  }];
  let options = [Option<"redux", "redux", "bool", "false",
                        "The chip reduces in one instruction (sm_80 on)">];
}

def ExpandGridBarriersPass : Vyre_Pass<"expand-grid-barriers"> {
  let summary = "Build grid barriers from atomics";
  let description = [{
    Between two workgroup barriers, each workgroup's leader arrives on a counter
    with a release and polls it with an acquire. That ends only if the whole
    grid is resident, so the kernel must be launched cooperatively. Those who
    wait for tasks, as for a narrowed loop, pause ever longer between polls.
  }];
}

def SerializeItemsPass : Vyre_Pass<"serialize-items"> {
  let summary = "Run items one after another, for the checker";
  let description = [{
    Afterwards a work-level program is `distributed` for one thread. Its
    parallel ops have become loops that announce each item with `vyre.watch`.
  }];
}

def WatchAccessesPass : Vyre_Pass<"watch-accesses"> {
  let summary = "Tell the checker of each access that could race";
  let description = [{
    A `vyre.watch` follows each load, store and atomic on a global buffer that
    the program may write.
  }];
}

//===----------------------------------------------------------------------===//
// Optimisations
//===----------------------------------------------------------------------===//

def RemoveBoundsChecksPass : Vyre_Pass<"remove-bounds-checks"> {
  let summary = "Mark accesses that are provably in bounds";
  let description = [{
    Reasons from the bounds of loops and parallel ops, enclosing conditions,
    requirements that the runtime checks, minima and masks.
  }];
}

def RaiseRowsPass : Vyre_Pass<"raise-rows"> {
  let summary = "Turn loops over rows into folds and expands";
  let description = [{
    A row is an `scf.for` in a `vyre.forall`, perhaps under branches, whose bounds
    come from memory. It becomes a `vyre.fold` if it writes nothing and combines
    each carried value by one kind; floats keep their order unless the additions
    have `reassoc`. It becomes a `vyre.expand` if it carries nothing, ends the
    item, and its rounds may run in any order; on the CPU, only if it reduces or
    follows an index. A remark says why any other row stays serial. An element
    that each round loads and stores is carried instead. On a GPU, a loop that
    folds consecutive elements is a row too, whatever its bounds; and where a row
    updates a dense row of results, each column of that becomes an item.

    A `vyre.expand` whose only writes are reductions into elements that its item
    chooses becomes a `vyre.fold`, which updates each of those once.
  }];
}

def ScheduleRowsPass : Vyre_Pass<"schedule-rows"> {
  let summary = "Turn folds into loops, and unroll the loops over rows, for the CPU";
  let description = [{
    A row that writes nothing takes four elements at a time, and its last ones
    without a branch. An index that grows evenly with a loop's counter is checked
    once for the loop, and one that does with the item once for the op; where that
    fails, the original code runs, and faults. Long buffers that a row points into
    are prefetched. Items that are divided into a row and a column become two
    loops over tiles.

    In a `vyre.forall` with loops, branches or atomics, which keep a processor from
    running ahead, an access whose index comes from memory gets a `vyre.prefetch`,
    unless the body has one already. `--vyre-schedule-cpu` cuts the body there.
  }];
  let options = [
    Option<"unroll", "unroll", "bool", "true", "Unroll rows">,
    Option<"hoist", "hoist", "bool", "true", "Hoist bounds checks">,
    Option<"prefetch", "prefetch", "bool", "true", "Prefetch in rows and in items">];
}

def NarrowLoopsPass : Vyre_Pass<"narrow-loops"> {
  let summary = "Run the small rounds of a fixpoint on one workgroup";
  let description = [{
    While the rounds of an innermost `vyre.fixpoint` are small, a copy of it
    runs as a single task, with the barriers and atomic scopes of a workgroup,
    and then shares its carried values. A round's size is the fixpoint's `work`,
    or else its number of items.
  }];
  let options = [Option<"limit", "limit", "unsigned", "2048",
                        "The size of the largest round that is small">];
}

def SplitGiantRowsPass : Vyre_Pass<"split-giant-rows"> {
  let summary = "Leave the longest rows of an expand to the whole grid";
  let description = [{
    A balanced `vyre.expand` sets giant rows aside, and a second one with the
    `group` schedule visits them. That takes a grid barrier, so it is done only
    in a `vyre.fixpoint`, which has some already.
  }];
  let options = [Option<"length", "length", "unsigned", "8192",
                        "The length from which a row is giant">];
}

def RemoveBarriersPass : Vyre_Pass<"remove-barriers"> {
  let summary = "Remove barriers that order nothing";
  let description = [{
    A barrier goes if no buffer is touched on both sides of it, up to the next
    barriers, with a write on one side and not by the leader on both. Barriers
    near a fence, an acquire or a release stay. Inner loops are served first.
  }];
}

def MergeBarriersPass : Vyre_Pass<"merge-barriers"> {
  let summary = "Spare the grid barrier that follows the reading of counters";
  let description = [{
    In a loop, a grid barrier that only keeps writes from overtaking loads of
    fixed elements becomes a workgroup's. The barrier before it copies those
    elements once all have arrived, and the loads read the copies. If the leader
    then resets them, that barrier does it, and spares the next one too. This runs
    on a program that is scheduled for a GPU and has its checks.
  }];
}

def PrivatizeReductionsPass : Vyre_Pass<"privatize-reductions"> {
  let summary = "Accumulate reductions privately";
  let description = [{
    Where all items of a parallel op reduce into one element, each invocation
    accumulates on its own, and a workgroup makes one atomic at the end.
  }];
  let options = [Vyre_TargetOption];
}

def PrivatizeBitsetsPass : Vyre_Pass<"privatize-bitsets"> {
  let summary = "Give each thread a copy of a bitset, for the CPU";
  let description = [{
    A thread that sets many bits of one bitset in a `vyre.expand` turns to a
    copy of its own, which it merges at the end. That saves the atomics, and
    keeps the cache lines from moving between cores.
  }];
}

def GatherPushesPass : Vyre_Pass<"gather-pushes"> {
  let summary = "Gather a workgroup's pushes";
  let description = [{
    Where all items of a parallel op push to one queue, a workgroup gathers the
    values in its own memory, and takes their slots with one atomic. A task that
    has a queue to itself only counts in its own memory. On the CPU, the threads
    of a repeated `vyre.expand` place their values in their own order, so that
    each gets back those that are in its cache.
  }];
  let options = [Vyre_TargetOption];
}

def DeferBranchesPass : Vyre_Pass<"defer-branches"> {
  let summary = "Turn branches on a bitset into appends, for the CPU";
  let description = [{
    A branch on a bit is hard to predict. Where one ends the body of a
    `vyre.expand`, the elements that would take it are appended to a private
    list without branching, and a loop of its own visits those.
  }];
  let options = [Option<"prefetch", "prefetch", "bool", "true",
                        "Prefetch what the listed elements access">];
}

def DemoteAtomicsPass : Vyre_Pass<"demote-atomics"> {
  let summary = "Make atomics of workgroup scope plain, for the CPU";
  let description = [{
    On the CPU, a workgroup of a distributed program is one thread.
  }];
}

def TestBeforeAtomicPass : Vyre_Pass<"test-before-atomic"> {
  let summary = "Skip atomics that would change nothing";
  let description = [{
    A relaxed `and`, `or`, minimum or maximum on global memory first reads the
    element, and is skipped if it would leave that value as it is.
  }];
}

def MarkInvariantPass : Vyre_Pass<"mark-invariant"> {
  let summary = "Mark loads from buffers that the launch never writes";
  let description = [{
    Such loads may be hoisted over barriers and use a GPU's read-only cache.
    The runtime makes this sound by refusing a written argument that overlaps
    another.
  }];
}

#endif // VYRE_TRANSFORMS_PASSES_TD
