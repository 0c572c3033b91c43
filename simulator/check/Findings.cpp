//===- Findings.cpp - Saying why a launch failed --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "simulator/Launch.h"

#include <charconv>
#include <set>

namespace vyre::rt::sim {

constexpr size_t maxParties = 8;

std::string hex(uint64_t value) {
  std::array<char, 16> digits;
  char *first = digits.data();
  return "0x" +
         std::string(
             first, std::to_chars(first, first + digits.size(), value, 16).ptr);
}

std::string describeAccess(const Instruction &in) {
  std::string kind = in.reads && in.writes ? "atomic"
                     : in.writes           ? "store"
                     : in.reads            ? "load"
                                           : "fence";
  if (in.isNonCoherent)
    return "non-coherent " + kind;
  if (in.scope != Scope::None && in.reads != in.writes)
    kind = "atomic " + kind;
  return in.scope == Scope::Block ? "block-scope " + kind : kind;
}

static std::string describeIndex(uint64_t index, Dim3 shape) {
  auto on = [&](unsigned axis) {
    return std::to_string(coordinate(index, shape, axis));
  };
  return "(" + on(0) + "," + on(1) + "," + on(2) + ")";
}

std::string Launch::describe(uint64_t generic) const {
  auto within = [&](uint64_t base, const std::string &what, uint64_t size) {
    return "byte " + std::to_string(int64_t(generic - base)) + " of " + what +
           " of " + std::to_string(size) + " bytes";
  };
  Space space = spaceOf(generic);
  if (space == Space::Global) {
    const Allocation *allocation = memory.near(generic);
    return allocation
               ? within(allocation->base, "an allocation", allocation->size)
               : "address " + hex(generic);
  }
  std::string name = space == Space::Shared  ? "shared"
                     : space == Space::Local ? "local"
                                             : "parameter";
  const Frame::Variable *variable = variableNear(generic);
  if (!variable)
    return name + " address " + hex(generic - windowOf(space));
  return within(variableAddress(generic >> variableShift),
                name + " variable " + variable->name, sizeOf(*variable));
}

void Launch::fail(Finding::Kind kind, std::string message,
                  const std::vector<Actor> &actors, uint64_t address) const {
  Finding finding{kind, std::move(message),
                  spaceOf(address) == Space::Global ? address : 0};
  for (const Actor &actor : actors) {
    Finding::Party &party = finding.parties.emplace_back();
    party.action = actor.what + " by thread " +
                   describeIndex(actor.thread, shape.block) + " of block " +
                   describeIndex(actor.block, shape.grid);
    party.ptxLine = actor.in->ptxLine;
    auto file = entry.program->files.find(actor.in->file);
    if (file != entry.program->files.end() && actor.in->line)
      party.place = {file->second, actor.in->line, actor.in->column};
  }
  throw std::move(finding);
}

void Launch::failStuck() const {
  // One thread stands for all that wait at an instruction.
  std::vector<Actor> actors;
  std::set<uint32_t> seen;
  auto add = [&](const std::string &what, const Warp &warp, Path path) {
    // What the simulator inserted has no place of its own.
    while (!entry.code[path.pc].cost && path.pc + 1 < entry.code.size())
      ++path.pc;
    if (actors.size() < maxParties && seen.insert(path.pc).second)
      actors.emplace_back(what, warp, *Lanes{path.lanes}, entry.code[path.pc]);
  };

  bool spins = false, exchanges = false;
  for (const Block &block : blocks) {
    for (const Warp &warp : block.warps) {
      for (const Sleeper &sleeper : warp.sleepers)
        add("spin", warp,
            {sleeper.watches.empty() ? sleeper.path.pc : sleeper.watches[0].pc,
             sleeper.path.lanes});
      if (!spins && (warp.active || !warp.ready.empty()))
        add("spin", warp,
            warp.active ? Path{warp.pc, warp.active} : warp.ready.back());
      spins |= warp.active || !warp.ready.empty() || !warp.sleepers.empty();
    }
  }
  for (const Block &block : blocks) {
    for (const Warp &warp : block.warps) {
      exchanges |= warp.exchange.lanes != 0;
      for (unsigned lane : Lanes{warp.exchange.lanes})
        add("wait for lanes " + hex(warp.exchange.members[lane]), warp,
            {warp.exchange.pc[lane], Mask(1) << lane});
    }
    for (const Barrier &barrier : block.barriers)
      for (const Barrier::Waiter &waiter : barrier.waiters)
        add("wait at a barrier", *waiter.warp, waiter.path);
  }

  if (spins)
    fail(Finding::Kind::Deadlock,
         "deadlock: threads spin on memory that no running thread changes",
         actors);
  if (exchanges)
    fail(Finding::Kind::WrongLaneMask,
         "a lane mask names lanes that never arrive with the same mask",
         actors);
  fail(Finding::Kind::Deadlock,
       "deadlock: threads wait at a barrier that the others never reach",
       actors);
}

} // namespace vyre::rt::sim
