//===- Traversal.cpp - One breadth-first search ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/graph/kernels/Traversal.h"
#include "Vyre/Primitives/Sets.h"

using namespace vyre;
using namespace vyre::detail;

/// Pulling pays once the frontier has this share of the unexplored edges, and
/// for as long as it has this share of the nodes that could still be reached.
/// The CPU pushes for longer, since it can sweep.
constexpr uint32_t gpuEdgeShare = 32, cpuEdgeShare = 16, nodeShare = 16;
/// A sweep pays once the frontier has an edge for every so many nodes.
constexpr uint32_t nodesPerEdge = 16;
/// Below this many edges, a step costs less than its barriers would.
constexpr uint32_t fewEdges = 4096;

void vyre::detail::requireSizes(const Search &search) {
  search.graph.requireSizes();
  if (!search.reversed)
    return;
  search.reversed->graph.requireSizes();
  search.graph.perNode(search.reversed->nonEmpty, "the non-empty rows");
  if (Words likely = search.reversed->likely; likely.exists()) {
    U64 needed = search.graph.nodes.to<uint64_t>() * likelyParents;
    likely.builder().require(
        (likely.size() == 0) | (needed <= likely.size().to<uint64_t>()),
        "expected {} likely parents, found {}; give a longer buffer, or none",
        {needed, likely.size()});
  }
}

SearchResult vyre::detail::closeSet(ProgramBuilder &b, const Search &search,
                                    Bitset from, Bitset to) {
  U32 nodes = search.graph.nodes;
  b.forall(Bitset::wordsFor(nodes), [&](U32 word) {
    to.words.store(word, from.words[word] & bitsBelow(nodes, word));
  });
  return Traversal(b, search, to).run();
}

Traversal::Traversal(ProgramBuilder &b, const Search &search, Observer observer)
    : b(b), search(search), graph(search.graph),
      visited{b.scratch("visited", Bitset::wordsFor(graph.nodes))
                  .unchecked(graph.validated)},
      observer(observer) {
  allocate();
}

Traversal::Traversal(ProgramBuilder &b, const Search &search, Bitset visited)
    : b(b), search(search), graph(search.graph), visited(visited) {
  allocate();
  b.forall(Items(graph.nodes, visited), [&](U32 node) { enqueue(node); });
}

void Traversal::allocate() {
  canSweep = b.isCpu();
  queue = {b.uninitializedScratch("queue", graph.nodes).unchecked(),
           b.scratch("queue_length", 1)};
  // They choose the direction, and tell how much work a step is; a task has
  // nobody to share that with.
  if (search.reversed || b.getGroup() == Group::Grid)
    queuedEdges = b.scratch("queued_edges", 1);
}

void Traversal::enqueue(U32 node) {
  queue.push(node);
  if (queuedEdges.exists())
    queuedEdges.reduce(Combiner::Add, 0, graph.edgesOf(node).size());
}

U32 Traversal::countEdges() {
  return queuedEdges.exists() ? queuedEdges[0] : b.u32(0);
}

void Traversal::visit(U32 node, U32 parent, U32 depth) {
  b.when(visited.insert(node), [&] {
    observer.reportDepth(node, depth);
    observer.reportParent(node, parent);
    enqueue(node);
  });
}

void Traversal::addSource(U32 node) {
  b.when(node < graph.nodes, [&] { visit(node, node, b.u32(0)); });
}

Traversal::State Traversal::State::advance(U32 size, U32 newEdges) const {
  U32 depth = steps + 1;
  return {
      depth,          tail,
      tail + size,    newEdges,
      reached + size, depthSum + size.to<uint64_t>() * depth.to<uint64_t>()};
}

Bool Traversal::goesOn(const State &state) {
  return (state.size() != 0) & (state.steps < search.maxSteps);
}

