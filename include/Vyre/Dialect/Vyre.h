//===- Vyre.h - The Vyre dialect --------------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_DIALECT_VYRE_H
#define VYRE_DIALECT_VYRE_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#include "Vyre/Dialect/VyreDialect.h.inc"
#include "Vyre/Dialect/VyreEnums.h.inc"
#define GET_ATTRDEF_CLASSES
#include "Vyre/Dialect/VyreAttributes.h.inc"
#define GET_TYPEDEF_CLASSES
#include "Vyre/Dialect/VyreTypes.h.inc"

namespace vyre {

/// Written into bytecode. Files of any earlier version still open.
constexpr uint64_t dialectVersion = 1;

// What a program may count on, and ask for, whatever its target.
constexpr uint32_t subgroupLanes = 32;
constexpr uint32_t maxWorkgroupInvocations = 1024;
constexpr uint32_t maxWorkgroupBytes = 48 * 1024;
constexpr uint32_t maxPrivateBytes = 64 * 1024;

/// The op's accesses do not race with other atomic ones.
template <typename Op>
struct Atomic : mlir::OpTrait::TraitBase<Op, Atomic> {};
/// The op shows who runs it, so a work-level program cannot hold it.
template <typename Op>
struct CoreOnly : mlir::OpTrait::TraitBase<Op, CoreOnly> {};
/// The op belongs to host code, so no program can hold it.
template <typename Op>
struct OnHost : mlir::OpTrait::TraitBase<Op, OnHost> {};

/// All lanes of a subgroup run the op together.
template <typename Op>
struct SubgroupWide : mlir::OpTrait::TraitBase<Op, SubgroupWide> {};

} // namespace vyre

#include "Vyre/Dialect/VyreInterfaces.h.inc"
#define GET_OP_CLASSES
#include "Vyre/Dialect/VyreOps.h.inc"

namespace vyre {

/// Whether `type` is a memref that can stand for a buffer.
bool isHostArray(mlir::Type type);

/// How a buffer holds each element of a memref: as `lanes` of `type`.
struct Storage {
  mlir::Type type;
  int64_t lanes;
};

/// Nothing unless `type` is a strided memref whose elements a buffer can hold.
std::optional<Storage> getStorage(mlir::Type type);

/// Whether the `fold` of `op` is known to keep Vyre's semantics.
bool canFold(mlir::Operation *op);

/// Calls `visit` for each buffer that `op` itself reads or writes.
void forEachAccess(mlir::Operation *op,
                   llvm::function_ref<void(mlir::Value, bool writes)> visit);

bool writesBuffer(mlir::Operation *op);

/// The first op in `region` that writes a buffer, or null.
mlir::Operation *findWrite(mlir::Region &region);

/// The parallel op other than `tasks` whose items run `op`, or null.
ParallelOpInterface getItemParent(mlir::Operation *op);

/// If `value` is an item or an element of a parallel op, the bounds of those.
std::optional<std::pair<mlir::Value, mlir::Value>> getBounds(mlir::Value value);

/// What a `vyre.range` carries to `value`, an argument of a region, or null.
mlir::Value getCarriedTo(mlir::Value value);

/// Who shares the items of a parallel op that stands where `op` does.
Group getGroup(mlir::Operation *op);

/// The target of the program that `op` is or lies in; by default a GPU.
TargetAttr getTarget(mlir::Operation *op);
/// Gives `program` the default target of `kind`, unless it has one of that
/// kind.
TargetAttr setTarget(ProgramOp program, TargetKind kind);
constexpr llvm::StringLiteral targetAttrName = "vyre.target";

/// What the ops that compute the integer `value` say of it, without following
/// control flow.
mlir::ConstantIntRanges getRange(mlir::Value value);

/// What dumps call `value`, or empty. A name is kept as a `NameLoc`.
llvm::StringRef getValueName(mlir::Value value);
/// Does nothing to a constant, or to a value that has a name.
void suggestName(mlir::Value value, const llvm::Twine &name);
mlir::Location withoutName(mlir::Location loc);

/// `loc`, marked as lying in the `vyre.region` called `name`.
mlir::Location inRegion(mlir::Location loc, llvm::StringRef name);
/// The regions that `loc` lies in, outermost first, joined by '/'.
std::string getRegionPath(mlir::Location loc);
/// Where in a file `loc` starts, or null. For an inlined op, that is in the
/// helper.
mlir::FileLineColLoc getPosition(mlir::Location loc);

} // namespace vyre

#endif // VYRE_DIALECT_VYRE_H
