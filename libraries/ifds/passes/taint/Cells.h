//===- Cells.h - The facts about memory -------------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_PASSES_TAINT_CELLS_H
#define VYRE_LIBRARIES_IFDS_PASSES_TAINT_CELLS_H

#include "libraries/ifds/passes/taint/Calls.h"

#include <map>

namespace vyre::detail {

/// A fact says that a cell is tainted: some fields that no op tells apart.
///
/// The flow functions run twice. The first time they get a fact for each
/// region that they read or write, from which `settle` makes the cells.
class Cells {
public:
  using Fact = dataflow::Fact;
  using Facts = llvm::SmallVector<Fact>;
  enum Use { Read, Write, Kill };

  Cells(Memory &memory, const Calls &calls);

  /// The facts that `function` uses by accessing an extent.
  Facts access(mlir::Operation *function, Use use, Pointer pointer,
               Extent extent);
  Facts access(mlir::Operation *function, Use use, uint32_t location);

  /// The facts that a region is read by and written by, with the fields
  /// between. The first nodes stand for the fields.
  void linkRegions(llvm::function_ref<uint32_t(Fact)> nodeOf,
                   llvm::function_ref<void(uint32_t, uint32_t)> link);
  /// Makes cells of the fields that can be tainted.
  void settle(llvm::function_ref<bool(uint32_t field)> canBeTainted);

  /// What `callee`, or one that it calls, uses of what `call` shows it.
  Facts getCarried(mlir::Operation *call, mlir::Operation *callee,
                   Use use) const;

  /// The fields of a cell.
  llvm::ArrayRef<uint32_t> fieldsOf(uint32_t cell) const { return cells[cell]; }
  /// This one holds all fields that were merged to save time.
  static constexpr uint32_t mixed = 0;

private:
  struct Region {
    std::vector<uint32_t> fields;
    bool isVague = false;
    llvm::SmallVector<uint32_t, 2> cells;
  };
  using Uses = std::array<llvm::BitVector, 3>;

  Facts use(mlir::Operation *function, Use use, uint32_t region);
  bool isSingle(uint32_t object, bool trusts) const;
  void findKilled(Region &region, Pointer pointer, Extent extent);
  void findDeep(Region &region);
  void finish(Region &region);
  void makeCells(llvm::function_ref<bool(uint32_t)> canBeTainted);
  void findVisible();
  void findCarried();
  bool mixWidest();
  llvm::BitVector restrict(llvm::BitVector used, mlir::Operation *call) const;

  Memory &memory;
  const Calls &calls;
  bool isSettled = false;
  std::map<std::tuple<uint32_t, pt::Step, Extent, Use>, uint32_t> regionNumbers;
  std::vector<Region> regions;
  llvm::DenseMap<mlir::Operation *,
                 llvm::DenseSet<std::pair<uint32_t, unsigned>>>
      accessed;
  /// By location. The second says that all behind it is mixed too.
  llvm::BitVector isMixed, isMixedDeeply;
  /// By object.
  llvm::BitVector isPassedByValue;
  size_t escapedFields = 0;

  std::vector<std::vector<uint32_t>> cells;
  std::vector<uint32_t> cellOf;
  /// The cells that all functions can reach, and those that only some calls do.
  llvm::BitVector shared;
  llvm::DenseMap<mlir::Operation *, std::vector<uint32_t>> visible;
  llvm::DenseMap<mlir::Operation *, Uses> carried;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_PASSES_TAINT_CELLS_H
