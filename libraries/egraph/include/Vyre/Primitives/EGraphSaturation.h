//===- EGraphSaturation.h - Equality saturation -----------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An iteration is `indexRows`, `applyRules` until it has finished, and
// `closeRows`. Between them, the caller sizes the buffers. Rows and programs
// are laid out as Vyre/Runtime/EGraph/Abi.h says.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_PRIMITIVES_EGRAPHSATURATION_H
#define VYRE_PRIMITIVES_EGRAPHSATURATION_H

#include "Vyre/Builder/ProgramBuilder.h"

namespace vyre {

/// An e-graph in the course of an iteration.
struct GrowingEGraph {
  Words rows;
  /// A hash table of the rows. Its length is a power of two, at least 4, and at
  /// least twice the number of rows.
  Words table;
  /// A union-find of the classes. Row `oldRows + i` brings the class
  /// `ranks.size() + i`.
  Words parents;
  /// The number of rows of each class when the iteration began.
  Words ranks;
  /// The number of rows then.
  U32 oldRows;
  /// The caller vouches for all buffers and the program. Otherwise an access
  /// out of bounds is a fault.
  bool validated = false;
};

/// Where the old rows of each class and kind of op are. Kinds from
/// `buckets - 1` on share the last bucket.
struct MatchIndex {
  U32 buckets;
  /// Of `2 * (buckets * ceil(classes / 32) + 1)` and `2 * oldRows + 1` words.
  Words groups, offsets;
  /// For each kind from 0, `1 << joinShift` sets of `Known`, or zeros. A row is
  /// also found by what each of those knows. This may be empty.
  Words joins;
  U32 joinShift;
  /// If it is not: of a power of two plus 1, and of `oldRows << joinShift`
  /// words.
  Words joinOffsets, joined;
  /// If this is not empty, it has a word and then a bit for each class: one of
  /// its rows, which is its constant if it has one, and whether it has a
  /// symbol.
  Words facts;
};

/// Begins an iteration with the rows of `closed` that are no holes. Those must
/// be `graph.oldRows` many, in `graph.ranks.size()` classes. Writes all else.
void indexRows(ProgramBuilder &b, Words closed, const GrowingEGraph &graph,
               const MatchIndex &index);

/// Rules, and those who run them. All that a worker knows is in its memory, so
/// it can stop at any time, and go on in the next launch.
struct RuleMachine {
  Words program;
  /// For each rule, its `Duty`, and a count to which its matches are added.
  Words duties;
  Buffer<uint64_t> matches;
  /// Each worker has `stride` words, with columns from `firstColumn` on.
  Words memory;
  U32 stride, firstColumn;
  /// Two lists of one length, of at least a task for each rule.
  Words tasks;
  U32 taskStride;
  /// A worker takes up to `chunk` rows at a time, and on the CPU applies up to
  /// `batch` matches together. On a GPU, a batch is one match.
  U32 chunk, batch;
  /// Where others are idle, a worker shares what is left after this many steps.
  U32 patience;
  /// A worker stops after about this many steps.
  U32 fuel;
  /// Unless this is 0, only the leaves of a class with a constant match.
  U32 skipsFolded;
  /// Without this, nothing is skipped, and no rule may have conditions.
  bool hasConditions = true;
};

/// For each match among the old rows, adds the right sides and makes their
/// unions. Adds no row from `rowLimit` on. `status` is zero at first, but for
/// the rows in use.
void applyRules(ProgramBuilder &b, const GrowingEGraph &graph,
                const MatchIndex &index, const RuleMachine &machine,
                U32 rowLimit, Words status);

/// Copies `rows` and `parents` to the start of those of `larger`, and fills its
/// table.
void moveRows(ProgramBuilder &b, Words rows, Words parents,
              const GrowingEGraph &larger);

/// Ends an iteration that left `rowCount` rows: closes them under congruence,
/// makes holes of the repeated ones, and marks the fresh ones. Numbers the
/// classes without gaps, in the rows and in `tracked`. If there were no old
/// rows, the table is empty, and each class is a set of its own.
///
/// If `folds` exists, it has a `FoldOp` for each kind from 0. Constants are
/// then folded, into up to `spareRows` rows after those.
void closeRows(ProgramBuilder &b, const GrowingEGraph &graph, U32 rowCount,
               Words tracked, Words status, Words folds = {},
               U32 spareRows = {});

} // namespace vyre

#endif // VYRE_PRIMITIVES_EGRAPHSATURATION_H
