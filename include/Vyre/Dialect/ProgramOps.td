//===- ProgramOps.td - Programs and their launches ---------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_PROGRAMOPS_TD
#define VYRE_DIALECT_PROGRAMOPS_TD

include "Vyre/Dialect/VyreBase.td"
include "Vyre/Dialect/VyreInterfaces.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Vyre_ProgramOp : Vyre_Op<"program", [
    IsolatedFromAbove, Symbol, AutomaticAllocationScope,
    SingleBlockImplicitTerminator<"YieldOp">, HasParent<"::mlir::ModuleOp">,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let summary = "a kernel with named arguments";
  let description = [{
    The arguments are scalars and global buffers, which the runtime binds by
    name. An argument's name is its SSA name, unless `as "name"` gives another.
    Buffers that overlap must all be `read`.

    At the default level, `core`, every invocation of the launch runs the body.
    With `level(work)` the body means one sequential thread, whose parallel ops
    the compiler shares out. Such a program cannot observe its launch, so it
    holds no ids, barriers, subgroup ops or workgroup memory. The level
    `distributed` is internal: it is what passes make of the work level.

    `workgroup_size` fixes up to three axes, with at most 1024 invocations in
    all. At the work level it is one multiple of 32, and a hint for GPUs.

    ```mlir
    vyre.program @fill(%out: !vyre.buffer<i32, write>, %value: i32) level(work) {
      %zero = arith.constant 0 : i32
      %n = vyre.length %out : !vyre.buffer<i32, write>
      vyre.forall %i = %zero to %n {
        vyre.store %value, %out[%i] : !vyre.buffer<i32, write>
      }
    }
    ```
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, StrArrayAttr:$arg_names,
      DefaultValuedAttr<Vyre_LevelAttr, "::vyre::Level::Core">:$level,
      OptionalAttr<DenseI32ArrayAttr>:$workgroup_size);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::llvm::StringRef":$name, "Level":$level)>];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::BlockArgument addArgument(::llvm::StringRef name, ::mlir::Type type,
                                      ::mlir::Location loc);
    ::llvm::StringRef getArgumentName(unsigned index);
    /// Invocations in a workgroup over all axes, if that is fixed.
    std::optional<uint32_t> getFixedInvocations();
    /// Whether every subgroup is known to have all its lanes.
    bool hasWholeSubgroups();
  }];
}

def Vyre_RegionOp : Vyre_Op<"region", [
    RecursiveMemoryEffects, RecursivelySpeculatable, NoRegionArguments,
    SingleBlockImplicitTerminator<"YieldOp">,
    DeclareOpInterfaceMethods<RegionBranchOpInterface>]> {
  let summary = "names the ops in it";
  let description = [{
    Runs its body once and gives what that yields. The name says which builder
    made these ops. Lowering dissolves the op first, so it blocks no
    optimisation, and keeps the name in the locations, so that a fault, a remark
    or a report of a race can give it.

    ```mlir
    %degree = vyre.region "graph.degree" -> i32 {
      %d = arith.subi %end, %begin : i32
      vyre.yield %d : i32
    }
    ```
  }];
  let arguments = (ins StrAttr:$name);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = [{
    $name (`->` type($results)^)? attr-dict-with-keyword $bodyRegion
  }];
}

