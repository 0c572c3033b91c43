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

/// A constant's row has this in its op, with its `ConstantTag` as the kind. The
/// words of its children hold the low and the high half of its bits.
constexpr uint32_t constantBit = 1u << 31;

/// A program starts with one of these for each rule. A list is a position in
/// the program and a length.
enum RuleWord : uint32_t {
  /// The left side, in the order of the search.
  RuleAtoms,
  RuleAtomCount,
  /// The steps of its conditions. The last says whether all hold.
  RuleTests,
  RuleTestCount,
  /// The registers that a match copies to the columns from `FirstColumn` on.
  RuleBindings,
  RuleBindingCount,
  /// The right sides' ops, each after its children. Each fills a next column.
  RuleBuilds,
  RuleBuildCount,
  /// Pairs of columns to unite.
  RuleUnions,
  RuleUnionCount,
  RuleWords
};

/// What a launch does with a rule. `CountMatches + n` counts those of its left
/// side, and may stop past `n`.
enum Duty : uint32_t { SkipRule, ApplyFresh, ApplyAll, CountMatches };

/// Tries each of some rows. It copies the row to its frame, and goes on if the
/// op is right, and the class and the children equal their registers, which are
/// its own if nothing is required.
enum AtomWord : uint32_t {
  AtomOp,
  AtomClass,
  AtomLeft,
  AtomRight,
  /// A set of `Known`.
  AtomKnown,
  /// With one child known: the place of that set among the joins of the op.
  AtomWay,
  /// For a leaf, the words of its children.
  AtomLow,
  AtomHigh,
  AtomWords
};
/// The op of an atom that tries one row of each class.
constexpr uint32_t anyOp = ~0u;

/// What an atom knows before it has a row. A child that is absent is known.
enum Known : uint32_t {
  KnowsLeft = 1,
  KnowsRight = 2,
  KnowsChildren = KnowsLeft | KnowsRight,
  KnowsClass = 4
};
/// A class with at most this many rows of an op is searched without an index.
constexpr uint32_t smallGroup = 8;

/// A step fills the first three words of a frame, after those of the atoms:
/// with a class or -1, with the op and the children of a constant or zeros, or
/// with 0 or 1. Its operands are registers, but for those of a leaf.
enum TestWord : uint32_t { TestCode, TestOp, TestLeft, TestRight, TestWords };
enum TestKind : uint32_t {
  /// The class of a node.
  TestLookUp,
  /// The constant of the class on the left, or else the one on the right.
  TestValue,
  TestLiteral,
  /// The op is a `FoldOp`. The second gives 0 or 1.
  TestFold,
  TestCompare,
  TestSymbol,
  TestSame,
  /// Bit `2 * left + right` of the op, where an operand is 1 unless it is 0.
  TestLogic
};

/// Finds or adds a node whose children are in two columns, or a leaf with those
/// two words. If it is new, it joins the class in a third, unless that is 0.
enum BuildWord : uint32_t {
  BuildOp,
  BuildLeft,
  BuildRight,
  BuildClass,
  BuildWords
};

/// A worker has a frame for each atom and each step of a condition. A register
/// is a position in those.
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
enum Column : uint32_t { HashColumn, MissColumn, FirstColumn };

/// A worker's memory has these, then its frames, and then its columns.
enum WorkerWord : uint32_t {
  WorkerIsBusy,
  WorkerTask,
  WorkerAtom,
  WorkerBatch,
  WorkerWords
};

/// A task is some rows for one atom of a rule. The first three words of each
/// earlier atom's frame follow these. Workers take it a unit at a time.
enum TaskWord : uint32_t {
  TaskRule,
  TaskAtom,
  TaskBegin,
  TaskEnd,
  TaskIsFresh,
  TaskChunk,
  TaskFirstUnit,
  TaskWords
};

/// What matching keeps between launches. Words that all workers write lie
/// apart.
enum MatchWord : uint32_t {
  /// The rows in use. It counts past the limit.
  MatchRows,
  MatchHiddenRows = 32,
  MatchTakenUnits = 64,
  MatchIsFull = 96,
  MatchIsUnfinished,
  /// From 1 on, with the tasks and the units of that phase and of the next.
  MatchPhase,
  MatchTasks,
  MatchUnits,
  MatchIsDealt,
  MatchNextTasks,
  MatchWords
};

/// What closing reports. Each tuple is also a class.
enum CloseWord : uint32_t {
  CloseRows,
  CloseTuples,
  CloseClasses,
  /// The rows that folding wanted to add. It counts past those that fit.
  CloseFolded,
  /// Whether a class has two constants.
  CloseIsConflict,
  CloseWords
};

} // namespace vyre::rt::abi::saturation

#endif // VYRE_RUNTIME_EGRAPH_ABI_H