Bool Traversal::prefersPull(const State &state) {
  if (!search.reversed)
    return b.boolean(false);
  // Pulling visits every word of the bitsets, however little is left.
  U32 unexplored = saturatingSub(graph.targets.size(), countEdges());
  U32 share = b.select(canSweep, b.u32(cpuEdgeShare), b.u32(gpuEdgeShare));
  return state.edges > max(unexplored, graph.nodes) / share;
}

Bool Traversal::prefersSweep(const State &state) {
  if (!queuedEdges.exists())
    return b.boolean(false);
  return canSweep & (state.edges > max(graph.nodes / nodesPerEdge, fewEdges));
}

void vyre::detail::forEachEdgeFrom(ProgramBuilder &b, const Graph &graph,
                                   Queue queue, Span slots,
                                   llvm::function_ref<void(U32, U32)> body) {
  b.expand(
      slots,
      [&](U32 slot) {
        U32 node = queue[slot];
        return graph.edgesOf(node).carrying(node);
      },
      [&](U32 edge, U32 parent) {
        graph.follow(edge, [&](U32 node) { body(node, parent); });
      });
}

Traversal::State Traversal::push(const State &start) {
  auto step = [&](const State &state) {
    U32 edgesBefore = countEdges();
    forEachEdgeFrom(
        b, graph, queue, {state.head, state.tail},
        [&](U32 node, U32 parent) { visit(node, parent, state.steps + 1); });
    U32 size = queue.counter[0] - state.tail;
    State next = state.advance(size, countEdges() - edgesBefore);
    return Repeat(goesOn(next) & !prefersSweep(next) & !prefersPull(next),
                  next);
  };
  return b.fixpoint(start, step, State::positionOfEdges);
}

Traversal::State Traversal::sweep(const State &state) {
  U32 words = Bitset::wordsFor(graph.nodes), edgesBefore = countEdges();
  Bitset marked{b.scratch("marked", words).unchecked(graph.validated)};
  forEachEdgeFrom(b, graph, queue, {state.head, state.tail},
                  [&](U32 node, U32 parent) {
                    b.when(!visited.contains(node), [&] {
                      marked.set(node);
                      observer.reportParent(node, parent);
                    });
                  });
  b.forall(words, [&](U32 word) {
    visited.words.store(word, visited.words[word] | marked.words[word]);
  });
  b.forall(Items(graph.nodes, marked), [&](U32 node) {
    observer.reportDepth(node, state.steps + 1);
    enqueue(node);
  });
  U32 size = queue.counter[0] - state.tail;
  return state.advance(size, countEdges() - edgesBefore);
}

/// The likely parents lie close together, where each row is a cache miss of its
/// own.
static void tryLikelyParents(ProgramBuilder &b, const Pulling &pulling,
                             Bitset candidates, Bitset fresh, U32 depth) {
  const Graph &graph = pulling.reversed.graph;
  const Observer &observer = pulling.observer;
  Bitset visited = pulling.visited;
  Words likely = pulling.reversed.likely.unchecked();
  U32 none = b.u32(unreached);
  b.foldRows(
      Items(pulling.rows, candidates), {Combiner::MinU},
      [&](U32 node) {
        return Span{b.u32(0), b.u32(likelyParents)}.carrying(none, node);
      },
      [&](U32 i, U32 node) {
        U32 other = likely[i * pulling.rows + node];
        Bool isNode = graph.validated ? b.boolean(true) : other < graph.nodes;
        return b.select(
            b.andThen(isNode, [&] { return visited.contains(other); }), other,
            none);
      },
      [&](U32 parent, U32 node) {
        observer.reportDepth(node, b.select(parent != none, depth, none));
        observer.reportParent(node, parent);
        b.when(parent != none, [&] { fresh.set(node); });
      },
      [&](U32 parent, U32) { return parent != none; });
}

