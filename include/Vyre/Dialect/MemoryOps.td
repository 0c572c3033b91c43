//===- MemoryOps.td - Buffers and atomics ------------------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_MEMORYOPS_TD
#define VYRE_DIALECT_MEMORYOPS_TD

include "Vyre/Dialect/VyreBase.td"
include "Vyre/Dialect/VyreInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"

class Vyre_AccessOp<string mnemonic, list<Trait> traits = []>
    : Vyre_Op<mnemonic, traits # [Vyre_AccessOpInterface]> {
  string elementFormat = "$buffer `[` $index `]`";
  string tailFormat =
      "(`in_bounds` $in_bounds^)? attr-dict `:` qualified(type($buffer))";
  let hasVerifier = 1;
}

def Vyre_LoadOp : Vyre_AccessOp<"load", [Vyre_ElementOf<"buffer", "result">]> {
  let summary = "reads an element";
  let description = [{
    An index that is not below the length is a fault, and gives 0. `in_bounds`
    promises that this cannot happen and removes the check, on this op as on
    every access. An unused load may be deleted along with its fault.

    `invariant` promises that nothing writes the element during the launch, so
    that a GPU may use its read-only cache. A pass adds it where it can.

    ```mlir
    %target = vyre.load %targets[%edge] : !vyre.buffer<i32, read>
    %begin = vyre.load %offsets[%node] in_bounds : !vyre.buffer<i32, read>
    ```
  }];
  let arguments = (ins Arg<Vyre_Buffer, "", [MemRead]>:$buffer, I32:$index,
                       UnitAttr:$in_bounds, UnitAttr:$invariant);
  let results = (outs Vyre_Scalar:$result);
  let assemblyFormat = elementFormat # "(`invariant` $invariant^)?" # tailFormat;
}

def Vyre_StoreOp : Vyre_AccessOp<"store", [Vyre_ElementOf<"buffer", "value">]> {
  let summary = "writes an element";
  let description = [{
    An index that is not below the length is a fault, and writes nothing. A
    store races with any access to the element by another invocation or item
    that no barrier, or release and acquire, orders with it.

    ```mlir
    vyre.store %level, %depths[%node] : !vyre.buffer<i32, write>
    ```
  }];
  let arguments = (ins Vyre_Scalar:$value,
                       Arg<Vyre_Buffer, "", [MemWrite]>:$buffer, I32:$index,
                       UnitAttr:$in_bounds);
  let assemblyFormat = "$value `,`" # elementFormat # tailFormat;
}

def Vyre_LengthOp : Vyre_RangedOp<"length", [Pure]> {
  let summary = "the number of elements";
  let description = [{
    ```mlir
    %n = vyre.length %depths : !vyre.buffer<i32, write>
    ```
  }];
  let arguments = (ins Vyre_Buffer:$buffer);
  let results = (outs I32:$result);
  let assemblyFormat = "$buffer attr-dict `:` qualified(type($buffer))";
  let hasFolder = 1;
}