def Vyre_YieldOp : Vyre_Op<"yield", [Pure, Terminator, ReturnLike,
    ParentOneOf<["ProgramOp", "RegionOp", "ForallOp", "ExpandOp", "FindOp",
                 "ScanOp", "TasksOp", "FoldOp", "SortOp", "BucketsOp",
                 "IntersectOp", "PartitionOp"]>]> {
  let summary = "ends a region";
  let description = [{
    Hands its operands to the enclosing op. Without operands it is implicit.

    ```mlir
    vyre.yield %hit : i1
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ build($_builder, $_state, ::mlir::ValueRange()); }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def Vyre_ScratchOp : Vyre_NamedOp<"scratch"> {
  let summary = "a global buffer that the runtime provides";
  let description = [{
    A buffer of `length` elements that lasts for one launch. It is zero unless
    marked `uninitialized`. The runtime computes the length before the launch,
    so it may depend only on constants, integer arguments, lengths of arguments,
    and the sizes of the grid and the workgroup. An `i64` length past 2^32 - 1
    refuses the launch, where an `i32` would have wrapped. The length is
    computed and the memory provided whether or not the op would be reached, so
    guard a length with `arith.select`, and not with a branch.

    At the core level the op stands outside all control flow, and all
    invocations get the same buffer. At the work level it stands outside the
    items of parallel ops and is zeroed each time it runs. Each run gives the
    same memory, so it is an error to use what one run gave after the next; to
    keep the last round's values, swap two buffers. In `vyre.tasks`, each task
    has its own.

    ```mlir
    %queue = vyre.scratch "queue" %nodes uninitialized : i32 -> !vyre.buffer<i32, read_write>
    ```
  }];
  let arguments = (ins StrAttr:$name, AnyTypeOf<[I32, I64]>:$length,
                       UnitAttr:$uninitialized);
  let results = (outs Res<Vyre_Buffer, "", [MemAlloc]>:$result);
  let assemblyFormat = [{
    $name $length (`uninitialized` $uninitialized^)? attr-dict
    `:` type($length) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Vyre_RequireOp : Vyre_Op<"require", [MemoryEffects<[MemWrite]>]> {
  let summary = "a precondition";
  let description = [{
    The condition must hold. Each `{}` in the message stands for the next value,
    printed unsigned. When the condition and the values depend only on the
    arguments, the runtime checks it before the launch, whether or not the op
    would be reached, and it costs nothing on the device. Otherwise it is a trap
    where it stands. Bounds checks that it implies are removed.

    ```mlir
    vyre.require %fits, "{} nodes need {} words"(%nodes, %words : i32, i32)
    ```
  }];
  let arguments = (ins I1:$condition, StrAttr:$message,
                       Variadic<AnyTypeOf<[I32, I64]>>:$values);
  let assemblyFormat = [{
    $condition `,` $message (`` `(` $values^ `:` type($values) `)`)? attr-dict
  }];
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
  let extraClassDeclaration = [{
    /// The message with the values that are constants, and '?' for the others.
    std::string formatMessage();
  }];
}

def Vyre_DefaultGridOp : Vyre_Op<"default_grid", [
    MemoryEffects<[MemWrite]>, HasParent<"ProgramOp">]> {
  let summary = "the grid for a caller who gives none";
  let description = [{
    Workgroups on up to three axes, computed like the length of a scratch
    buffer, but without the size of the grid. Without this op, the runtime
    launches as many workgroups as are resident at once.

    ```mlir
    vyre.default_grid %blocks, %queries
    ```
  }];
  let arguments = (ins Variadic<I32>:$sizes);
  let assemblyFormat = "$sizes attr-dict";
  let hasVerifier = 1;
}

def Vyre_TrapOp : Vyre_Op<"trap", [MemoryEffects<[MemWrite]>]> {
  let summary = "a fault";
  let description = [{
    Records a fault, unless there is one already, and goes on: ending the
    invocation would hang a barrier. `scf.while` loops leave soon after, and the
    launch ends with an error that gives the message, the region and the source
    location. Written buffers are then unspecified.

    ```mlir
    vyre.trap "the table is full"
    ```
  }];
  let arguments = (ins StrAttr:$message);
  let assemblyFormat = "$message attr-dict";
}

def Vyre_IsCpuOp : Vyre_NamedOp<"is_cpu", [Pure]> {
  let summary = "whether this is the program's CPU code";
  let description = [{
    False on a GPU and on the simulator. It becomes a constant before any
    mapping, so a program can pick the algorithm or the threshold that suits a
    device, and the other costs nothing. It is legal at both levels, but no
    scratch length or default grid may depend on it.

    ```mlir
    %cpu = vyre.is_cpu
    ```
  }];
  let results = (outs I1:$result);
  let assemblyFormat = "attr-dict";
}

#endif // VYRE_DIALECT_PROGRAMOPS_TD
