//===- PackedRows.cpp - Columns as binary rows ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/egraph/kernels/PackedRows.h"

using namespace vyre;
using namespace vyre::detail;

static U32 boundTuples(const EGraph &graph) {
  U32 tuples = graph.children.size();
  if (mlir::Value(graph.extraChildren))
    tuples = min(tuples, graph.extraChildren);
  auto fits = [&](U32 count, uint64_t limit) {
    return count.to<uint64_t>() + tuples.to<uint64_t>() < limit;
  };
  tuples.builder().require(
      fits(graph.rows(), uint64_t{1} << 30) & fits(graph.classBound, freshBit),
      "expected under 2^30 rows and 2^31 classes, each with {} for the "
      "children, found {} and {}",
      {tuples, graph.rows(), graph.classBound});
  return tuples;
}

PackedRows::PackedRows(const Scratch &scratch, const EGraph &graph, U32 tuples)
    : BinaryRows(
          scratch.uninitialized("rows", (graph.rows() + tuples) * RowWords),
          graph.rows() + tuples, graph.classBound + 1 + tuples,
          /*validated=*/true),
      leaves(scratch.emptySet("leaves", graph.rows())), graph(graph),
      packed{scratch.uninitialized("packed",
                                   2 * Bitset::wordsFor(graph.rows() + 32))} {}

PackedRows::PackedRows(const Scratch &scratch, const EGraph &graph)
    : PackedRows(scratch, graph, boundTuples(graph)) {
  ProgramBuilder &b = scratch.b;
  Bitset nodes = scratch.emptySet("nodes", graph.rows() + 32);
  Bitset wide = scratch.emptySet("wide", graph.rows());
  auto pack = [&] {
    b.forall(graph.rows(), [&](U32 row) {
      U32 children = graph.childrenOf(row).size();
      Bool isLeaf = (children == 0) & (graph.ops[row] < graph.rows());
      b.when(isLeaf, [&] { leaves.set(row); });
      b.when(!isLeaf, [&] { nodes.set(row); });
      b.when(children > 2, [&] { wide.set(row); });
    });
    U32 nodeCount = packed.assign(nodes);
    packNodes(b, nodes);
    return nodeCount + packTuples(b, wide, nodeCount);
  };
  // Out of a branch, nothing else stays in a GPU's registers for later ops.
  used = b.choose(graph.rows() != 0, pack, [&] { return b.u32(0); });
}

U32 PackedRows::placeOf(U32 row) const {
  U32 rank = packed.rankOf(row / 32, row % 32);
  U32 firstLeaf =
      packed.words[packed.words.size() - 1] + (count - graph.rows());
  return row.builder().select(packed.contains(row / 32, row % 32), rank,
                              firstLeaf + row - rank);
}

U32 PackedRows::inBounds(U32 id) const {
  return graph.validated ? id : min(id, graph.classBound);
}

void PackedRows::packNodes(ProgramBuilder &b, Bitset nodes) const {
  b.forall(Items(graph.rows(), nodes), [&](U32 row) {
    Span own = graph.childrenOf(row);
    // A branch on the arity would cost more than reading a child in vain.
    auto childAt = [&](uint32_t i) {
      U32 at = min(own.begin + i, graph.children.size() - 1);
      U32 child = b.choose(
          graph.children.size() != 0, [&] { return graph.children[at]; },
          [&] { return at; });
      return b.select(graph.childCounts[row] > i, inBounds(child),
                      graph.classBound);
    };
    write(packed.rankOf(row / 32, row % 32),
          {graph.ops[row], childAt(0), childAt(1)},
          inBounds(graph.classes[row]));
  });
}

/// A tree is laid out as a heap: the node, its tuples, and its children. Gives
/// the number of tuples.
U32 PackedRows::packTuples(ProgramBuilder &b, Bitset wide, U32 firstRow) const {
  Queue tuples{.counter = b.scratch("tuples", 1)};
  Bitset isShort{b.scratch("is_short", 1)};
  b.expand(
      Items(graph.rows(), wide),
      [&](U32 row) {
        Span own = graph.childrenOf(row);
        U32 forks = own.size() - 1, first = tuples.reserve(forks - 1);
        Bool fits = forks - 1 <= saturatingSub(count - graph.rows(), first);
        b.when(!fits, [&] {
          b.trap("the rows have more children than were counted");
          isShort.set(0);
        });
        return Span{b.u32(0), b.select(fits, forks, b.u32(0))}.carrying(
            row, own.begin, forks, first - 1);
      },
      [&](U32 fork, U32 row, U32 children, U32 forks, U32 beforeTuples) {
        auto classAt = [&](U32 at) {
          return b.choose(
              at < forks,
              [&] { return graph.classBound + 1 + beforeTuples + at; },
              [&] { return inBounds(graph.children[children + at - forks]); });
        };
        U32 left = classAt(2 * fork + 1), right = classAt(2 * fork + 2);
        b.when(
            fork == 0,
            [&] {
              set(placeOf(row), RowLeft, left);
              set(placeOf(row), RowRight, right);
            },
            [&] {
              U32 tuple = firstRow + beforeTuples + fork;
              write(tuple, {b.u32(0), left, right}, classAt(fork));
            });
      });
  return b.select(isShort.contains(0), b.u32(0), tuples.counter[0]);
}

U32 PackedRows::hashOf(U32 row) const {
  U32 hash = BinaryRows::hashOf(row);
  return mlir::Value(graph.hashMask) ? hash & graph.hashMask : hash;
}

Bool PackedRows::areCongruent(U32 row, U32 other) const {
  // Only its class tells a tuple from a node of the op 0.
  auto isTuple = [&](U32 each) { return classOf(each) > graph.classBound; };
  return BinaryRows::areCongruent(row, other) &
         (isTuple(row) == isTuple(other));
}
