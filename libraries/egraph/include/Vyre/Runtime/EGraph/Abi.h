//===- Abi.h - What saturation keeps on a device ----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The builders and the host API agree on these layouts, all of 32-bit words.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_EGRAPH_ABI_H
#define VYRE_RUNTIME_EGRAPH_ABI_H

#include <cstdint>

namespace vyre::rt::abi::saturation {

/// Every row has this shape, so that a look-up reads one cache line and has no
/// loop. `f(a, b, c)` is stored as `f(a, tuple(b, c))`.
enum RowWord : uint32_t {
  /// A kind, above two bits that count the children.
  RowOp,
  /// 0 where there is no child.
  RowLeft,
  RowRight,
  /// With `freshBit`.
  RowClass,
  RowWords
};

constexpr uint32_t makeOp(uint32_t kind, uint32_t children) {
  return kind << 2 | children;
}
constexpr uint32_t tupleOp = makeOp(0, 2);
/// Of a row that is no node any more.
constexpr uint32_t holeOp = ~0u;
/// The last iteration did not see this row as it is now.
constexpr uint32_t freshBit = 1u << 31;

/// A program starts with one of these for each rule. A list is a position in
/// the program and a length.
enum RuleWord : uint32_t {
  /// The left side's ops, each after its parent.
  RuleAtoms,
  RuleAtomCount,
  /// The registers that a match copies to the columns from `RootColumn` on.
  RuleBindings,
  RuleBindingCount,
  /// The right side's ops, each after its children. Each fills a next column.
  RuleBuilds,
  RuleBuildCount,
  /// The column to unite with `RootColumn`.
  RuleResult,
  RuleWords
};

/// Tries each row of the op in the class of a register, or for the first atom
/// in any class. It copies the row to its frame, and goes on if the children
/// then equal their registers, which are its own if nothing is required.
enum AtomWord : uint32_t { AtomOp, AtomClass, AtomLeft, AtomRight, AtomWords };

/// Finds or adds a node whose children are in two columns.
enum BuildWord : uint32_t { BuildOp, BuildLeft, BuildRight, BuildWords };

/// A worker has a frame for each atom. A register is a position in those.
enum FrameWord : uint32_t {
  FrameClass,
  FrameLeft,
  FrameRight,
  /// The rows that are left to try, and whether an earlier atom's is fresh.
  FrameNext,
  FrameEnd,
  FrameIsFresh,
  FrameWords
};

/// A column has a word for each match of a worker's batch.
enum Column : uint32_t { ZeroColumn, HashColumn, MissColumn, RootColumn };

/// A worker's memory has these, then its frames, and then its columns.
enum WorkerWord : uint32_t { WorkerRule, WorkerAtom, WorkerBatch, WorkerWords };

/// What matching reports. The caller sets them before a launch.
enum MatchWord : uint32_t {
  /// The rows in use. It counts past the limit.
  MatchRows,
  /// Apart from that, since all who add rows write it.
  MatchHiddenRows = 32,
  MatchIsFull,
  MatchIsUnfinished,
  MatchWords
};

/// What closing reports. Each tuple is also a class.
enum CloseWord : uint32_t { CloseRows, CloseTuples, CloseClasses, CloseWords };

} // namespace vyre::rt::abi::saturation

#endif // VYRE_RUNTIME_EGRAPH_ABI_H
