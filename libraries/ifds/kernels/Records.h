//===- Records.h - A problem's rows, by source node -------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_LIBRARIES_IFDS_KERNELS_RECORDS_H
#define VYRE_LIBRARIES_IFDS_KERNELS_RECORDS_H

#include "Vyre/Primitives/Ifds.h"
#include "libraries/ifds/kernels/Groups.h"

namespace vyre::detail {

/// The numbers of a problem's nodes.
class NodeLayout {
public:
  struct Block {
    Bool exists;
    /// The node of fact 0.
    U32 first, facts;
    /// Among the blocks of all procedures.
    U32 number;

    auto fields() const { return std::tuple(exists, first, facts, number); }
  };

  NodeLayout(ProgramBuilder &b, const ifds::Problem &problem);

  /// The rest is for fewer than 2^32 nodes.
  U64 countNodes() const { return nodes; }
  U32 countBlocks() const { return blocks; }
  U32 getMostFacts() const { return mostFacts[0]; }
  /// A parallel op, which gives each block's number and first node.
  void forEachBlock(llvm::function_ref<void(U32, U32)> visit) const;
  Block locate(U32 proc, U32 block) const;
  Span nodesOf(U32 proc) const;
  U32 factsOf(U32 proc) const;

private:
  const ifds::Problem &problem;
  Words bases, firstBlocks, mostFacts;
  U64 nodes;
  U32 blocks;
};

/// Turns each row of the tables into records, which are numbered in the order
/// of emission and belong to a node. A crossing is an inter edge, a call or a
/// return.
class Records {
public:
  enum Kind : uint32_t {
    /// At its block's first node. The target is the first node of a block.
    Intra,
    /// Of gen or flow. The target is a fact.
    Rule,
    /// Of a crossing's list. The target is a node.
    Pair,
    /// A crossing without a list, once at the start of each band of facts that
    /// it carries. The target is the first node of a block.
    Wide,
    Kinds
  };

  /// `nodes.capacity` is above `nodes.count`.
  Records(ProgramBuilder &b, const ifds::Problem &problem,
          const NodeLayout &layout, Bounded nodes);

  /// Each band is 16 times as long as all before it. So a node looks only at
  /// crossings that carry at least a sixteenth of the facts that look at them,
  /// and many narrow ones out of a wide block cost no more than their edges.
  static U32 startOfBand(U32 fact);

  /// Whether the blocks go one at a time. Then there are no `breaks`, and else
  /// no `blocks`.
  Bool isDense;
  static constexpr uint32_t maxDenseFacts = 256;

  Bounded size;
  /// The record of a row that is skipped belongs to node `nodes.count`.
  Words sources, kinds, targets, blocks;
  /// Of a record that is a pair or wide.
  Words crossings;
  /// Of a crossing: how many facts it carries if it is wide, and its site.
  Words widths, sites;
  U8 kindOfCrossing(U32 crossing) const;

  Bitset killed;
  /// The nodes that may have other records, kills or wide crossings than the
  /// node before them, and a bound on their number.
  Bitset breaks;
  U32 maxBreaks;
  U32 countSkipped() const { return skipped[0]; }
  U64 countCalls() const { return calls[0]; }

private:
  struct Crossing {
    NodeLayout::Block from, to;
    U32 site, pairs;
  };

  void add(U32 record, Kind kind, Bool isValid, U32 block, U32 source,
           U32 length, U32 target);
  void setApart(U32 first, U32 length);
  void addKills();
  void addIntra();
  void addRules(U32 firstRecord, Words procs, Words blocks, Words from,
                Words to);
  Crossing crossingAt(U32 crossing);
  U32 addCrossings(U32 firstRecord);

  ProgramBuilder &b;
  const rt::ifds::Tables<Words> &tables;
  const NodeLayout &layout;
  U32 nodes;
  /// Crossings are numbered in the order of emission.
  U32 firstCall, firstReturn, crossingCount;
  Words skipped;
  Buffer<uint64_t> calls;
};

} // namespace vyre::detail

#endif // VYRE_LIBRARIES_IFDS_KERNELS_RECORDS_H
