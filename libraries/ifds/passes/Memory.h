//===- Memory.h - Objects, and who points to them ---------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_PASSES_MEMORY_H
#define VYRE_LIBRARIES_IFDS_PASSES_MEMORY_H

#include "libraries/ifds/passes/Library.h"
#include "libraries/ifds/passes/Shapes.h"

#include "llvm/ADT/BitVector.h"

namespace vyre::detail {
namespace pt = rt::points_to;

/// What a step leads to from the targets of a variable.
struct Pointer {
  uint32_t variable = pt::none;
  pt::Step step = {};

  explicit operator bool() const { return variable != pt::none; }
  /// The same, some bytes on.
  Pointer plus(uint32_t bytes) const {
    Pointer further = *this;
    further.step.offset += bytes;
    return further;
  }
  Pointer anywhere() const { return {variable, {.flags = pt::Step::Anywhere}}; }
};

/// How much memory is meant, from a pointer on.
struct Extent {
  enum Kind {
    Bytes,
    /// To the end of an array of characters, or else as `Rest`.
    String,
    /// To the end of the object.
    Rest,
    /// That, and all that the pointers in it lead to.
    Deep
  } kind = Rest;
  uint32_t bytes = 0;

  auto operator<=>(const Extent &) const = default;
};

/// A longer copy mixes up the fields of its object.
constexpr uint32_t maxCopiedBytes = 256;

struct Access {
  mlir::Value pointer;
  Extent extent;
  bool reads, writes;
};

/// The function of the C library that an intrinsic stands for, or nothing.
llvm::StringRef getIntrinsicName(mlir::Operation *op);
/// The arguments of a call or an intrinsic.
mlir::ValueRange getArguments(mlir::Operation *op);
/// The product of `factor` and some arguments, if they are constants.
std::optional<uint64_t> getLength(mlir::ValueRange arguments,
                                  llvm::ArrayRef<unsigned> positions,
                                  std::optional<uint64_t> factor = {});
/// Whether an argument of a call has an attribute of the `llvm` dialect.
bool hasAttribute(mlir::Operation *call, unsigned position,
                  llvm::StringRef name);
/// Whether an argument stands for a struct that is copied into `...`.
bool isCopiedVararg(mlir::Operation *call, unsigned position);
/// The values that are stored in one of the `locals` of a `Memory`.
llvm::SmallVector<mlir::Value> getStored(mlir::Value local);
bool isVisibleOutside(mlir::SymbolOpInterface symbol);

/// Code outside the module is one object. A pointer to its first location may
/// point to anything that has escaped, which its second location lists.
class Memory {
public:
  static constexpr uint32_t outside = 0, escaped = 1;
  /// Of a function's slots. Its parameters follow.
  static constexpr uint32_t resultSlot = 1;

  /// `isWholeProgram` is as in `PointsToOptions`.
  Memory(mlir::Operation *module, Library library, bool isWholeProgram);
  mlir::LogicalResult solve(const rt::DeviceOptions &device);

  /// Absent if the op may do anything.
  std::optional<llvm::SmallVector<Access, 2>> getAccesses(mlir::Operation *op);
  /// The one of `locals` that `value` is loaded from, or null.
  mlir::Value getLoadedLocal(mlir::Value value) const;
  /// Null for a function whose body counts, and for one that is unknown.
  const Model *getModel(mlir::Operation *symbol);
  const Model *getModel(llvm::StringRef name);
  /// The same, or for a wrapper of an allocation what its direct calls give.
  const Model *getModelOfCalls(mlir::FunctionOpInterface function);
  /// It needs `locals`.
  void findWrappers();
  bool isEntered(mlir::FunctionOpInterface function) {
    return !function.isExternal() && !getModel(function);
  }

  // The rest is for after `solve`.

  uint32_t setOf(Pointer pointer) const {
    return pointer ? solution.setOf(pointer.variable) : 0;
  }
  llvm::ArrayRef<uint32_t> locationsOf(uint32_t set);
  /// The locations that hold an object's data.
  llvm::iota_range<uint32_t> fieldsOf(const pt::Object &object) const;
  /// The fields that an extent from `pointer` on may overlap, with repeats.
  /// They go no deeper than `Rest`.
  void forEachField(Pointer pointer, Extent extent,
                    llvm::function_ref<void(uint32_t)> visit);

  struct Targets {
    llvm::SmallVector<mlir::FunctionOpInterface, 1> functions;
    bool mayBeOutside = false;
  };
  Targets getTargets(mlir::CallOpInterface call);

  mlir::Operation *module;
  Shapes shapes;
  Library library;
  pt::Constraints constraints;
  pt::Solution solution;
  mlir::SymbolTableCollection symbols;
  llvm::DenseMap<mlir::Value, Pointer> pointers;
  /// What a call without a known function calls.
  llvm::DenseMap<mlir::Operation *, Pointer> callees;
  /// Allocas that are only loaded and stored. They are variables, not objects.
  llvm::DenseMap<mlir::Value, uint32_t> locals;
  /// The `@name`s of the models. Each starts with a location of its own.
  struct Named {
    Pointer pointer;
    uint32_t home;
  };
  llvm::StringMap<Named> named;
  /// The location of a variadic function's further arguments.
  llvm::DenseMap<mlir::Operation *, uint32_t> varargs;
  /// For each object, the op that makes it, or null for one of the library's.
  std::vector<mlir::Operation *> sites;
  llvm::BitVector hasEscaped;

private:
  llvm::StringMap<std::optional<Model>> models;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Model>> wrappers;
  llvm::DenseMap<uint32_t, std::vector<uint32_t>> members;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_PASSES_MEMORY_H
