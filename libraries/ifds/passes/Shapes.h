//===- Shapes.h - The fields of LLVM's types --------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_PASSES_SHAPES_H
#define VYRE_LIBRARIES_IFDS_PASSES_SHAPES_H

#include "Vyre/Runtime/Ifds/PointsTo.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace vyre::detail {

class Shapes {
public:
  using Shape = rt::points_to::Shape;
  using Step = rt::points_to::Step;

  explicit Shapes(mlir::Operation *module);

  /// The distance between two in an array. Absent if it is unknown or huge.
  std::optional<uint32_t> sizeOf(mlir::Type type) {
    return layoutOf(type).size;
  }
  uint32_t getPointerSize() const { return pointerSize; }
  /// Whether values of this type may hold a pointer, or a part of one.
  bool carries(mlir::Type type);
  /// Whether they are pointers, or of a type that may hide some.
  static bool isPointerLike(mlir::Type type);

  /// Whether arithmetic on them may give a pointer.
  bool isWide(mlir::Type type);

  /// Clang types a global after its initializer, which may cut an array apart.
  Shape shapeOf(mlir::Type type, bool isGlobal = false);
  /// Memory without a type gets a field for each word at its start.
  static Shape heapShape(std::optional<uint64_t> bytes);

  Step stepOf(mlir::LLVM::GEPOp op);
  /// The offset of an element of a struct or an array, and its type.
  std::pair<std::optional<int64_t>, mlir::Type> locate(mlir::Type aggregate,
                                                       int64_t index);

private:
  struct Layout {
    std::optional<uint32_t> size;
    uint32_t alignment = 1;
    bool carries = true;
    llvm::SmallVector<uint32_t, 0> offsets = {};
  };
  const Layout &layoutOf(mlir::Type type);
  enum class Arrays { Trusted, TrustedIfNamed, Doubted };
  bool addFields(Shape &shape, mlir::Type type, Arrays arrays, uint32_t offset,
                 uint32_t array);

  mlir::DataLayout dataLayout;
  uint32_t pointerSize = 8;
  llvm::DenseMap<mlir::Type, std::unique_ptr<Layout>> layouts;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_PASSES_SHAPES_H