def Vyre_SliceOp : Vyre_NamedOp<"slice", [Pure, ViewLikeOpInterface]> {
  let summary = "a part of a buffer";
  let description = [{
    The `length` elements from `offset` on, cut off where the buffer ends, so a
    slice never reaches outside its source. The result has a dynamic length,
    and may give up an access that the source has.

    ```mlir
    %row = vyre.slice %bits[%first, %words] : !vyre.buffer<i32, read_write> -> !vyre.buffer<i32, read>
    ```
  }];
  let arguments = (ins Vyre_Buffer:$source, I32:$offset, I32:$length);
  let results = (outs Vyre_Buffer:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$source, "::mlir::Value":$offset,
                                 "::mlir::Value":$length)>];
  let assemblyFormat = [{
    $source `[` $offset `,` $length `]` attr-dict
    `:` qualified(type($source)) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
  let hasFolder = 1;
  let extraClassDeclaration = "::mlir::Value getViewSource() { return getSource(); }";
}

def Vyre_AllocOp : Vyre_NamedOp<"alloc"> {
  let summary = "workgroup or private memory";
  let description = [{
    An uninitialised buffer of static length: one for each workgroup, or one for
    each invocation or item. Running the op again gives the same memory. A
    program may have 48 KiB of workgroup memory and 64 KiB of private memory.

    ```mlir
    %tile = vyre.alloc : !vyre.buffer<256 x i32, read_write, workgroup>
    ```
  }];
  let results = (outs Res<Vyre_Buffer, "", [MemAlloc]>:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def Vyre_PrefetchOp : Vyre_Op<"prefetch", [MemoryEffects<[MemWrite]>]> {
  let summary = "hints that an element will be needed";
  let description = [{
    Has no effect on the result, and any index is allowed. GPUs ignore it, since
    they hide latency with other warps.

    In a `vyre.forall`, put it right in front of the access. The CPU then runs
    other items until the element has arrived.

    ```mlir
    vyre.prefetch %targets[%begin] : !vyre.buffer<i32, read>
    ```
  }];
  let arguments = (ins Vyre_Buffer:$buffer, I32:$index);
  let assemblyFormat = [{
    $buffer `[` $index `]` attr-dict `:` qualified(type($buffer))
  }];
}

class Vyre_AtomicOp<string mnemonic, list<Trait> traits = []>
    : Vyre_AccessOp<"atomic." # mnemonic,
                    traits # [Vyre_Atomic, Vyre_ScopedOpInterface]> {
  dag atomicArguments = (ins I32:$index, Vyre_OrderingAttr:$ordering,
                             Vyre_ScopeAttr:$scope, UnitAttr:$in_bounds);
  string atomicFormat = elementFormat # "`` $ordering `` $scope" # tailFormat;
}

// The write effect keeps CSE from merging two polls, and the canonicaliser from
// deleting a spin wait.
def Vyre_AtomicLoadOp : Vyre_AtomicOp<"load", [
    MemoryEffects<[MemWrite]>, Vyre_ElementOf<"buffer", "result">]> {
  let summary = "reads an element atomically";
  let description = [{
    Atomics work on `i32`, `i64` and floats in global or workgroup memory, and
    are checked like `vyre.load`. Their orderings are those of C++; this
    op's is `relaxed`, `acquire` or `seq_cst`. Two atomics do not race if each
    one's scope (`workgroup`, `device` or `system`) includes the other's
    invocation.

    ```mlir
    %ready = vyre.atomic.load %flags[%i] acquire device : !vyre.buffer<i32, read_write>
    ```
  }];
  let arguments = !con((ins Arg<Vyre_Buffer, "", [MemRead]>:$buffer),
                       atomicArguments);
  let results = (outs Vyre_Scalar:$result);
  let assemblyFormat = atomicFormat;
}

def Vyre_AtomicStoreOp : Vyre_AtomicOp<"store", [
    Vyre_ElementOf<"buffer", "value">]> {
  let summary = "writes an element atomically";
  let description = [{
    The ordering is `relaxed`, `release` or `seq_cst`.

    ```mlir
    vyre.atomic.store %one, %flags[%i] release device : !vyre.buffer<i32, read_write>
    ```
  }];
  let arguments = !con((ins Vyre_Scalar:$value,
                            Arg<Vyre_Buffer, "", [MemWrite]>:$buffer),
                       atomicArguments);
  let assemblyFormat = "$value `,`" # atomicFormat;
}

def Vyre_AtomicRmwOp : Vyre_AtomicOp<"rmw", [
    Vyre_ElementOf<"buffer", "value">, Vyre_ElementOf<"buffer", "result">]> {
  let summary = "combines a value into an element, and gives the old one";
  let description = [{
    The kind is `add`, `and`, `or`, `xor`, `minu`, `maxu`, `mins`, `maxs` or
    `exchange`. Floats take `add`, `exchange`, and `minf` and `maxf`, which are
    `arith.minimumf` and `arith.maximumf`. Unlike the other atomics, this one
    also works on `i8` and `i16` in global memory.

    ```mlir
    %old = vyre.atomic.rmw minu %d, %distances[%node] relaxed device : !vyre.buffer<i32, read_write>
    ```
  }];
  let arguments = !con((ins Vyre_CombinerAttr:$kind, Vyre_Scalar:$value,
                            Arg<Vyre_Buffer, "", [MemRead, MemWrite]>:$buffer),
                       atomicArguments);
  let results = (outs Vyre_Scalar:$result);
  let assemblyFormat = "`` $kind $value `,`" # atomicFormat;
}

def Vyre_AtomicCasOp : Vyre_AtomicOp<"cas", [
    Vyre_ElementOf<"buffer", "expected">, Vyre_ElementOf<"buffer", "value">,
    Vyre_ElementOf<"buffer", "result">]> {
  let summary = "replaces an element if it is as expected, and gives the old one";
  let description = [{
    Compares bits, and never fails spuriously. When the element differs, the op
    is a load with the acquiring part of its ordering.

    ```mlir
    %old = vyre.atomic.cas %empty, %key, %table[%slot] acq_rel device : !vyre.buffer<i64, read_write>
    ```
  }];
  let arguments = !con((ins Vyre_Scalar:$expected, Vyre_Scalar:$value,
                            Arg<Vyre_Buffer, "", [MemRead, MemWrite]>:$buffer),
                       atomicArguments);
  let results = (outs Vyre_Scalar:$result);
  let assemblyFormat = "$expected `,` $value `,`" # atomicFormat;
}

def Vyre_FenceOp : Vyre_Op<"fence", [
    MemoryEffects<[MemRead, MemWrite]>, Vyre_ScopedOpInterface]> {
  let summary = "orders this invocation's accesses";
  let description = [{
    A fence as in C++, within a scope. The ordering is not `relaxed`. CUDA's
    `__threadfence()` is `seq_cst device`.

    ```mlir
    vyre.fence acq_rel device
    ```
  }];
  let arguments = (ins Vyre_OrderingAttr:$ordering, Vyre_ScopeAttr:$scope);
  let assemblyFormat = "`` $ordering `` $scope attr-dict";
  let hasVerifier = 1;
}

#endif // VYRE_DIALECT_MEMORYOPS_TD