/// A visited neighbour of an unvisited node can only be in the frontier.
void vyre::detail::findParents(ProgramBuilder &b, const Pulling &pulling,
                               Bitset candidates, Bitset fresh, U32 depth) {
  const Graph &reversed = pulling.reversed.graph;
  const Observer &observer = pulling.observer;
  Bitset visited = pulling.visited;
  Words likely = pulling.reversed.likely;
  Bool hasLikely = likely.exists() ? likely.size() != 0 : b.boolean(false);
  // The likely parents have no kinds.
  if (reversed.kinds.exists())
    hasLikely = hasLikely & (reversed.kinds.size() == 0);
  b.when(hasLikely, [&] {
    tryLikelyParents(b, pulling, candidates, fresh, depth);
    b.forall(candidates.words.size(), [&](U32 word) {
      candidates.words.store(word, candidates.words[word] & ~fresh.words[word]);
    });
  });
  b.find(
      Items(pulling.rows, candidates),
      [&](U32 node) {
        Span edges = reversed.edgesOf(node);
        // The likely parents were all of a short row.
        Bool isTried = hasLikely & (edges.size() <= likelyParents);
        edges.end = b.select(isTried, edges.begin, edges.end);
        return edges.carrying(node);
      },
      [&](U32 edge, U32) {
        return reversed.atTarget(edge,
                                 [&](U32 n) { return visited.contains(n); });
      },
      [&](U32 edge, U32 node) {
        observer.reportDepth(node, depth);
        observer.reportParent(node, reversed.inspect(edge).first);
        fresh.set(node);
      });
}

Traversal::State Traversal::pull(const State &start) {
  U32 words = Bitset::wordsFor(graph.nodes);
  auto bitset = [&](llvm::StringRef name) {
    return Bitset{b.uninitializedScratch(name, words).unchecked()};
  };
  Bitset candidates = bitset("candidates"), fresh = bitset("fresh"),
         frontier = bitset("frontier");
  Words wanted = b.scratch("wanted", 1), found = b.scratch("found", 1);
  b.forall(words, [&](U32 word) {
    U32 bits = search.reversed->nonEmpty.words[word] & ~visited.words[word];
    candidates.words.store(word, bits);
    fresh.words.store(word, 0);
    wanted.reduce(Combiner::Add, 0, popCount(bits));
  });

  State last = b.fixpoint(start, [&](const State &state) {
    findParents(b, {*search.reversed, graph.nodes, visited, observer},
                candidates, fresh, state.steps + 1);
    b.forall(words, [&](U32 word) {
      U32 bits = fresh.words[word];
      fresh.words.store(word, 0);
      frontier.words.store(word, bits);
      visited.words.store(word, visited.words[word] | bits);
      candidates.words.store(word, candidates.words[word] & ~bits);
      found.reduce(Combiner::Add, 0, popCount(bits));
    });
    U32 size = found[0] - (state.reached - start.reached);
    U32 left = wanted[0] - found[0];
    State next = state.advance(size, state.edges);
    Bool isLarge = (size > state.size()) | (size > (left + words) / nodeShare);
    return Repeat(goesOn(next) & isLarge, next);
  });

  // Only the last frontier enters the queue.
  U32 edgesBefore = countEdges();
  b.forall(Items(graph.nodes, frontier), [&](U32 node) { enqueue(node); });
  last.tail = start.tail + last.size();
  last.head = start.tail;
  last.edges = countEdges() - edgesBefore;
  return last;
}

SearchResult Traversal::run() {
  auto phase = [&](const State &state) {
    State next = b.choose(
        prefersPull(state),
        [&] { return b.region("pull", [&] { return pull(state); }); },
        [&] {
          return b.choose(
              prefersSweep(state),
              [&] { return b.region("sweep", [&] { return sweep(state); }); },
              [&] { return b.region("push", [&] { return push(state); }); });
        });
    return Repeat(goesOn(next), next);
  };
  U32 sources = queue.counter[0];
  State start{b.u32(0), b.u32(0), sources, countEdges(), sources, b.u64(0)};
  State last = b.choose(
      search.maxSteps != 0, [&] { return b.fixpoint(start, phase); },
      [&] { return start; });
  return {last.steps, (last.steps != 0) & (last.size() == 0), last.reached,
          last.depthSum};
}
