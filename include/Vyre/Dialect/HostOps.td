//===- HostOps.td - Launching from host code ---------------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_HOSTOPS_TD
#define VYRE_DIALECT_HOSTOPS_TD

include "Vyre/Dialect/VyreBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Vyre_OnHost : NativeOpTrait<"OnHost"> { let cppNamespace = "::vyre"; }

// Upstream's buffer deallocation refuses ops whose effects are unknown. Its
// affine passes see only those on operands, so memrefs have their own as well.
class Vyre_HostOp<string mnemonic, list<Trait> traits = []>
    : Vyre_Op<mnemonic, traits # [Vyre_OnHost, MemoryEffects<[MemRead, MemWrite]>]>;

def Vyre_HostArray : Type<CPred<"::vyre::isHostArray($_self)">,
    "a contiguous memref of rank 1, with elements of i8 to i64, f16, bf16, f32 or f64",
    "::mlir::MemRefType">;

def Vyre_LaunchValue : AnyTypeOf<
    [I8, I16, I32, I64, F16, BF16, F32, F64, Vyre_HostArray, Vyre_Handle],
    "i8 to i64, f16, bf16, f32 or f64, or a handle or contiguous memref of rank 1 of those">;

def Vyre_PrimitiveOp : Vyre_Op<"primitive", [
    Vyre_OnHost, Symbol, HasParent<"::mlir::ModuleOp">]> {
  let summary = "a stock primitive, as a program";
  let description = [{
    Stands for the program that `vyre-compile --primitive` builds, which
    `--vyre-build-primitives` puts in its place. The primitive is the one that
    the symbol names, unless `=` names another. `set` holds its settings, as
    integers or strings.

    ```mlir
    vyre.primitive @bfs
    vyre.primitive @two_hops = "reach" set {max_steps = 2, kinds = 0}
    ```
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, OptionalAttr<StrAttr>:$primitive,
                       OptionalAttr<DictionaryAttr>:$settings);
  let assemblyFormat =
      "$sym_name (`=` $primitive^)? (`set` $settings^)? attr-dict-with-keyword";
  let hasVerifier = 1;
}

def Vyre_LaunchOp : Vyre_HostOp<"launch", [
    AttrSizedOperandSegments, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "runs a program, from host code";
  let description = [{
    Runs a `vyre.program` or a `vyre.primitive` on the default device, and waits
    for its end. The result is 0, or the `VyreStatus` of the failure.

    Arguments are named. A scalar has the type of the program's. A buffer is a
    handle, or a contiguous memref of rank 1: the CPU uses that in place, and a
    GPU gets a copy, which comes back if the program may write it. `grid` and
    `workgroup` have up to three axes; the device chooses what is left out.

    ```mlir
    %status = vyre.launch @fill(out = %array : memref<?xi32>, value = %seven : i32)
    %other = vyre.launch @fill(out = %kept : !vyre.handle<i32>, value = %seven : i32) grid(%four)
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$program, StrArrayAttr:$names,
      Arg<Variadic<Vyre_LaunchValue>, "", [MemRead, MemWrite]>:$values,
      Variadic<I32>:$grid, Variadic<I32>:$workgroup);
  let results = (outs I32:$status);
  let assemblyFormat = [{
    $program `` custom<NamedValues>($names, $values, type($values))
    (`grid` `(` $grid^ `)`)? (`workgroup` `(` $workgroup^ `)`)? attr-dict
  }];
  let builders = [OpBuilder<(ins "::llvm::StringRef":$program,
      "::llvm::ArrayRef<std::pair<::llvm::StringRef, ::mlir::Value>>":$arguments)>];
  let hasVerifier = 1;
}

def Vyre_HostSpan : Type<CPred<"::vyre::getStorage($_self).has_value()">,
    "a strided memref of integers, indexes, floats or vectors of those",
    "::mlir::MemRefType">;

def Vyre_OffloadOp : Vyre_HostOp<"offload", [
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "runs a program in place of a host loop";
  let description = [{
    What `--vyre-offload` makes of a loop. It differs from `vyre.launch` in this:

    - A memref may have any rank and strides, and stands for all memory from its
      lowest element to its highest. An `index` there is an `i64`, an `i1` is an
      `i8`, and a vector is its elements.
    - A GPU keeps its copies for the thread's next `vyre.offload`. Host code needs
      a `vyre.device.sync` before it touches such memory.
    - If the arguments overlap, are too long or fail a requirement, nothing runs,
      all copies come back, standard error gets a warning, and the result is true.
    - Any other failure ends the process, with its message and the status 1.

    ```mlir
    %refused = vyre.offload @fill(out = %matrix : memref<?x?xi32>, value = %seven : i32)
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$program, StrArrayAttr:$names,
      Arg<Variadic<AnyTypeOf<[Vyre_Scalar, Vyre_HostSpan]>>, "", [MemRead, MemWrite]>:$values);
  let results = (outs I1:$refused);
  let assemblyFormat =
      "$program `` custom<NamedValues>($names, $values, type($values)) attr-dict";
  let hasVerifier = 1;
}

def Vyre_SyncOp : Vyre_HostOp<"device.sync"> {
  let summary = "gives the host what `vyre.offload` has left on a GPU";
  let description = [{
    Prepares a memref, or without one all memory, for its use by the host. Before a
    `read`, what the device has written comes back. Before a `write` the device's
    copies then go, and before a `free` they go without coming back.

    ```mlir
    vyre.device.sync read(%matrix : memref<?x?xi32>)
    vyre.device.sync write
    ```
  }];
  let arguments = (ins Vyre_HostUseAttr:$use,
      Arg<Optional<Vyre_HostSpan>, "", [MemRead, MemWrite]>:$array);
  let assemblyFormat = "`` $use (`` `(` $array^ `:` type($array) `)`)? attr-dict";
}

def Vyre_DeviceAllocOp : Vyre_HostOp<"device.alloc"> {
  let summary = "a buffer that stays on the device";
  let description = [{
    Gives a zeroed buffer of `size` elements on the default device, and a
    status. After a failure, whatever is given the handle fails too.

    ```mlir
    %kept, %status = vyre.device.alloc %size : !vyre.handle<i32>
    ```
  }];
  let arguments = (ins Index:$size);
  let results = (outs Vyre_Handle:$handle, I32:$status);
  let assemblyFormat = "$size attr-dict `:` qualified(type($handle))";
}

class Vyre_CopyOp<string mnemonic, MemoryEffect onArray> : Vyre_HostOp<mnemonic, [
    PredOpTrait<"the memref and the handle have the same element type",
        CPred<"::llvm::cast<::mlir::MemRefType>($array.getType()).getElementType() == "
              "::llvm::cast<::vyre::HandleType>($handle.getType()).getElementType()">>]> {
  let arguments = (ins Arg<Vyre_HostArray, "", [onArray]>:$array, Vyre_Handle:$handle);
  let results = (outs I32:$status);
}

def Vyre_UploadOp : Vyre_CopyOp<"device.upload", MemRead> {
  let summary = "copies a memref to the device";
  let description = [{
    Copies the whole memref to the start of the buffer, and gives a status. It
    fails if the buffer is shorter.

    ```mlir
    %status = vyre.device.upload %array to %kept : memref<?xi32>, !vyre.handle<i32>
    ```
  }];
  let assemblyFormat =
      "$array `to` $handle attr-dict `:` type($array) `,` qualified(type($handle))";
}

def Vyre_DownloadOp : Vyre_CopyOp<"device.download", MemWrite> {
  let summary = "fills a memref from the device";
  let description = [{
    Fills the whole memref from the start of the buffer, and gives a status. It
    fails if the buffer is shorter.

    ```mlir
    %status = vyre.device.download %kept to %array : !vyre.handle<i32>, memref<?xi32>
    ```
  }];
  let assemblyFormat =
      "$handle `to` $array attr-dict `:` qualified(type($handle)) `,` type($array)";
}

def Vyre_DeviceFreeOp : Vyre_HostOp<"device.free"> {
  let summary = "frees a buffer on the device";
  let description = [{
    The handle must not be used afterwards.

    ```mlir
    vyre.device.free %kept : !vyre.handle<i32>
    ```
  }];
  let arguments = (ins Vyre_Handle:$handle);
  let assemblyFormat = "$handle attr-dict `:` qualified(type($handle))";
}

#endif // VYRE_DIALECT_HOSTOPS_TD
