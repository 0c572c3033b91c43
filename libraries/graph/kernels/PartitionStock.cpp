//===- PartitionStock.cpp - One rank's steps of a job ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A rank's graph has a node for each slot, and arcs only in its own rows. So
// the builders of one device work on it, and treat a ghost as any other target.
//
//===----------------------------------------------------------------------===//

#include "libraries/graph/kernels/PartitionStock.h"
#include "libraries/graph/kernels/Steps.h"
#include "libraries/graph/kernels/Traversal.h"

using namespace vyre;
using namespace vyre::detail;
using enum Access;
using rt::abi::BfsStep;
using rt::abi::ComponentsStep;

// Arguments are declared one statement at a time, or in braces, since C++
// leaves the order of a call's arguments open.

namespace {

struct RankGraph : TwoWayGraph {
  explicit RankGraph(StockBuilder &b, bool mayHaveKinds)
      : ownCount(b.number("own_count")) {
    forward = {b.number("node_count"), b.buffer("offsets", Read),
               b.buffer("targets", Read),
               mayHaveKinds ? b.optionalBuffer("kinds", Read) : Words()};
    if (forward.kinds.exists())
      forward.allowMask = b.number("allow_mask");
    forward.validated = b.flag("validated", false);
    reversed = forward;
    reversed.offsets = b.buffer("reverse_offsets", Read);
    reversed.targets = b.buffer("reverse_targets", Read);
    if (forward.kinds.exists())
      reversed.kinds = b.buffer("reverse_kinds", Read);
    forward.requireSizes();
    reversed.requireSizes();
    b.require(ownCount <= forward.nodes,
              "expected at most {} own nodes, found {}",
              {forward.nodes, ownCount});
  }

  /// `buffer` must have an element for each own node.
  template <typename T>
  Buffer<T> perOwnNode(Buffer<T> buffer, llvm::StringRef name) const {
    requireLength(buffer, ownCount, name);
    return buffer.unchecked(forward.validated);
  }

  U32 ownCount;
};

/// `BfsStep` says what each step does.
class RankSearch {
public:
  explicit RankSearch(StockBuilder &b)
      : b(b), both(b, /*mayHaveKinds=*/true), graph(both.forward),
        own(both.ownCount), reversed{both.reversed,
                                     {b.buffer("reverse_nonempty", Read)},
                                     b.buffer("reverse_likely", Read)},
        depth(b.number("depth")),
        depths(both.perOwnNode(b.buffer("depths", ReadWrite), "the depths")),
        parents(b.buffer("parents", ReadWrite).unchecked(graph.validated)),
        sentParents(b.buffer<uint64_t>("sent_parents", ReadWrite)),
        firstNode(b.argument<uint64_t>("first_node")),
        visited(bitset(b, "visited")), fresh(bitset(b, "fresh")),
        frontier{b.buffer("frontier", ReadWrite),
                 b.buffer("frontier_len", ReadWrite)},
        found{b.buffer("found", ReadWrite), b.buffer("found_len", ReadWrite)},
        work(b.buffer("work", ReadWrite)),
        wantsParents(sentParents.size() != 0) {
    requireLength(parents, b.select(wantsParents, own, b.u32(0)),
                  "the parents");
    b.require((reversed.likely.size() == 0) |
                  (own <= reversed.likely.size() / likelyParents),
              "expected likely parents for {} nodes, or none", {own});
  }

  void start() {
    b.forall(own, [&](U32 node) {
      depths.store(node, unreached);
      b.when(wantsParents, [&] { parents.store(node, unreached); });
    });
    queueToBitset(b, found, visited, graph.nodes);
    b.forall(found.size(), [&](U32 i) { setParent(found[i], found[i]); });
  }

  void push() {
    found.clear();
    forEachEdge([&](U32 slot, U32 parent) {
      b.when(visited.insert(slot), [&] {
        found.push(slot);
        setParent(slot, parent);
      });
    });
  }

  void settle() {
    restart();
    b.forall(found.size(), [&](U32 i) {
      U32 slot = found[i];
      b.when(slot < own, [&] { enqueue(slot); });
    });
  }

  void mark() {
    b.forall(Bitset::wordsFor(graph.nodes), [&](U32 word) {
      fresh.words.store(word, b.select(word < Bitset::wordsFor(own),
                                       visited.words[word], b.u32(0)));
    });
    forEachEdge([&](U32 slot, U32 parent) {
      b.when(!visited.contains(slot), [&] {
        fresh.set(slot);
        setParent(slot, parent);
      });
    });
  }

  void sweep() {
    b.forall(Bitset::wordsFor(graph.nodes), [&](U32 word) {
      U32 before = visited.words[word], bits = fresh.words[word];
      fresh.words.store(word, bits & ~before);
      visited.words.store(word, before | bits);
    });
  }

  void list() {
    restart();
    b.forall(Items(own, fresh), [&](U32 node) { enqueue(node); });
  }

