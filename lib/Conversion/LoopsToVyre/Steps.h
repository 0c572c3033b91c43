//===- Steps.h - From a loop over memrefs to a program ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The steps of `--vyre-offload`, in their order. They work on a copy of the
// loop in a program, which at first uses the host's values. A step that fails
// reports why.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_CONVERSION_LOOPSTOVYRE_STEPS_H
#define VYRE_LIB_CONVERSION_LOOPSTOVYRE_STEPS_H

#include "Transforms/Utils/Rewrite.h"

#include "llvm/ADT/MapVector.h"

namespace vyre::detail {

/// Copies the constants that `program` takes from the host into it.
void copyConstants(ProgramOp program);

/// Leaves only loops of `scf`, and loads, stores and atomics of single
/// elements.
mlir::LogicalResult prepareLoops(ProgramOp program);
mlir::LogicalResult lowerVectorAccesses(ProgramOp program);

/// Whether `op` is a sequential loop that only sums, in an order that does not
/// matter.
bool isUnorderedSum(mlir::Operation *op);
void parallelizeSums(ProgramOp program);

/// Upstream's sparsifier marks loops as parallel whose rounds add to one
/// element. This makes those additions atomic, or the loop serial.
mlir::LogicalResult mendSparseLoops(ProgramOp program);

/// What a launch passes for each argument of a program.
struct Bindings {
  llvm::SmallVector<mlir::Value> values;
  /// A number for each memref that the program may give back.
  llvm::MapVector<mlir::Value, int64_t> origins;
};

/// Makes arguments of the values that `program` takes from the host, where
/// `host` computes what they need.
mlir::LogicalResult bindCaptures(ProgramOp program,
                                 mlir::ImplicitLocOpBuilder &host,
                                 Bindings &bindings);

/// A memref in a program. A cast from these values makes one, and a cast to
/// `index` gives its origin.
struct View {
  mlir::Value buffer, origin, offset;
  Values sizes, strides;

  Values flatten() const {
    Values values{buffer, origin, offset};
    values.append(sizes);
    values.append(strides);
    return values;
  }
};

/// Replaces memrefs by buffers.
mlir::LogicalResult convertMemRefs(ProgramOp program);
/// Makes the buffers that nothing writes `read`, and those of an item private.
mlir::LogicalResult chooseBufferTypes(ProgramOp program);

/// A loop with this attribute uses its counter as an index in each round.
constexpr llvm::StringLiteral indexesName = "vyre.indexes";

/// Replaces the outermost parallel loops by `vyre.forall`, and the others by
/// serial ones.
mlir::LogicalResult mapLoops(ProgramOp program);

/// The rounds of a loop over `index`.
U64 countRounds(ProgramBuilder &b, mlir::Value begin, mlir::Value end,
                mlir::Value step);
U32 requireWord(U64 rounds);
/// The counter in that round.
mlir::Value counterAt(U32 round, mlir::Value begin, mlir::Value step);

/// Has indexes, and the loops of items, count in 32 bits.
void narrowIndexes(ProgramOp program);

/// Moves pure ops out of the loops in `root`.
void hoistFromLoops(mlir::Operation *root);

/// Lowers the `affine` ops and each `scf.forall` in `root` to plainer ops.
mlir::LogicalResult lowerToParallel(mlir::Operation *root);
void serialize(mlir::scf::ParallelOp loop);

} // namespace vyre::detail

#endif // VYRE_LIB_CONVERSION_LOOPSTOVYRE_STEPS_H
