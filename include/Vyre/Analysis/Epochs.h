//===- Epochs.h - Accesses between barriers ---------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An epoch is what may run between two consecutive barriers of a group. Its
// accesses are unordered, so it decides whether a load is uniform, whether a
// barrier is needed, and whether two accesses may race.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_ANALYSIS_EPOCHS_H
#define VYRE_ANALYSIS_EPOCHS_H

#include "Vyre/Dialect/Vyre.h"

#include "llvm/ADT/MapVector.h"

namespace vyre {

struct EpochAccess {
  mlir::Operation *op;
  /// See `getRoots`. Null for an op that orders all memory, as a fence does.
  mlir::Value root;
  bool writes;
  bool atomic;
  /// Made only by the first invocation of the group.
  bool byLeader;
};

/// Whether only the leader of `group` runs `op`.
bool isByLeader(mlir::Operation *op, Group group);

/// Accesses, of which it keeps one for each root and kind.
class AccessSet {
public:
  void insert(const EpochAccess &access);
  void insert(const AccessSet &other);

  auto accesses() const { return llvm::make_second_range(byKind); }
  /// An access that `matches` and may touch `buffer`, or null.
  const EpochAccess *
  find(mlir::Value buffer,
       llvm::function_ref<bool(const EpochAccess &)> matches) const;
  /// An op that may write `buffer`, or null.
  mlir::Operation *findWrite(mlir::Value buffer) const;
  /// Whether there is a fence, an acquire or a release.
  bool ordersMemory() const;

private:
  llvm::MapVector<std::pair<mlir::Value, unsigned>, EpochAccess> byKind;
};

/// The epochs of one group. A grid barrier is a barrier of the workgroup too.
/// `before` and `after` stay right while barriers are erased.
class Epochs {
public:
  explicit Epochs(Group group) : group(group) {}

  /// What may run between the last barrier and `op`, or `op` and the next.
  AccessSet before(mlir::Operation *op) { return collect(op, true); }
  AccessSet after(mlir::Operation *op) { return collect(op, false); }
  /// The whole epoch of `op`, which holds no barrier, with its own accesses.
  const AccessSet &around(mlir::Operation *op);
  /// The accesses of `op`, and of all ops in it.
  const AccessSet &inside(mlir::Operation *op);

  /// Visits the ops without barriers that may run from `start` to the next
  /// barriers or, going `backward`, from the last ones. Gives those barriers,
  /// with null for the end or the start of the program.
  llvm::SmallVector<mlir::Operation *>
  walk(mlir::Operation *start, bool backward,
       llvm::function_ref<void(mlir::Operation *)> onOp = {});

private:
  bool isBarrier(mlir::Operation *op) const;
  bool holdsBarrier(mlir::Operation *op);
  void addAccesses(mlir::Operation *op, AccessSet &set) const;
  AccessSet collect(mlir::Operation *start, bool backward);

  Group group;
  llvm::DenseMap<mlir::Operation *, bool> barrierHolders;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<AccessSet>> nested;
  llvm::DenseMap<mlir::Operation *, std::shared_ptr<AccessSet>> epochs;
};

} // namespace vyre

#endif // VYRE_ANALYSIS_EPOCHS_H