  void pull() {
    U32 words = Bitset::wordsFor(own);
    Bitset candidates{b.uninitializedScratch("candidates", words).unchecked()};
    restart();
    b.forall(words, [&](U32 word) {
      U32 bits = reversed.nonEmpty.words[word] & ~visited.words[word];
      candidates.words.store(word, bits);
      fresh.words.store(word, 0);
      work.reduce(Combiner::Add, 0, popCount(bits));
    });
    auto onDepth = [&](U32 node, U32 value) { depths.store(node, value); };
    auto onParent = [&](U32 node, U32 parent) {
      b.when(wantsParents, [&] { parents.store(node, parent); });
    };
    findParents(b, {reversed, own, visited, {onDepth, onParent}}, candidates,
                fresh, depth);
    b.forall(words, [&](U32 word) {
      U32 bits = fresh.words[word];
      visited.words.store(word, visited.words[word] | bits);
      frontier.counter.reduce(Combiner::Add, 0, popCount(bits));
    });
  }

private:
  Bitset bitset(StockBuilder &builder, llvm::StringRef name) const {
    return graph.perNode(Bitset{builder.buffer(name, ReadWrite)}, name);
  }
  void forEachEdge(llvm::function_ref<void(U32 slot, U32 parent)> body) {
    forEachEdgeFrom(b, graph, frontier, {b.u32(0), frontier.size()}, body);
  }
  /// For a `parent` of this rank's own.
  void setParent(U32 slot, U32 parent) {
    b.when(wantsParents, [&] {
      b.when(
          slot < own, [&] { parents.atomicStore(slot, parent); },
          [&] {
            sentParents.atomicStore(slot, firstNode + parent.to<uint64_t>());
          });
    });
  }
  void restart() {
    frontier.clear();
    work.store(0, 0);
  }
  void enqueue(U32 node) {
    depths.store(node, depth);
    frontier.push(node);
    work.reduce(Combiner::Add, 0, graph.edgesOf(node).size());
  }

  ProgramBuilder &b;
  RankGraph both;
  const Graph &graph;
  U32 own;
  ReversedGraph reversed;
  U32 depth;
  Words depths, parents;
  Buffer<uint64_t> sentParents;
  U64 firstNode;
  Bitset visited, fresh;
  Queue frontier, found;
  Words work;
  Bool wantsParents;
};

} // namespace

void vyre::detail::buildPartitionBfs(StockBuilder &b) {
  RankSearch search(b);
  U32 steps = b.number("steps");
  auto offer = [&](BfsStep step, llvm::StringRef name,
                   void (RankSearch::*build)()) {
    b.when((steps & step) != 0,
           [&] { b.region(name, [&] { (search.*build)(); }); });
  };
  offer(BfsStep::Start, "start", &RankSearch::start);
  offer(BfsStep::Push, "push", &RankSearch::push);
  offer(BfsStep::Settle, "settle", &RankSearch::settle);
  offer(BfsStep::Mark, "mark", &RankSearch::mark);
  offer(BfsStep::Sweep, "sweep", &RankSearch::sweep);
  offer(BfsStep::List, "list", &RankSearch::list);
  offer(BfsStep::Pull, "pull", &RankSearch::pull);
}

void vyre::detail::buildPartitionComponents(StockBuilder &b) {
  RankGraph both(b, /*mayHaveKinds=*/false);
  both.isSymmetric = b.number("symmetric") != 0;
  const Graph &graph = both.forward;
  U32 own = both.ownCount, step = b.number("step");
  U64 first = b.argument<uint64_t>("first_node");
  U64 largest = b.argument<uint64_t>("largest");
  UnionFind sets{
      .parents = graph.perNode(b.buffer("parents", ReadWrite), "the parents"),
      .linksToLeast = true};
  Words roots = graph.perNode(b.buffer("roots", ReadWrite), "the roots");
  Buffer<uint64_t> labels =
      both.perOwnNode(b.buffer<uint64_t>("labels", ReadWrite), "the labels");
  Words joinedRoots = b.buffer("joined_roots", Read);
  Buffer<uint64_t> joinedLabels = b.buffer<uint64_t>("joined_labels", Read);
  auto is = [&](ComponentsStep which) { return step == uint32_t(which); };

  b.when(is(ComponentsStep::UniteFirst), [&] {
    sets.reset();
    uniteFirstEdges(b, graph, own, sets);
  });
  b.when(is(ComponentsStep::UniteOthers), [&] {
    uniteOtherEdges(b, both, own, sets,
                    [&](U32 node) { return labels[node] == largest; });
  });
  b.when(
      !is(ComponentsStep::Label),
      [&] {
        b.forall(graph.nodes,
                 [&](U32 slot) { roots.store(slot, sets.find(slot)); });
      },
      [&] {
        Bitset joined{b.scratch("joined", Bitset::wordsFor(own))};
        b.forall(joinedRoots.size(), [&](U32 i) {
          joined.set(joinedRoots[i]);
          labels.unchecked(false).store(joinedRoots[i], joinedLabels[i]);
        });
        b.forall(own, [&](U32 node) {
          U32 root = roots[node];
          b.when(
              joined.contains(root),
              [&] {
                b.when(root != node, [&] { labels.store(node, labels[root]); });
              },
              [&] { labels.store(node, first + root.to<uint64_t>()); });
        });
      });
}

template <typename Share>
static void buildRankRound(StockBuilder &b) {
  RankGraph both(b, /*mayHaveKinds=*/false);
  const Graph &graph = both.forward;
  U32 round = b.number("round");
  F64 base = b.argument<double>("base");
  F64 damping = b.argument<double>("damping");
  Buffer<Share> shares =
      graph.perNode(b.buffer<Share>("shares", Read), "the shares");
  Buffer<Share> next =
      both.perOwnNode(b.buffer<Share>("next_shares", Write), "the next shares");
  RankRounds<Share> rounds(
      b, both, both.ownCount,
      both.perOwnNode(b.buffer<double>("scores", ReadWrite), "the scores"));
  Buffer<double> sums = b.buffer<double>("sums", Write);
  requireLength(sums, b.u32(2), "the sums");
  b.when(
      round == 0, [&] { rounds.start(base, next); },
      [&] { rounds.advance(base, damping, shares, next); });
  auto [dangling, change] = rounds.takeSums();
  sums.store(0, dangling);
  sums.store(1, change);
}

void vyre::detail::buildPartitionPageRank(StockBuilder &b) {
  b.choice("shares", {"f32", "f64"}) == 1u ? buildRankRound<double>(b)
                                           : buildRankRound<float>(b);
}
