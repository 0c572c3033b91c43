//===- WorkTest.cpp - The parallel ops, executed --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target.h"

#include <algorithm>
#include <numeric>
#include <set>

using namespace vyre;
using namespace vyre::test;

namespace {

/// Where `size` numbers start: low, and so that they end at 2^32 - 1.
Words startsFor(uint32_t size) { return {5, ~0u - size}; }

bool hasBit(const Words &bits, uint32_t i) {
  return i / 32 < bits.size() && (bits[i / 32] >> i % 32 & 1);
}
void setBit(Words &bits, uint32_t i) { bits[i / 32] |= 1u << i % 32; }

template <typename T>
std::vector<T> sorted(std::vector<T> values, size_t count) {
  values.resize(count);
  std::ranges::sort(values);
  return values;
}

TEST(Work, ForallVisitsEachItemOnce) {
  forEachShape("Work", [](const Target &target) {
    for (uint32_t size : {0, 1, 31, 33, 257, 5000}) {
      for (uint32_t begin : startsFor(size)) {
        auto visits = target.zeros(size);
        target.run(
            "forall",
            {{"visits", visits}, {"begin", begin}, {"end", begin + size}});
        target.run(
            "forall",
            {{"visits", visits}, {"begin", begin + size}, {"end", begin}});
        EXPECT_EQ(read(visits), Words(size, 1)) << size << " from " << begin;
      }
    }
  });
}

TEST(Work, MasksSelectAndBitsetsSayWhoWasFirst) {
  Words mask = randomWords(40, 4);
  mask[1] = 0;
  mask[2] = ~0u;
  forEachShape("Work", [&](const Target &target) {
    // The mask ends at 1280.
    for (auto [begin, end] : std::vector<std::pair<uint32_t, uint32_t>>{
             {0, 0}, {0, 1}, {0, 33}, {65, 95}, {31, 257}, {64, ~0u}, {9, 3}}) {
      // Bits that are set already must stay.
      Words copy = randomWords(40, 5), thirds(14);
      auto copyOut = target.upload(copy), thirdsOut = target.upload(thirds);
      auto queue = target.zeros(448), count = target.zeros(1);
      target.run("bitsets", {{"mask", target.upload(mask)},
                             {"copy", copyOut},
                             {"thirds", thirdsOut},
                             {"queue", queue},
                             {"count", count},
                             {"begin", begin},
                             {"end", end}});
      Words firsts;
      for (uint32_t i = begin; i < std::min(end, 2000u); ++i) {
        if (!hasBit(mask, i))
          continue;
        setBit(copy, i);
        if (!hasBit(thirds, i / 3))
          firsts.push_back(i / 3);
        setBit(thirds, i / 3);
      }
      SCOPED_TRACE(testing::Message() << begin << " to " << end);
      EXPECT_EQ(read(copyOut), copy);
      EXPECT_EQ(read(thirdsOut), thirds);
      EXPECT_EQ(sorted(read(queue), read(count)[0]), firsts);
    }
  });
}

TEST(Work, QueuesCountPastTheirCapacity) {
  forEachShape("Work", [](const Target &target) {
    // 2500 pushes are more than a workgroup gathers.
    for (auto [n, capacity] : std::vector<std::pair<uint32_t, uint32_t>>{
             {0, 0}, {1, 0}, {33, 33}, {257, 31}, {2500, 2500}, {2500, 1100}}) {
      SCOPED_TRACE(testing::Message() << n << " into " << capacity);
      auto whole = target.upload(std::vector<uint64_t>(capacity + 1, n));
      auto pairs = target.zeros(2 * n), counts = target.zeros(2);
      target.run("queues", {{"queue", unwrap(whole.slice(0, capacity))},
                            {"pairs", pairs},
                            {"counts", counts},
                            {"n", n}});
      EXPECT_EQ(read(counts), (Words{n, 2 * n}));
      // Distinct items, and the element after the queue as it was.
      std::vector<uint64_t> queue = read(whole);
      std::set<uint64_t> distinct(queue.begin(), queue.end());
      EXPECT_EQ(distinct.size(), capacity + 1);
      EXPECT_EQ(*distinct.rbegin(), n);
      EXPECT_EQ(queue.back(), n);
      Words twice(2 * n);
      for (uint32_t i = 0; i < twice.size(); ++i)
        twice[i] = i / 2;
      EXPECT_EQ(sorted(read(pairs), 2 * n), twice);
    }
  });
}

TEST(Work, ReductionsCombineAllItems) {
  forEachShape("Work", [](const Target &target) {
    for (uint32_t size : edgeSizes) {
      Words values = randomWords(size, 6), cells(8, 0x70f0f0f0);
      std::vector<uint64_t> wide(3);
      auto cellsOut = target.upload(cells);
      auto wideOut = target.upload(wide);
      auto real = target.zeros<double>(1);
      target.run("reductions", {{"values", target.upload(values)},
                                {"cells", cellsOut},
                                {"wide", wideOut},
                                {"real", real}});
      for (uint32_t i = 0; i < size; ++i) {
        uint32_t x = values[i];
        cells = {cells[0] + x,
                 cells[1] & x,
                 cells[2] | x,
                 cells[3] ^ x,
                 std::min(cells[4], x),
                 std::max(cells[5], x),
                 uint32_t(std::min<int32_t>(cells[6], x)),
                 uint32_t(std::max<int32_t>(cells[7], x))};
        wide[i % 2] += x;
        wide[2] += x;
      }
      EXPECT_EQ(read(cellsOut), cells) << size;
      EXPECT_EQ(read(wideOut), wide) << size;
      EXPECT_EQ(read(real)[0], double(wide[2])) << size;
    }
  });
}

/// Lengths of rows: none, few, many short ones, and all around the limits of
/// the schedules.
std::vector<Words> getRowSets() {
  Words many = randomWords(257, 7);
  for (uint32_t &length : many)
    length %= 5;
  return {{}, {1}, many, {0, 31, 32, 33, 0, 255, 256, 257, 1, 8193, 2}};
}

Words boundsOf(const Words &lengths, uint32_t first) {
  Words bounds{first};
  for (uint32_t length : lengths)
    bounds.push_back(bounds.back() + length);
  return bounds;
}

void checkExpand(const Target &target, const std::string &schedule,
                 const Words &lengths, bool high) {
  auto rows = uint32_t(lengths.size());
  Words mask = randomWords(8, 8), expected;
  for (uint32_t row = 0; row < rows; ++row)
    expected.insert(expected.end(), lengths[row],
                    (row + 1) * (1 + hasBit(mask, row)));
  uint32_t firstRow = startsFor(rows)[high];
  Words bounds = boundsOf(lengths, startsFor(expected.size())[high]);
  auto cells = target.zeros(expected.size());
  target.run("expand_" + schedule, {{"bounds", target.upload(bounds)},
                                    {"mask", target.upload(mask)},
                                    {"cells", cells},
                                    {"firstRow", firstRow},
                                    {"endRow", firstRow + rows}});
  EXPECT_TRUE(read(cells) == expected)
      << schedule << ", " << rows << " rows from " << firstRow;
}

TEST(Work, ExpandVisitsEachElementOnce) {
  forEachShape("Work", [](const Target &target) {
    for (const char *schedule : {"balanced", "thread", "team", "group"})
      for (const Words &lengths : getRowSets())
        for (bool high : {false, true})
          checkExpand(target, schedule, lengths, high);
    // More long rows than a workgroup can set aside.
    checkExpand(target, "balanced", Words(130, 256), /*high=*/true);
  });
}

void checkFind(const Target &target, const Words &lengths, bool high) {
  Words starts = boundsOf(lengths, 0);
  // In turn no match, the last element, and a few.
  Words marks(starts.back() / 32 + 1), hit(lengths.size() / 32 + 1);
  for (uint32_t row = 0; row < lengths.size(); ++row) {
    uint32_t kind = (row + high) % 3;
    if (kind == 0 || lengths[row] == 0)
      continue;
    setBit(hit, row);
    for (uint32_t i = kind == 1 ? lengths[row] - 1 : lengths[row] / 2;
         i < lengths[row]; i += 7)
      setBit(marks, starts[row] + i);
  }
  Words bounds = boundsOf(lengths, startsFor(starts.back())[high]);
  auto found = target.zeros(lengths.size()), hitOut = target.zeros(hit.size());
  target.run("find", {{"bounds", target.upload(bounds)},
                      {"marks", target.upload(marks)},
                      {"found", found},
                      {"hit", hitOut}});
  EXPECT_EQ(read(hitOut), hit);
  Words numbers = read(found);
  for (uint32_t row = 0; row < lengths.size(); ++row) {
    uint32_t at = numbers[row] - 1;
    EXPECT_TRUE(hasBit(hit, row) ? at >= starts[row] && at < starts[row + 1] &&
                                       hasBit(marks, at)
                                 : numbers[row] == 0)
        << "row " << row << " of " << lengths.size() << " gave " << at;
  }
}

TEST(Work, FindRunsItsBodyForOneMatch) {
  forEachShape("Work", [](const Target &target) {
    for (const Words &lengths : getRowSets())
      for (bool high : {false, true})
        checkFind(target, lengths, high);
  });
}

TEST(Work, ScanSumsTheLowerItems) {
  forEachShape("Work", [](const Target &target) {
    for (uint32_t size : {0, 1, 31, 33, 257, 2100}) {
      Words values = randomWords(size + 1, 9), narrow(size + 1);
      std::exclusive_scan(values.begin(), values.end(), narrow.begin(), 0u);
      std::vector<uint64_t> wide(narrow.begin(), narrow.end());
      wide.back() = 0;
      std::partial_sum(wide.begin(), wide.end(), wide.begin());
      uint32_t begin = startsFor(size)[size % 4 != 3];
      auto narrowOut = target.upload(values);
      auto wideOut = target.zeros<uint64_t>(size + 1);
      target.run("scan", {{"narrow", narrowOut},
                          {"wide", wideOut},
                          {"begin", begin},
                          {"end", begin + size}});
      EXPECT_EQ(read(narrowOut), narrow) << size;
      EXPECT_EQ(read(wideOut), wide) << size;
    }
  });
}

TEST(Work, EachTaskHasItsOwnScratch) {
  forEachShape("Work", [](const Target &target) {
    for (auto [tasks, n] : std::vector<std::pair<uint32_t, uint32_t>>{
             {0, 5}, {1, 0}, {33, 36}, {3, 257}}) {
      for (uint32_t begin : startsFor(tasks)) {
        Words expected;
        for (uint32_t t = begin; t < begin + tasks; ++t) {
          std::set<uint32_t> seen;
          for (uint32_t i = 0; i < n; ++i)
            seen.insert(i * t % n);
          expected.push_back(seen.size());
        }
        auto distinct = target.upload(Words(tasks, ~0u));
        target.run("tasks", {{"distinct", distinct},
                             {"begin", begin},
                             {"end", begin + tasks},
                             {"n", n}});
        EXPECT_EQ(read(distinct), expected) << tasks << " from " << begin;
      }
    }
  });
}

TEST(Work, ReducesBytesAndTheLeastOfFloats) {
  constexpr size_t cells = 7;
  Words values = randomWords(1000, 5);
  std::vector<uint8_t> sums(cells);
  std::vector<double> minima(cells);
  for (size_t i = 0; i < values.size(); ++i) {
    sums[i % cells] += values[i];
    minima[i % cells] = std::min<double>(minima[i % cells], int32_t(values[i]));
  }
  forEachTarget("Work", [&](const Target &target) {
    auto bytes = target.zeros<uint8_t>(cells);
    auto least = target.zeros<double>(cells);
    target.run("narrow_and_real", {{"values", target.upload(values)},
                                   {"bytes", bytes},
                                   {"least", least}});
    EXPECT_EQ(read(bytes), sums);
    EXPECT_EQ(read(least), minima);
  });
}

TEST(Work, RunsAsManyTasksAtOnceAsMemoryAllows) {
  auto countSlices = [](uint64_t gibibytes) {
    rt::DeviceOptions options{rt::DeviceKind::Sim};
    options.sim.multiprocessors = 132;
    options.sim.memoryBytes = gibibytes << 30;
    rt::Device device = unwrap(rt::Device::open(options));
    rt::Module module = unwrap(device.load(readArtifact("Work")));
    auto reused = unwrap(device.zeros<uint32_t>(1));
    // Each task takes 16 MiB.
    unwrap(module.launch("reused_slices",
                         {{"reused", reused}, {"tasks", 132}, {"n", 1 << 22}},
                         shapeOf(132, 32)));
    return 132 - read(reused)[0];
  };
  EXPECT_EQ(countSlices(80), 132U);
  EXPECT_THAT(countSlices(1),
              testing::AllOf(testing::Ge(14U), testing::Le(16U)));
}

} // namespace
