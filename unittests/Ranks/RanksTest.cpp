//===- RanksTest.cpp - Failures and data among ranks ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ranks/ThreadRanks.h"
#include "Support/Testing.h"
#include "io/Dealing.h"

#include <map>

using namespace vyre::rt;
using namespace vyre::rt::detail;
using namespace vyre::test;

namespace {

TEST(Ranks, AFailureAtAnyStepEndsAll) {
  for (int step = 0; step <= 3; ++step)
    for (unsigned culprit = 0; culprit < 3; ++culprit) {
      Status status = onRanks(3, [&](const Ranks &ranks) -> Status {
        for (int done = 0;; ++done) {
          if (done == step && ranks.rank() == culprit)
            throw std::bad_alloc();
          if (done == 3)
            return {};
          VYRE_TRY(gather(ranks, std::string(done, 'x')));
        }
      });
      EXPECT_EQ(messageOf(status),
                "rank " + std::to_string(culprit) + ": out of memory");
    }
}

TEST(Ranks, TheLowestRankIsHeard) {
  EXPECT_EQ(messageOf(onRanks(4,
                              [](const Ranks &ranks) -> Status {
                                if (ranks.rank() < 2)
                                  return {};
                                return fail(bad, "line ", ranks.rank());
                              })),
            "line 2");
}

TEST(Ranks, NumberKeysInOrder) {
  // Several batches on one rank, and none on another.
  auto keysOf = [](unsigned rank) {
    std::vector<uint64_t> keys(rank * 20000);
    for (size_t i = 0; i < keys.size(); ++i)
      keys[i] = (i * i + rank) % 30011 << 34;
    return keys;
  };
  std::map<uint64_t, uint64_t> expected;
  for (unsigned rank = 0; rank < 3; ++rank)
    for (uint64_t key : keysOf(rank))
      expected[key];
  for (uint64_t next = 0; auto &[key, number] : expected)
    number = next++;

  unwrap(onRanks(3, [&](const Ranks &ranks) -> Status {
    std::vector<uint64_t> keys = keysOf(ranks.rank()), numbers(keys.size());
    VYRE_LET(sorted,
             numberKeys<uint64_t>(
                 ranks, keys.size(), [&](size_t i) { return keys[i]; },
                 [&](size_t i, uint64_t number) { numbers[i] = number; }));
    EXPECT_LT(sorted.own.size(), expected.size() / 2);
    VYRE_LET(back, lookUp(ranks, sorted.starts, sorted.own, numbers));
    EXPECT_EQ(back, keys);
    for (uint64_t &key : keys)
      key = expected[key];
    EXPECT_EQ(numbers, keys);
    return {};
  }));
}

} // namespace
