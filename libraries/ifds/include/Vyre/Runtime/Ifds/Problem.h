//===- Problem.h - An IFDS problem on the host ------------------*- C++ -*-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef VYRE_RUNTIME_IFDS_PROBLEM_H
#define VYRE_RUNTIME_IFDS_PROBLEM_H

#include "Vyre/Runtime/Csr.h"
#include "Vyre/Runtime/Error.h"
#include "Vyre/Runtime/Ifds/Tables.h"

#include <array>

namespace vyre::rt::ifds {

/// Says that the fact holds on entry to the block. Fact 0 is always true.
struct Node {
  uint32_t proc, block, fact;

  bool operator==(const Node &) const = default;
};

/// The sizes of the procedures, which give each node its number.
class Layout {
public:
  /// One procedure of one block and one fact.
  Layout() = default;
  /// Each list has a number for each procedure, or one for all. None may be 0,
  /// and one more than the nodes must fit 32 bits.
  static Result<Layout> make(uint32_t procs, std::vector<uint32_t> blocks,
                             std::vector<uint32_t> facts);

  uint32_t procs() const { return procCount; }
  /// As they were given.
  const std::vector<uint32_t> &blocks() const { return blockCounts; }
  const std::vector<uint32_t> &facts() const { return factCounts; }
  uint32_t blocksOf(uint32_t proc) const { return pick(blockCounts, proc); }
  uint32_t factsOf(uint32_t proc) const { return pick(factCounts, proc); }
  uint32_t nodeCount() const { return nodes; }

  /// The error says which field is out of range.
  Result<uint32_t> numberOf(Node node) const;
  /// For a `number` below `nodeCount`.
  Node nodeAt(uint32_t number) const;

private:
  static uint32_t pick(const std::vector<uint32_t> &sizes, uint32_t proc) {
    return sizes[sizes.size() == 1 ? 0 : proc];
  }

  uint32_t procCount = 1, nodes = 1;
  std::vector<uint32_t> blockCounts = {1}, factCounts = {1};
  /// Empty if all procedures have one size.
  std::vector<uint32_t> bases;
};

/// Any list may be short, and any name empty.
struct Names {
  std::vector<std::string> procs;
  /// By procedure.
  std::vector<std::vector<std::string>> blocks, facts;

  bool empty() const {
    return procs.empty() && blocks.empty() && facts.empty();
  }
  /// Those of the procedure, the block and the fact, or else their numbers.
  std::array<std::string, 3> of(Node node) const;
};

struct Problem {
  Layout layout;
  Tables<std::vector<uint32_t>> tables;
  /// Numbers of nodes.
  std::vector<uint32_t> seeds = {0};
  Names names;
};

/// A graph that is already exploded.
struct LabelledGraph {
  /// Its own kinds are ignored.
  Csr csr;
  /// An element of each for each arc, or none if all arcs are plain.
  std::vector<EdgeKind> kinds;
  std::vector<uint32_t> sites;
};

} // namespace vyre::rt::ifds

#endif // VYRE_RUNTIME_IFDS_PROBLEM_H
