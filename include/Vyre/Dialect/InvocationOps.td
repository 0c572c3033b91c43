//===- InvocationOps.td - Ids, barriers, subgroups ---------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_INVOCATIONOPS_TD
#define VYRE_DIALECT_INVOCATIONOPS_TD

include "Vyre/Dialect/VyreBase.td"
include "Vyre/Dialect/VyreInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Vyre_AxisOp<string mnemonic, string what, list<Trait> traits = [Vyre_CoreOnly]>
    : Vyre_RangedOp<mnemonic, traits # [Pure]> {
  let summary = what;
  let description = [{
    With an axis, the value along it. Without one, the value over all three,
    with x running fastest. A launch has fewer than 2^32 invocations.

    ```mlir
    %value = vyre.}] # mnemonic # [{ x
    ```
  }];
  let arguments = (ins OptionalAttr<Vyre_AxisAttr>:$axis);
  let results = (outs I32:$result);
  let builders = [OpBuilder<(ins CArg<"std::optional<Axis>", "std::nullopt">:$axis), [{
    build($_builder, $_state,
          axis ? AxisAttr::get($_builder.getContext(), *axis) : AxisAttr());
  }]>];
  let assemblyFormat = "`` custom<Axis>($axis) attr-dict";
}

def Vyre_LocalIdOp
    : Vyre_AxisOp<"local_id", "the invocation's number in its workgroup">;
def Vyre_WorkgroupIdOp
    : Vyre_AxisOp<"workgroup_id", "the workgroup's number in the grid">;
def Vyre_GlobalIdOp
    : Vyre_AxisOp<"global_id", "workgroup_id * workgroup_size + local_id">;
def Vyre_WorkgroupSizeOp
    : Vyre_AxisOp<"workgroup_size", "invocations in a workgroup"> {
  let hasFolder = 1;
}
def Vyre_GridSizeOp : Vyre_AxisOp<"grid_size", "workgroups in the grid">;
def Vyre_GlobalSizeOp : Vyre_AxisOp<"global_size", "invocations in the grid">;

class Vyre_LaneOp<string mnemonic, string what>
    : Vyre_RangedOp<mnemonic, [Pure, Vyre_CoreOnly]> {
  let summary = what;
  let description = [{
    A subgroup is 32 invocations of a workgroup with consecutive local ids, a
    GPU's warp. The last one has fewer lanes if the workgroup's size is no
    multiple of 32.

    ```mlir
    %value = vyre.}] # mnemonic # [{

    ```
  }];
  let results = (outs I32:$result);
  let assemblyFormat = "attr-dict";
}

def Vyre_LaneIdOp
    : Vyre_LaneOp<"lane_id", "the invocation's number in its subgroup">;
def Vyre_SubgroupIdOp
    : Vyre_LaneOp<"subgroup_id", "the subgroup's number in its workgroup">;
def Vyre_SubgroupSizeOp
    : Vyre_LaneOp<"subgroup_size", "lanes in this subgroup"> {
  let hasFolder = 1;
}

def Vyre_IsLeaderOp : Vyre_NamedOp<"is_leader", [Pure, Vyre_CoreOnly]> {
  let summary = "whether this is the first invocation of a group";
  let description = [{
    True where `local_id`, or for the grid `global_id`, is 0. Passes know that
    accesses under this condition come from one invocation.

    ```mlir
    %first = vyre.is_leader workgroup
    ```
  }];
  let arguments = (ins Vyre_GroupAttr:$group);
  let results = (outs I1:$result);
  let assemblyFormat = "`` $group attr-dict";
}

def Vyre_BarrierOp : Vyre_Op<"barrier", [
    Vyre_CoreOnly, MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "waits for the workgroup or the grid";
  let description = [{
    No invocation of the group goes on until all have arrived, and whatever any
    of them did before happens before whatever any does after. All of them must
    reach the same op equally often, which `--vyre-verify-uniformity` proves.

    A program with a grid barrier is launched cooperatively, so its whole grid
    must be resident, unless it was compiled with the split lowering.

    ```mlir
    vyre.barrier grid
    ```
  }];
  let arguments = (ins Vyre_GroupAttr:$group);
  let assemblyFormat = "`` $group attr-dict";
}

// The effects keep these ops from being moved into or out of control flow,
// which would change who takes part.
class Vyre_SubgroupOp<string mnemonic, list<Trait> traits = []>
    : Vyre_Op<"subgroup." # mnemonic, traits # [
        Vyre_CoreOnly, Vyre_SubgroupWide, MemoryEffects<[MemRead, MemWrite]>]>;

def Vyre_SubgroupBarrierOp : Vyre_SubgroupOp<"barrier"> {
  let summary = "waits for the subgroup";
  let description = [{
    Whatever any lane did before happens before whatever any does after, as with
    CUDA's `__syncwarp()`. All lanes of the subgroup must reach a subgroup op
    together. Only this one orders memory.

    ```mlir
    vyre.subgroup.barrier
    ```
  }];
  let assemblyFormat = "attr-dict";
}

def Vyre_BallotOp : Vyre_SubgroupOp<"ballot"> {
  let summary = "gathers one bit from each lane";
  let description = [{
    Bit `i` of the result is the predicate of lane `i`, and 0 if there is no
    such lane.

    ```mlir
    %hits = vyre.subgroup.ballot %hit
    ```
  }];
  let arguments = (ins I1:$predicate);
  let results = (outs I32:$result);
  let assemblyFormat = "$predicate attr-dict";
}

def Vyre_ShuffleOp : Vyre_SubgroupOp<"shuffle", [
    AllTypesMatch<["value", "result"]>]> {
  let summary = "takes a value from another lane";
  let description = [{
    With `n` being `lane` modulo 32, the source is lane `n` (`index`), `n` lanes
    below this one (`up`), `n` above (`down`), or this lane's number with the
    bits of `n` flipped (`xor`). If there is no such lane, `index` takes the
    last one, and the others give this lane's own value.

    ```mlir
    %first = vyre.subgroup.shuffle index %value, %zero : i32
    ```
  }];
  let arguments = (ins Vyre_ShuffleAttr:$kind, Vyre_ScalarOrVector:$value, I32:$lane);
  let results = (outs Vyre_ScalarOrVector:$result);
  let assemblyFormat = "`` $kind $value `,` $lane attr-dict `:` type($value)";
}

class Vyre_SubgroupCombineOp<string mnemonic>
    : Vyre_SubgroupOp<mnemonic, [AllTypesMatch<["value", "result"]>]> {
  let arguments = (ins Vyre_CombinerAttr:$kind, Vyre_ScalarOrVector:$value);
  let results = (outs Vyre_ScalarOrVector:$result);
  let assemblyFormat = "`` $kind $value attr-dict `:` type($value)";
  let hasVerifier = 1;
}

def Vyre_SubgroupReduceOp : Vyre_SubgroupCombineOp<"reduce"> {
  let summary = "combines the values of all lanes";
  let description = [{
    Every lane gets the result. The kinds are those of `vyre.atomic.rmw` without
    `exchange`. Floats are added in an unspecified order.

    ```mlir
    %sum = vyre.subgroup.reduce add %value : i32
    ```
  }];
}

def Vyre_SubgroupScanOp : Vyre_SubgroupCombineOp<"scan"> {
  let summary = "combines the values of this lane and those below it";
  let description = [{
    An inclusive scan, with the kinds of `vyre.subgroup.reduce`.

    ```mlir
    %end = vyre.subgroup.scan add %degree : i32
    ```
  }];
}

#endif // VYRE_DIALECT_INVOCATIONOPS_TD
