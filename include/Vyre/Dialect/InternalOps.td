//===- InternalOps.td - Ops that only passes make ----------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_INTERNALOPS_TD
#define VYRE_DIALECT_INTERNALOPS_TD

include "Vyre/Dialect/VyreBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Vyre_StatusOp : Vyre_Op<"status", [Pure]> {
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
