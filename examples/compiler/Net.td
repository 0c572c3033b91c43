//===- Net.td - A downstream dialect with one op -----------*- tablegen -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_EXAMPLES_COMPILER_NET_TD
#define VYRE_EXAMPLES_COMPILER_NET_TD

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Net_Dialect : Dialect {
  let name = "net";
  let cppNamespace = "::net";
}

def Net_CountNearOp : Op<Net_Dialect, "count_near"> {
  let summary = "counts the nodes within some hops of the sources";
  let description = [{
    The graph is in CSR form. The result is 0 if the search fails.
  }];
  let arguments = (ins MemRefRankOf<[I32], [1]>:$offsets,
                       MemRefRankOf<[I32], [1]>:$targets,
                       MemRefRankOf<[I32], [1]>:$sources, I32Attr:$hops);
  let results = (outs I32:$count);
  let assemblyFormat = [{
    $sources `in` $offsets `,` $targets `hops` $hops attr-dict
    `:` type($sources) `,` type($offsets) `,` type($targets)
  }];
}

def Net_ReverseBitsOp : Op<Net_Dialect, "reverse_bits", [Pure]> {
  let summary = "the bits of a word, in the opposite order";
  let description = [{
    This op stands inside Vyre's programs.
  }];
  let arguments = (ins I32:$word);
  let results = (outs I32:$reversed);
  let assemblyFormat = "$word attr-dict";
}

#endif // VYRE_EXAMPLES_COMPILER_NET_TD
