//===- HashSetTest.cpp - The hash set in a user's program -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Primitives/HashSet.h"
#include "Builder/Fixture.h"

#include <random>
#include <set>

using namespace vyre;
using namespace vyre::test;
using Keys = std::vector<uint64_t>;

namespace {

class HashSetTest : public CompilerTest {
protected:
  /// Moves `old` to `slots`, inserts `keys`, and looks up `queries`.
  rt::Artifact build() {
    ProgramBuilder b(*module, "use");
    U32 bits = b.argument<uint32_t>("bits");
    HashSet old(b.buffer<uint64_t>("old", Access::Read), bits);
    HashSet set(b.buffer<uint64_t>("slots", Access::ReadWrite), bits);
    auto keys = b.buffer<uint64_t>("keys", Access::Read);
    auto queries = b.buffer<uint64_t>("queries", Access::Read);
    // The keys that were new, that found no room, and the queries that hit.
    Words counts = b.buffer("counts", Access::ReadWrite);
    auto count = [&](uint32_t which, Bool condition) {
      counts.reduce(Combiner::Add, which, condition.to<uint32_t>());
    };
    b.when(!set.addAll(old), [&] { b.trap("the old keys do not fit"); });
    b.forall(keys.size(), [&](U32 i) {
      HashSet::Insertion result = set.insert(keys[i]);
      count(0, result.isNew);
      count(1, result.isFull);
    });
    b.forall(queries.size(), [&](U32 i) {
      Bool isThere = set.contains(queries[i]);
      count(2, isThere);
      b.when(set.surelyContains(queries[i]) & !isThere,
             [&] { b.trap("an absent key is surely there"); });
    });
    return compileProgram(b);
  }
};

/// Clusters with repeats, and the least and the greatest key.
Keys makeKeys(std::mt19937_64 &random, uint32_t bits) {
  uint64_t mask = (uint64_t(1) << bits) - 1;
  Keys keys = {0, mask};
  for (int cluster = 0; cluster < 60; ++cluster)
    for (uint64_t i = 0, start = random(); i < 12; ++i)
      keys.push_back((start + random() % 40) & mask);
  return keys;
}

TEST_F(HashSetTest, InsertsEachKeyOnceAcrossGrowths) {
  rt::Artifact artifact = build();
  for (rt::DeviceKind kind : {rt::DeviceKind::Cpu, rt::DeviceKind::Sim}) {
    rt::Device device = open(kind);
    rt::Module loaded = unwrap(device.load(artifact));
    for (uint32_t bits : {10, 37, 38, 52, 53, 59, 60, 62, 63}) {
      SCOPED_TRACE(bits);
      std::mt19937_64 random(bits);
      Keys keys = makeKeys(random, bits), queries = makeKeys(random, bits);
      queries.insert(queries.end(), keys.begin(), keys.end());
      std::set<uint64_t> distinct(keys.begin(), keys.end());

      rt::Buffer<uint64_t> old = unwrap(device.zeros<uint64_t>(1));
      size_t added = 0;
      std::vector<uint32_t> found;
      do {
        auto slots = unwrap(device.zeros<uint64_t>(old.size() * 8));
        auto counts = unwrap(device.zeros<uint32_t>(3));
        unwrap(
            loaded.launch("use", {{"bits", bits},
                                  {"old", old},
                                  {"slots", slots},
                                  {"keys", unwrap(device.upload(keys))},
                                  {"queries", unwrap(device.upload(queries))},
                                  {"counts", counts}}));
        found = unwrap(counts.download());
        added += found[0];
        old = slots;
      } while (found[1] != 0);
      EXPECT_GT(old.size(), 8u);
      EXPECT_EQ(added, distinct.size());
      EXPECT_EQ(found[2], std::ranges::count_if(queries, [&](uint64_t key) {
                  return distinct.contains(key);
                }));
    }
  }
}

} // namespace
