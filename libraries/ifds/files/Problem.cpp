//===- Problem.cpp - An IFDS problem on the host --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Vyre/Runtime/Ifds/Problem.h"
#include "Vyre/Runtime/Support.h"

#include <algorithm>

namespace vyre::rt::ifds {

static Status checkSizes(const char *name, const std::vector<uint32_t> &sizes,
                         uint32_t procs) {
  if (sizes.size() != 1 && sizes.size() != procs)
    return fail(invalid, "expected the ", name, " of ", procs,
                " procedures, found ", sizes.size(), " numbers");
  if (auto zero = std::ranges::find(sizes, 0u); zero != sizes.end())
    return fail(invalid, "procedure ", zero - sizes.begin(), " has 0 ", name,
                "; each needs at least 1");
  return {};
}

static std::string toDecimal(__uint128_t number) {
  std::string last(1, char('0' + number % 10));
  return number < 10 ? last : toDecimal(number / 10) + last;
}

Result<Layout> Layout::make(uint32_t procs, std::vector<uint32_t> blocks,
                            std::vector<uint32_t> facts) {
  if (procs == 0)
    return fail(invalid, "there are 0 procs; a problem needs at least 1");
  VYRE_TRY(checkSizes("blocks", blocks, procs));
  VYRE_TRY(checkSizes("facts", facts, procs));
  return rt::detail::catchOutOfMemory([&]() -> Result<Layout> {
    Layout layout;
    bool isUniform = blocks.size() == 1 && facts.size() == 1;
    __uint128_t nodes =
        isUniform ? __uint128_t(procs) * blocks[0] * facts[0] : 0;
    for (uint32_t proc = 0; !isUniform && proc < procs; ++proc) {
      layout.bases.push_back(nodes);
      nodes += uint64_t(pick(blocks, proc)) * pick(facts, proc);
    }
    if (nodes > Csr::maxNodes) {
      std::ostringstream sizes;
      if (isUniform)
        sizes << " of " << blocks[0] << " blocks and " << facts[0] << " facts";
      return fail(invalid, procs, " procs", sizes.str(), " make ",
                  toDecimal(nodes), " nodes, but 32 bits allow at most ",
                  Csr::maxNodes, "; split the problem");
    }
    layout.procCount = procs;
    layout.nodes = nodes;
    layout.blockCounts = std::move(blocks);
    layout.factCounts = std::move(facts);
    return layout;
  });
}

Result<uint32_t> Layout::numberOf(Node node) const {
  if (node.proc >= procCount)
    return fail(invalid, "proc ", node.proc, " is out of range: there are ",
                procCount, " procs");
  uint32_t blocks = blocksOf(node.proc), facts = factsOf(node.proc);
  if (node.block >= blocks)
    return fail(invalid, "block ", node.block, " is out of range: proc ",
                node.proc, " has ", blocks, " blocks");
  if (node.fact >= facts)
    return fail(invalid, "fact ", node.fact, " is out of range: proc ",
                node.proc, " has ", facts, " facts");
  uint32_t base = bases.empty() ? node.proc * blocks * facts : bases[node.proc];
  return base + node.block * facts + node.fact;
}

Node Layout::nodeAt(uint32_t number) const {
  uint32_t proc = 0, rest = 0;
  if (bases.empty()) {
    proc = number / (nodes / procCount);
    rest = number % (nodes / procCount);
  } else {
    proc = std::ranges::upper_bound(bases, number) - bases.begin() - 1;
    rest = number - bases[proc];
  }
  return {proc, rest / factsOf(proc), rest % factsOf(proc)};
}

std::array<std::string, 3> Names::of(Node node) const {
  auto pick = [](std::span<const std::string> names, uint32_t index) {
    return index < names.size() && !names[index].empty()
               ? names[index]
               : std::to_string(index);
  };
  auto ofProc = [&](const std::vector<std::vector<std::string>> &lists) {
    return node.proc < lists.size() ? std::span(lists[node.proc])
                                    : std::span<const std::string>();
  };
  return {pick(procs, node.proc), pick(ofProc(blocks), node.block),
          pick(ofProc(facts), node.fact)};
}

} // namespace vyre::rt::ifds
