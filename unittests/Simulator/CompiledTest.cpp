//===- CompiledTest.cpp - PTX from nvcc and Clang -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Code that others compiled, against the host's results, so that the simulator
// does not merely agree with Vyre's compiler. It also runs under the checker.
//
//===----------------------------------------------------------------------===//

#include "Simulator/Compiled.h"
#include "Simulator/Kernels/Arithmetic.h"

#include <numeric>

using namespace vyre::test;

namespace {

struct SimArithmetic : Compiled {
  SimArithmetic() : Compiled("Arithmetic") {}
};
INSTANTIATE_TEST_SUITE_P(, SimArithmetic,
                         testing::Combine(testing::Values("nvcc_75", "nvcc_120",
                                                          "clang_75",
                                                          "clang_120"),
                                          testing::Bool()),
                         nameOf);

TEST_P(SimArithmetic, MatchesTheHost) {
  using arithmetic::resultCount, arithmetic::U64;
  constexpr unsigned threads = 20 * 50;
  std::vector<U64> inputs;
  const U64 edges[] = {0,      1,        ~0ULL,      0x80,
                       0x8000, 1U << 31, 1ULL << 63, ~0U >> 1};
  for (U64 a : edges)
    for (U64 b : edges)
      inputs.insert(inputs.end(), {a, b});
  while (inputs.size() < 2 * threads) {
    unsigned shift = random() % 2 * (random() % 64);
    inputs.push_back(random() >> shift);
  }

  std::vector<U64> expected(threads * resultCount);
  cuda::Address results = gpu.upload(expected);
  gpu.run("compute", {{20}, {50}}, {gpu.upload(inputs), results});
  std::vector<U64> actual = gpu.download<U64>(results, expected.size());
  for (size_t i = 0; i < threads; ++i)
    arithmetic::compute(&expected[i * resultCount], inputs[2 * i],
                        inputs[2 * i + 1]);
  for (size_t i = 0; i < expected.size(); ++i)
    ASSERT_EQ(actual[i], expected[i])
        << "result " << i % resultCount << " of " << inputs[i / resultCount * 2]
        << " and " << inputs[i / resultCount * 2 + 1];
}

struct SimCooperation : Compiled {
  SimCooperation() : Compiled("Cooperation") {}
  void checkBfs(const std::vector<Words> &rows);
};
INSTANTIATE_TEST_SUITE_P(
    , SimCooperation,
    testing::Combine(testing::Values("nvcc_75", "nvcc_120"), testing::Bool()),
    nameOf);

TEST_P(SimCooperation, CubScansReducesAndSorts) {
  constexpr uint32_t size = 128;
  Words in = randomWords(size);
  cuda::Address out = gpu.allocate(6 * size * 4);
  gpu.run("collectives", {{1}, {size}}, {gpu.upload(in), out});

  auto sum = [&](uint32_t begin, uint32_t end) {
    return std::accumulate(in.begin() + begin, in.begin() + end, uint64_t(0));
  };
  auto row = [&](uint32_t index) {
    return gpu.download(out + index * size * 4, size);
  };
  EXPECT_EQ(row(0), tabulate(size, [&](uint32_t i) { return sum(0, i); }));
  EXPECT_EQ(row(1),
            tabulate(size, [&](uint32_t i) { return sum(0, i + 1) >> 8; }));
  EXPECT_EQ(row(2),
            tabulate(size, [&](uint32_t i) { return i ? 0 : sum(0, size); }));
  EXPECT_EQ(row(3),
            tabulate(size, [&](uint32_t i) { return sum(i / 8 * 8, i + 1); }));
  EXPECT_EQ(row(4), tabulate(size, [&](uint32_t i) {
              return i % 32 ? 0 : sum(i, i + 32);
            }));
  std::ranges::sort(in);
  EXPECT_EQ(row(5), in);
}

TEST_P(SimCooperation, GroupsPartitionAndReduce) {
  Words in = randomWords(64);
  cuda::Address out = gpu.allocate(64 * 4);
  gpu.run("partition", {{1}, {64}}, {gpu.upload(in), out});
  EXPECT_EQ(gpu.download(out, 64), tabulate(64, [&](uint32_t i) {
              uint32_t sum = 0;
              for (uint32_t j = i / 16 * 16; j < i / 16 * 16 + 16; ++j)
                sum += in[j] % 3 == in[i] % 3 ? in[j] : 0;
              return sum;
            }));
}

TEST_P(SimCooperation, HistogramInDynamicSharedMemory) {
  std::vector<uint8_t> in(10001);
  Words expected(256);
  cuda::Address bins = gpu.upload(expected);
  for (size_t i = 0; i < in.size(); ++i)
    expected[in[i] = random()] += std::array{1, 10, 100, 1000}[i % 4];
  gpu.run("histogram", {{40}, {70}, false, 256 * 4},
          {gpu.upload(in), in.size(), bins});
  EXPECT_EQ(gpu.download(bins, 256), expected);
}

TEST_P(SimCooperation, SpinLockAmongAllThreads) {
  cuda::Address state = gpu.upload(Words(2));
  gpu.run("lockedSum", {{3}, {100}}, {state});
  EXPECT_EQ(gpu.download(state, 2), (Words{0, 299 * 300 / 2}));
}

void SimCooperation::checkBfs(const std::vector<Words> &rows) {
  uint32_t nodes = rows.size();
  Words offsets{0}, targets, expected(nodes, ~0U), order{0};
  for (const Words &row : rows) {
    targets.insert(targets.end(), row.begin(), row.end());
    offsets.push_back(targets.size());
  }
  expected[0] = 0;
  cuda::Address depths = gpu.upload(expected);
  for (size_t i = 0; i < order.size(); ++i) {
    for (uint32_t target : rows[order[i]]) {
      if (expected[target] == ~0U) {
        expected[target] = expected[order[i]] + 1;
        order.push_back(target);
      }
    }
  }
  gpu.run("bfs", {{8}, {256}, true},
          {gpu.upload(offsets), gpu.upload(targets), nodes, depths,
           gpu.upload(Words(2 * nodes)), gpu.upload(Words{1, 0, 0})});
  EXPECT_EQ(gpu.download(depths, nodes), expected);
}

TEST_P(SimCooperation, BfsWithGridSyncOnASkewedGraph) {
  std::vector<Words> rows(10000);
  for (int edge = 0; edge < 100000; ++edge) {
    uint64_t bound = 1 + random() % rows.size(), source = random() % bound;
    rows[source].push_back(random() % rows.size());
  }
  checkBfs(rows);
}

TEST_P(SimCooperation, BfsWithGridSyncOnALattice) {
  constexpr uint32_t side = 160;
  std::vector<Words> rows(side * side);
  for (uint32_t node = 0; node < rows.size(); ++node) {
    for (uint32_t other :
         {node % side ? node - 1 : node, node >= side ? node - side : node}) {
      rows[node].push_back(other);
      rows[other].push_back(node);
    }
  }
  checkBfs(rows);
}

TEST_P(SimCooperation, GridSyncTrapsInAnOrdinaryLaunch) {
  cuda::Address zeros = gpu.upload(Words(4));
  EXPECT_EQ(
      gpu.launch("bfs", {{1}, {32}},
                 {zeros, zeros, 1, zeros, zeros, gpu.upload(Words{1, 0, 0})}),
      cuda::LaunchFailed);
  EXPECT_EQ(gpu.finding().kind, Finding::Kind::Trap);
}

} // namespace
