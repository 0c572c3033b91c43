//===- Registers.cpp - Liveness and register allocation -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Program.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace vyre::rt::sim {
namespace {

/// Bounds the time that liveness takes, which can be quadratic.
constexpr uint64_t maxLivenessSteps = uint64_t(1) << 28;
constexpr uint64_t maxCarriedRegisters = uint64_t(1) << 24;

struct Register {
  std::vector<uint32_t> reads, writes;
  uint8_t bytes = 0;
  /// The instructions between which it needs its row.
  uint32_t first = UINT32_MAX, last = 0;
  uint32_t offset = 0;

  void cover(uint32_t pc) {
    first = std::min(first, pc);
    last = std::max(last, pc);
  }
  bool isUsed() const { return first <= last; }
};

template <typename Visit>
void forEachRegister(Instruction &in, Visit visit) {
  if (!in.guard.isConstant)
    visit(in.guard, false);
  for (unsigned i = 0; i < in.operandCount; ++i)
    if (!in.operands[i].isConstant)
      visit(in.operands[i], i < in.outputCount);
}

/// Follows each register backwards from its reads to its writes.
void findLives(Entry &entry, std::vector<Register> &registers) {
  uint32_t size = entry.code.size();
  std::vector<std::vector<uint32_t>> predecessors(size);
  for (uint32_t pc = 0; pc < size; ++pc)
    forEachSuccessor(entry, pc,
                     [&](uint32_t to) { predecessors[to].push_back(pc); });

  // These hold the register that was last found live or overwritten there.
  std::vector<uint32_t> liveBefore(size, UINT32_MAX), killed(size, UINT32_MAX);
  std::vector<uint32_t> pending;
  uint64_t steps = 0, carried = 0;
  for (uint32_t number = 0; number < registers.size(); ++number) {
    Register &reg = registers[number];
    auto reach = [&](uint32_t pc) {
      if (std::exchange(liveBefore[pc], number) != number)
        pending.push_back(pc);
    };
    for (uint32_t pc : reg.writes)
      if (!entry.code[pc].isGuarded())
        killed[pc] = number;
    std::ranges::for_each(reg.reads, reach);
    while (!pending.empty()) {
      uint32_t pc = pending.back();
      pending.pop_back();
      if (entry.code[pc].flow == Flow::LoopBack) {
        Loop &loop = entry.loops[entry.code[pc].target];
        auto write = std::ranges::lower_bound(reg.writes, loop.enter);
        if (loop.hasSideEntry ||
            (write != reg.writes.end() && *write < loop.back)) {
          loop.carried.push_back({number, reg.bytes, reg.bytes, false});
          ++carried;
        }
      }
      for (uint32_t from : predecessors[pc]) {
        reg.cover(from);
        if (killed[from] != number)
          reach(from);
      }
      steps += predecessors[pc].size();
    }
    if (steps > maxLivenessSteps || carried > maxCarriedRegisters)
      throw LoadError{entry.code.front().ptxLine,
                      "too many registers are live at once"};
  }
}

/// A linear scan. Returns the bytes that all rows take.
uint32_t assignRows(std::vector<Register> &registers) {
  std::vector<Register *> byStart;
  for (Register &reg : registers)
    if (reg.isUsed())
      byStart.push_back(&reg);
  std::ranges::sort(byStart, {},
                    [](Register *reg) { return std::pair(reg->first, reg); });

  // Rows of different widths never overlap, since the lanes of one warp can be
  // at different instructions.
  uint32_t total = 0;
  for (uint32_t rowBytes : {8 * warpSize, 4 * warpSize, 4U}) {
    using Lease = std::pair<uint32_t, uint32_t>;
    std::priority_queue<Lease, std::vector<Lease>, std::greater<>> leases;
    for (Register *reg : byStart) {
      if (rowBytes != (reg->bytes ? std::max(+reg->bytes, 4) * warpSize : 4))
        continue;
      if (!leases.empty() && leases.top().first < reg->first) {
        reg->offset = leases.top().second;
        leases.pop();
      } else {
        reg->offset = std::exchange(total, total + rowBytes);
      }
      leases.emplace(reg->last, reg->offset);
    }
  }
  return total;
}

} // namespace

void allocateRegisters(Entry &entry) {
  std::vector<Register> registers(entry.virtualRegisters);
  for (uint32_t pc = 0; pc < entry.code.size(); ++pc)
    forEachRegister(entry.code[pc], [&](const Operand &operand, bool writes) {
      Register &reg = registers[operand.offset];
      reg.bytes = operand.registerBytes;
      reg.cover(pc);
      (writes ? reg.writes : reg.reads).push_back(pc);
    });
  std::erase_if(entry.specials, [&](const SpecialRegister &special) {
    return !registers[special.operand.offset].isUsed();
  });

  findLives(entry, registers);
  entry.registerBytes = assignRows(registers);

  auto rewrite = [&](Operand &operand, bool = false) {
    operand.offset = registers[operand.offset].offset;
  };
  for (Instruction &in : entry.code)
    forEachRegister(in, rewrite);
  for (Loop &loop : entry.loops)
    std::ranges::for_each(loop.carried, rewrite);
  for (SpecialRegister &special : entry.specials)
    rewrite(special.operand);
}

} // namespace vyre::rt::sim
