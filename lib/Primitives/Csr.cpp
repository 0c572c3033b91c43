//===- Csr.cpp - A graph in compressed rows -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/Csr.h"
#include "Vyre/Primitives/Sets.h"

using namespace vyre;

void vyre::requireOffsets(ProgramBuilder &b, U32 nodes, Words offsets) {
  b.require(nodes != ~0u,
            "{} nodes need one more offset than 32 bits can count; split the "
            "graph",
            {nodes});
  b.require(nodes < offsets.size(),
            "{} nodes need one offset more than that, but there are {}; give "
            "more offsets or fewer nodes",
            {nodes, offsets.size()});
}

void Graph::requireSizes() const {
  ProgramBuilder &b = nodes.builder();
  requireOffsets(b, nodes, offsets);
  if (kinds.exists())
    b.require((kinds.size() == 0) | (targets.size() <= kinds.size()),
              "{} edges need as many kinds, but there are {}; give one for "
              "each edge, or none",
              {targets.size(), kinds.size()});
}

Bitset Graph::perNode(Bitset bits, llvm::StringRef name) const {
  requireBits(bits, nodes, name);
  return {bits.words.unchecked(validated)};
}

Span Graph::edgesOf(U32 node) const {
  Words starts = offsets.unchecked(validated);
  Span edges{starts[node], starts[node + 1]};
  if (!validated)
    edges.end = min(edges.end, targets.size());
  return edges;
}

std::pair<U32, Bool> Graph::inspect(U32 edge) const {
  ProgramBuilder &b = edge.builder();
  U32 target = targets.unchecked(validated)[edge];
  Bool isNode = validated ? b.boolean(true) : target < nodes;
  if (!kinds.exists())
    return {target, isNode};
  Bool isAllowed = b.choose(
      kinds.size() == 0, [&] { return b.boolean(true); },
      [&] { return (kinds.unchecked(validated)[edge] & allowMask) != 0; });
  return {target, isNode & isAllowed};
}

void Graph::follow(U32 edge, llvm::function_ref<void(U32)> visit) const {
  auto [target, counts] = inspect(edge);
  edge.builder().when(counts, [&] { visit(target); });
}
