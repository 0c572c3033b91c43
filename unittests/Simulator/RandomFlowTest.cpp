//===- RandomFlowTest.cpp - Random graphs of blocks -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The simulator reorders blocks, shares rows among registers and looks for idle
// loops. Whatever the control flow, each thread must still compute what it
// would alone.
//
//===----------------------------------------------------------------------===//

#include "Simulator/Gpu.h"

#include <random>

using namespace vyre::test;

namespace {

constexpr uint32_t registerCount = 8, fuel = 60;

/// `to = a * b + block`, if bit `guardBit` of `a` is set or there is no guard;
/// then a branch on bit `branchBit` of `tested`, or else to `fallback`.
struct RandomBlock {
  uint32_t to, a, b, guardBit, tested, branchBit, taken, fallback;
  bool isGuarded;
};

/// Every block spends fuel, and one past the last is the end.
uint32_t interpret(const std::vector<RandomBlock> &blocks, uint32_t thread) {
  Words r =
      tabulate(registerCount, [&](uint32_t i) { return thread * 77 + i; });
  for (uint32_t at = 0, left = fuel; at < blocks.size() && --left;) {
    const RandomBlock &block = blocks[at];
    if (!block.isGuarded || r[block.a] >> block.guardBit & 1)
      r[block.to] = r[block.a] * r[block.b] + at;
    at = r[block.tested] >> block.branchBit & 1 ? block.taken : block.fallback;
  }
  return r[0] ^ r[1];
}

std::string print(const std::vector<RandomBlock> &blocks) {
  std::ostringstream ptx;
  ptx << ".reg .b32 v<8>, left; mov.u32 left, " << fuel << ";";
  for (uint32_t i = 0; i < registerCount; ++i)
    ptx << "mad.lo.u32 v" << i << ", %t, 77, " << i << ";";
  auto testBit = [&](uint32_t reg, uint32_t bit) {
    ptx << "{ .reg .b32 bit; bfe.u32 bit, v" << reg << ", " << bit
        << ", 1; setp.ne.u32 %p0, bit, 0; }";
  };
  for (uint32_t at = 0; at < blocks.size(); ++at) {
    const RandomBlock &block = blocks[at];
    ptx << "\nB" << at << ": sub.u32 left, left, 1; setp.eq.u32 %p1, left, 0;"
        << "@%p1 bra B" << blocks.size() << ";";
    testBit(block.a, block.guardBit);
    ptx << (block.isGuarded ? "@%p0 " : "") << "mad.lo.u32 v" << block.to
        << ", v" << block.a << ", v" << block.b << ", " << at << ";";
    testBit(block.tested, block.branchBit);
    ptx << "@%p0 bra B" << block.taken << ";";
    if (block.fallback != at + 1)
      ptx << "bra B" << block.fallback << ";";
  }
  ptx << "B" << blocks.size() << ": xor.b32 v0, v0, v1; activemask.b32 %r1;"
      << "st.global.u32 [%mine], v0;"
      << "not.b32 %r1, %r1; red.global.or.b32 [%b], %r1;";
  return ptx.str();
}

TEST(SimRandomFlow, ThreadsComputeWhatTheyWouldAloneAndReconverge) {
  for (uint32_t seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    auto below = [&](uint32_t bound) { return uint32_t(random() % bound); };
    uint32_t count = 1 + below(24);
    std::vector<RandomBlock> blocks;
    blocks.reserve(count);
    for (uint32_t at = 0; at < count; ++at)
      blocks.push_back({below(registerCount), below(registerCount),
                        below(registerCount), below(6), below(registerCount),
                        below(6), below(count + 1),
                        below(3) ? at + 1 : below(count), below(3) == 0});
    Gpu gpu({.seed = seed});
    ASSERT_EQ(
        gpu.runBody(print(blocks), {{1}, {64}}),
        tabulate(64,
                 [&](uint32_t thread) { return interpret(blocks, thread); }))
        << print(blocks);
    ASSERT_EQ(gpu.common[0], 0U) << print(blocks);
  }
}

} // namespace
