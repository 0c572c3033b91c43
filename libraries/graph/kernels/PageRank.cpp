//===- PageRank.cpp - PageRank --------------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// In each round, a node adds up the shares of the nodes that lead to it, and
// works out its own for the next round.
//
//===----------------------------------------------------------------------===//

#include "Vyre/Primitives/Sets.h"
#include "libraries/graph/kernels/Steps.h"

using namespace vyre;
using namespace vyre::detail;

template <typename Share>
RankRounds<Share>::RankRounds(ProgramBuilder &b, const TwoWayGraph &both,
                              U32 rows, Buffer<double> scores)
    : b(b), both(both), rows(rows), scores(scores),
      dangling(b.scratch<double>("dangling", 1)),
      change(b.scratch<double>("change", 1)) {}

template <typename Share>
void RankRounds<Share>::setScore(U32 node, F64 score, Shares shares) const {
  U32 degree = both.forward.edgesOf(node).size();
  scores.store(node, score);
  shares.store(node, score.to<Share>() / max(degree, 1).to<Share>());
  dangling.reduce(Combiner::Add, 0, score * (degree == 0).to<double>());
}

template <typename Share>
void RankRounds<Share>::start(F64 even, Shares shares) const {
  b.forall(rows, [&](U32 node) { setScore(node, even, shares); });
}

template <typename Share>
void RankRounds<Share>::advance(F64 base, F64 damping, Shares shares,
                                Shares next) const {
  const Graph &reversed = both.reversed;
  F64 zero = F64::constant(b, 0);
  b.foldRows(
      rows, {Combiner::Add},
      [&](U32 node) { return reversed.edgesOf(node).carrying(zero, node); },
      [&](U32 edge, U32) {
        return reversed.atTarget(edge, [&](U32 source) {
          return shares[source].template to<double>();
        });
      },
      [&](F64 sum, U32 node) {
        F64 score = base + damping * sum;
        change.reduce(Combiner::Add, 0, abs(score - scores[node]));
        setScore(node, score, next);
      });
}

template <typename Share>
std::pair<F64, F64> RankRounds<Share>::takeSums() const {
  std::pair sums(dangling[0], change[0]);
  dangling.store(0, 0);
  change.store(0, 0);
  return sums;
}

template class vyre::detail::RankRounds<float>;
template class vyre::detail::RankRounds<double>;

template <typename Share>
RankResult vyre::rankPages(ProgramBuilder &b, const TwoWayGraph &both,
                           const RankSettings &settings,
                           Buffer<double> scores) {
  return b.region("graph.pagerank", [&] {
    const Graph &graph = both.forward, &reversed = both.reversed;
    graph.requireSizes();
    reversed.requireSizes();
    scores = graph.perNode(scores, "the scores");
    using Shares = Buffer<Share>;
    Shares first = b.uninitializedScratch<Share>("shares", graph.nodes)
                       .unchecked(graph.validated),
           second = b.uninitializedScratch<Share>("next_shares", graph.nodes)
                        .unchecked(graph.validated);
    RankRounds<Share> rounds(b, both, graph.nodes, scores);
    F64 extra = settings.extraNodes.to<double>();
    F64 all = graph.nodes.to<double>() + extra, even = 1 / all;

    auto round = [&](U32 done, F64, F64 extraScore, F64 unshared, Shares shares,
                     Shares next) {
      F64 base = (1 - settings.damping +
                  settings.damping * (unshared + extra * extraScore)) /
                 all;
      rounds.advance(base, settings.damping, shares, next);
      auto [nextUnshared, ownChange] = rounds.takeSums();
      F64 changed = ownChange + extra * abs(base - extraScore);
      return Repeat((done + 1 < settings.maxIterations) &
                        (changed >= settings.tolerance),
                    done + 1, changed, base, nextUnshared, next, shares);
    };

    rounds.start(even, first);
    RankResult start{b.u32(0), F64::constant(b, INFINITY), even};
    return b.choose(
        settings.maxIterations == 0, [&] { return start; },
        [&] {
          auto last = b.fixpoint(
              std::tuple_cat(start.fields(), std::tuple(rounds.takeSums().first,
                                                        first, second)),
              round);
          return RankResult{std::get<0>(last), std::get<1>(last),
                            std::get<2>(last)};
        });
  });
}

template RankResult vyre::rankPages<float>(ProgramBuilder &,
                                           const TwoWayGraph &,
                                           const RankSettings &,
                                           Buffer<double>);
template RankResult vyre::rankPages<double>(ProgramBuilder &,
                                            const TwoWayGraph &,
                                            const RankSettings &,
                                            Buffer<double>);
