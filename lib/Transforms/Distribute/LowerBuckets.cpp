//===- LowerBuckets.cpp - Buckets as a tree of minima ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The leaves hold the items' priorities, and node `i` at most the least of
// nodes `32 i` to `32 i + 31`. So putting an item again takes no memory, which
// lists of entries would, and finding the next bucket looks only at the
// subtrees that have some of it. An item of the present priority goes straight
// to a queue.
//
//===----------------------------------------------------------------------===//

#include "Dialect/Walks.h"
#include "Transforms/Distribute/Composites.h"
#include "Transforms/Utils/Memory.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::detail;

/// The children of a node fill two cache lines, and a word has a bit for each.
constexpr uint32_t fanOut = 32;
constexpr uint32_t notWaiting = ProgramBuilder::notWaiting;

namespace {
class BucketTree {
public:
  explicit BucketTree(BucketsOp op)
      : op(op), b(op), items{{b, op.getBegin()}, {b, op.getEnd()}},
        inner(roundUp(roundUp(items.end.to<uint64_t>()) / (fanOut - 1) + 1)),
        tree(b,
             b.scratchValue("priorities", b.getI32Type(),
                            inner + roundUp(items.end.to<uint64_t>()),
                            /*uninitialized=*/true),
             /*inBounds=*/true),
        firstLeaf(inner.to<uint32_t>()),
        due{list("due", items.end), b.scratch("due_count", 1).unchecked()},
        rows(b, op.getRangeRegion().front().back().getOperandTypes(),
             [&](Type element) {
               return b.scratchValue("due_rows", element, items.end,
                                     /*uninitialized=*/true);
             }) {}

  void run() {
    Words first = list("opening", firstLeaf),
          second = list("to_open", firstLeaf);
    Words count = b.scratch("to_open_count", 1).unchecked(),
          edges = b.scratch("due_edges", 1).unchecked();
    fill();
    // A round opens a level of the tree, or expands the rows of a bucket.
    auto round = [&](U32, U32 opens, U32 taken, U32 priority, U32 counted,
                     Words opening, Words spare) {
      Queue next{spare, count};
      U32 left = b.choose(
          opens != 0, [&] { return open(opening, opens, priority, next); },
          [&] {
            expand(taken, priority);
            return b.u32(0);
          });
      auto descend = [&] {
        return std::tuple(min(left, ~0u / fanOut) * fanOut, left, b.u32(0),
                          priority, counted);
      };
      auto restart = [&] {
        U32 lowest = tree[0];
        tree.store(0, notWaiting);
        spare.store(0, 0);
        return std::tuple(b.u32(fanOut), (lowest != notWaiting).to<uint32_t>(),
                          b.u32(0), lowest, counted);
      };
      auto [work, nodes, size, lowest, all] = b.choose(left != 0, descend, [&] {
        U32 size = due.counter[0];
        return b.choose(
            size != 0,
            [&] {
              U32 all = take(size, priority, edges);
              return std::tuple(max(all - counted, size), left, size, priority,
                                all);
            },
            restart);
      });
      return Repeat((nodes | size) != 0, work, nodes, size, lowest, all, spare,
                    opening);
    };
    U32 zero = b.u32(0);
    b.fixpoint(std::tuple(zero, zero, zero, zero, zero, first, second), round,
               /*work=*/0);
    op.erase();
  }

private:
  static U64 roundUp(U64 count) {
    return (count + (fanOut - 1)) & ~uint64_t(fanOut - 1);
  }

  Words list(StringRef name, U32 length) {
    return b.uninitializedScratch(name, length).unchecked();
  }

  /// Whoever got to a node with as low a priority sees to those above it.
  void lowerAbove(U32 node, U32 priority) {
    b.doWhile(node, [&](U32 child) {
      U32 parent = child / fanOut;
      return Repeat((priority < tree.atomic(Combiner::MinU, parent, priority)) &
                        (parent != 0),
                    parent);
    });
  }

