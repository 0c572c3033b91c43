//===- PageRank.cu - Hand-written PageRank --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pulling, in one cooperative kernel with one grid barrier a round. Shares are
// floats, and sums and scores doubles. A warp takes 32 nodes, so that each lane
// ends with the sum of one row, whoever added it up.
//
//===----------------------------------------------------------------------===//

#include "Problems.h"
#include "Warp.cuh"

namespace {

/// `team` neighbouring threads share the row; each gets its part of the sum.
template <uint32_t team>
__device__ double sumPart(const RankProblem &problem, const float *shares,
                          uint32_t begin, uint32_t end) {
  double sum = 0;
#pragma unroll 4
  for (uint32_t arc = begin + threadIdx.x % team; arc < end; arc += team)
    sum += shares[__ldg(problem.targets + arc)];
  return sum;
}

/// The sum of the row that lane `owner` of the caller's team holds.
template <uint32_t team>
__device__ double sumTogether(const RankProblem &problem, const float *shares,
                              uint32_t owner, uint32_t begin, uint32_t end) {
  double sum =
      sumPart<team>(problem, shares, __shfl_sync(allLanes, begin, owner, team),
                    __shfl_sync(allLanes, end, owner, team));
#pragma unroll
  for (uint32_t half = team / 2; half; half /= 2)
    sum += __shfl_xor_sync(allLanes, sum, half);
  return sum;
}

/// Gives each lane the sum of its row. The warp takes each that would keep a
/// team busy for long.
template <uint32_t team>
__device__ double sumRows(const RankProblem &problem, const float *shares,
                          uint32_t begin, uint32_t end) {
  double sum = 0;
  bool isLong = end - begin >= (team == 1 ? 32 : 64);
  if constexpr (team == 1) {
    sum = sumPart<1>(problem, shares, begin, isLong ? begin : end);
  } else {
#pragma unroll 1
    for (uint32_t owner = 0; owner < team; ++owner) {
      double row = sumTogether<team>(problem, shares, owner, begin,
                                     isLong ? begin : end);
      sum = lane() % team == owner ? row : sum;
    }
  }
  for (uint32_t owners = __ballot_sync(allLanes, isLong); owners;
       owners &= owners - 1) {
    uint32_t owner = __ffs(owners) - 1;
    double row = sumTogether<32>(problem, shares, owner, begin, end);
    sum = lane() == owner ? row : sum;
  }
  return sum;
}

/// With a `team` of 0, every row stays with its thread.
template <uint32_t team>
__device__ void rank(const RankProblem &problem) {
  using Sum = cub::BlockReduce<double, blockSize>;
  using Tallies = cub::BlockReduce<RankTally, blockSize>;
  __shared__ Sum::TempStorage sumStorage;
  __shared__ Tallies::TempStorage tallyStorage;
  float *shares = problem.shares, *next = shares + problem.nodes;
  double each = 1.0 / problem.nodes;
  RankTally mine{};
  uint32_t tally = 0;

  auto publish = [&](uint32_t node, uint32_t degree, double score) {
    problem.scores[node] = score;
    if (degree)
      next[node] = __fdividef(float(score), float(degree));
    else
      mine.dangling += score;
  };
  auto endRound = [&] {
    mine = Tallies(tallyStorage).Reduce(mine, [](RankTally a, RankTally b) {
      return RankTally{a.change + b.change, a.dangling + b.dangling};
    });
    RankTally &all = problem.tallies[tally];
    if (threadIdx.x == 0 && mine.change != 0)
      atomicAdd(&all.change, mine.change);
    if (threadIdx.x == 0 && mine.dangling != 0)
      atomicAdd(&all.dangling, mine.dangling);
    tally = tally == 2 ? 0 : tally + 1;
    if (threadRank() == 0)
      problem.tallies[tally] = {};
    mine = {};
    float *written = next;
    next = shares;
    shares = written;
    cooperative_groups::this_grid().sync();
    return all;
  };

  for (uint32_t node = threadRank(); node < problem.nodes;
       node += threadCount())
    publish(node,
            __ldg(problem.offsets + node + 1) - __ldg(problem.offsets + node),
            each);
  RankTally last = endRound();
  for (uint32_t round = 0; round < problem.rounds; ++round) {
    double base =
        (1 - problem.damping + problem.damping * last.dangling) * each;
    auto update = [&](uint32_t node, uint32_t degree, double sum) {
      double score = base + problem.damping * sum;
      mine.change += fabs(score - problem.scores[node]);
      publish(node, degree, score);
    };
    for (uint32_t i = blockIdx.x; team && i < problem.giantCount;
         i += gridDim.x) {
      uint32_t node = __ldg(problem.giants + i);
      uint32_t begin = __ldg(problem.offsets + node);
      uint32_t end = __ldg(problem.offsets + node + 1);
      double sum =
          Sum(sumStorage).Sum(sumPart<blockSize>(problem, shares, begin, end));
      if (threadIdx.x == 0)
        update(node, end - begin, sum);
      __syncthreads();
    }
    for (uint32_t node = threadRank(); node - lane() < problem.nodes;
         node += threadCount()) {
      bool isMine = node < problem.nodes;
      uint32_t begin = isMine ? __ldg(problem.offsets + node) : 0;
      uint32_t end = isMine ? __ldg(problem.offsets + node + 1) : 0;
      double sum;
      if constexpr (team == 0) {
        sum = sumPart<1>(problem, shares, begin, end);
      } else {
        isMine &= end - begin < giantRow;
        sum = sumRows<team>(problem, shares, begin, isMine ? end : begin);
      }
      if (isMine)
        update(node, end - begin, sum);
    }
    last = endRound();
    if (last.change < problem.tolerance)
      break;
  }
}

} // namespace

KERNEL rankByThreads(const RankProblem problem) { rank<0>(problem); }
KERNEL rankAdaptively(const RankProblem problem) { rank<1>(problem); }
KERNEL rankByTeams(const RankProblem problem) { rank<8>(problem); }
