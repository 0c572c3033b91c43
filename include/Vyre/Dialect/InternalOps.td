//===- InternalOps.td - Ops that only passes make ----------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_INTERNALOPS_TD
#define VYRE_DIALECT_INTERNALOPS_TD

include "Vyre/Dialect/VyreBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Vyre_StatusOp : Vyre_NamedOp<"status", [Pure]> {
  let summary = "the status block of the launch (internal)";
  let description = [{
    The words in which faults are recorded and grid barriers count arrivals.
    This op exists only between passes, and may change in any release.

    ```mlir
    %status = vyre.status : !vyre.buffer<64 x i32, read_write>
    ```
  }];
  let results = (outs Vyre_WordBuffer:$result);
  let builders = [OpBuilder<(ins)>];
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
}

def Vyre_FaultOp : Vyre_Op<"fault"> {
  let summary = "records the first fault of the launch (internal)";
  let description = [{
    Unless the status block holds a fault, it gets the site, counted from 1 in
    the program's `vyre.faults`, and the index and the length of an access. This
    op exists only between passes, and may change in any release.

    ```mlir
    vyre.fault 1, %i, %n in %status : !vyre.buffer<64 x i32, read_write>
    ```
  }];
  let arguments = (ins I32Attr:$site, I32:$index, I32:$length,
                       Arg<Vyre_WordBuffer, "", [MemRead, MemWrite]>:$status);
  let assemblyFormat = [{
    $site `,` $index `,` $length `in` $status attr-dict `:` qualified(type($status))
  }];
}

def Vyre_PauseOp : Vyre_Op<"pause", [MemoryEffects<[MemWrite]>]> {
  let summary = "lets a waiting invocation sleep (internal)";
  let description = [{
    A GPU sleeps for about so many nanoseconds, and the CPU goes on. This op
    exists only between passes, and may change in any release.

    ```mlir
    vyre.pause %n
    ```
  }];
  let arguments = (ins I32:$nanoseconds);
  let assemblyFormat = "$nanoseconds attr-dict";
}

def Vyre_WatchOp : Vyre_Op<"watch", [MemoryEffects<[MemWrite]>]> {
  let summary = "tells the checker of items of an event (internal)";
  let description = [{
    `Vyre/Runtime/WatchAbi.h` lists the events. The number is an item, or the
    index of an element of the buffer. This op exists only between passes, and
    may change in any release.

    ```mlir
    vyre.watch %n, %i in %depths : !vyre.buffer<i32, write>
    ```
  }];
  let arguments = (ins I32:$event, I32:$number, Optional<Vyre_Buffer>:$buffer);
  let assemblyFormat = [{
    $event `,` $number (`in` $buffer^ `:` qualified(type($buffer)))? attr-dict
  }];
}

#endif // VYRE_DIALECT_INTERNALOPS_TD
