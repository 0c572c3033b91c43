//===- Memory.h - The compiler's own memory, unchecked ----------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIB_TRANSFORMS_UTILS_MEMORY_H
#define VYRE_LIB_TRANSFORMS_UTILS_MEMORY_H

#include "Transforms/Utils/Rewrite.h"

namespace vyre::detail {

Words getStatus(ProgramBuilder &b);

/// Hands out workgroup or private memory, and hands it out again for the next
/// op, so that a program's needs do not grow with its length. A buffer is named
/// after its first two uses.
class Pool {
public:
  explicit Pool(Space space) : space(space) {}

  AnyBuffer take(ProgramBuilder &b, const llvm::Twine &name, mlir::Type element,
                 uint32_t length);
  Words takeWords(ProgramBuilder &b, const llvm::Twine &name, uint32_t length);
  /// Whatever was taken may be handed out again.
  void reset() { taken.clear(); }

private:
  Space space;
  llvm::DenseMap<mlir::Type, llvm::SmallVector<mlir::Value>> buffers;
  llvm::DenseMap<mlir::Type, unsigned> taken;
};

/// Rows of scalars, stored as one buffer for each column.
class Table {
public:
  Table(ProgramBuilder &b, mlir::TypeRange types,
        llvm::function_ref<mlir::Value(mlir::Type element)> allocate);
  Table(ProgramBuilder &b, mlir::TypeRange types, Pool &pool,
        llvm::StringRef name, uint32_t rows);
  /// In scratch buffers at the top level of the program.
  Table(ProgramBuilder &b, mlir::TypeRange types, llvm::StringRef name,
        uint32_t rows);

  void store(Index row, mlir::ValueRange values) const;
  Values load(Index row) const;
  /// For a column of `i32`.
  Words column(unsigned i) const;

private:
  llvm::SmallVector<mlir::Type> types;
  llvm::SmallVector<AnyBuffer> columns;
};

//===----------------------------------------------------------------------===//

} // namespace vyre::detail

#endif // VYRE_LIB_TRANSFORMS_UTILS_MEMORY_H