  void fill() {
    b.forall(tree.size(), [&](U32 node) { tree.store(node, notWaiting); });
    b.forall(items, [&](U32 item) {
      U32 priority(b, instantiate(b, op.getPriorityRegion(), {item})[0]);
      b.when(priority != notWaiting, [&] {
        tree.store(firstLeaf + item, priority);
        lowerAbove(firstLeaf + item, priority);
      });
    });
  }

  /// Lists the children that have `priority`, and leaves each node the least of
  /// its others. Gives how many of those children have to be opened in turn.
  U32 open(Words nodes, U32 count, U32 priority, Queue next) {
    b.foldRows(
        count, {Combiner::MinU, Combiner::Or},
        [&](U32 slot) {
          return Span{b.u32(0), b.u32(fanOut)}.carrying(b.u32(notWaiting),
                                                        b.u32(0), nodes[slot]);
        },
        [&](U32 child, U32 node) {
          U32 own = tree[node * fanOut + child];
          U32 isDue = (own == priority).to<uint32_t>();
          return std::tuple(own | (0 - isDue), isDue << child);
        },
        [&](U32 least, U32 children, U32 node) {
          tree.store(node, least);
          b.when((node != 0) & (least != notWaiting),
                 [&] { lowerAbove(node, least); });
          b.when(children != 0, [&] {
            b.doWhile(children, [&](U32 bits) {
              U32 child = node * fanOut + trailingZeros(bits),
                  rest = bits & (bits - 1);
              b.when(
                  child < firstLeaf, [&] { next.push(child); },
                  [&] { due.push(child - firstLeaf); });
              return Repeat(rest != 0, rest);
            });
          });
        });
    U32 left = next.counter[0];
    next.clear();
    return left;
  }

  /// Stores the rows of the items that are due, and gives the elements of all
  /// rows so far. Clearing that count would take another barrier.
  U32 take(U32 size, U32 priority, Words edges) {
    b.forall(size, [&](U32 slot) {
      U32 item = due[slot];
      tree.store(firstLeaf + item, notWaiting);
      Values row = instantiate(b, op.getRangeRegion(), {item, priority});
      rows.store(slot, row);
      edges.reduce(Combiner::Add, 0, Span{{b, row[0]}, {b, row[1]}}.size());
    });
    U32 all = edges[0];
    due.clear();
    return all;
  }

  void expand(U32 size, U32 priority) {
    // At the item itself, a leaf is fetched ahead along with the user's data.
    Words leaves = tree.slice(firstLeaf, items.end);
    OpBuilder::InsertionGuard guard(b);
    auto visit = b.make<ExpandOp>(b.u32(0), size, Value());
    Block *block =
        b.createBlock(&visit.getRangeRegion(), {}, b.getI32Type(), b.getLoc());
    b.make<RangeOp>(TypeRange(), rows.load(U32(b, block->getArgument(0))));
    visit.getBodyRegion().takeBody(op.getBodyRegion());
    for (PutOp put : collect<PutOp>(visit)) {
      b.setInsertionPoint(put);
      U32 item(b, put.getItem()),
          wanted = max(U32(b, put.getPriority()), priority);
      b.when(
          item - items.begin < items.size(),
          [&] {
            b.when(wanted < leaves.atomic(Combiner::MinU, item, wanted), [&] {
              b.when(
                  wanted == priority, [&] { due.push(item); },
                  [&] { lowerAbove(firstLeaf + item, wanted); });
            });
          },
          [&] {
            TrapOp::create(b, put.getLoc(),
                           "the number that is put is no item of the buckets");
          });
      put.erase();
    }
  }

  BucketsOp op;
  ProgramBuilder b;
  Span items;
  U64 inner;
  Words tree;
  U32 firstLeaf;
  /// The items that wait with the priority of the present round.
  Queue due;
  Table rows;
};
} // namespace

void vyre::detail::lowerBuckets(BucketsOp op) { BucketTree(op).run(); }
