//===- CompositeOps.td - Folds, sorts, buckets, joins ------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_COMPOSITEOPS_TD
#define VYRE_DIALECT_COMPOSITEOPS_TD

include "Vyre/Dialect/WorkOps.td"

def Vyre_FoldOp : Vyre_ParallelOp<"fold"> {
  let summary = "combines the elements of each item's range";
  let description = [{
    The op has a result for each kind that it names; the kinds are those of
    `vyre.reduce`, and `and`, `or` and `xor` for an `i1`. The first region gives an item's range, whose leading carried
    values are what the results start from. `of` yields an element's value for
    each result. It must not write, since it may run more than once. The body
    runs once for each item, with the results and the other carried values, even
    if the range is empty.

    Values are combined in any order and grouping. With `ordered`, floats are
    added one after another from the first element on, as a loop would.

    An `until` region may stand before the body, with the same arguments, and
    must not write. Once it yields true for the results of some elements, the op
    may leave out any of the others.

    ```mlir
    vyre.fold add %node = %zero to %nodes {
      %next = arith.addi %node, %one : i32
      %begin = vyre.load %offsets[%node] : !vyre.buffer<i32, read>
      %end = vyre.load %offsets[%next] : !vyre.buffer<i32, read>
      vyre.range %begin to %end carry(%zero, %node : i32, i32)
    } of (%edge: i32, %row: i32) {
      %weight = vyre.load %weights[%edge] : !vyre.buffer<i32, read>
      vyre.yield %weight : i32
    } do (%sum: i32, %row: i32) {
      vyre.store %sum, %sums[%row] : !vyre.buffer<i32, write>
    }
    ```
  }];
  let arguments = !con(maskedItems, (ins
      TypedArrayAttrBase<Vyre_CombinerAttr, "kinds">:$kinds, UnitAttr:$ordered));
  let regions = (region SizedRegion<1>:$rangeRegion, SizedRegion<1>:$valueRegion,
                        MaxSizedRegion<1>:$untilRegion, SizedRegion<1>:$bodyRegion);
  let extraClassDeclaration = [{
    RangeOp getRange();
    Combiner getKind(unsigned result);
  }];
}

def Vyre_SortOp : Vyre_ParallelOp<"sort", [AttrSizedOperandSegments]> {
  let summary = "gives each item its place in the order of keys";
  let description = [{
    The first region yields an item's key, an unsigned `i32`, and up to seven
    scalars that travel with it. The body gets the item's place, counted from 0,
    its key and those scalars. The sort is stable: items with one key keep their
    order. The first region may run more than once, so it must not write, and the
    body must not write what it reads.

    With `below`, items whose key is not below that bound are left out, and a
    small bound saves time. `into` then groups by key: it writes one offset more
    than the bound, so that the places of key `k` are those from offset `k` up to
    offset `k + 1`. The regions must not touch those. The result is the number of
    places.

    The op needs scratch memory for its items. If the runtime cannot compute
    their number before the launch, `capacity` gives one that it can. More items
    than that are a fault, and so are too few offsets.

    ```mlir
    %edges = vyre.sort %edge = %zero to %n below %nodes into %starts : !vyre.buffer<i32, write> {
      %target = vyre.load %targets[%edge] : !vyre.buffer<i32, read>
      vyre.yield %target, %edge : i32, i32
    } do (%place: i32, %key: i32, %entering: i32) {
      vyre.store %entering, %order[%place] : !vyre.buffer<i32, write>
    }
    ```
  }];
  let arguments = !con(items, (ins Optional<I32>:$capacity, Optional<I32>:$bound,
      Arg<Optional<Vyre_WordBuffer>, "", [MemWrite]>:$offsets));
  let results = (outs I32:$count);
  let regions = (region SizedRegion<1>:$keyRegion, SizedRegion<1>:$bodyRegion);
  let hasCanonicalizeMethod = 0;
}

def Vyre_PartitionOp : Vyre_ParallelOp<"partition"> {
  let summary = "one pass of a sort (internal)";
  let description = [{
    A `vyre.sort` of the items whose key is at most `last`, by the digit
    `(key >> shift) & digit_mask`, which is below `digits`. The runtime can compute
    `room`, the counters that all threads may take. `offsets` is written unless it
    is empty. This op exists only between passes, and may change in any release.

    ```mlir
    %kept = vyre.partition %zero to %n by %zero, %mask, %digits, %last room %zero {
    ^bb0(%item: i32):
      vyre.yield %item : i32
    } do {
    ^bb0(%place: i32, %key: i32):
      vyre.yield
    }
    ```
  }];
  let arguments = !con(items, (ins I32:$shift, I32:$digit_mask, I32:$digits, I32:$last,
      I32:$room, Arg<Optional<Vyre_WordBuffer>, "", [MemWrite]>:$offsets));
  let results = (outs I32:$count);
  let regions = (region SizedRegion<1>:$keyRegion, SizedRegion<1>:$bodyRegion);
  let assemblyFormat = [{
    $begin `to` $end `by` $shift `,` $digit_mask `,` $digits `,` $last `room` $room
    (`into` $offsets^ `:` qualified(type($offsets)))? $keyRegion `do` $bodyRegion attr-dict
  }];
  let hasCustomAssemblyFormat = 0;
  let hasCanonicalizeMethod = 0;
}

