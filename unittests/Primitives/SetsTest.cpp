//===- SetsTest.cpp - Scans, bitset algebra, compaction -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Libraries/Targets.h"

#include <algorithm>
#include <numeric>

using namespace vyre::rt;
using namespace vyre::test;
using testing::HasSubstr;

namespace {

constexpr uint32_t sizes[] = {0, 1, 31, 32, 33, 257, 1025, 20011};

/// A guard word follows each result.
Numbers guarded(Numbers result) {
  result.push_back(dirt);
  return result;
}

TEST(Sets, ScansWithWrappingSums) {
  Random random(1);
  Targets targets;
  for (uint32_t size : sizes) {
    SCOPED_TRACE(size);
    Numbers values = random.words(size), expected(size);
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0u);
    targets.forEach([&](const Target &target) {
      Words sums = target.dirty(size + 1), total = target.dirty(1);
      unwrap(
          target.primitives.exclusiveScan(target.upload(values), sums, total));
      EXPECT_TRUE(same(download(sums), guarded(expected)));
      EXPECT_EQ(unwrap(total.get(0)),
                std::accumulate(values.begin(), values.end(), 0u));
    });
  }
}

TEST(Sets, FollowTheAlgebraOfSortedRanges) {
  Random random(2);
  Targets targets;
  for (uint32_t size : sizes) {
    SCOPED_TRACE(size);
    Numbers lhs = random.words(wordsFor(size)), rhs = random.words(lhs.size());
    Numbers left = membersOf(lhs, size), right = membersOf(rhs, size);
    Numbers all(size), combined[4], complement;
    std::iota(all.begin(), all.end(), 0);
    using std::back_inserter;
    std::ranges::set_union(left, right, back_inserter(combined[0]));
    std::ranges::set_intersection(left, right, back_inserter(combined[1]));
    std::ranges::set_difference(left, right, back_inserter(combined[2]));
    std::ranges::set_symmetric_difference(left, right,
                                          back_inserter(combined[3]));
    std::ranges::set_difference(all, left, back_inserter(complement));

    targets.forEach([&](const Target &target) {
      const Primitives &primitives = target.primitives;
      Words a = target.upload(lhs), b = target.upload(rhs);
      Words result = target.dirty(lhs.size() + 1), count = target.dirty(1);
      for (int i = 0; i < 4; ++i) {
        unwrap(primitives.combineBits(SetOperation(i), a, b, result, size));
        EXPECT_TRUE(same(download(result), guarded(bitsOf(combined[i], size))))
            << "operation " << i;
      }
      unwrap(primitives.complementBits(a, result, size));
      EXPECT_TRUE(same(download(result), guarded(bitsOf(complement, size))));
      unwrap(primitives.countBits(a, size, count));
      EXPECT_EQ(unwrap(count.get(0)), left.size());
    });
  }
}

TEST(Sets, CompactInBothDirections) {
  Random random(3);
  Targets targets;
  for (uint32_t size : sizes) {
    SCOPED_TRACE(size);
    Numbers bits = random.words(wordsFor(size));
    Numbers members = membersOf(bits, size);
    Numbers values = random.below(size + 40, size / 2 + 2);
    values.front() = UINT32_MAX;

    targets.forEach([&](const Target &target) {
      for (size_t capacity : {members.size() + 1, members.size() / 2}) {
        DeviceQueue queue{target.dirty(capacity), target.dirty(1)};
        unwrap(
            target.primitives.bitsetToQueue(target.upload(bits), size, queue));
        Numbers expected = members;
        expected.resize(capacity, dirt);
        EXPECT_TRUE(same(download(queue.slots), expected));
        EXPECT_EQ(unwrap(queue.length.get(0)), members.size());
      }
      for (uint32_t length : {size / 4, UINT32_MAX}) {
        Words result = target.dirty(bits.size() + 1);
        unwrap(target.primitives.queueToBitset(
            {target.upload(values), target.upload(Numbers{length})}, result,
            size));
        Numbers held = values;
        held.resize(std::min<size_t>(length, values.size()));
        EXPECT_TRUE(same(download(result), guarded(bitsOf(held, size))));
      }
    });
  }
}

TEST(Sets, RefuseShortBuffers) {
  Targets().forEachDevice([](const Target &target) {
    const Primitives &primitives = target.primitives;
    Words one = target.dirty(1), two = target.dirty(2), three = target.dirty(3);
    EXPECT_THAT(messageOf(primitives.exclusiveScan(three, two, one)),
                HasSubstr("expected 3 elements for the sums, found 2; give a "
                          "longer buffer"));
    EXPECT_THAT(messageOf(primitives.complementBits(three, two, 65)),
                HasSubstr("expected 3 words for the 65 bits of the result"));
    EXPECT_THAT(messageOf(primitives.countBits(two, UINT32_MAX, one)),
                HasSubstr("expected 134217728 words for the 4294967295 bits"));
    EXPECT_THAT(messageOf(primitives.bitsetToQueue(one, 32, {two, {}})),
                HasSubstr("for the queue's length, found 0"));
    EXPECT_THAT(messageOf(primitives.complementBits(two, two, 64)),
                HasSubstr("overlaps"));
  });
}

} // namespace
