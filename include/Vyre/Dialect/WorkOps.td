//===- WorkOps.td - The parallel ops of the work level -----*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_WORKOPS_TD
#define VYRE_DIALECT_WORKOPS_TD

include "Vyre/Dialect/VyreBase.td"
include "Vyre/Dialect/VyreInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/LoopLikeInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// These do not show their bounds, which upstream would read as signed.
defvar Vyre_LoopLike = DeclareOpInterfaceMethods<LoopLikeOpInterface, ["moveOutOfLoop"]>;
defvar Vyre_LoopLikeMethods = [{
  ::llvm::SmallVector<::mlir::Region *> $cppClass::getLoopRegions() {
    return ::llvm::to_vector(::llvm::make_pointer_range(getOperation()->getRegions()));
  }
  void $cppClass::moveOutOfLoop(::mlir::Operation *op) {
    if (!::vyre::detail::mayDivideByZero(op))
      op->moveBefore(getOperation());
  }
}];

class Vyre_ParallelOp<string mnemonic, list<Trait> traits = []>
    : Vyre_RangedOp<mnemonic, traits # [
    RecursiveMemoryEffects, Vyre_ParallelOpInterface, Vyre_LoopLike]> {
  let extraClassDefinition = !strconcat(Vyre_RangedMethods, Vyre_LoopLikeMethods);
  dag items = (ins I32:$begin, I32:$end);
  dag maskedItems = (ins I32:$begin, I32:$end,
                         Arg<Optional<Vyre_WordBuffer>, "", [MemRead]>:$mask);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def Vyre_ForallOp : Vyre_ParallelOp<"forall"> {
  let summary = "runs a body for each item";
  let description = [{
    The items are the unsigned numbers from `begin` up to, but without, `end`;
    there are none if `end` is not above `begin`. With `in %mask`, only those
    whose bit is set in that bitset count, and the body must not write it. Bits
    past its end are clear.

    Items are unordered and must never wait for one another. They see what was
    written before the op, and what they write is seen after it. Two items that
    touch one element, one of them writing, must both use atomics or the
    queue, bitset and reduce ops. All this holds for the other parallel ops too.
    None of them may stand in an item of another.

    ```mlir
    vyre.forall %node = %zero to %nodes in %frontier : !vyre.buffer<i32, read> {
      vyre.store %level, %depths[%node] : !vyre.buffer<i32, write>
    }
    ```
  }];
  let arguments = maskedItems;
  let regions = (region SizedRegion<1>:$bodyRegion);
}

def Vyre_ExpandOp : Vyre_ParallelOp<"expand"> {
  let summary = "runs a body for each element of each item's range";
  let description = [{
    The first region runs once for each item, and ends with the item's range.
    The body then runs for each element of that range, with the values that the
    range carries. All elements of all items are unordered.

    The schedule changes the speed, never the result:

    | schedule | on a GPU | on the CPU |
    |---|---|---|
    | `balanced` (default) | by length: short rows share a subgroup, longer ones get a subgroup or a workgroup, and in a loop giant ones get the grid | a thread takes a row; in a loop, giant rows are shared |
    | `thread` | an invocation takes a row | a thread takes a row |
    | `team` | 32 lanes stride over a row | a thread takes a row |
    | `group` | the whole group strides over each row | the same |

    With `group`, for a few long rows, the first region must not write.

    ```mlir
    vyre.expand %slot = %head to %tail schedule(team) {
      %node = vyre.load %queue[%slot] : !vyre.buffer<i32, read>
      %next = arith.addi %node, %one : i32
      %begin = vyre.load %offsets[%node] : !vyre.buffer<i32, read>
      %end = vyre.load %offsets[%next] : !vyre.buffer<i32, read>
      vyre.range %begin to %end carry(%node : i32)
    } do (%edge: i32, %source: i32) {
      vyre.store %source, %sources[%edge] : !vyre.buffer<i32, write>
    }
    ```
  }];
  let arguments = !con(maskedItems, (ins DefaultValuedAttr<Vyre_ScheduleAttr,
      "::vyre::Schedule::Balanced">:$schedule));
  let regions = (region SizedRegion<1>:$rangeRegion, SizedRegion<1>:$bodyRegion);
  let extraClassDeclaration = "RangeOp getRange();";
}

def Vyre_FindOp : Vyre_ParallelOp<"find"> {
  let summary = "runs a body for one matching element of each item's range";
  let description = [{
    The first region gives each item's range, as in `vyre.expand`. If the
    predicate holds for any element of the range, the body runs once, for one
    such element; which one is unspecified. The predicate must not write, since
    it may be tried on any elements of the range, in any order.

    ```mlir
    vyre.find %node = %zero to %nodes {
      %next = arith.addi %node, %one : i32
      %begin = vyre.load %offsets[%node] : !vyre.buffer<i32, read>
      %end = vyre.load %offsets[%next] : !vyre.buffer<i32, read>
      vyre.range %begin to %end carry(%node : i32)
    } where (%edge: i32, %child: i32) {
      %source = vyre.load %sources[%edge] : !vyre.buffer<i32, read>
      %hit = vyre.bitset.test %frontier[%source] : !vyre.buffer<i32, read>
      vyre.yield %hit : i1
    } do (%edge: i32, %child: i32) {
      vyre.store %level, %depths[%child] : !vyre.buffer<i32, write>
    }
    ```
  }];
  let arguments = maskedItems;
  let regions = (region SizedRegion<1>:$rangeRegion,
                        SizedRegion<1>:$predicateRegion,
                        SizedRegion<1>:$bodyRegion);
  let extraClassDeclaration = "RangeOp getRange();";
}

def Vyre_RangeOp : Vyre_Op<"range", [
    Pure, Terminator,
    ParentOneOf<["ExpandOp", "FindOp", "FoldOp", "BucketsOp", "IntersectOp"]>]> {
  let summary = "gives an item's elements";
  let description = [{
    The unsigned numbers from `begin` up to, but without, `end`; there are none
    if `end` is not above `begin`. The carried values become the further
    arguments of the op's other regions.

    ```mlir
    vyre.range %begin to %end carry(%node : i32)
    ```
  }];
  let arguments = (ins I32:$begin, I32:$end, Variadic<Vyre_ScalarOrVector>:$carried);
  let assemblyFormat = [{
    $begin `to` $end (`carry` `(` $carried^ `:` type($carried) `)`)? attr-dict
  }];
}

def Vyre_ScanOp : Vyre_ParallelOp<"scan"> {
  let summary = "gives each item the sum of the values before it";
  let description = [{
    The first region yields an item's value, an `i32` or `i64`. It must not
    write, since it may run twice. The body gets the item, the sum of the values
    of all lower items, and the item's value. It may overwrite what its own
    item's first region read, so a scan can work in place. The result is the sum
    of all values. Sums wrap.

    ```mlir
    %edges = vyre.scan %node = %zero to %nodes -> i32 {
      %degree = vyre.load %degrees[%node] : !vyre.buffer<i32, read>
      vyre.yield %degree : i32
    } do (%item: i32, %before: i32, %value: i32) {
      vyre.store %before, %offsets[%item] : !vyre.buffer<i32, write>
    }
    ```
  }];
  let arguments = items;
  let results = (outs AnyTypeOf<[I32, I64]>:$total);
  let regions = (region SizedRegion<1>:$valueRegion, SizedRegion<1>:$bodyRegion);
}

def Vyre_TasksOp : Vyre_ParallelOp<"tasks"> {
  let summary = "runs independent jobs, each on one workgroup";
  let description = [{
    A task is to its workgroup what a work-level program is to the grid: one
    sequential thread, which may hold `vyre.fixpoint`, `vyre.scratch` and every
    parallel op but this one. Its barriers are the cheap ones of a workgroup.
    Tasks are unordered, and share memory only as the items of `vyre.forall` do.

    ```mlir
    vyre.tasks %query = %zero to %queries {
      %seen = vyre.scratch "seen" %words : i32 -> !vyre.buffer<i32, read_write>
      vyre.bitset.set %seen[%query] : !vyre.buffer<i32, read_write>
    }
    ```
  }];
  let arguments = items;
  let regions = (region SizedRegion<1>:$bodyRegion);
}

def Vyre_FixpointOp : Vyre_NamedOp<"fixpoint", [RecursiveMemoryEffects, Vyre_LoopLike,
    DeclareOpInterfaceMethods<RegionBranchOpInterface,
                              ["getEntrySuccessorOperands"]>]> {
  let summary = "repeats its body on the device";
  let description = [{
    Runs the body, and again for as long as its `vyre.repeat` says so, all in
    one launch. It carries scalars, vectors and buffers from round to round, and
    gives their last values.

    While rounds are small, one workgroup runs them alone. The compiler takes
    the number of items as a round's size. `work(%x)` names a carried `i32` that
    is a better estimate, such as the number of edges; it changes only the speed.

    ```mlir
    %last = vyre.fixpoint (%n = %one) : i32 work(%n) {
      %twice = arith.addi %n, %n : i32
      %more = arith.cmpi ult, %twice, %nodes : i32
      vyre.repeat %more, %twice : i32
    }
    ```
  }];
  let arguments = (ins Variadic<AnyTypeOf<[Vyre_ScalarOrVector, Vyre_Buffer]>>:$inits,
                       OptionalAttr<I32Attr>:$work);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    RepeatOp getRepeat();
    ::mlir::Block::BlockArgListType getRegionIterArgs() {
      return getBodyRegion().getArguments();
    }
  }];
  let extraClassDefinition = !strconcat(Vyre_NamedMethods, Vyre_LoopLikeMethods);
}

def Vyre_RepeatOp : Vyre_Op<"repeat", [Pure, Terminator, HasParent<"FixpointOp">,
    DeclareOpInterfaceMethods<RegionBranchTerminatorOpInterface>]> {
  let summary = "ends a round of a fixpoint";
  let description = [{
    The values go to the next round if the condition holds, and are the results
    of the `vyre.fixpoint` otherwise.

    ```mlir
    vyre.repeat %more, %twice : i32
    ```
  }];
  let arguments = (ins I1:$condition, Variadic<AnyType>:$values);
  let assemblyFormat = "$condition (`,` $values^ `:` type($values))? attr-dict";
}

#endif // VYRE_DIALECT_WORKOPS_TD