def Vyre_BucketsOp : Vyre_ParallelOp<"buckets"> {
  let summary = "expands the items of a worklist, lowest priority first";
  let description = [{
    An item is waiting, with an unsigned priority, or it is not. The first region
    yields each item's priority at the start, or -1 for one that is not waiting.

    In each round, all items of the lowest priority stop waiting. `take` runs for
    each, with that priority, and gives its range. After all of those, the body
    runs for each element, as in `vyre.expand`, and may make items wait by
    `vyre.put`. The op ends when none does. A round sees all that the earlier
    ones wrote.

    The op takes memory for `end` items, however often they are put, so the
    runtime must be able to compute `end` before the launch.

    ```mlir
    vyre.buckets %node = %zero to %nodes {
      %first = vyre.load %distances[%node] : !vyre.buffer<i32, read_write>
      vyre.yield %first : i32
    } take (%near: i32, %distance: i32) {
      %next = arith.addi %near, %one : i32
      %begin = vyre.load %offsets[%near] : !vyre.buffer<i32, read>
      %end = vyre.load %offsets[%next] : !vyre.buffer<i32, read>
      vyre.range %begin to %end carry(%distance : i32)
    } do (%edge: i32, %start: i32) {
      %target = vyre.load %targets[%edge] : !vyre.buffer<i32, read>
      %weight = vyre.load %weights[%edge] : !vyre.buffer<i32, read>
      %new = arith.addi %start, %weight : i32
      %old = vyre.atomic.rmw minu %new, %distances[%target] relaxed device : !vyre.buffer<i32, read_write>
      %nearer = arith.cmpi ult, %new, %old : i32
      scf.if %nearer {
        vyre.put %target at %new
      }
    }
    ```
  }];
  let arguments = items;
  let regions = (region SizedRegion<1>:$priorityRegion, SizedRegion<1>:$rangeRegion,
                        SizedRegion<1>:$bodyRegion);
}

def Vyre_PutOp : Vyre_Op<"put", [MemoryEffects<[MemWrite]>]> {
  let summary = "makes an item of `vyre.buckets` wait";
  let description = [{
    It stands in the body of that op. An item that is waiting already keeps the
    lower of its two priorities, so it is taken once. A priority below that of
    the present round counts as that, and -1 does nothing. A number that is none
    of the op's items is a fault.

    ```mlir
    vyre.put %target at %bucket
    ```
  }];
  let arguments = (ins I32:$item, I32:$priority);
  let assemblyFormat = "$item `at` $priority attr-dict";
  let hasVerifier = 1;
}

def Vyre_IntersectOp : Vyre_ParallelOp<"intersect"> {
  let summary = "runs a body for each key that two rows have in common";
  let description = [{
    A row is a range of places in a buffer of keys, and is cut off where that
    ends. Its keys must ascend, as unsigned numbers and without repeats; otherwise
    it is unspecified which places are paired. The op must not write the keys.

    The first region gives the range of an item's partners. Its two leading
    carried values bound the item's own row, in the first buffer. `with` gives a
    partner's row, in the second. The body runs for each key that is in both, with
    its two places and what `with` carries. All of those runs are unordered.

    Rows are merged or searched, as their lengths suggest. `below` changes only
    the speed: if the runtime can compute that bound before the launch, a thread
    of the CPU may mark the keys below it, once for all of an item's partners.

    ```mlir
    vyre.intersect %node = %zero to %nodes of %targets, %targets below %nodes
        : !vyre.buffer<i32, read>, !vyre.buffer<i32, read> {
      %next = arith.addi %node, %one : i32
      %begin = vyre.load %offsets[%node] : !vyre.buffer<i32, read>
      %end = vyre.load %offsets[%next] : !vyre.buffer<i32, read>
      vyre.range %begin to %end carry(%begin, %end : i32, i32)
    } with (%edge: i32) {
      %other = vyre.load %targets[%edge] : !vyre.buffer<i32, read>
      %next = arith.addi %other, %one : i32
      %begin = vyre.load %offsets[%other] : !vyre.buffer<i32, read>
      %end = vyre.load %offsets[%next] : !vyre.buffer<i32, read>
      vyre.range %begin to %end
    } do (%own_place: i32, %other_place: i32) {
      vyre.reduce add %one into %triangles[%zero] : !vyre.buffer<i32, read_write>
    }
    ```
  }];
  let arguments = !con(items, (ins Arg<Vyre_WordBuffer, "", [MemRead]>:$own_keys,
      Arg<Vyre_WordBuffer, "", [MemRead]>:$other_keys, Optional<I32>:$bound));
  let regions = (region SizedRegion<1>:$rangeRegion, SizedRegion<1>:$partnerRegion,
                        SizedRegion<1>:$bodyRegion);
}

#endif // VYRE_DIALECT_COMPOSITEOPS_TD
